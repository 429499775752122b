taiflow_library(manycore)
get_target_property(sources taiflow_manycore SOURCES)
list(FILTER sources EXCLUDE REGEX "/manycore/(emulator|machine|cpe/device)/[^/]*$")
set_target_properties(taiflow_manycore PROPERTIES SOURCES "${sources};cpe/device/spawn.c")
target_link_libraries(taiflow_manycore PUBLIC MPI::MPI_CXX fmt::fmt)

# Without OpenMP, as on Sunway, a rank has one thread.
if(NOT TAIFLOW_SUNWAY)
  find_package(OpenMP COMPONENTS CXX)
endif()
if(OpenMP_CXX_FOUND)
  set_source_files_properties(host/threads.cpp PROPERTIES
    COMPILE_FLAGS ${OpenMP_CXX_FLAGS} SKIP_PRECOMPILE_HEADERS ON)
  target_link_libraries(taiflow_manycore PRIVATE $<LINK_ONLY:OpenMP::OpenMP_CXX>)
endif()

if(TAIFLOW_SUNWAY)
  set(has_machine taiflow_manycore)
  target_sources(taiflow_manycore PRIVATE cpe/device/hardware.cpp)
else()
  set(has_machine taiflow_emulator)
  add_subdirectory(emulator)
  target_sources(taiflow_manycore PRIVATE cpe/device/emulated.cpp)
  target_link_libraries(taiflow_manycore PUBLIC taiflow::emulator)
endif()

# The two machine files go into the program, so that it runs from anywhere.
file(READ machine/sw26010.toml sw26010)
file(READ machine/sw26010-pro.toml sw26010_pro)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
  machine/sw26010.toml machine/sw26010-pro.toml)
file(CONFIGURE OUTPUT generated/machine_files.hpp @ONLY CONTENT [[
#include <string_view>
constexpr std::string_view hardware_of_the_build{"@TAIFLOW_SUNWAY@"};  // Empty if emulated.
constexpr const char* sw26010_file = R"toml(@sw26010@)toml";
constexpr const char* sw26010_pro_file = R"toml(@sw26010_pro@)toml";
]])
target_sources(${has_machine} PRIVATE machine/machine.cpp)
target_include_directories(${has_machine} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(${has_machine} PRIVATE tomlplusplus::tomlplusplus)

taiflow_kernels(taiflow_manycore manycore/indexed/kernels.h IndexedKernels float double)
taiflow_cpe_sources(taiflow_manycore cpe/slave/stager.c)
if(NOT TAIFLOW_SUNWAY STREQUAL "sw26010-pro")
  taiflow_cpe_sources(taiflow_manycore cpe/slave/messages.c)
endif()
if(NOT TAIFLOW_SUNWAY STREQUAL "sw26010")
  taiflow_cpe_sources(taiflow_manycore cpe/slave/remote.c)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/cpe_sources.cmake)
if(TAIFLOW_SUNWAY)
  # The vendor's headers need GNU C, so the check for strict C99 is the emulated build's.
  string(MAKE_C_IDENTIFIER TAIFLOW_${TAIFLOW_SUNWAY} chip)
  string(TOUPPER ${chip} chip)
  set(taiflow_slave_cc ${CMAKE_CURRENT_LIST_DIR}/sunway/slave-cc ${TAIFLOW_SLAVE_COMPILER})
  set(taiflow_cpe_options -D${chip} -Wno-pedantic)
else()
  set(taiflow_slave_cc ${PROJECT_SOURCE_DIR}/manycore/emulator/slave-cc)
  set(taiflow_cpe_options -std=c99 -pedantic-errors)
endif()

# taiflow_kernels(TARGET FILE CLASS PRECISION...)
#
# Compiles the kernels in FILE, a path from the top of the project, in each precision (float or
# double). For the host it writes generated/FILEpp, which holds them as members of CLASS<precision>.
# For the CPEs they become the C functions CLASS_precision_name.
function(taiflow_kernels target file class)
  set(text "#pragma once\n\n#include \"manycore/host/lanes.hpp\"\n")
  string(APPEND text "#include \"manycore/loops/patterns.hpp\"\n\nnamespace taiflow {\n\n")
  string(APPEND text "template <class Real>\nstruct ${class};\n\n")
  foreach(precision ${ARGN})
    set(prefix ${class}_${precision})
    string(APPEND text "#define KERNEL_CPE_PREFIX \"slave_${prefix}_\"\n")
    string(APPEND text "template <>\nstruct ${class}<${precision}> : HostLanes<${precision}> {\n")
    string(APPEND text "#include \"${file}\"\n};\n#undef KERNEL_CPE_PREFIX\n\n")

    string(COMPARE EQUAL ${precision} float single)
    set(source ${PROJECT_BINARY_DIR}/cpe/${prefix}.c)
    file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#define SINGLE_PRECISION @single@
#define KERNEL(name) __attribute__((flatten)) void @prefix@_##name
#include "manycore/cpe/slave/lanes.h"
#include "@file@"
]])
    taiflow_cpe_sources(${target} ${source})
  endforeach()
  string(APPEND text "}  // namespace taiflow\n")
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/generated/${file}pp CONTENT "${text}" @ONLY)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
endfunction()

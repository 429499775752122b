# taiflow_cpe_sources(TARGET SOURCE...)
#
# Compiles C files for the CPEs, as GNU C99, and adds them to TARGET. The command in
# `taiflow_slave_cc` wraps the compiler, and `taiflow_cpe_options` may hold more options.
function(taiflow_cpe_sources target)
  set(objects ${target}_on_cpe)
  if(NOT TARGET ${objects})
    add_library(${objects} OBJECT)
    set_target_properties(${objects} PROPERTIES C_COMPILER_LAUNCHER "${taiflow_slave_cc}")
    target_compile_options(${objects} PRIVATE -std=gnu99 -fno-strict-aliasing ${taiflow_cpe_options})
    target_include_directories(${objects} PRIVATE ${PROJECT_SOURCE_DIR})
    target_link_libraries(${objects} PRIVATE $<TARGET_NAME_IF_EXISTS:taiflow::emulator>)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endif()
  target_sources(${objects} PRIVATE ${ARGN})
  list(GET taiflow_slave_cc 0 wrapper)
  set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${objects} PROPERTY OBJECT_DEPENDS ${wrapper})
endfunction()

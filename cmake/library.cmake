# taiflow_precompile_headers(TARGET HEADER...)
#
# C++23's standard headers take longer to compile than most sources. A compiler launcher, such as
# the package's, may reuse objects, which it cannot do with a precompiled header.
function(taiflow_precompile_headers target)
  if(TAIFLOW_SUNWAY OR TAIFLOW_PACKAGE OR CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  set(headers algorithm array cmath functional map memory numeric optional string vector
    fmt/format.h mpi.h ${ARGN})
  list(TRANSFORM headers REPLACE ".+" "$<$<COMPILE_LANGUAGE:CXX>:<\\0$<ANGLE-R>>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Makes the library taiflow_NAME from every C++ source in the current folder and below it.
function(taiflow_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(taiflow_${name} STATIC ${sources})
  add_library(taiflow::${name} ALIAS taiflow_${name})
  set_target_properties(taiflow_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(taiflow_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  taiflow_precompile_headers(taiflow_${name})
endfunction()

# For folders that are compiled as one, and whose code takes longer to optimise than it ever runs.
function(taiflow_optimise_lightly target)
  foreach(folder ${ARGN})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(
      ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.dir/Unity/unity_${group}_cxx.cxx
      PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1> SKIP_PRECOMPILE_HEADERS ON)
  endforeach()
endfunction()

# Compiles the sources of each folder as one. That is for folders where heavy headers, such as those
# for flags and JSON, take most of the time. Their private names must differ.
function(taiflow_compile_together target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(folder ${ARGN})
    file(GLOB sources ${folder}/*.cpp)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

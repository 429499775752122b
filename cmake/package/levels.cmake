# Builds the program again for newer x86-64 processors, and installs a launcher that picks a build.
include(ExternalProject)
set(settings -DTAIFLOW_TESTS:BOOL=OFF
  -DCMAKE_CXX_COMPILER_LAUNCHER:FILEPATH=${CMAKE_CURRENT_LIST_DIR}/compile-or-reuse)
foreach(name CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_C_FLAGS CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS
    CMAKE_EXE_LINKER_FLAGS CMAKE_PREFIX_PATH CMAKE_SKIP_RPATH HDF5_USE_STATIC_LIBRARIES
    MPI_C_COMPILER MPI_CXX_COMPILER)
  list(APPEND settings "-D${name}:STRING=${${name}}")
endforeach()

foreach(level x86-64-v3 x86-64-v4)
  ExternalProject_Add(taiflow_${level} DEPENDS taiflow
    SOURCE_DIR ${PROJECT_SOURCE_DIR} BINARY_DIR ${level} BUILD_ALWAYS ON USES_TERMINAL_BUILD ON
    CMAKE_ARGS --log-level=WARNING -DTAIFLOW_ARCH=${level} CMAKE_CACHE_ARGS ${settings}
    INSTALL_COMMAND "")
  install(PROGRAMS ${PROJECT_BINARY_DIR}/${level}/taiflow DESTINATION libexec/taiflow/${level})
endforeach()
install(TARGETS taiflow DESTINATION libexec/taiflow/portable)

install(PROGRAMS $<TARGET_FILE:launcher> DESTINATION bin RENAME taiflow)

find_package(Catch2 2 REQUIRED)

# The tests' own code takes longer to optimise than to run. The libraries are built as for users.
add_compile_options($<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O1>)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC Catch2::Catch2 taiflow::manycore)
target_compile_definitions(test_support PUBLIC TAIFLOW_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# Lets Open MPI run in containers and on machines with fewer cores than ranks.
set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 OMP_WAIT_POLICY=passive)

# One test program a library. Its test cases tagged [ranks] run again on three ranks.
foreach(library manycore mesh linalg solver)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${library}/*.cpp)
  add_executable(test_${library} ${sources})
  target_link_libraries(test_${library} PRIVATE test_support taiflow::${library})
  taiflow_precompile_headers(test_${library} catch2/catch.hpp)
  add_test(NAME ${library} COMMAND test_${library})
  add_test(NAME ${library}_on_3_ranks
    COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:test_${library}> [ranks])
  set_tests_properties(${library}_on_3_ranks PROPERTIES
    ENVIRONMENT "${mpi_environment}" PROCESSORS 3 TIMEOUT 600)
endforeach()

taiflow_compile_together(test_solver solver/case solver/results)
taiflow_kernels(test_manycore tests/manycore/kernels/probe.h ProbeKernels float double)
taiflow_kernels(test_manycore tests/manycore/cpe/heavy.h HeavyKernels double)
add_subdirectory(manycore/emulator)
target_link_libraries(test_mesh PRIVATE cgns::cgns)

add_executable(fuzz_meshes fuzz/fuzz_meshes.cpp)
target_link_libraries(fuzz_meshes PRIVATE taiflow::mesh cgns::cgns)
add_test(NAME fuzz_meshes COMMAND fuzz_meshes 1 600)

add_executable(measure_partition partition/measure_partition.cpp)
target_link_libraries(measure_partition PRIVATE taiflow::mesh metis::metis)

# The example, as a project of its own that finds the installed library.
set(prefix ${CMAKE_CURRENT_BINARY_DIR}/installed)
add_test(NAME install_library COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix ${prefix})
add_test(NAME installed_library
  COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${PROJECT_SOURCE_DIR}/examples/poisson ${prefix}-user
    --build-generator ${CMAKE_GENERATOR} --build-options -DCMAKE_PREFIX_PATH=${prefix}
    --test-command poisson)
set_tests_properties(install_library PROPERTIES FIXTURES_SETUP installed_library)
set_tests_properties(installed_library PROPERTIES
  FIXTURES_REQUIRED installed_library PASS_REGULAR_EXPRESSION "converged: max u = 0.250000")

# These drive the program as a user would. They need the system's Python, which has its packages.
find_program(TAIFLOW_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB scripts CONFIGURE_DEPENDS tools/test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME ${name}
    COMMAND ${TAIFLOW_PYTHON} -B -m pytest -q -s --tb=short -p no:cacheprovider ${script})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900
    ENVIRONMENT "${mpi_environment};MEASURE_PARTITION=$<TARGET_FILE:measure_partition>;TAIFLOW=$<TARGET_FILE:taiflow>;MPIEXEC=${MPIEXEC_EXECUTABLE}")
endforeach()

# These mostly wait for messages among three ranks, and take several times as long beside another.
set_tests_properties(test_agreement test_case_keys test_curved_boundaries test_hard_flows
  test_metrics test_openings test_steady_scalars PROPERTIES PROCESSORS 3)

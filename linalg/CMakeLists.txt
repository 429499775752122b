taiflow_library(linalg)
target_link_libraries(taiflow_linalg PUBLIC taiflow::manycore)

taiflow_kernels(taiflow_linalg linalg/kernels/sparse.h SparseKernels float double)
taiflow_kernels(taiflow_linalg linalg/kernels/dense.h DenseKernels double)
taiflow_kernels(taiflow_linalg linalg/kernels/half.h HalfKernels float double)
taiflow_kernels(taiflow_linalg linalg/kernels/sweep.h SweepKernels float double)
taiflow_kernels(taiflow_linalg linalg/kernels/vector.h VectorKernels float double)
taiflow_kernels(taiflow_linalg linalg/kernels/many.h ManyKernels float double)
taiflow_kernels(taiflow_linalg linalg/kernels/precision.h PrecisionKernels double)

set(package lib/cmake/taiflow)
target_compile_features(taiflow_linalg PUBLIC cxx_std_17)
install(TARGETS taiflow_linalg taiflow_manycore EXPORT libraries
  ARCHIVE DESTINATION lib INCLUDES DESTINATION include/taiflow)
install(EXPORT libraries NAMESPACE taiflow:: DESTINATION ${package})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/linalg ${PROJECT_SOURCE_DIR}/manycore
  DESTINATION include/taiflow FILES_MATCHING PATTERN *.hpp PATTERN *.h)
install(DIRECTORY ${PROJECT_BINARY_DIR}/include/generated/linalg DESTINATION include/taiflow/generated)
configure_file(taiflow-config.cmake.in package/taiflow-config.cmake @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(package/taiflow-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/package/ DESTINATION ${package})

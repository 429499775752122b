taiflow_library(mesh)
target_link_libraries(taiflow_mesh PUBLIC taiflow::manycore PRIVATE cgns::cgns metis::metis)

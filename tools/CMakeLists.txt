file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(taiflow ${sources})
target_link_libraries(taiflow PRIVATE taiflow::solver CLI11::CLI11)
set_target_properties(taiflow PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

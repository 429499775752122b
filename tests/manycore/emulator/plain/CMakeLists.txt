cmake_minimum_required(VERSION 4.4)
project(program C CXX)
find_package(taiflow-emulator REQUIRED)

add_executable(program host.c)
target_link_libraries(program PRIVATE taiflow::emulator)
taiflow_cpe_sources(program slave.c)

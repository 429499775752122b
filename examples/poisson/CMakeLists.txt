cmake_minimum_required(VERSION 4.4)
project(poisson LANGUAGES CXX)

find_package(taiflow 0.1 REQUIRED)
add_executable(poisson poisson.cpp)
target_link_libraries(poisson PRIVATE taiflow::linalg)

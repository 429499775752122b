# Toolchain for the SW26010 (TaihuLight), with GCC 7.1: module load sw/compiler/gcc710
set(TAIFLOW_SUNWAY sw26010)
set(CMAKE_SYSTEM_PROCESSOR alpha)
set(CMAKE_C_COMPILER mpiswgcc CACHE STRING "For the MPE")
set(CMAKE_CXX_COMPILER mpicxx CACHE STRING "For the MPE")
set(TAIFLOW_SLAVE_COMPILER sw5gcc CACHE STRING "For the CPEs")
include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

# What the two Sunway toolchain files share. Neither has been tried on the machine.
set(CMAKE_SYSTEM_NAME Linux)

# The MPI wrappers compile for the MPE. One static link joins that code with the CPEs'.
set(CMAKE_C_FLAGS_INIT "-mieee")
set(CMAKE_CXX_FLAGS_INIT "-mieee")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-mhybrid -static")
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-lm_slave")
set(BUILD_SHARED_LIBS OFF CACHE BOOL "Sunway programs are static")

# The login node's own libraries are for another processor.
set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
set(CMAKE_FIND_USE_PACKAGE_REGISTRY OFF)
set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)

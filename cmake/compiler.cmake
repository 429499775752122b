# The Sunway compilers are GCC 7, so what that program links keeps to its C++17. CPE code is C99.
if(TAIFLOW_SUNWAY)
  set(CMAKE_CXX_STANDARD 17)
else()
  set(CMAKE_CXX_STANDARD 23)
  set(min_version_GNU 16)
  set(min_version_Clang 22)
  set(min_version ${min_version_${CMAKE_CXX_COMPILER_ID}})
  if(NOT min_version OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS min_version)
    message(FATAL_ERROR
      "taiflow needs GCC ${min_version_GNU} or later, or Clang ${min_version_Clang} or later, but "
      "${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Delete "
      "${PROJECT_BINARY_DIR}, which caches the compiler. Then set CC and CXX to a newer one, or run "
      "tools/quickstart, which can fetch one. See docs/install.md.")
  endif()
endif()
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A configuration that names no build type would otherwise go unoptimised.
if(NOT CMAKE_BUILD_TYPE AND NOT TAIFLOW_SANITIZE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow $<$<BOOL:${TAIFLOW_WERROR}>:-Werror>)
# Without AVX, a record of four doubles is passed in another way. None crosses between builds.
add_compile_options(-Wno-psabi)
# Catch2's macros use __COUNTER__.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-c2y-extensions>)
add_compile_options(-fno-math-errno -ffp-contract=fast)
if(TAIFLOW_ARCH)
  add_compile_options(-march=${TAIFLOW_ARCH})
endif()

# Installs the program, the example cases and the manual, and describes the Debian package. The
# libraries install themselves.

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND (TAIFLOW_PACKAGE OR TAIFLOW_TESTS))
  add_executable(launcher ${CMAKE_CURRENT_LIST_DIR}/launcher.cpp)
endif()
if(TAIFLOW_PACKAGE AND TARGET launcher)
  include(${CMAKE_CURRENT_LIST_DIR}/levels.cmake)
else()
  set_target_properties(taiflow PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS taiflow DESTINATION bin)
endif()

install(DIRECTORY cases examples DESTINATION share/taiflow
  PATTERN results EXCLUDE PATTERN scaling* EXCLUDE
  PATTERN *.cgns EXCLUDE PATTERN *.msh EXCLUDE)
install(FILES tools/render_slice.py DESTINATION share/taiflow)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/taiflow)
install(DIRECTORY docs DESTINATION share/doc/taiflow)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The taiflow project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Finite-volume solver for incompressible flow")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "The program, its example cases, and the linear solvers and the Sunway emulator as libraries.")
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Besides the shared libraries: mpirun, and what the CMake package looks for.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "openmpi-bin, libopenmpi-dev, libboost-context-dev, libfmt-dev, libtomlplusplus-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "paraview, gmsh")
set(CPACK_STRIP_FILES ON)
if(TAIFLOW_ARCH)
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/refuse_tuned_build.cmake)
endif()
include(CPack)

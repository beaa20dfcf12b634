include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/oclfilters")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/oclfiltersConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)

install(TARGETS opencv_oclfilters EXPORT oclfiltersTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT oclfiltersTargets NAMESPACE oclfilters:: DESTINATION "${package_dir}")
install(FILES cmake/oclfiltersConfig.cmake cmake/OpenCVModules.cmake
  "${PROJECT_BINARY_DIR}/oclfiltersConfigVersion.cmake" DESTINATION "${package_dir}")
install(FILES LICENSE TYPE DOC)

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/oclfilters")
write_basic_package_version_file("${PROJECT_BINARY_DIR}/oclfiltersConfigVersion.cmake"
  COMPATIBILITY SameMajorVersion)

install(TARGETS opencv_oclfilters EXPORT oclfiltersTargets)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT oclfiltersTargets NAMESPACE oclfilters:: DESTINATION "${package_dir}")
configure_file(cmake/oclfiltersConfig.cmake.in oclfiltersConfig.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/oclfiltersConfig.cmake" cmake/OpenCVModules.cmake
  "${PROJECT_BINARY_DIR}/oclfiltersConfigVersion.cmake" DESTINATION "${package_dir}")
if(PROJECT_IS_TOP_LEVEL)
  install(FILES LICENSE README.md TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
endif()

# OpenCV's own .pc file is missing wherever its CMake package is, so ours names its folders.
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/oclfilters.pc.in oclfilters.pc.in @ONLY)
file(GENERATE OUTPUT oclfilters.pc INPUT "${PROJECT_BINARY_DIR}/oclfilters.pc.in")
install(FILES "${PROJECT_BINARY_DIR}/oclfilters.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

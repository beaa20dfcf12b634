find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(vips QUIET IMPORTED_TARGET vips-cpp>=8.14)
  # libvips itself depends on these.
  pkg_check_modules(formats QUIET IMPORTED_TARGET gio-2.0 lcms2>=2.14 libjpeg libtiff-4>=4.5 zlib)
endif()
find_package(CLI11 QUIET)
if(NOT vips_FOUND OR NOT formats_FOUND OR NOT CLI11_FOUND)
  message(STATUS "The oclfilter tool is left out: it needs libvips 8.14, libtiff 4.5, lcms 2.14 and CLI11")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(oclfilter ${sources})
target_link_libraries(oclfilter PRIVATE
  oclfilters_pinned PkgConfig::vips PkgConfig::formats CLI11::CLI11 Threads::Threads)
target_include_directories(oclfilter PRIVATE .)
target_precompile_headers(oclfilter PRIVATE ${OCLFILTERS_COMMON_HEADERS} <filesystem> <vips/vips8>)
target_compile_definitions(oclfilter PRIVATE "OCLFILTERS_VERSION=\"${PROJECT_VERSION}\"")
# libvips' old name Rect, and libtiff's old name int64, clash with OpenCV's.
set_property(TARGET PkgConfig::vips PROPERTY INTERFACE_COMPILE_DEFINITIONS VIPS_DISABLE_COMPAT)
set_property(TARGET PkgConfig::formats PROPERTY INTERFACE_COMPILE_DEFINITIONS TIFF_DISABLE_DEPRECATED)

file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(oclfilter PROPERTIES
  INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_library}")
install(TARGETS oclfilter)
install(FILES shell/oclfilter.1 DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES shell/oclfilter.bash RENAME oclfilter
  DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES shell/_oclfilter DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions")
install(FILES shell/oclfilter.fish DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

if(OCLFILTERS_BUILD_TESTS)
  add_subdirectory(../../test/tool test)
endif()

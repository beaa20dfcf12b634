find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(vips QUIET IMPORTED_TARGET vips-cpp>=8.14)
endif()
find_package(CLI11 QUIET)
if(NOT vips_FOUND OR NOT CLI11_FOUND)
  message(STATUS "The oclfilter tool is left out: it needs libvips 8.14 and CLI11")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(oclfilter ${sources})
target_link_libraries(oclfilter PRIVATE
  oclfilters_pinned PkgConfig::vips CLI11::CLI11 Threads::Threads)
target_precompile_headers(oclfilter PRIVATE ${OCLFILTERS_COMMON_HEADERS})
target_compile_definitions(oclfilter PRIVATE "OCLFILTERS_VERSION=\"${PROJECT_VERSION}\"")

file(RELATIVE_PATH to_library "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(oclfilter PROPERTIES
  INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/${to_library}")
install(TARGETS oclfilter)

if(OCLFILTERS_BUILD_TESTS)
  add_subdirectory(../../test/tool test)
endif()

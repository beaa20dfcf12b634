cmake_minimum_required(VERSION 3.22)
project(oclfilters VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Image filters for OpenCV that give the same bytes on every device")

option(OCLFILTERS_BUILD_TESTS "Build opencv_test_oclfilters" ${PROJECT_IS_TOP_LEVEL})
option(OCLFILTERS_BUILD_PERF "Build opencv_perf_oclfilters" ${PROJECT_IS_TOP_LEVEL})
option(OCLFILTERS_BUILD_SAMPLES "Build the samples and the demo" ${PROJECT_IS_TOP_LEVEL})
option(OCLFILTERS_BUILD_TOOL "Build oclfilter" ${OCLFILTERS_BUILD_SAMPLES})
option(OCLFILTERS_STATIC "Build a static library" OFF)
option(OCLFILTERS_FUZZ "Link the libFuzzer target; see scripts/fuzz" OFF)
option(OCLFILTERS_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_CXX_STANDARD 17)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
  if(NOT MSVC)
    add_compile_options(-Wall -Wextra -Wshadow "$<$<BOOL:${OCLFILTERS_WERROR}>:-Werror>")
  endif()
endif()

include(GNUInstallDirs)
include(cmake/OpenCVModules.cmake)
include(cmake/Library.cmake)
oclfilters_find_opencv(core imgproc)

if(OCLFILTERS_STATIC)
  add_library(opencv_oclfilters STATIC ${OCLFILTERS_SOURCES})
else()
  add_library(opencv_oclfilters SHARED ${OCLFILTERS_SOURCES})
endif()
add_library(oclfilters::oclfilters ALIAS opencv_oclfilters)
oclfilters_configure_library(opencv_oclfilters)
target_include_directories(opencv_oclfilters PUBLIC
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
  "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_link_libraries(opencv_oclfilters PUBLIC opencv_core opencv_imgproc PRIVATE hwy::hwy Threads::Threads)
target_precompile_headers(opencv_oclfilters PRIVATE ${OCLFILTERS_COMMON_HEADERS})
# CVAPI_EXPORTS makes CV_EXPORTS mark the public functions as ours to export.
target_compile_definitions(opencv_oclfilters PRIVATE CVAPI_EXPORTS)
set_target_properties(opencv_oclfilters PROPERTIES
  EXPORT_NAME oclfilters
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
# Hidden visibility alone would still export the templates that we instantiate from other headers.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_link_options(opencv_oclfilters PRIVATE
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
endif()

if(NOT SKBUILD)
  include(cmake/Install.cmake)
endif()

add_subdirectory(tools/self_test)
if(OCLFILTERS_BUILD_TESTS)
  find_package(GTest REQUIRED)
  enable_testing()
  add_subdirectory(test)
endif()
if(OCLFILTERS_BUILD_SAMPLES)
  add_subdirectory(samples)
endif()
if(OCLFILTERS_BUILD_TOOL)
  add_subdirectory(tools/oclfilter)
endif()
if(OCLFILTERS_BUILD_TESTS AND OCLFILTERS_BUILD_SAMPLES)
  add_subdirectory(test/docs)
endif()
if(OCLFILTERS_BUILD_PERF)
  add_subdirectory(perf)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Package.cmake)
endif()

# Builds the library as an extra module of an OpenCV source tree:
#   cmake -DOPENCV_EXTRA_MODULES_PATH=<this repository>/modules <opencv>

set(the_description "Image filters that give the same bytes on every device")
ocv_add_module(oclfilters opencv_core opencv_imgproc WRAP python)

# OpenCV reads this file twice, and stops above the first time. Its script for finding a module's
# headers and its binding generator both look under the module's location.
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/Library.cmake")
set(OPENCV_MODULE_${the_module}_LOCATION "${OCLFILTERS_ROOT}" CACHE INTERNAL "")

# Highway's dispatch defines each function once for each target, with no declaration.
ocv_warnings_disable(CMAKE_CXX_FLAGS -Wmissing-declarations)

ocv_set_module_sources(HEADERS ${OCLFILTERS_HEADERS} SOURCES ${OCLFILTERS_SOURCES})
ocv_module_include_directories("${OCLFILTERS_ROOT}/include" ${OPENCL_INCLUDE_DIRS})
ocv_create_module(hwy::hwy)
oclfilters_configure_library(${the_module})

# The tests use GoogleTest and Google Benchmark, not opencv_ts. OpenCV turns tests on by default, so
# a machine without those two still builds the module.
add_library(oclfilters::oclfilters ALIAS ${the_module})
include_directories("${OCLFILTERS_ROOT}/include" "${OPENCV_MODULE_opencv_core_LOCATION}/include"
  "${OPENCV_MODULE_opencv_imgproc_LOCATION}/include" ${OPENCL_INCLUDE_DIRS})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${EXECUTABLE_OUTPUT_PATH}")
find_package(GTest)
if(BUILD_TESTS AND GTest_FOUND)
  enable_testing()
  add_subdirectory("${OCLFILTERS_ROOT}/tools/self_test" self_test)
  add_subdirectory("${OCLFILTERS_ROOT}/test" test)
  add_dependencies(opencv_tests opencv_test_oclfilters)
endif()
find_package(benchmark)
if(BUILD_PERF_TESTS AND benchmark_FOUND)
  add_subdirectory("${OCLFILTERS_ROOT}/perf" perf)
  add_dependencies(opencv_perf_tests opencv_perf_oclfilters)
endif()

# Builds the library as an extra module of an OpenCV source tree:
#   cmake -DOPENCV_EXTRA_MODULES_PATH=<this repository>/modules <opencv>

set(the_description "Image filters that give the same bytes on every device")
ocv_add_module(oclfilters opencv_core opencv_imgproc WRAP python)

# OpenCV reads this file twice, and stops above the first time. Its script for finding a module's
# headers and its binding generator both look under the module's location.
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/Library.cmake")
set(OPENCV_MODULE_${the_module}_LOCATION "${OCLFILTERS_ROOT}" CACHE INTERNAL "")

ocv_set_module_sources(HEADERS ${OCLFILTERS_HEADERS} SOURCES ${OCLFILTERS_SOURCES})
ocv_module_include_directories("${OCLFILTERS_ROOT}/include" ${OPENCL_INCLUDE_DIRS})
ocv_create_module(hwy::hwy)
oclfilters_configure_library(${the_module})

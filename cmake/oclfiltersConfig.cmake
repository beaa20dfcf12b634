include("${CMAKE_CURRENT_LIST_DIR}/OpenCVModules.cmake")
oclfilters_find_opencv(core imgproc)
include("${CMAKE_CURRENT_LIST_DIR}/oclfiltersTargets.cmake")

# Provides the target opencv_<module> for each module named.
#
# Debian ships OpenCV's CMake package only with all of its modules, some 400 packages. The modules
# that we need install alone, and are then found as plain libraries.
function(oclfilters_find_opencv)
  if(NOT TARGET opencv_core)
    find_package(OpenCV QUIET COMPONENTS ${ARGN})
  endif()
  foreach(module IN LISTS ARGN)
    if(NOT TARGET opencv_${module})
      find_path(OpenCV_${module}_INCLUDE_DIR opencv2/${module}.hpp
        PATH_SUFFIXES opencv4 opencv5 REQUIRED)
      find_library(OpenCV_${module}_LIBRARY opencv_${module} REQUIRED)
      add_library(opencv_${module} UNKNOWN IMPORTED)
      set_target_properties(opencv_${module} PROPERTIES
        IMPORTED_LOCATION "${OpenCV_${module}_LIBRARY}"
        INTERFACE_INCLUDE_DIRECTORIES "${OpenCV_${module}_INCLUDE_DIR}")
    endif()
  endforeach()
endfunction()

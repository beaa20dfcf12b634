# Settings for an OpenCV of core and imgproc alone, with OpenCL, that needs no other library. The
# Python package includes this file, and the scripts pass it to cmake -C.

set(BUILD_LIST core,imgproc CACHE STRING "")
set(BUILD_ZLIB ON CACHE BOOL "")
# OpenCV computes only the rare cases, so it is built quickly: for one instruction set.
set(CPU_DISPATCH "" CACHE STRING "")
foreach(option
    BUILD_JAVA BUILD_PERF_TESTS BUILD_TESTS BUILD_opencv_apps BUILD_opencv_python3 CV_TRACE
    WITH_ADE WITH_AVIF WITH_CAROTENE WITH_EIGEN WITH_FFMPEG WITH_FLATBUFFERS WITH_GSTREAMER WITH_GTK
    WITH_IPP WITH_ITT WITH_JASPER WITH_JPEG WITH_KLEIDICV WITH_LAPACK WITH_OPENCLAMDBLAS
    WITH_OPENCLAMDFFT WITH_OPENEXR WITH_OPENJPEG WITH_PNG WITH_PROTOBUF WITH_TIFF WITH_VA
    WITH_VA_INTEL WITH_VTK WITH_WEBP)
  set(${option} OFF CACHE BOOL "")
endforeach()
set(OPENCV_PYTHON_SKIP_DETECTION ON CACHE BOOL "")

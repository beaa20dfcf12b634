# Downloads OpenCV and Highway, to be linked into the extension. The OpenCV inside opencv-python
# exports no C++ symbols, and a system's brings OpenGL, LAPACK and TBB with it.

include(FetchContent)
set(BUILD_SHARED_LIBS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# This makes the variables below win over the two projects' own defaults.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)

FetchContent_Declare(hwy
  URL https://deb.debian.org/debian/pool/main/h/highway/highway_1.0.3.orig.tar.gz
      https://github.com/google/highway/archive/refs/tags/1.0.3.tar.gz
  URL_HASH SHA256=566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e
  EXCLUDE_FROM_ALL SYSTEM OVERRIDE_FIND_PACKAGE)
foreach(part CONTRIB EXAMPLES INSTALL TESTS)
  set(HWY_ENABLE_${part} OFF CACHE BOOL "")
endforeach()
set(BUILD_TESTING OFF)
FetchContent_MakeAvailable(hwy)
add_library(hwy::hwy ALIAS hwy)

# This is the source that OpenCV's own wheels are built from.
FetchContent_Declare(opencv
  URL https://files.pythonhosted.org/packages/67/8a/51ff1c6287be0b6cd3070cf095875da4ff7d6eda38507e6ada5608786a78/opencv_python_headless-4.14.0.94.tar.gz
  URL_HASH SHA256=4afa2ea1214453648be88259f035712454faa9039b686de7753569ba8eec1577
  SOURCE_SUBDIR opencv EXCLUDE_FROM_ALL)
include(../cmake/SmallOpenCV.cmake)
FetchContent_MakeAvailable(opencv)
# With less optimisation it builds sooner.
target_compile_options(opencv_core PRIVATE -O2)
target_compile_options(opencv_imgproc PRIVATE -O1)

# OpenCV's targets name their headers only once they are installed.
set(opencv_tree "${opencv_SOURCE_DIR}/opencv")
include_directories(SYSTEM "${OPENCV_CONFIG_FILE_INCLUDE_DIR}" "${opencv_tree}/modules/core/include"
  "${opencv_tree}/modules/imgproc/include" "${opencv_tree}/3rdparty/include/opencl/1.2")

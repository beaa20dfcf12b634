# The Python package. pip runs this, with the settings in ../pyproject.toml.

cmake_minimum_required(VERSION 3.28)
project(oclfilters_python LANGUAGES C CXX)

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 17)
include(Dependencies.cmake)
set(OCLFILTERS_STATIC ON)
add_subdirectory(.. library EXCLUDE_FROM_ALL)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module NumPy
  ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
nanobind_add_module(_native STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN oclfilters ${sources})
target_link_libraries(_native PRIVATE oclfilters::oclfilters Python::NumPy)
target_compile_definitions(_native PRIVATE OCLFILTERS_VERSION="${SKBUILD_PROJECT_VERSION}")
target_precompile_headers(_native PRIVATE <nanobind/nanobind.h> <opencv2/oclfilters.hpp>)
target_compile_options(_native PRIVATE -Wall -Wextra -Wshadow "$<$<BOOL:${OCLFILTERS_WERROR}>:-Werror>")
# With nothing of OpenCV exported, ours cannot clash with another OpenCV in the process.
target_link_options(_native PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")

# The constants are those of the headers that the extension is built with.
set(families "ADAPTIVE|ALGO|BACKEND|BORDER|COLOR|DECOMP|FILTER|GRAY|INTER|MORPH|ORDER|THRESH|WARP|YUV")
file(GLOB our_headers "${PROJECT_SOURCE_DIR}/../include/opencv2/oclfilters/*.hpp")
set(opencv_headers "${opencv_tree}/modules/imgproc/include/opencv2/imgproc.hpp"
  "${opencv_tree}/modules/core/include/opencv2/core/base.hpp")
foreach(header IN LISTS opencv_headers our_headers)
  file(READ "${header}" text)
  string(REGEX REPLACE "/\\*[^/]*\\*/|//[^\n]*" "" text "${text}")
  string(REGEX MATCHALL "enum[^{;]*{[^}]*}" enums "${text}")
  string(REGEX MATCHALL "[ {](${families})_[A-Za-z0-9_]+" names "${enums}")
  list(APPEND constants ${names})
endforeach()
list(TRANSFORM constants REPLACE "^.(.*)" "{\"\\1\", \\1},\n")
list(REMOVE_DUPLICATES constants)
string(JOIN "" constants ${constants})
file(CONFIGURE OUTPUT generated/constants.inc CONTENT "${constants}")
target_include_directories(_native PRIVATE "${PROJECT_BINARY_DIR}/generated")

set(generated "${PROJECT_BINARY_DIR}/generated/_native.pyi" "${PROJECT_BINARY_DIR}/generated/expr.py")
add_custom_command(OUTPUT ${generated}
  COMMAND Python::Interpreter "${PROJECT_SOURCE_DIR}/scripts/generate.py" "$<TARGET_FILE:_native>" generated
  DEPENDS _native scripts/generate.py VERBATIM)
add_custom_target(generate ALL DEPENDS ${generated})

install(TARGETS _native DESTINATION oclfilters)
install(FILES ${generated} DESTINATION oclfilters)

# The licences of all that is linked in.
function(install_licence name)
  install(FILES ${ARGN} DESTINATION "${SKBUILD_METADATA_DIR}/licenses/${name}")
endfunction()
install_licence(opencv "${opencv_tree}/LICENSE" "${opencv_tree}/COPYRIGHT")
install_licence(opencl-headers "${opencv_tree}/3rdparty/include/opencl/LICENSE.txt")
install_licence(softfloat "${opencv_tree}/modules/core/3rdparty/SoftFloat/COPYING.txt")
install_licence(zlib "${opencv_tree}/3rdparty/zlib/LICENSE")
install_licence(nanobind "${PROJECT_BINARY_DIR}/generated/LICENSE")
install_licence(highway "${hwy_SOURCE_DIR}/LICENSE")

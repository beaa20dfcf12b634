# The library's sources and settings, for this project's build and for OpenCV's.

get_filename_component(OCLFILTERS_ROOT "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
find_package(hwy 1.0.3 REQUIRED)
find_package(Threads REQUIRED)
# On macOS the headers come with the system, under another name.
find_path(OPENCL_INCLUDE_DIR CL/cl.h)

file(GLOB_RECURSE OCLFILTERS_HEADERS CONFIGURE_DEPENDS "${OCLFILTERS_ROOT}/include/*.hpp")
file(GLOB_RECURSE OCLFILTERS_SOURCES CONFIGURE_DEPENDS "${OCLFILTERS_ROOT}/src/*.cpp")

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  # Every such processor has NEON, so there is nothing to choose at run time. SVE's vectors have no
  # fixed size, and cannot be kept in arrays.
  set(simd_definitions HWY_COMPILE_ONLY_STATIC
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
  if(NOT hwy_VERSION OR hwy_VERSION VERSION_LESS 1.0.4)
    # This Highway marks its functions so, and GCC inlines them only into others that are. No such
    # instruction is used.
    set(simd_options -march=armv8-a+crypto)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(arm|riscv)")
  # 32-bit NEON divides inexactly and flushes denormals, and RISC-V's vectors have no fixed size.
  set(simd_definitions HWY_COMPILE_ONLY_SCALAR)
else()
  # SSSE3 would serve only processors from before 2009. The targets above AVX3, which have the lower
  # bits, add nothing for us, and in Highway 1.0.3 and 1.0.4 truncate words to the wrong bytes.
  set(simd_definitions "HWY_DISABLED_TARGETS=(HWY_SSSE3|(HWY_AVX3-1))")
endif()

# Most files spend most of their time in the compiler on these, so they are precompiled.
set(OCLFILTERS_COMMON_HEADERS <functional> <list> <map> <memory> <mutex> <optional> <variant>
  <opencv2/core.hpp> <opencv2/core/ocl.hpp> <opencv2/imgproc.hpp>)

function(oclfilters_configure_library target)
  file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS "${OCLFILTERS_ROOT}/opencl/*.cl")
  set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
  add_custom_command(OUTPUT "${generated}/programs.hpp"
    COMMAND "${CMAKE_COMMAND}" "-DKERNEL_DIR=${OCLFILTERS_ROOT}/opencl"
            "-DOUTPUT=${generated}/programs.hpp" -P "${OCLFILTERS_ROOT}/cmake/EmbedKernels.cmake"
    DEPENDS ${kernel_files} "${OCLFILTERS_ROOT}/cmake/EmbedKernels.cmake"
    VERBATIM)
  target_sources(${target} PRIVATE "${generated}/programs.hpp")
  # The CPU compiles some of the kernels' text as C++.
  target_include_directories(${target} PRIVATE
    "${OCLFILTERS_ROOT}/src" "${OCLFILTERS_ROOT}/opencl" "${generated}")
  target_include_directories(${target} SYSTEM PRIVATE "$<$<BOOL:${OPENCL_INCLUDE_DIR}>:${OPENCL_INCLUDE_DIR}>")
  target_compile_features(${target} PUBLIC cxx_std_17)
  target_compile_definitions(${target} PRIVATE ${simd_definitions})
  # A multiply and an add that the compiler fused would differ from the device's.
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /utf-8 /bigobj /permissive-)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_NONSTDC_NO_WARNINGS _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE -ffp-contract=off ${simd_options})
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # On Windows, GCC keeps wide vectors on a stack that it cannot align for them.
    target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
endfunction()

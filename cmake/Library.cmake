# The library's sources and settings, for this project's build and for OpenCV's.

get_filename_component(OCLFILTERS_ROOT "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
find_package(hwy 1.0.3 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB_RECURSE OCLFILTERS_HEADERS CONFIGURE_DEPENDS "${OCLFILTERS_ROOT}/include/*.hpp")
file(GLOB_RECURSE OCLFILTERS_SOURCES CONFIGURE_DEPENDS "${OCLFILTERS_ROOT}/src/*.cpp")

# SSSE3 would serve only processors from before 2009. AVX3_DL, which -march=native may bring in,
# truncates words to the wrong bytes in Highway 1.0.3. The others have vectors of no fixed size,
# which cannot be kept in arrays.
set(OCLFILTERS_SIMD_TARGETS
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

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
  target_compile_features(${target} PUBLIC cxx_std_17)
  # A multiply and an add that the compiler fused would differ from the device's.
  target_compile_options(${target} PRIVATE -ffp-contract=off)
  target_compile_definitions(${target} PRIVATE "${OCLFILTERS_SIMD_TARGETS}")
endfunction()

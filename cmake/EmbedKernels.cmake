# Script: writes each .cl file under the folder KERNEL_DIR, as a constant, into the header OUTPUT.
# Includes are expanded here, since a device's compiler cannot see our files.

function(read_expanded file result)
  file(READ "${KERNEL_DIR}/${file}" text)
  while(text MATCHES "#include \"([a-z0-9_/]+\\.cl)\"")
    set(directive "${CMAKE_MATCH_0}")
    read_expanded("${CMAKE_MATCH_1}" included)
    string(REPLACE "${directive}" "${included}" text "${text}")
  endwhile()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

set(header "// Generated from the .cl files by EmbedKernels.cmake.\n#pragma once\n\n")
string(APPEND header "#include \"ocl/program.hpp\"\n\nnamespace cv::oclfilters::programs {\n")
file(GLOB_RECURSE files RELATIVE "${KERNEL_DIR}" "${KERNEL_DIR}/*.cl")
foreach(file IN LISTS files)
  read_expanded("${file}" text)
  get_filename_component(program "${file}" NAME_WE)
  string(TOUPPER "${program}" constant)
  # MSVC takes no literal over 16,380 bytes, so each paragraph is one, and the compiler joins them.
  string(REPLACE "\n\n" "\n)OPENCL\" R\"OPENCL(\n" text "${text}")
  string(APPEND header
    "\ninline constexpr device::Program ${constant}{\"${program}\", R\"OPENCL(${text})OPENCL\"};\n")
endforeach()
file(WRITE "${OUTPUT}" "${header}\n}  // namespace cv::oclfilters::programs\n")

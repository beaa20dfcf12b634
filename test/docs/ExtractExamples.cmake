# Writes examples.cpp, which has a function for each of the PAGES that holds C++.
#
# Each block opens a scope inside that of the block before it, so it sees the earlier names and may
# declare them again. Includes move to the top, and a main() gives its body.
cmake_minimum_required(VERSION 3.22)

foreach(page IN LISTS PAGES)
  file(READ "${page}" rest)
  set(line 1)
  set(body "")
  set(closing "")
  while(TRUE)
    string(FIND "${rest}" "```cpp\n" start)
    if(start EQUAL -1)
      break()
    endif()
    math(EXPR start "${start} + 7")
    string(SUBSTRING "${rest}" 0 ${start} before)
    string(SUBSTRING "${rest}" ${start} -1 rest)
    string(REGEX REPLACE "[^\n]" "" breaks "${before}")
    string(LENGTH "${breaks}" count)
    math(EXPR line "${line} + ${count}")

    string(FIND "${rest}" "```" length)
    string(SUBSTRING "${rest}" 0 ${length} block)
    string(REGEX MATCHALL "#include [^\n]*" found "${block}")
    list(APPEND includes ${found})
    string(REGEX REPLACE "#include [^\n]*" "" block "${block}")
    string(REGEX REPLACE "int main\\(\\) {(.*)}" "\\1" block "${block}")
    string(APPEND body "{\n#line ${line} \"${page}\"\n${block}")
    string(APPEND closing "}")
  endwhile()
  if(NOT body STREQUAL "")
    get_filename_component(name "${page}" NAME)
    string(APPEND entries "{\"${name}\", [this] ${body}${closing}},\n")
  endif()
endforeach()

list(REMOVE_DUPLICATES includes)
list(JOIN includes "\n" includes)
file(WRITE examples.cpp "${includes}\n#include \"given.hpp\"\n
manual::Given::Pages manual::Given::examples() {\nreturn {\n${entries}};\n}\n")

# The pinned hashes, for the tests and for users' own devices.

add_library(oclfilters_pinned STATIC EXCLUDE_FROM_ALL hashes.cpp pinned_cases.cpp self_test.cpp)
target_link_libraries(oclfilters_pinned PUBLIC oclfilters::oclfilters)
target_include_directories(oclfilters_pinned INTERFACE ..)
target_compile_definitions(oclfilters_pinned PRIVATE "OCLFILTERS_VERSION=\"${oclfilters_VERSION}\""
  "OCLFILTERS_PLATFORM=\"${CMAKE_SYSTEM_NAME} on ${CMAKE_SYSTEM_PROCESSOR} by ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")

if(PROJECT_NAME STREQUAL oclfilters AND PROJECT_IS_TOP_LEVEL)
  add_executable(oclfilters_self_test main.cpp)
  target_link_libraries(oclfilters_self_test PRIVATE oclfilters_pinned)
endif()

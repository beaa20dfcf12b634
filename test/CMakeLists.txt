include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS *.cpp
  support/*.cpp core/*.cpp ocl/*.cpp run/*.cpp filters/*.cpp graph/*.cpp pipeline/*.cpp tiles/*.cpp)
add_executable(opencv_test_oclfilters ${sources})
target_link_libraries(opencv_test_oclfilters PRIVATE oclfilters_pinned GTest::gmock)
target_include_directories(opencv_test_oclfilters PRIVATE .)
target_precompile_headers(opencv_test_oclfilters PRIVATE ${OCLFILTERS_COMMON_HEADERS} <gmock/gmock.h>)
# The tests' own code takes longer to optimise than to run.
target_compile_options(opencv_test_oclfilters PRIVATE $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-O1>)
gtest_discover_tests(opencv_test_oclfilters DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

if(PROJECT_NAME STREQUAL oclfilters)
  add_test(NAME Package.IsUsableOutsideTheCheckout
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/package/check" "${PROJECT_BINARY_DIR}")
endif()

add_executable(released_program released/program.cpp)
target_link_libraries(released_program PRIVATE oclfilters::oclfilters)
add_test(NAME Released.ProgramGivesTheResultsOfItsVersion
  COMMAND sh -c "\"$0\" | diff \"$1\" -" $<TARGET_FILE:released_program>
    "${CMAKE_CURRENT_SOURCE_DIR}/released/hashes.txt")

# Every build compiles the fuzz target. Only scripts/fuzz links it, since that takes Clang.
add_library(fuzz_parser_code OBJECT fuzz/fuzz_parser.cpp)
target_link_libraries(fuzz_parser_code PUBLIC oclfilters::oclfilters)
if(OCLFILTERS_FUZZ)
  add_executable(fuzz_parser)
  target_link_libraries(fuzz_parser PRIVATE fuzz_parser_code -fsanitize=fuzzer)
endif()

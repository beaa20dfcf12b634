file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
add_custom_command(OUTPUT examples.cpp
  COMMAND "${CMAKE_COMMAND}" "-DPAGES=${pages}" -P "${CMAKE_CURRENT_SOURCE_DIR}/ExtractExamples.cmake"
  DEPENDS ${pages} ExtractExamples.cmake VERBATIM)

add_library(manual_examples OBJECT examples.cpp)
target_link_libraries(manual_examples PUBLIC oclfilters::oclfilters opencv_imgcodecs)
target_include_directories(manual_examples PRIVATE .)
# An example may reuse a name, or stop at the value that it is about. It is not held to the linter's
# style either.
target_compile_options(manual_examples PUBLIC -O0 PRIVATE -Wno-shadow -Wno-unused-variable)
set_target_properties(manual_examples PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_executable(test_oclfilters_manual test_manual.cpp)
target_link_libraries(test_oclfilters_manual PRIVATE manual_examples GTest::gmock_main)
target_include_directories(test_oclfilters_manual PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_oclfilters_manual PRIVATE "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\""
  "BIN_DIR=\"$<TARGET_FILE_DIR:example_oclfilters_gray>\"" "HAS_TOOL=$<TARGET_EXISTS:oclfilter>")
gtest_discover_tests(test_oclfilters_manual DISCOVERY_MODE PRE_TEST)

add_executable(test_oclfilter_tool test_failures.cpp test_pictures.cpp test_steps.cpp)
target_link_libraries(test_oclfilter_tool PRIVATE
  oclfilters::oclfilters PkgConfig::vips GTest::gmock_main)
target_compile_definitions(test_oclfilter_tool PRIVATE "TOOL=\"$<TARGET_FILE:oclfilter>\"")
add_dependencies(test_oclfilter_tool oclfilter)
gtest_discover_tests(test_oclfilter_tool DISCOVERY_MODE PRE_TEST)

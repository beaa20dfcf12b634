file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(test_oclfilter_tool ${sources})
target_link_libraries(test_oclfilter_tool PRIVATE
  oclfilters::oclfilters PkgConfig::vips PkgConfig::formats GTest::gmock_main)
target_include_directories(test_oclfilter_tool PRIVATE "${PROJECT_SOURCE_DIR}")
target_compile_definitions(test_oclfilter_tool PRIVATE
  "TOOL=\"$<TARGET_FILE:oclfilter>\"" "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_compile_options(test_oclfilter_tool PRIVATE -O0)
target_precompile_headers(test_oclfilter_tool PRIVATE <gmock/gmock.h> <opencv2/core.hpp> <vips/vips8>)
add_dependencies(test_oclfilter_tool oclfilter)
gtest_discover_tests(test_oclfilter_tool DISCOVERY_MODE PRE_TEST)

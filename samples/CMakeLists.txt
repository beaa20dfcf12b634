oclfilters_find_opencv(imgcodecs)

foreach(sample gray blur sharpen custom recipes operations devices frames demo
    scanner video editor microscopy)
  add_executable(example_oclfilters_${sample} ${sample}.cpp)
  target_link_libraries(example_oclfilters_${sample} PRIVATE oclfilters::oclfilters opencv_imgcodecs)
endforeach()

if(OCLFILTERS_BUILD_TESTS)
  add_executable(test_oclfilters_samples ../test/samples/test_samples.cpp)
  target_link_libraries(test_oclfilters_samples PRIVATE opencv_core opencv_imgcodecs GTest::gmock_main)
  target_compile_features(test_oclfilters_samples PRIVATE cxx_std_17)
  target_compile_definitions(test_oclfilters_samples PRIVATE
    "SAMPLE_DIR=\"$<TARGET_FILE_DIR:example_oclfilters_gray>\"")
  gtest_discover_tests(test_oclfilters_samples DISCOVERY_MODE PRE_TEST)
  add_test(NAME Docs.ListEveryOperation COMMAND sh -c "\"$0\" | diff - \"$1\""
    $<TARGET_FILE:example_oclfilters_operations> "${PROJECT_SOURCE_DIR}/docs/operations.md")
endif()

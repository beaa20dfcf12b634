#pragma once

#include "backends.hpp"

namespace cv::oclfilters::test {

inline Filter applying(const Pipeline& pipeline, int ddepth = -1) {
    return [=](InputArray src, OutputArray dst, int border) {
        pipeline.apply(src, dst, ddepth, border);
    };
}

inline Filter formulaOf(const std::string& text, int ddepth = -1) {
    return applying(Pipeline::parse(text), ddepth);
}

/// Applies a pipeline to regions of several images on the CPU, and fails the test unless the device
/// gives the same bytes.
inline Mat onBothBackends(const Pipeline& pipeline, const std::vector<Mat>& images, int ddepth = -1,
                          int border = BORDER_DEFAULT, Rect region = {}) {
    region = region.empty() ? Rect(Point(), images.front().size()) : region;
    std::vector<Mat> host;
    std::vector<UMat> device;
    for (const Mat& image : images) {
        host.push_back(image(region));
        device.push_back(uploaded(image)(region));
    }
    Mat expected;
    pipeline.apply(host, expected, ddepth, border);
    UMat actual;
    pipeline.apply(device, actual, ddepth, border);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(actual), expected)) << "on the device";
    return expected;
}

inline int countOf(const std::string& part, const std::string& text) {
    int count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

inline int passesOf(const Pipeline& pipeline, int type) {
    return countOf("\npass ", pipeline.describe(type));
}

}  // namespace cv::oclfilters::test

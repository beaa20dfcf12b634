#pragma once

#include <string>

#include <gmock/gmock.h>
#include <opencv2/core/ocl.hpp>
#include <opencv2/oclfilters.hpp>

#include "images.hpp"
#include "self_test/filters.hpp"

namespace cv::oclfilters::test {

/// How images lie in memory. Kernels are built once for each, so a test keeps to one.
enum class Layout {
    ALIGNED,  ///< Rows start on 16-byte boundaries.
    SKEWED    ///< An odd step and an odd offset.
};

/// BACKEND_OPENCL, unless OpenCV itself was built without it. A missing device does not change it.
int backendOfUMats();

Mat onCpu(const Filter& filter, const Mat& image, int border = BORDER_DEFAULT);

/// Fails the test if the device did not run the call.
Mat onDevice(const Filter& filter, const Mat& image, int border = BORDER_DEFAULT);

/// Filters on every SIMD target, with guard pixels around the input and the output. Fails the test
/// unless all give the same bytes, and returns those.
Mat onEverySimdTarget(const Filter& filter, const Mat& image, int border = BORDER_DEFAULT,
                      Layout layout = Layout::SKEWED);

/// The same on the device too.
Mat onEveryBackend(const Filter& filter, const Mat& image, int border = BORDER_DEFAULT,
                   Layout layout = Layout::SKEWED);

/// Fails the test unless regions of the image give crops of `whole`, on both backends.
void expectRegionsMatch(const Filter& filter, const Mat& image, int border, const Mat& whole);

/// Matches a call that throws a cv::Exception with this text in its message.
inline auto refusedWith(const std::string& text) {
    return testing::ThrowsMessage<Exception>(testing::HasSubstr(text));
}

/// Turns strict mode off while it lives.
struct AllowFallback {
    AllowFallback() { setStrict(false); }
    AllowFallback(const AllowFallback&) = delete;
    AllowFallback& operator=(const AllowFallback&) = delete;
    ~AllowFallback() { setStrict(true); }
};

}  // namespace cv::oclfilters::test

#include "support/driver.hpp"
#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

using testing::HasSubstr;

class Fallback : public testing::Test {
protected:
    /// With the device failing as `Fault` makes it: an in-place blur throws in strict mode and
    /// leaves the image alone, gives the right pixels otherwise, and works again afterwards.
    template <class Fault>
    void expectRightPixelsOrAnException(int firstFailure, const std::string& cause) {
        UMat pixels = uploaded(image_);
        {
            const Fault fault(firstFailure);
            EXPECT_THAT([&] { blur_(pixels, pixels, BORDER_DEFAULT); }, refusedWith(cause));
        }
        EXPECT_TRUE(sameBytes(downloaded(pixels), image_));
        {
            const AllowFallback lenient;
            const Fault fault(firstFailure);
            blur_(pixels, pixels, BORDER_DEFAULT);
        }
        EXPECT_EQ(lastRun().backend, BACKEND_CPU);
        EXPECT_THAT(lastRun().reason, HasSubstr(cause));
        EXPECT_TRUE(sameBytes(downloaded(pixels), expected_));
    }

    void SetUp() override { useTheDeviceOnce(); }
    void TearDown() override { EXPECT_TRUE(sameBytes(onDevice(blur_, image_), expected_)); }

    const Filter blur_ = gaussianOf(10);
    const Mat image_ = randomImage({401, 60}, CV_8UC3);
    const Mat expected_ = onCpu(blur_, image_);
};

TEST_F(Fallback, FromAFailedBuild) {
    const ocl::OpenCLExecutionContextScope scope(freshContext());
    expectRightPixelsOrAnException<Intercept<clBuildProgram_pfn>>(0, "could not build");
}

TEST_F(Fallback, FromAFailedAllocation) {
    releaseScratch();
    expectRightPixelsOrAnException<Intercept<clCreateBuffer_pfn>>(0, "could not allocate");
}

TEST_F(Fallback, FromAFailedLaunchAtEachStep) {
    for (int step = 0; step < 3; ++step) {
        expectRightPixelsOrAnException<Intercept<clEnqueueNDRangeKernel_pfn>>(step,
                                                                              "could not enqueue");
    }
    expectRightPixelsOrAnException<Intercept<clEnqueueCopyBufferRect_pfn>>(0, "could not copy");
}

TEST_F(Fallback, FromAnOutputThatGotNoDeviceMemory) {
    const UMat src = uploaded(image_);
    UMat dst;
    const AllowFallback lenient;
    const Intercept<clCreateBuffer_pfn> fault(0);
    blur_(src, dst, BORDER_DEFAULT);
    EXPECT_THAT(lastRun().reason, HasSubstr("no device memory"));
    EXPECT_TRUE(sameBytes(downloaded(dst), expected_));
}

TEST_F(Fallback, FromDoublesWarnsOnce) {
    const Mat doubles = converted(image_, CV_64F);
    UMat dst;
    EXPECT_THAT([&] { sharpen(uploaded(doubles), dst); }, refusedWith("sharpen: strict mode"));

    const AllowFallback lenient;
    // A cause is reported once in a process, so this needs one in which no other test has run.
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto sharpenTwice = [&] {
        sharpen(uploaded(doubles), dst);
        sharpen(uploaded(doubles), dst);
        std::_Exit(0);
    };
    EXPECT_EXIT(sharpenTwice(), testing::ExitedWithCode(0),
                testing::AllOf(HasSubstr("sharpen runs on the CPU: the kernels take neither 64F"),
                               testing::Not(testing::ContainsRegex("sharpen runs.*sharpen runs"))));
    sharpen(uploaded(doubles), dst);
    EXPECT_TRUE(sameBytes(downloaded(dst), onCpu(sharpeningBy(1), doubles)));
}

TEST_F(Fallback, IsNoAnswerToAFailureAfterEnqueueing) {
    const UMat src = uploaded(image_);
    UMat dst;
    const AllowFallback lenient;
    blur_(src, dst, BORDER_DEFAULT);
    {
        const Intercept<clFinish_pfn> fault(0);
        EXPECT_THAT(finish, refusedWith("could not complete work"));
    }
    const Intercept<clGetEventInfo_pfn> fault(0);
    blur_(src, dst, BORDER_DEFAULT);
    EXPECT_THAT(finish, refusedWith("could not complete work"));
    const auto manyCalls = [&] {
        for (int call = 0; call < 100; ++call) {
            blur_(src, dst, BORDER_DEFAULT);
        }
    };
    EXPECT_THAT(manyCalls, refusedWith("could not complete work"));
}

TEST_F(Fallback, IsNoAnswerToAUMatOfAnotherContext) {
    const UMat foreign = uploaded(image_);
    const ocl::OpenCLExecutionContextScope scope(freshContext());
    const AllowFallback lenient;
    UMat dst;
    EXPECT_THAT([&] { sharpen(foreign, dst); }, refusedWith("another OpenCL context"));
}

TEST(LastRun, NamesTheDeviceOrTheReason) {
    const Mat image = randomImage({401, 9}, CV_8UC3);
    onDevice(grayOf(), image);
    EXPECT_EQ(lastRun().device, ocl::Device::getDefault().name());
    EXPECT_EQ(lastRun().reason, "");

    const Mat gray = onCpu(grayOf(), image);
    EXPECT_EQ(lastRun().device, "CPU");
    EXPECT_EQ(lastRun().reason, "the output is not a UMat");

    UMat dst;
    ocl::setUseOpenCL(false);
    toGray(image, dst);
    ocl::setUseOpenCL(true);
    EXPECT_EQ(lastRun().reason, "OpenCL is off, or has no device");
    EXPECT_TRUE(sameBytes(downloaded(dst), gray));
}

}  // namespace
}  // namespace cv::oclfilters::test

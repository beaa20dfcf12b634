// Long and heavy use. On a processor's OpenCL the counts are a hundredth of those on a GPU.

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "support/driver.hpp"
#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

bool isOnGpu() {
    return (ocl::Device::getDefault().type() & ocl::Device::TYPE_CPU) == 0;
}

class Load : public testing::Test {
protected:
    /// After one round to warm up, another leaves no more memory, kernels or events behind.
    static void expectLevelMemory(int count, const std::function<void()>& step) {
        const auto round = [&](int steps) {
            for (int i = 0; i < steps; ++i) {
                step();
            }
            releaseScratch();
            const struct mallinfo2 heap = mallinfo2();
            return static_cast<double>(heap.uordblks + heap.hblkhd);
        };
        count /= isOnGpu() ? 1 : 100;
        const double before = round(count / 10);
        const MemoryMeter meter;
        const Intercept<clCreateKernel_pfn> kernels;
        const Intercept<clReleaseKernel_pfn> releasedKernels;
        const Intercept<clEnqueueMarkerWithWaitList_pfn> events;
        const Intercept<clReleaseEvent_pfn> releasedEvents;
        const double growth = round(count) - before;
        std::cout << count << " steps grew the heap by " << growth
                  << " bytes; the device's peak was " << meter.onDevice().peak << '\n';
        EXPECT_LT(growth, 4 << 20);
        EXPECT_EQ(meter.onDevice().bytes, 0);
        EXPECT_LT(meter.onDevice().peak, 16 << 20);
        EXPECT_EQ(kernels.calls(), releasedKernels.calls());
        EXPECT_EQ(events.calls(), releasedEvents.calls());
    }

    const Filter blur_ = gaussianOf(10);
    const Mat image_ = randomImage({401, 60}, CV_8UC3);
    const UMat src_ = uploaded(image_);
    UMat dst_ = UMat(image_.size(), image_.type());
};

TEST_F(Load, OfManyCallsLeavesMemoryLevel) {
    expectLevelMemory(100000, [&] { blur_(src_, dst_, BORDER_DEFAULT); });
    EXPECT_TRUE(sameBytes(downloaded(dst_), onCpu(blur_, image_)));
}

TEST_F(Load, OfShortLivedThreadsLeavesMemoryLevel) {
    expectLevelMemory(1000,
                      [&] { std::thread([&] { blur_(src_, dst_, BORDER_DEFAULT); }).join(); });
    EXPECT_TRUE(sameBytes(downloaded(dst_), onCpu(blur_, image_)));
}

TEST_F(Load, OfAUMatPastFourGibibytes) {
    const Size size(32768, 45000);
    if (!isOnGpu() || ocl::Device::getDefault().maxMemAllocSize() < size_t{5} << 30) {
        GTEST_SKIP() << "this takes a GPU with buffers of 5 GiB";
    }
    const UMat huge(size, CV_8UC3);
    // Rows of the patch lie on both sides of the 4 GiB mark.
    const Rect last(size.width - 401, 43600, 401, size.height - 43600);
    const Mat patch = randomImage(last.size(), CV_8UC3);
    patch.copyTo(huge(last));
    const Rect known(100, 100, last.width - 100, last.height - 100);
    for (const Filter& filter : {blur_, sharpeningBy(1), boxOf({31, 31}), medianOf(3), medianOf(7),
                                 morphologyOf(MORPH_DILATE, discOf(9))}) {
        UMat result;
        filter(huge, result, BORDER_DEFAULT);
        EXPECT_EQ(lastRun().backend, BACKEND_OPENCL);
        // The Gaussian's grid counts from the whole image's origin. Untouched pages cost nothing.
        const Mat parent(size, CV_8UC3);
        patch.copyTo(parent(last));
        const Rect region = known + last.tl();
        EXPECT_TRUE(sameBytes(downloaded(result(region)), onCpu(filter, parent(region))));
    }
    releaseScratch();
}

TEST_F(Load, LeftQueuedLetsTheProcessExit) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto exitWhileBusy = [&] {
        static FrameQueue queue(Pipeline::parse("gaussian(in, 10)"));
        for (int call = 0; call < 200; ++call) {
            blur_(src_, dst_, BORDER_DEFAULT);
        }
        for (Mat frame; !queue.full();) {
            queue.push(frame = image_.clone());
        }
        std::exit(0);
    };
    EXPECT_EXIT(exitWhileBusy(), testing::ExitedWithCode(0), "");
}

TEST_F(Load, LeftQueuedLetsAForkedChildExit) {
    for (int call = 0; call < 200; ++call) {
        blur_(src_, dst_, BORDER_DEFAULT);
    }
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        Mat gray;
        toGray(Mat(2, 2, CV_8UC3, Scalar::all(7)), gray);
        std::exit(gray.at<uchar>(0));
    }
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    EXPECT_PRED1(testing::ExitedWithCode(7), status);
    finish();
}

}  // namespace
}  // namespace cv::oclfilters::test

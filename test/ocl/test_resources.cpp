// Programs, device memory, pinned memory and threads.

#include <thread>

#include "support/driver.hpp"
#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

class Resources : public testing::Test {
protected:
    const Mat image_ = randomImage({401, 60}, CV_8UC3);
    const UMat src_ = uploaded(image_);
    UMat dst_ = UMat(image_.size(), image_.type());
};

TEST_F(Resources, NewWeightsBuildAndAllocateNothingOnceWarm) {
    const auto slide = [&](int first) {
        for (int step = first; step < first + 40; ++step) {
            oclfilters::GaussianBlur(src_, dst_, {5, 5}, 1 + step * 0.01);
            oclfilters::GaussianBlur(src_, dst_, {}, 10 + step * 0.001);
            oclfilters::filter2D(src_, dst_, -1, Mat(randomKernel({15, 15}) * step));
            sharpen(src_, dst_, step * 0.1);
        }
    };
    slide(0);
    const Intercept<clBuildProgram_pfn> builds;
    const Intercept<clCreateBuffer_pfn> allocations;
    slide(40);
    EXPECT_EQ(builds.calls(), 0);
    EXPECT_EQ(allocations.calls(), 0);
    EXPECT_TRUE(sameBytes(downloaded(dst_), onCpu(sharpeningBy(79 * 0.1), image_)));
}

TEST_F(Resources, ASweepOfSigmaBuildsAtMost16Programs) {
    // The first call on a device also builds the program that checks its driver.
    useTheDeviceOnce();
    // In aligned rows, each radius starts at another place in a quad.
    for (const Mat& image : {image_, randomImage({400, 60}, CV_8UC3)}) {
        SCOPED_TRACE(format("%d columns", image.cols));
        const ocl::OpenCLExecutionContextScope scope(freshContext());
        const Intercept<clBuildProgram_pfn> builds;
        for (int step = 0; step <= 200; ++step) {
            const Filter blur = gaussianOf(0.5 * std::pow(200, step / 200.0));
            ASSERT_TRUE(sameBytes(onDevice(blur, image), onCpu(blur, image))) << "step " << step;
        }
        EXPECT_GT(builds.calls(), 0);
        EXPECT_LE(builds.calls(), 16);
    }
}

// A context's reference count would not do, since a driver's threads hold on to it for a while.
TEST_F(Resources, ReleasingScratchLetsGoOfEarlierContexts) {
    void* earlier = nullptr;
    {
        const ocl::OpenCLExecutionContextScope scope(freshContext());
        earlier = ocl::Context::getDefault().ptr();
        useTheDeviceOnce();
    }
    useTheDeviceOnce();
    std::vector<void*> released;
    const Intercept<clReleaseContext_pfn> releases(
        [&](cl_int /*status*/, cl_context context) { released.push_back(context); });
    releaseScratch();
    EXPECT_THAT(released, testing::Contains(earlier));
}

TEST_F(Resources, ABufferOutlivesItsUMatUntilTheWorkIsDone) {
    sharpen(src_, dst_);
    releaseScratch();
    UMat dropped = uploaded(image_);
    const Intercept<clReleaseMemObject_pfn> releases;
    sharpen(dropped, dst_);
    dropped.release();
    EXPECT_EQ(releases.calls(), 0);
    finish();
    EXPECT_TRUE(sameBytes(downloaded(dst_), onCpu(sharpeningBy(1), image_)));
    // Only Intel's devices keep freed buffers in OpenCV's pool.
    EXPECT_TRUE(releases.calls() == 1 || ocl::Device::getDefault().isIntel());
}

TEST_F(Resources, DroppedBuffersAreFreedWithNoCallToFinish) {
    sharpen(src_, dst_);
    const UMat watched = uploaded(image_);
    sharpen(watched, dst_);
    EXPECT_EQ(watched.u->urefcount, 2);
    for (int call = 0; call < 4; ++call) {
        sharpen(uploaded(image_), dst_);
        ocl::finish();
    }
    EXPECT_EQ(watched.u->urefcount, 1);
}

TEST_F(Resources, ReleaseScratchFreesWhatTheNextCallAllocates) {
    oclfilters::GaussianBlur(src_, dst_, {}, 10);
    releaseScratch();
    const Intercept<clCreateBuffer_pfn> allocations;
    const Intercept<clReleaseMemObject_pfn> releases;
    oclfilters::GaussianBlur(src_, dst_, {}, 10);
    releaseScratch();
    if (ocl::Device::getDefault().isIntel()) {
        GTEST_SKIP() << "OpenCV pools buffers itself on this device";
    }
    EXPECT_EQ(allocations.calls(), 2);
    EXPECT_EQ(releases.calls(), 2);
}

TEST_F(Resources, ReleaseScratchFreesGeneratedProgramsAlone) {
    const Pipeline pipeline = Pipeline::parse("in * in / 255");
    sharpen(src_, dst_);
    releaseScratch();
    pipeline.apply(src_, dst_);
    const Intercept<clReleaseProgram_pfn> releases;
    releaseScratch();
    EXPECT_EQ(releases.calls(), 1);
    const Intercept<clBuildProgram_pfn> builds;
    sharpen(src_, dst_);
    EXPECT_EQ(builds.calls(), 0);
    pipeline.apply(src_, dst_);
    EXPECT_EQ(builds.calls(), 1);
}

void expectThreadsAgree(const UMat& shared, const Mat& sharedPixels, bool ownQueues) {
    const auto context = ocl::OpenCLExecutionContext::getCurrent();
    std::array<std::thread, 8> threads;
    for (int i = 0; i < static_cast<int>(threads.size()); ++i) {
        threads[i] = std::thread([&, i] {
            const ocl::OpenCLExecutionContextScope scope(ownQueues ? context.cloneWithNewQueue()
                                                                   : context);
            const Filter blur = gaussianOf(10 + 0.1 * i);
            const Mat own = randomImage(sharedPixels.size(), sharedPixels.type(), i);
            for (int round = 0; round < 10; ++round) {
                UMat fromShared;
                blur(shared, fromShared, BORDER_DEFAULT);
                EXPECT_TRUE(sameBytes(onDevice(blur, own), onCpu(blur, own)));
                EXPECT_TRUE(sameBytes(downloaded(fromShared), onCpu(blur, sharedPixels)));
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

TEST_F(Resources, ThreadsShareTheDefaultQueue) {
    expectThreadsAgree(src_, image_, false);
}

TEST_F(Resources, ThreadsUseTheirOwnQueues) {
    expectThreadsAgree(src_, image_, true);
}

TEST_F(Resources, ThreadsRunOneKernelAtDifferentSizesOnTheirOwnQueues) {
    const ocl::OpenCLExecutionContext context = ocl::OpenCLExecutionContext::getCurrent();
    std::vector<std::thread> threads(4);
    for (int i = 0; i < static_cast<int>(threads.size()); ++i) {
        threads[i] = std::thread([&, i] {
            const ocl::OpenCLExecutionContextScope scope(context.cloneWithNewQueue());
            for (int round = 1; round <= 40; ++round) {
                const Mat image = randomImage({401 + 482 * ((round + i) % 5), 9 * round}, CV_8UC3);
                EXPECT_TRUE(
                    sameBytes(onDevice(sharpeningBy(1), image), onCpu(sharpeningBy(1), image)));
            }
        });
    }
    for (std::thread& thread : threads) {
        thread.join();
    }
}

TEST_F(Resources, AUMatCanBeHandedToAnotherThread) {
    std::thread([&] { sharpen(src_, dst_); }).join();
    UMat twice;
    sharpen(dst_, twice);
    EXPECT_TRUE(
        sameBytes(downloaded(twice), onCpu(sharpeningBy(1), onCpu(sharpeningBy(1), image_))));
}

Mat pinned(Size size, int type) {
    Mat image;
    image.allocator = pinnedAllocator();
    image.create(size, type);
    return image;
}

TEST_F(Resources, PinnedMatsCarryPixelsBothWays) {
    Mat in = pinned(image_.size(), image_.type());
    Mat out = pinned(image_.size(), image_.type());
    image_.copyTo(in);
    sharpen(in, dst_);
    dst_.copyTo(out);
    EXPECT_EQ(out.u->currAllocator, pinnedAllocator());
    EXPECT_TRUE(sameBytes(out, onCpu(sharpeningBy(1), image_)));

    sharpen(out.getUMat(ACCESS_READ), dst_);
    EXPECT_TRUE(sameBytes(downloaded(dst_), onCpu(sharpeningBy(1), out)));
}

TEST_F(Resources, PinnedBlocksArePooled) {
    releaseScratch();
    const Intercept<clCreateBuffer_pfn> allocations;
    for (int frame = 0; frame < 5; ++frame) {
        pinned({640, 480 - frame}, CV_8UC3) = Scalar::all(frame);
    }
    EXPECT_EQ(allocations.calls(), 1);
    releaseScratch();
    pinned({640, 480}, CV_8UC3);
    EXPECT_EQ(allocations.calls(), 2);
}

TEST_F(Resources, PinnedMatsAreOrdinaryMemoryWithNoDevice) {
    releaseScratch();
    const Intercept<clCreateBuffer_pfn> fault(0);
    Mat refused = pinned(image_.size(), image_.type());
    ocl::setUseOpenCL(false);
    Mat unasked = pinned(image_.size(), image_.type());
    ocl::setUseOpenCL(true);
    EXPECT_EQ(fault.calls(), 1);
    image_.copyTo(refused);
    refused.copyTo(unasked);
    EXPECT_TRUE(sameBytes(unasked, image_));
}

}  // namespace
}  // namespace cv::oclfilters::test

#include <thread>

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

class Frames : public testing::Test {
protected:
    /// Sizes differ, so that frames finish out of order.
    static Mat frameNumber(int number) {
        return randomImage(number % 3 == 0 ? Size(640, 480) : Size(48 + number, 9), CV_8UC3,
                           number);
    }

    void expectInOrder(FrameQueue& queue, MatAllocator* allocator, int backend) {
        constexpr int COUNT = 12;
        Mat frame;
        frame.allocator = allocator;
        for (int pushed = 0, popped = 0; popped < COUNT;) {
            if (pushed < COUNT && !queue.full()) {
                frameNumber(pushed++).copyTo(frame);
                queue.push(frame);
                EXPECT_TRUE(frame.empty());
            } else {
                const Mat result = queue.pop();
                EXPECT_EQ(lastRun().backend, backend);
                EXPECT_TRUE(sameBytes(result, onCpu(applying(blur_), frameNumber(popped++))));
            }
        }
        EXPECT_TRUE(queue.empty());
    }

    const Pipeline blur_ = Pipeline::parse("gaussian(in, 10)");
};

TEST_F(Frames, ComeBackInOrder) {
    FrameQueue queue(blur_, 3);
    expectInOrder(queue, nullptr, backendOfUMats());
    expectInOrder(queue, pinnedAllocator(), backendOfUMats());
}

TEST_F(Frames, SpreadOverDevices) {
    FrameQueue queue(blur_, 4, -1, BORDER_DEFAULT,
                     {ocl::OpenCLExecutionContext::getCurrent(), secondDevice()});
    expectInOrder(queue, pinnedAllocator(), BACKEND_OPENCL);
}

TEST_F(Frames, RunOnTheCpuWithOpenClOff) {
    ocl::setUseOpenCL(false);
    FrameQueue queue(blur_);
    ocl::setUseOpenCL(true);
    expectInOrder(queue, nullptr, BACKEND_CPU);
}

TEST_F(Frames, PinnedOnesAreSentAsTheyLie) {
    Mat frame;
    frame.allocator = pinnedAllocator();
    frameNumber(0).copyTo(frame);
    const void* pixels = frame.data;
    FrameQueue queue(blur_, 1);
    std::atomic<bool> isDirect = false;
    const Intercept<clEnqueueWriteBuffer_pfn> uploads(
        [&](cl_int, cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void* from, auto...) {
            isDirect = isDirect || from == pixels;
        });
    queue.push(frame);
    queue.pop();
    EXPECT_TRUE(isDirect);
}

TEST_F(Frames, OfBorrowedMemoryAreCopied) {
    Mat owner = frameNumber(0);
    Mat borrowed(owner.size(), owner.type(), owner.data);
    FrameQueue queue(blur_);
    queue.push(borrowed);
    owner = Scalar::all(0);
    EXPECT_TRUE(sameBytes(queue.pop(), onCpu(applying(blur_), frameNumber(0))));
}

TEST_F(Frames, AFailedOneIsRedoneOrThrowsAlone) {
    FrameQueue queue(blur_, 1);
    const auto roundTrip = [&] {
        Mat frame = frameNumber(0);
        queue.push(frame);
        return queue.pop();
    };
    const Mat expected = roundTrip();
    {
        const Intercept<clEnqueueNDRangeKernel_pfn> fault(1);
        for (int frame = 0; frame < 4; ++frame) {
            EXPECT_THAT(roundTrip, refusedWith("FrameQueue: strict mode"));
        }
        const AllowFallback lenient;
        EXPECT_TRUE(sameBytes(roundTrip(), expected));
        EXPECT_EQ(lastRun().backend, BACKEND_CPU);
    }
    EXPECT_TRUE(sameBytes(roundTrip(), expected));
    EXPECT_EQ(lastRun().backend, BACKEND_OPENCL);
}

TEST_F(Frames, LeaveTheCallersContextAlone) {
    FrameQueue queue(blur_, 1, -1, BORDER_DEFAULT, {freshContext()});
    std::thread([&] {
        Mat frame = frameNumber(0);
        queue.push(frame);
        EXPECT_EQ(queue.pop().u->currAllocator, pinnedAllocator());
        EXPECT_TRUE(ocl::OpenCLExecutionContext::getCurrentRef().empty());
    }).join();
}

TEST_F(Frames, MisuseIsRefused) {
    EXPECT_THAT([&] { FrameQueue(blur_, 0); }, refusedWith("capacity is 0"));
    FrameQueue queue(blur_, 1);
    Mat frame;
    EXPECT_THAT([&] { queue.pop(); }, refusedWith("no frame is in flight"));
    EXPECT_THAT([&] { queue.push(frame); }, refusedWith("frame is empty"));
    queue.push(frame = frameNumber(0));
    EXPECT_THAT([&] { queue.push(frame = frameNumber(1)); }, refusedWith("pop one first"));
    EXPECT_FALSE(frame.empty());
}

}  // namespace
}  // namespace cv::oclfilters::test

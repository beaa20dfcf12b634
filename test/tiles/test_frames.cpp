#include <deque>
#include <thread>

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

class Frames : public testing::Test {
protected:
    void SetUp() override { useTheDeviceOnce(); }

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

/// A running average, and how far each frame is from it.
class Feedback : public testing::Test {
protected:
    void SetUp() override { useTheDeviceOnce(); }

    static Mat frameNumber(int number) { return randomImage({160, 90}, CV_8UC1, number); }

    void expectRunningAverage(FrameQueue& queue) {
        constexpr int COUNT = 12;
        queue.feedBack(1, 1);
        Pipeline reference = motion_;
        std::deque<Mats> expected;
        Mat average = converted(frameNumber(0), CV_32F);
        for (int number = 0; number < COUNT || !queue.empty(); ++number) {
            if (queue.full() || number >= COUNT) {
                EXPECT_TRUE(sameBytes(queue.popAll(), expected.front()));
                expected.pop_front();
            }
            if (number < COUNT) {
                queue.set("rate", 0.1 * number);
                reference.set("rate", 0.1 * number);
                Mats inputs{frameNumber(number), number == 0 ? average : Mat()};
                queue.push(inputs);
                EXPECT_TRUE(inputs[0].empty());
                average =
                    expected.emplace_back(resultsOf(reference, {frameNumber(number), average}))[1];
            }
        }
    }

    const Pipeline motion_ =
        Pipeline::parse("param rate = 0.1;  u8(abs(in - in1)), in1 + rate * (in - in1)");
};

TEST_F(Feedback, StaysOnTheDevice) {
    FrameQueue queue(motion_, 3);
    const Intercept<clEnqueueWriteBuffer_pfn> uploads;
    const MemoryMeter meter;
    expectRunningAverage(queue);
    EXPECT_EQ(uploads.calls(), 12 + 1);
    EXPECT_LE(meter.onDevice().peak, 5 * (2 * 16384 + 2 * 61440));
}

TEST_F(Feedback, WorksOnTheCpu) {
    ocl::setUseOpenCL(false);
    FrameQueue queue(motion_);
    ocl::setUseOpenCL(true);
    expectRunningAverage(queue);
}

TEST_F(Feedback, CrossesDevices) {
    FrameQueue queue(motion_, 4, -1, BORDER_DEFAULT,
                     {ocl::OpenCLExecutionContext::getCurrent(), secondDevice()});
    expectRunningAverage(queue);
}

TEST_F(Feedback, SurvivesADeviceThatFailsAFrame) {
    const AllowFallback lenient;
    const Intercept<clEnqueueNDRangeKernel_pfn> fault(7, 1);
    FrameQueue queue(motion_, 3);
    expectRunningAverage(queue);
    EXPECT_GT(fault.calls(), 8);
}

TEST_F(Feedback, InStrictModeStartsAfreshAfterADeviceFailed) {
    FrameQueue queue(motion_);
    queue.feedBack(1, 1);
    const Mat first = converted(frameNumber(9), CV_32F);
    const auto push = [&](Mats inputs) { queue.push(inputs); };
    {
        const Intercept<clEnqueueNDRangeKernel_pfn> fault(0, 1);
        push({frameNumber(0), first});
        push({frameNumber(1)});
        EXPECT_THAT([&] { queue.popAll(); }, refusedWith("strict mode"));
        EXPECT_THAT([&] { queue.popAll(); }, refusedWith("strict mode"));
    }
    push({frameNumber(2), first});
    EXPECT_TRUE(sameBytes(queue.popAll(), resultsOf(motion_, {frameNumber(2), first})));
}

TEST_F(Feedback, TakesRegionsForWholeImages) {
    FrameQueue queue(Pipeline::parse("blur(in, 3) + in1"));
    queue.feedBack(0, 1);
    const Mat region = Mat(frameNumber(0) / 4)(Rect(5, 5, 32, 20));
    for (Mats inputs : {Mats{region, region}, Mats{region}}) {
        queue.push(inputs);
    }
    const Mat first = queue.pop();
    EXPECT_TRUE(sameBytes(queue.pop(), onBothBackends(Pipeline::parse("blur(in, 3) + in1"),
                                                      {region.clone(), first})));
}

TEST_F(Feedback, MisuseIsRefused) {
    FrameQueue queue(motion_);
    EXPECT_THAT([&] { queue.feedBack(2, 1); }, refusedWith("result is 2; use 0 to 1"));
    EXPECT_THAT([&] { queue.feedBack(1, 2); }, refusedWith("input is 2; use 0 to 1"));
    queue.feedBack(1, 1);
    Mat frame = frameNumber(0);
    EXPECT_THAT([&] { queue.push(frame); },
                refusedWith("input 1 is fed back, but no frame came before"));
    EXPECT_FALSE(frame.empty());
    EXPECT_THAT([&] { queue.pop(); }, refusedWith("there are 2 results; call popAll"));
}

}  // namespace
}  // namespace cv::oclfilters::test

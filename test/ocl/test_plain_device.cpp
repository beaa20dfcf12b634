// Devices with less of everything. test_pinned_bytes.cpp runs every function on one.

#include "support/driver.hpp"
#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

void expectTheCpusBytes(const Filter& filter, const Mat& image, int border = BORDER_DEFAULT) {
    EXPECT_TRUE(sameBytes(onDevice(filter, image, border), onCpu(filter, image, border)));
}

TEST(PlainDevice, RunsTheKernelsThatShareMuchLocalMemory) {
    const PlainDevice plain;
    const auto imageOf = [](int type) { return randomImage({301, 90}, type); };
    expectTheCpusBytes(boxOf({33, 18}), imageOf(CV_32FC4));
    expectTheCpusBytes(morphologyOf(MORPH_DILATE, discOf(31)), imageOf(CV_16UC1));
    expectTheCpusBytes(morphologyOf(MORPH_ERODE, rectangleOf(128, 128)), imageOf(CV_32FC4));
    expectTheCpusBytes(medianOf(7), imageOf(CV_16UC1));
    expectTheCpusBytes(equalizing(), imageOf(CV_8UC4));
    expectTheCpusBytes(claheOf(2, {2, 3}), imageOf(CV_8UC1));
    expectTheCpusBytes(thresholdOf(0, 255, THRESH_OTSU), imageOf(CV_16UC1));
    expectTheCpusBytes(cannyOf(100, 900), imageOf(CV_8UC3));
}

TEST(PlainDevice, GivesEachKernelTheWorkGroupsThatItTakes) {
    const PlainDevice plain({1024, 48});
    const Mat image = randomImage({301, 40}, CV_8UC3);
    const Filter filter = formulaOf("bilateral(in, 3, 50, 2) - meanOf(in)");
    expectTheCpusBytes(filter, image);
    const Intercept<clCreateKernel_pfn> kernels;
    expectTheCpusBytes(filter, image);
    EXPECT_EQ(kernels.calls(), 0);
}

TEST(PlainDevice, LeavesAKernelOfTinyWorkGroupsToTheCpu) {
    const PlainDevice plain({1024, 16});
    EXPECT_THAT(
        [] {
            onDevice(grayOf(), randomImage({301, 9}, CV_8UC3));
        },
        refusedWith("a kernel needs work-groups of 32"));
}

TEST(PlainDevice, KeepsTemporariesWithinItsBuffers) {
    // The image has 33 MiB, and the floats between the two filters have four times as many.
    const Mat image = randomImage({4096, 8448}, CV_8UC1);
    const Filter filter = formulaOf("blur(in, 3) - blur(blur(in, 3) / 2, 3)");
    const PlainDevice plain;
    const MemoryMeter meter;
    expectTheCpusBytes(filter, image);
    EXPECT_LE(meter.onDevice().largest, Pretence().bufferBytes);
    EXPECT_GT(meter.onDevice().largest, image.total());
}

TEST(PlainDevice, CutsStripsAndTilesForTinyBuffers) {
    Pretence tiny;
    tiny.bufferBytes = 256 << 10;
    const PlainDevice plain(tiny);
    const MemoryMeter meter;
    const Mat image = randomImage({304, 700}, CV_8UC1);
    const Pipeline pipeline = Pipeline::parse("blur(in, 3) - blur(blur(in, 3) / 2, 3)");
    for (const int border : {BORDER_REFLECT_101, BORDER_WRAP}) {
        expectTheCpusBytes(applying(pipeline), image, border);
    }
    const Pipeline two =
        Pipeline::parse("a = blur(blur(in, 3) / 2, 3);  u8(blur(a, 3)), u8(pyrDown(a))");
    EXPECT_TRUE(sameBytes(resultsOf(two, {image}, BACKEND_OPENCL), resultsOf(two, {image})));
    const Mat large = randomImage({1504, 700}, CV_8UC1);
    Mat result;
    EXPECT_GT(applyTiled(pipeline, large, result).deviceTiles.at(0), 4);
    EXPECT_TRUE(sameBytes(result, onCpu(applying(pipeline), large)));
    EXPECT_LE(meter.onDevice().largest, tiny.bufferBytes);
}

TEST(PlainDevice, CutsNoStripThatAFrameDoesNotHold) {
    Pretence tiny;
    tiny.bufferBytes = 256 << 10;
    const PlainDevice plain(tiny);
    const AllowFallback lenient;
    const Pipeline cropped = Pipeline::parse("blur(crop(blur(in, 3) / 2, 8, 8, 288, 684), 3)");
    Mat frame = randomImage({304, 700}, CV_8UC1);
    const Mat expected = onCpu(applying(cropped), frame, BORDER_WRAP);
    FrameQueue queue(cropped, 1, -1, BORDER_WRAP);
    queue.push(frame);
    EXPECT_TRUE(sameBytes(queue.pop(), expected));
}

TEST(PlainDevice, CutsALongLaunchForTheWatchdog) {
    Pretence slow;
    slow.isSlow = true;
    const PlainDevice plain(slow);
    const Filter heavy = correlationWith(randomKernel({96, 96}));
    const auto launchesFor = [&](Size size) {
        const int before = plain.launches();
        expectTheCpusBytes(heavy, randomImage(size, CV_8UC1));
        return plain.launches() - before;
    };
    launchesFor({1, 1});
    // Such a device is given 600 million steps at a time, which here are 65,000 pixels.
    EXPECT_EQ(launchesFor({250, 250}), 1);
    EXPECT_EQ(launchesFor({500, 300}), 3);
    EXPECT_EQ(launchesFor({3000, 32}), 2);
}

TEST(PlainDevice, ThatSharesMemoryGetsNoCopies) {
    Pretence integrated;
    integrated.sharesMemory = true;
    const PlainDevice plain(integrated);
    const Pipeline sharp = Pipeline::parse("sharpen(in)");
    const Mat image = randomImage({5001, 300}, CV_8UC1);
    const Mat expected = onCpu(applying(sharp), image);
    onDevice(applying(sharp), image);

    UMat dst;
    Mat tiled;
    FrameQueue queue(sharp);
    Mat frame = image.clone();
    {
        const Intercept<clEnqueueWriteBuffer_pfn> uploads;
        const Intercept<clEnqueueWriteBufferRect_pfn> rectangles;
        const Intercept<clEnqueueReadBuffer_pfn> downloads;
        Mat reused = image.clone();
        sharp.apply(reused, dst);
        reused = Scalar(0);
        applyTiled(sharp, image, tiled);
        queue.push(frame);
        frame = queue.pop();
        EXPECT_EQ(uploads.calls() + rectangles.calls() + downloads.calls(), 0);
    }
    EXPECT_EQ(lastRun().backend, BACKEND_OPENCL);
    EXPECT_TRUE(sameBytes({downloaded(dst), tiled, frame}, Mats(3, expected)));

    const Mat both = image.clone();
    sharp.apply(both, both.getUMat(ACCESS_RW));
    EXPECT_TRUE(sameBytes(both, expected));
}

TEST(PlainDevice, OfApplesCopiesNoRectangles) {
    Pretence apple;
    apple.platform = "Apple";
    const PlainDevice plain(apple);
    const Mat image = randomImage({301, 40}, CV_8UC1);
    const Rect region(3, 2, 200, 30);
    const Mat expected = image.clone();
    sharpen(image(region), expected(region));

    const UMat fromHost = uploaded(image);
    const UMat inPlace = uploaded(image);
    const Intercept<clEnqueueWriteBufferRect_pfn> uploads(0);
    const Intercept<clEnqueueCopyBufferRect_pfn> copies(0);
    sharpen(image(region), fromHost(region));
    sharpen(inPlace(region), inPlace(region));
    EXPECT_TRUE(sameBytes({downloaded(fromHost), downloaded(inPlace)}, Mats(2, expected)));
}

}  // namespace
}  // namespace cv::oclfilters::test

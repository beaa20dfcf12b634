// Every kernel on images small enough for Oclgrind. scripts/check makes sure that none is left out.

#include "support/driver.hpp"
#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

struct KernelCase {
    const char* name;
    int type;
    Filter filter;
};

using CheckedKernels = testing::TestWithParam<KernelCase>;

// Buffers from getUMat have no padding to hide an overrun, and so these have no frame.
TEST_P(CheckedKernels, StayInsideExactBuffers) {
    const Filter& filter = GetParam().filter;
    for (const auto& [size, border] :
         {std::pair(Size(37, 11), BORDER_REFLECT_101), {{16, 3}, BORDER_CONSTANT}}) {
        const Mat image = randomImage(size, GetParam().type);
        const Mat expected = onCpu(filter, image, border);
        const Mat result = Mat::zeros(expected.size(), expected.type());
        {
            UMat dst = result.getUMat(ACCESS_RW);
            filter(image.getUMat(ACCESS_READ), dst, border);
            EXPECT_EQ(lastRun().backend, backendOfUMats());
        }
        EXPECT_TRUE(sameBytes(result, expected));
    }
}

INSTANTIATE_TEST_SUITE_P(
    , CheckedKernels,
    testing::ValuesIn(std::vector<KernelCase>{
        {"Gray", CV_8UC3, grayOf()},
        {"SmallKernel", CV_8UC3, sharpeningBy(1)},
        {"LargeKernel", CV_16UC1, correlationWith(randomKernel({17, 6}))},
        {"Separable", CV_8UC3, gaussianOf(1)},
        {"ShiftedSeparable", CV_8UC1,
         [](InputArray src, OutputArray dst, int border) {
             const Mat taps = randomKernel({9, 1});
             oclfilters::sepFilter2D(src, dst, -1, taps, taps, {1, 4}, 0, border);
         }},
        {"LongSeparable", CV_32FC1, gaussianOf(5, 0, {25, 25})},
        {"Multirate", CV_8UC1, gaussianOf(7)},
        {"JoinedSamples", CV_8UC3, formulaOf("in - gaussian(sqrt(in), 1)")},
        {"JoinedPixels", CV_8UC3, formulaOf("bilateral(gray(in) / 2, 3, 50, 2) + in[1]")},
        {"Formula", CV_8UC3,
         formulaOf("g = gray(in); g.at(1, 2) - (g * g).at(-1, 0).at(0, 1) + in.at(20, 0)")},
        {"Box", CV_8UC3, boxOf({4, 9})},
        {"WideBox", CV_16UC1, boxOf({130, 2})},
        {"SmallMedian", CV_8UC3, medianOf(5)},
        {"WidestSmallMedian", CV_8UC1, medianOf(7)},
        {"SlidingMedian", CV_8UC1, medianOf(9)},
        {"RankedMedian", CV_32FC1, medianOf(9)},
        {"Doubles", CV_8UC1,
         [](InputArray src, OutputArray dst, int border) {
             oclfilters::Sobel(src, dst, CV_64F, 1, 0, 3, 1, 0, border);
         }},
        {"Rectangle", CV_8UC3, morphologyOf(MORPH_DILATE, rectangleOf(11, 19))},
        {"Gradient", CV_16SC1, morphologyOf(MORPH_GRADIENT, discOf(5))},
        {"DiscReadInParts", CV_32FC1, morphologyOf(MORPH_ERODE, discOf(19))},
        {"EvenDisc", CV_8UC1, morphologyOf(MORPH_ERODE, discOf(6))},
        {"FewTaps", CV_8UC3, resizingTo({5, 2}, INTER_LINEAR)},
        {"FewTapsOfQuads", CV_8UC4, resizingTo({5, 2}, INTER_LINEAR)},
        {"ManyTaps", CV_8UC3, resizingTo({5, 2}, INTER_CUBIC_AA)},
        {"Enlarge", CV_16UC1, resizingTo({50, 13}, INTER_CUBIC)},
        {"StagedEnlarge", CV_8UC3, resizingTo({50, 13}, INTER_LINEAR)},
        {"Reframe", CV_8UC3, formulaOf("pad(in, 3, 2, 1, 9, 114)")},
        {"FloatBox", CV_32FC3, boxOf({33, 18})},
        {"VideoFrame", CV_8UC1,
         formulaOf("crop(cvtColor(crop(in, 0, 0, 16, 3), COLOR_YUV2BGR_I420), 1, 1, 15, 1)")},
        {"AtomicTable", CV_8UC3, equalizing()},
        {"AtomicSums", CV_32FC1, formulaOf("in - stdOf(in)")},
        {"AtomicManyBins", CV_16UC1, histogramOf(9, 0, 5e4)},
        {"AtomicOtsu", CV_8UC1, thresholdOf(0, 255, THRESH_OTSU)},
        {"AtomicClahe", CV_8UC1, claheOf(2, {2, 3})},
        {"Warp", CV_8UC3, warpingBy(Mat(Matx23d(1, 0.1, 0, 0, 1, 0.5)), {}, INTER_LINEAR)},
        {"SteepWarp", CV_8UC1, warpingBy(Mat(Matx23d(0.1, 1, 0, -1, 0.1, 12)), {}, INTER_LINEAR)},
        {"AtomicCanny", CV_8UC1, cannyOf(100, 900)},
        {"Bilateral", CV_8UC3, bilateralOf(3, 50, 2)}}),
    [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace cv::oclfilters::test

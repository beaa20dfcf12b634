#include <opencv2/imgproc.hpp>

#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

struct Case {
    int type;
    int ddepth;
    Size taps;
    Point anchor;
    Layout layout;
};

std::string nameOf(const testing::TestParamInfo<Case>& test) {
    const Case& c = test.param;
    return format("%s_%dx%d", nameOfType(c.type).c_str(), c.taps.width, c.taps.height);
}

using Filter2DCase = testing::TestWithParam<Case>;

TEST_P(Filter2DCase, MatchesTheFormula) {
    const Case& c = GetParam();
    const Mat kernel = randomKernel(c.taps);
    const double delta = 3.25;
    for (const Size size : awkwardSizes()) {
        const Mat image = randomImage(size, c.type);
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            const Mat result = onEveryBackend(correlationWith(kernel, c.ddepth, c.anchor, delta),
                                              image, border, c.layout);
            EXPECT_TRUE(within(linearTolerance(image, result), result,
                               reference::correlate(image, kernel, border, c.anchor, delta)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Filter2DCase,
                         testing::Values(Case{CV_8UC3, -1, {3, 3}, {-1, -1}, Layout::ALIGNED},
                                         Case{CV_8UC1, CV_16S, {1, 1}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_8UC4, CV_32F, {5, 5}, {4, 0}, Layout::ALIGNED},
                                         Case{CV_16UC2, -1, {4, 2}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_16SC3, -1, {2, 3}, {0, 2}, Layout::ALIGNED},
                                         Case{CV_32FC3, CV_8U, {3, 1}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_32FC1, -1, {3, 3}, {-1, -1}, Layout::ALIGNED},
                                         Case{CV_8UC3, -1, {15, 15}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_16SC4, CV_16U, {6, 2}, {5, 1}, Layout::ALIGNED},
                                         Case{CV_32FC1, -1, {17, 19}, {2, 18}, Layout::SKEWED},
                                         Case{CV_64FC2, -1, {3, 7}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_8UC1, CV_64F, {3, 3}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_8UC(6), -1, {3, 3}, {-1, -1}, Layout::SKEWED}),
                         nameOf);

using GrayFilter2DCase = testing::TestWithParam<Case>;

TEST_P(GrayFilter2DCase, FiltersTheUnroundedGray) {
    const Case& c = GetParam();
    const Mat kernel = randomKernel(c.taps);
    const Filter filter = [&](InputArray src, OutputArray dst, int border) {
        grayFilter2D(src, dst, c.ddepth, kernel, GRAY_BT601, ORDER_RGB, border);
    };
    for (const Size size : awkwardSizes()) {
        const Mat image = randomImage(size, c.type);
        const Mat gray = reference::gray(image, {0.299, 0.587, 0.114});
        for (const int border : BORDERS) {
            const Mat result = onEveryBackend(filter, image, border, c.layout);
            EXPECT_TRUE(within(linearTolerance(image, result), result,
                               reference::correlate(gray, kernel, border)))
                << "border " << border;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, GrayFilter2DCase,
                         testing::Values(Case{CV_8UC3, CV_32F, {3, 3}, {}, Layout::SKEWED},
                                         Case{CV_16UC2, -1, {2, 2}, {}, Layout::ALIGNED},
                                         Case{CV_32FC3, -1, {7, 7}, {}, Layout::SKEWED},
                                         Case{CV_64FC4, -1, {3, 3}, {}, Layout::SKEWED}),
                         nameOf);

TEST(Filter2D, MeansWhatImgprocMeans) {
    const Mat image = randomImage({40, 30}, CV_32FC1);
    const Mat kernel = randomKernel({4, 3});
    Mat stock;
    cv::filter2D(image, stock, -1, kernel, {3, 0}, 7);
    EXPECT_TRUE(within(0.01, onCpu(correlationWith(kernel, -1, {3, 0}, 7), image), stock));
}

TEST(Filter2D, RoundsTiesToEven) {
    const Mat image = patternImage({40, 30});
    const Mat halves(Matx33f(0, 0, 0, 0, 0.5, 0.5, 0, 0, 0));
    EXPECT_TRUE(sameBytes(onEveryBackend(correlationWith(halves), image),
                          converted(reference::correlate(image, halves, BORDER_DEFAULT), CV_8U)));
}

/// Up to a limit, the CPU sums whole weights in 16 bits.
TEST(Filter2D, IsExactForWholeWeightsAroundTheLimitOf16Bits) {
    Mat image = randomImage({203, 30}, CV_8UC1);
    image.rowRange(0, 10) = 255;
    for (const int ddepth : {CV_8U, CV_16S}) {
        for (const double sign : {1, -1}) {
            // 128 x 255 + 127 is the largest sum that fits.
            const Mat kernel(Matx33d(10, 0, 20, 30, 1, 2, 0, 60, 5) * sign);
            for (const double delta : {0.0, -100.0, 0.5, 127.0, 128.0, 129.0}) {
                const Mat exact =
                    reference::correlate(image, kernel, BORDER_DEFAULT, {-1, -1}, sign * delta);
                const Filter filter = correlationWith(kernel, ddepth, {-1, -1}, sign * delta);
                EXPECT_TRUE(sameBytes(onEveryBackend(filter, image), converted(exact, ddepth)))
                    << "delta " << sign * delta;
            }
        }
    }
}

TEST(Filter2D, IsExactForALargeKernelOfFewWholeWeights) {
    const Mat image = randomImage({203, 30}, CV_8UC3);
    Mat_<double> kernel(35, 19, 0.0);  // Its middle row of blocks has no weight at all.
    kernel(0, 18) = 3;
    kernel(34, 2) = -2;
    const Mat exact = reference::correlate(image, kernel, BORDER_DEFAULT, {-1, -1}, 9);
    EXPECT_TRUE(sameBytes(onEveryBackend(correlationWith(kernel, -1, {-1, -1}, 9), image),
                          converted(exact, CV_8U)));
}

TEST(Filter2D, SaturatesAndTurnsNaNIntoZero) {
    const Mat image(Matx<float, 1, 7>(NAN, INFINITY, -INFINITY, 1e20F, -1e20F, -2.5F, 3.5F));
    const Mat wide = repeat(image, 1, 21);
    const auto expectSamples = [&](int ddepth, double low, double high, double rounded) {
        const Mat expected(Matx<double, 1, 7>(0, high, low, high, low, rounded, 4));
        const Filter identity = correlationWith(Mat::ones(1, 1, CV_32F), ddepth);
        for (const int depth : {CV_32F, CV_64F}) {
            EXPECT_TRUE(within(0, onEveryBackend(identity, converted(wide, depth)),
                               repeat(expected, 1, 21)));
        }
    };
    expectSamples(CV_8U, 0, 255, 0);
    expectSamples(CV_16U, 0, 65535, 0);
    expectSamples(CV_16S, -32768, 32767, -2);
}

TEST(Filter2D, GivesTheSameBytesWhereItSkipsZeros) {
    const Mat image = randomImage({150, 40}, CV_8UC1);
    const Mat_<float> dense = randomKernel({50, 50});
    Mat_<float> islands = Mat_<float>::zeros(50, 50);
    for (const Rect island : {Rect(20, 17, 3, 2), Rect(30, 20, 5, 1), Rect(49, 49, 1, 1)}) {
        dense(island).copyTo(islands(island));
    }
    for (const Mat& kernel : {Mat(dense.mul(Mat_<float>::eye(50, 50))), Mat(islands),
                              Mat(Mat_<float>::zeros(50, 50))}) {
        const Filter filter = correlationWith(kernel, CV_32F);
        EXPECT_TRUE(
            sameBytes(onEveryBackend(filter, image), onCpu(filter, converted(image, CV_32F))));
    }
}

TEST(Filter2D, SpreadsANaNOverExactlyItsWindow) {
    Mat_<float> image(50, 50, 1.0F);
    image(25, 25) = NAN;
    for (const Size taps : {Size(3, 3), Size(17, 19)}) {
        const Mat zeros = Mat::zeros(taps, CV_32F);
        EXPECT_EQ(countNaNs(onEveryBackend(correlationWith(zeros), image)), taps.area());
    }
}

TEST(Filter2D, KeepsAFlatImageFlatUnderAHugeKernel) {
    const Mat image(2, 9, CV_16UC1, Scalar(65000));
    for (const int side : {16, 51, 417, 507}) {
        const Mat mean(side, side, CV_64F, Scalar(1.0 / (side * side)));
        EXPECT_TRUE(sameBytes(onEveryBackend(correlationWith(mean), image), image)) << side;
    }
}

TEST(Sharpen, IsExactForAWholeAmount) {
    const Mat image = randomImage({523, 37}, CV_8UC3);
    const Mat kernel(Matx33d(-2, -2, -2, -2, 17, -2, -2, -2, -2));
    EXPECT_TRUE(sameBytes(onEveryBackend(sharpeningBy(2), image),
                          converted(reference::correlate(image, kernel, BORDER_DEFAULT), CV_8U)));
}

TEST(Filter2D, GivesExactDoublesOfIntegers) {
    const Mat image = randomImage({150, 21}, CV_8UC1);
    for (const int side : {3, 7}) {
        const Mat kernel = converted(randomImage({side, side}, CV_8UC1), CV_64F) / 4 - 30;
        const Filter filter = [&](InputArray src, OutputArray dst, int border) {
            oclfilters::filter2D(src, dst, CV_64F, kernel, {-1, -1}, 0.5, border);
        };
        Mat expected;
        cv::filter2D(converted(image, CV_64F), expected, -1, kernel, {-1, -1}, 0.5);
        EXPECT_TRUE(within(1e-8, onEveryBackend(filter, image), expected));
    }
    Mat_<double> huge;
    oclfilters::filter2D(Mat(1, 1, CV_8U, 2), huge, CV_64F, Mat(1, 1, CV_64F, 0x1p127));
    EXPECT_EQ(huge(0), 0x1p128);
}

TEST(Filter2D, KeepsItsBoundForWideProductsOfAColumnAndARow) {
    const Mat image = randomImage({70, 45}, CV_8UC1);
    Mat_<float> column = getGaussianKernel(31, 4, CV_32F);
    Mat_<float> row = getGaussianKernel(27, 9, CV_32F).t();
    Mat_<float> whole = Mat_<float>(Mat_<int>(column * 40)) * Mat_<float>(Mat_<int>(row * 99 - 3));
    Mat_<float> nearly = column * row;
    nearly(0, 0) += 1e-3F;
    const auto reachesItsBound = [&](const Mat& kernel, double tolerance) {
        const Filter filter = [&](InputArray src, OutputArray dst, int border) {
            oclfilters::filter2D(src, dst, CV_32F, kernel, {3, 20}, 2, border);
        };
        Mat expected;
        cv::filter2D(converted(image, CV_64F), expected, -1, converted(kernel, CV_64F), {3, 20}, 2);
        return within(tolerance, onEveryBackend(filter, image), expected);
    };
    EXPECT_TRUE(reachesItsBound(column * row, 255e-6));
    EXPECT_TRUE(reachesItsBound(nearly, 255e-6));
    EXPECT_TRUE(reachesItsBound(whole, 1e-6));
    EXPECT_TRUE(reachesItsBound(whole / 4096, 1e-9));

    Mat_<float> huge(1, 1, 2e37F);
    oclfilters::filter2D(huge, huge, -1, Mat(27, 27, CV_32F, 1.0 / 729));
    EXPECT_NEAR(huge(0), 2e37, 2e32);
}

}  // namespace
}  // namespace cv::oclfilters::test

#include <opencv2/imgproc.hpp>

#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

Filter separableOf(const Mat& x, const Mat& y, int ddepth = -1, Point anchor = {-1, -1},
                   double delta = 0) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::sepFilter2D(src, dst, ddepth, x, y, anchor, delta, border);
    };
}

struct Case {
    int type;
    int ddepth;
    Size taps;
    Point anchor;
    Layout layout;
};

using SeparableCase = testing::TestWithParam<Case>;

TEST_P(SeparableCase, MatchesTheFormula) {
    const Case& c = GetParam();
    const Mat x = randomKernel({c.taps.width, 1});
    const Mat y = randomKernel({1, c.taps.height});
    const double delta = 100.5;
    for (const Size size : awkwardSizes()) {
        const Mat image = randomImage(size, c.type);
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            const Mat result = onEveryBackend(separableOf(x, y, c.ddepth, c.anchor, delta), image,
                                              border, c.layout);
            EXPECT_TRUE(within(linearTolerance(image, result), result,
                               reference::separable(image, x, y, border, c.anchor, delta)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, SeparableCase,
                         testing::Values(Case{CV_8UC3, -1, {7, 7}, {-1, -1}, Layout::ALIGNED},
                                         Case{CV_8UC1, CV_16S, {1, 3}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_8UC4, CV_32F, {20, 17}, {1, 16}, Layout::ALIGNED},
                                         Case{CV_16UC2, -1, {4, 11}, {0, 10}, Layout::ALIGNED},
                                         Case{CV_16SC3, CV_32F, {21, 2}, {20, 0}, Layout::SKEWED},
                                         Case{CV_8UC3, -1, {61, 61}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_32FC4, -1, {95, 33}, {3, 30}, Layout::ALIGNED},
                                         Case{CV_8UC3, -1, {128, 20}, {100, 3}, Layout::SKEWED},
                                         Case{CV_32FC1, CV_8U, {3, 150}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_64FC1, -1, {5, 9}, {-1, -1}, Layout::SKEWED},
                                         Case{CV_16UC(7), -1, {5, 3}, {-1, -1}, Layout::SKEWED}),
                         [](const auto& test) {
                             const Case& c = test.param;
                             return format("%s_%dx%d", nameOfType(c.type).c_str(), c.taps.width,
                                           c.taps.height);
                         });

TEST(Separable, MeansWhatImgprocMeans) {
    const Mat image = randomImage({40, 30}, CV_32FC1);
    const Mat x = randomKernel({1, 5});
    const Mat y = randomKernel({3, 1});
    Mat stock;
    cv::sepFilter2D(image, stock, -1, x, y, {1, 2}, 7);
    EXPECT_TRUE(within(0.01, onCpu(separableOf(x, y, -1, {1, 2}, 7), image), stock));
}

TEST(Separable, IsExactForIntegerKernels) {
    const Mat image = patternImage({70, 20});
    const Mat x(Matx13f(-1, 0, 1));
    const Mat y(Matx13f(3, 10, 3));
    EXPECT_TRUE(within(0, onEveryBackend(separableOf(x, y, CV_16S), image),
                       reference::separable(image, x, y, BORDER_DEFAULT)));
}

// The CPU sums such kernels of bytes in 16 bits for as long as they fit.
TEST(Separable, IsExactForWeightsOfFewBitsAroundTheLimitOf16Bits) {
    Mat image = randomImage({300, 12}, CV_8UC1);
    image.colRange(100, 120) = 255;
    const Mat binomial(Matx<float, 5, 1>(1, 4, 6, 4, 1));
    const Mat signs(Matx<float, 5, 1>(1, -4, 6, -4, 1));
    for (const Mat& x : {Mat(binomial / 16), Mat(binomial / 32), Mat(binomial / 8), Mat(signs / 16),
                         Mat(binomial * 8), Mat(binomial * 9), Mat(signs * 8)}) {
        for (const double delta : {0.0, 127.0, 128.0, 0.5}) {
            for (const int depth : {CV_8U, CV_16S}) {
                const Mat y = binomial / 16;
                const Mat whole(Matx<float, 1, 1>(1));
                for (const Mat& down : {y, whole}) {
                    Mat expected;
                    reference::separable(image, x, down, BORDER_DEFAULT, {-1, -1}, delta)
                        .convertTo(expected, depth);
                    EXPECT_TRUE(sameBytes(
                        onCpu(separableOf(x, down, depth, {-1, -1}, delta), image), expected))
                        << x << down << delta;
                }
            }
        }
    }
}

// Each column that a region starts at puts its first tap at another place in a quad.
TEST(Separable, GivesTheSameBytesFromEveryColumnOfAnAlignedImage) {
    const Mat image = randomImage({400, 21}, CV_8UC3);
    const Filter filter = separableOf(randomKernel({9, 1}), randomKernel({1, 9}));
    const Mat whole = onCpu(filter, image);
    const UMat parent = uploaded(image);
    for (int left = 0; left < 4; ++left) {
        UMat result;
        filter(parent.colRange(left, image.cols), result, BORDER_DEFAULT);
        EXPECT_EQ(lastRun().backend, backendOfUMats());
        EXPECT_TRUE(sameBytes(downloaded(result), whole.colRange(left, image.cols))) << left;
    }
}

TEST(Separable, SpreadsANaNOverExactlyItsWindow) {
    Mat_<float> image(81, 81, 1.0F);
    image(40, 40) = NAN;
    for (const Size taps : {Size(10, 11), Size(27, 35)}) {
        const Filter zeros =
            separableOf(Mat::zeros(1, taps.width, CV_32F), Mat::zeros(1, taps.height, CV_32F));
        EXPECT_EQ(countNaNs(onEveryBackend(zeros, image)), taps.area());
    }
}

// A device pads a kernel of this length with zeros, which must not meet an infinite sum.
TEST(Separable, SpreadsAnOverflowOfBytesOverExactlyItsWindow) {
    Mat image = Mat::zeros(1, 40, CV_8U);
    image.at<uchar>(20) = 255;
    const Filter huge =
        separableOf(Mat::ones(1, 13, CV_32F), Mat(Matx<float, 1, 1>(1e37F)), CV_32F);
    const Mat result = onEveryBackend(huge, image);
    EXPECT_EQ(countNonZero(result == INFINITY), 13);
    EXPECT_EQ(countNaNs(result), 0);
}

TEST(Separable, KeepsAFlatImageFlatUnderALongKernel) {
    const Mat image(3, 70, CV_16UC1, Scalar(65535));
    for (const int taps : {95, 1001, 6001}) {
        const Mat mean(1, taps, CV_64F, Scalar(1.0 / taps));
        EXPECT_TRUE(sameBytes(onEveryBackend(separableOf(mean, mean), image), image)) << taps;
    }
}

}  // namespace
}  // namespace cv::oclfilters::test

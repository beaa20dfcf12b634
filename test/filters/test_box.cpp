#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

struct BoxCase {
    int type;
    int ddepth;
    Size size;
    Point anchor{-1, -1};
    bool normalize = true;
    Layout layout = Layout::SKEWED;

    /// Sums of integers are exact in doubles, and so is a quotient that ends in a half.
    [[nodiscard]] Mat exact(const Mat& image, int border) const {
        Mat_<double> sums = reference::separable(image, rectangleOf(size.width, 1),
                                                 rectangleOf(size.height, 1), border, anchor)
                                .reshape(1);
        for (double& sum : sums) {
            sum /= normalize ? size.area() : 1;
            sum = image.depth() < CV_32F && ddepth < CV_32F ? std::nearbyint(sum) : sum;
        }
        return Mat(sums).reshape(image.channels());
    }
};

using Boxes = testing::TestWithParam<BoxCase>;

TEST_P(Boxes, MatchTheFormulaOnEveryBackend) {
    const BoxCase& box = GetParam();
    const Filter filter = boxOf(box.size, box.ddepth, box.anchor, box.normalize);
    for (const Size size : {Size(1, 1), Size(2, 5), Size(37, 150), Size(2243, 9)}) {
        const Mat image = randomImage(size, box.type);
        const double tolerance = box.ddepth < CV_32F ? 0
                                                     : 1e-6 * largestMagnitude(image) *
                                                           (box.normalize ? 1 : box.size.area());
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            EXPECT_TRUE(within(tolerance, onEveryBackend(filter, image, border, box.layout),
                               box.exact(image, border)));
        }
    }
}

// A vector of the CPU's running sums holds several pixels, one, or a part of one. The sums of the
// larger window lie below -2^32.
TEST(Box, SumsAnyNumberOfChannels) {
    for (const int channels : {1, 2, 3, 4, 5, 7, 17}) {
        for (const Size window : {Size(5, 3), Size(401, 1000)}) {
            Mat image = randomImage({211, 2}, CV_16SC(channels));
            image.convertTo(image, CV_16S, 0.5, -16000);
            const BoxCase box{image.type(), CV_16S, window};
            EXPECT_TRUE(within(0, onEverySimdTarget(boxOf(window), image),
                               box.exact(image, BORDER_DEFAULT)))
                << channels << " channels, " << window;
        }
    }
}

TEST(Box, RoundsEverySumOfASmallWindowOfBytes) {
    for (const int side : {3, 5, 7, 9, 11}) {
        // From one column of the window to the next, its sum grows by one.
        Mat_<uchar> image(side, 255 * side * side + side);
        for (int x = 0; x < image.cols; ++x) {
            for (int y = 0; y < side; ++y) {
                image(y, x) = (x / side + y) / side;
            }
        }
        const BoxCase box{CV_8UC1, CV_8U, {side, side}};
        EXPECT_TRUE(
            within(0, onEveryBackend(boxOf(box.size), image), box.exact(image, BORDER_DEFAULT)))
            << side;
    }
}

INSTANTIATE_TEST_SUITE_P(
    , Boxes,
    testing::Values(
        BoxCase{CV_8UC3, CV_8U, {31, 31}, {-1, -1}, true, Layout::ALIGNED},
        BoxCase{CV_8UC3, CV_8U, {3, 3}}, BoxCase{CV_8UC1, CV_8U, {5, 3}, {4, 0}},
        BoxCase{CV_8UC3, CV_8U, {11, 11}}, BoxCase{CV_8UC3, CV_8U, {2, 2}},
        BoxCase{CV_8UC1, CV_8U, {22, 22}, {21, 0}}, BoxCase{CV_16SC2, CV_16S, {1, 70}},
        BoxCase{CV_16UC4, CV_8U, {128, 3}}, BoxCase{CV_8UC1, CV_32S, {9, 5}, {-1, -1}, false},
        BoxCase{CV_16SC1, CV_16U, {3, 4}, {0, 3}, false}, BoxCase{CV_16UC1, CV_32F, {7, 6}},
        BoxCase{CV_8UC3, CV_8U, {129, 2}}, BoxCase{CV_16SC1, CV_16S, {1200, 40}, {1100, 3}},
        BoxCase{CV_16UC2, CV_32F, {100, 400}, {-1, -1}, false}, BoxCase{CV_32FC1, CV_32F, {5, 5}},
        BoxCase{CV_32FC3, CV_32F, {37, 100}, {3, 99}},
        BoxCase{CV_32FC1, CV_32F, {16, 3}, {-1, -1}, false}, BoxCase{CV_32FC1, CV_32F, {1, 600}},
        BoxCase{CV_64FC1, CV_64F, {4, 3}}, BoxCase{CV_16UC(5), CV_64F, {3, 3}}),
    [](const auto& test) {
        return format("%s_%dx%d", nameOfType(test.param.type).c_str(), test.param.size.width,
                      test.param.size.height);
    });

TEST(Box, RoundsAQuarterDown) {
    Mat image;
    repeat(Matx<uchar, 2, 2>(1, 0, 0, 0), 16, 16, image);
    EXPECT_EQ(countNonZero(onEveryBackend(boxOf({2, 2}), image)), 0);
}

TEST(Box, RoundsEveryTieToEven) {
    // Each window holds as many of n as of n + 1.
    for (const int side : {2, 22, 180, 1000}) {
        for (const int n : {0, 1, 32766, 32767, 65533, 65534}) {
            Mat image;
            repeat(Matx<ushort, 1, 2>(n, n + 1), 3, 20, image);
            EXPECT_TRUE(sameBytes(onEveryBackend(boxOf({side, side}), image, BORDER_WRAP),
                                  Mat(image.size(), CV_16U, Scalar(n + n % 2))));
        }
    }
}

TEST(Box, RoundsTheMeansNearestToATie) {
    // Under a wrapped window of the image's size, every mean is the image's.
    for (const auto& [side, depth, top] : {std::tuple(125, CV_8U, 255),
                                           {127, CV_8U, 255},
                                           {7, CV_16U, 65535},
                                           {127, CV_16U, 65535}}) {
        for (int level = top; level > top - 40; --level) {
            for (const int above : {0, 1}) {
                Mat image(1, side * side, depth, Scalar(level - 1));
                image.colRange(0, side * side / 2 + above) = level;
                image = image.reshape(1, side);
                EXPECT_TRUE(sameBytes(onCpu(boxOf(image.size()), image, BORDER_WRAP),
                                      Mat(image.size(), depth, Scalar(level - 1 + above))));
            }
        }
    }
}

TEST(Box, KeepsAFlatImageFlat) {
    const Mat image(3, 40, CV_16U, Scalar(65535));
    EXPECT_TRUE(sameBytes(onEveryBackend(boxOf({32767, 32767}), image), image));
    EXPECT_TRUE(sameBytes(onEveryBackend(boxOf({7, 7}, CV_32F), image), converted(image, CV_32F)));
}

TEST(Box, KeepsANaNOrAHugeValueInsideItsWindow) {
    EXPECT_EQ(countNaNs(onEveryBackend(boxOf({7, 7}), onesAround(NAN))), 49);
    Mat result = onEveryBackend(boxOf({3, 3}), onesAround(1e20F));
    result(Rect(7, 7, 3, 3)) = 1;
    EXPECT_TRUE(within(1e-6, result, Mat::ones(32, 32, CV_64F)));
}

TEST(Box, KeepsANaNInsideAWideWindowToo) {
    Mat image = Mat::ones(150, 150, CV_32F);
    image.at<float>(70, 77) = NAN;
    EXPECT_EQ(countNaNs(onEveryBackend(boxOf({51, 18}), image)), 51 * 18);
    image.at<float>(70, 77) = 3e38F;
    EXPECT_EQ(countNonZero(onEveryBackend(boxOf({51, 18}), image) > 1.00001), 51 * 18);
}

TEST(Box, OfFloatsIsAccurateAtAnySizeAndInRegions) {
    const Mat flat(3, 40, CV_32F, Scalar(0.7));
    EXPECT_TRUE(within(7e-6, onEveryBackend(boxOf({32767, 32767}), flat), converted(flat, CV_64F)));
    const Mat image = randomImage({211, 131}, CV_32FC1);
    for (const int border : BORDERS) {
        expectRegionsMatch(boxOf({35, 49}), image, border, onCpu(boxOf({35, 49}), image, border));
    }
}

TEST(Box, SmoothsAContourAsImgprocDoes) {
    const std::vector<Point> contour{{0, 0}, {10, 3}, {100000, 7}, {9, -40}, {5, 5}};
    std::vector<Point> expected;
    std::vector<Point> result;
    cv::blur(contour, expected, {3, 3});
    oclfilters::blur(contour, result, {3, 3});
    EXPECT_EQ(result, expected);
    EXPECT_THAT(lastRun().reason, testing::HasSubstr("CV_32S is left to imgproc"));
}

TEST(Box, BlurTakesImgprocsArguments) {
    const Mat image = patternImage({32, 32});
    Mat padded;
    copyMakeBorder(image, padded, 1, 1, 1, 1, BORDER_WRAP);
    Mat expected;
    cv::blur(padded, expected, {3, 3});
    Mat result;
    oclfilters::blur(image, result, {3, 3}, {-1, -1}, BORDER_WRAP);
    EXPECT_TRUE(sameBytes(result, expected(Rect(1, 1, 32, 32))));

    cv::boxFilter(image, expected, CV_32S, {4, 6}, {-1, -1}, false);
    EXPECT_TRUE(sameBytes(onCpu(boxOf({4, 6}, CV_32S, {-1, -1}, false), image), expected));
}

TEST(Box, RefusesBadWindows) {
    const Mat image(4, 4, CV_8U);
    EXPECT_THAT([&] { onCpu(boxOf({0, 3}), image); }, refusedWith("boxFilter: ksize is 0x3"));
    EXPECT_THAT([&] { onCpu(boxOf({3, 32768}), image); }, refusedWith("sides from 1 to 32767"));
    EXPECT_THAT([&] { onCpu(boxOf({3, 3}, -1, {3, 0}), image); }, refusedWith("anchor is (3, 0)"));
}

}  // namespace
}  // namespace cv::oclfilters::test

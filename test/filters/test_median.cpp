#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

Mat exactMedian(const Mat& image, int side, int border) {
    return reference::ranked(image, rectangleOf(side, side), 0.5, border);
}

using Medians = testing::TestWithParam<std::tuple<int, int>>;

TEST_P(Medians, AreExactOnEveryBackend) {
    const auto [side, type] = GetParam();
    const Layout layout = type == CV_8UC3 ? Layout::ALIGNED : Layout::SKEWED;
    for (const Size size : {Size(1, 1), Size(2, 5), Size(29, 131), Size(543, 5)}) {
        const Mat image = hostileImage(size, type);
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            EXPECT_TRUE(sameBytes(onEveryBackend(medianOf(side), image, border, layout),
                                  exactMedian(image, side, border)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Medians,
                         testing::ValuesIn(std::vector<std::tuple<int, int>>{
                             {1, CV_32FC1},  {3, CV_8UC3},   {3, CV_32FC1},   {3, CV_16SC4},
                             {3, CV_64FC2},  {5, CV_8UC1},   {5, CV_16UC2},   {5, CV_32FC3},
                             {5, CV_8UC(5)}, {7, CV_8UC2},   {7, CV_16SC1},   {7, CV_32FC1},
                             {7, CV_64FC1},  {9, CV_8UC2},   {9, CV_16UC1},   {9, CV_32FC1},
                             {9, CV_64FC1},  {15, CV_8UC3},  {9, CV_16SC(5)}, {11, CV_8UC2},
                             {17, CV_8UC1},  {17, CV_16SC2}, {35, CV_32FC1}}),
                         [](const auto& test) {
                             return format("%s_%d", nameOfType(std::get<1>(test.param)).c_str(),
                                           std::get<0>(test.param));
                         });

// A network of comparisons that is right for all zeros and ones is right for any values. Its first
// step sorts the window's rows, so only their counts of ones matter.
TEST(Median, TheNetworkIsRightForEveryPatternOfBits) {
    constexpr int PATTERNS = 6 * 6 * 6 * 6 * 6;
    Mat_<uchar> image(5, 5 * PATTERNS, uchar{0});
    for (int x = 0, digits = 0; x < image.cols; ++x, digits /= 6) {
        digits = x % 5 == 0 ? x / 5 : digits;
        image.col(x).rowRange(0, digits % 6) = 1;
    }
    const Mat patterns = image.t();
    EXPECT_TRUE(
        sameBytes(onEveryBackend(medianOf(5), patterns), exactMedian(patterns, 5, BORDER_DEFAULT)));
}

// Its second step sorts the columns too, which leaves few enough patterns for 7x7.
TEST(Median, TheWidestNetworkIsRightForEverySortedPattern) {
    // Each way to walk down and to the left between the zeros and the ones is a pattern.
    std::string walk = "dddddddlllllll";
    Mat patterns;
    do {
        Mat_<Vec2b> pattern(7, 7, Vec2b(0, 1));
        for (int step = 0, y = 0, x = 7; step < 14; ++step) {
            if (walk[step] == 'l') {
                --x;
            } else {
                std::fill(pattern[y] + x, pattern[y] + 7, Vec2b(1, 0));
                ++y;
            }
        }
        patterns.push_back(pattern);
    } while (std::next_permutation(walk.begin(), walk.end()));
    EXPECT_TRUE(
        sameBytes(onEveryBackend(medianOf(7), patterns), exactMedian(patterns, 7, BORDER_DEFAULT)));
}

TEST(Median, TakesWindowsWiderThanTheImage) {
    const Mat sevens(16, 16, CV_8U, Scalar(7));
    EXPECT_TRUE(sameBytes(onEveryBackend(medianOf(363), sevens), sevens));
    for (const auto& [side, type] : {std::pair(255, CV_8U), {1001, CV_8U}, {257, CV_16U}}) {
        const Mat image = randomImage({5, 4}, type);
        const Mat expected = exactMedian(image, side, BORDER_REPLICATE);
        EXPECT_TRUE(sameBytes(onCpu(medianOf(side), image, BORDER_REPLICATE), expected));
        EXPECT_TRUE(sameBytes(onDevice(medianOf(side), image, BORDER_REPLICATE), expected));
    }
}

TEST(Median, TakesMoreTilesThanOneBatch) {
    const Mat image = randomImage({510000, 1}, CV_8UC4);
    EXPECT_TRUE(sameBytes(onDevice(medianOf(7), image), onCpu(medianOf(7), image)));
}

TEST(Median, RanksManyEqualValuesAndJumps) {
    const Mat image = converted(patternImage({150, 70}) > 125, CV_16U);
    EXPECT_TRUE(
        sameBytes(onEveryBackend(medianOf(7), image), exactMedian(image, 7, BORDER_DEFAULT)));
}

TEST(Median, DropsALoneNaN) {
    EXPECT_TRUE(sameBytes(onEveryBackend(medianOf(3), onesAround(NAN)), onesAround(1)));
}

TEST(Median, HasImgprocsBorderByDefault) {
    const Mat region = patternImage({64, 64})(Rect(16, 16, 32, 32));
    for (const int side : {3, 5, 21}) {
        Mat expected;
        Mat result;
        cv::medianBlur(region, expected, side);
        oclfilters::medianBlur(region, result, side);
        EXPECT_TRUE(sameBytes(result, expected));
    }
}

TEST(Median, RefusesBadSizes) {
    for (const int side : {-3, 0, 4, 1003}) {
        EXPECT_THAT(
            [&] { onCpu(medianOf(side), Mat(4, 4, CV_8U)); },
            refusedWith(format("medianBlur: ksize is %d; use an odd number from 1 to 1001", side)));
    }
}

}  // namespace
}  // namespace cv::oclfilters::test

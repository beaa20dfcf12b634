#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

using Bilaterals = testing::TestWithParam<std::tuple<int, int>>;

TEST_P(Bilaterals, MatchTheFormulaOnEveryBackend) {
    const auto [d, type] = GetParam();
    for (const Size size : {Size(1, 1), Size(2, 5), Size(37, 35), Size(271, 3)}) {
        const Mat image = randomImage(size, type);
        const double sigmaColor = 0.2 * largestMagnitude(image) * image.channels();
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            const Mat result = onEveryBackend(bilateralOf(d, sigmaColor, 0.3 * d), image, border);
            EXPECT_TRUE(within(image.depth() == CV_8U ? 0.76 : linearTolerance(image, result),
                               result,
                               reference::bilateral(image, d / 2, sigmaColor, 0.3 * d, border)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, Bilaterals,
                         testing::ValuesIn(std::vector<std::tuple<int, int>>{{9, CV_8UC3},
                                                                             {35, CV_8UC1},
                                                                             {4, CV_16UC4},
                                                                             {16, CV_16SC2},
                                                                             {5, CV_32FC1},
                                                                             {5, CV_64FC3},
                                                                             {3, CV_8UC(5)}}),
                         [](const auto& test) { return nameOfType(std::get<1>(test.param)); });

TEST(Bilateral, ReadsItsArgumentsAsImgprocDoes) {
    const Mat image = randomImage({40, 30}, CV_8UC3);
    for (const auto& [d, colour, space] : {std::tuple(9, 75.0, 75.0),
                                           {0, 200.0, 3.0},
                                           {-1, 90.0, 0.0},
                                           {1, 150.0, 2.0},
                                           {6, -1.0, 2.0}}) {
        Mat expected;
        // imgproc 4.6 takes 1 for a sigma that is not positive, where 5.0 copies the image.
        cv::bilateralFilter(image, expected, d, std::max(colour, 1.0), std::max(space, 1.0));
        EXPECT_TRUE(within(1, onCpu(bilateralOf(d, colour, space), image), expected)) << d;
    }
}

TEST(Bilateral, StaysAccurateInTheWidestWindow) {
    const Mat image = randomImage({3, 2}, CV_32FC1);
    const Filter widest = bilateralOf(1001, 900, 400);
    const Mat result = onCpu(widest, image);
    EXPECT_TRUE(within(1e-5 * largestMagnitude(image), result,
                       reference::bilateral(image, 500, 900, 400, BORDER_DEFAULT)));
}

TEST(Bilateral, TakesExtremeSigmas) {
    const Mat image = randomImage({40, 9}, CV_32FC1);
    EXPECT_TRUE(sameBytes(onEveryBackend(bilateralOf(5, 1e-300, 2), image), image));
    EXPECT_TRUE(sameBytes(onEveryBackend(bilateralOf(5, 50, 1e-300), image), image));
    EXPECT_TRUE(within(0.01, onEveryBackend(bilateralOf(5, 1e300, 1e300), image),
                       reference::bilateral(image, 2, 1e100, 1e100, BORDER_DEFAULT)));
}

TEST(Bilateral, SkipsANaNOrAHugeValue) {
    EXPECT_EQ(countNaNs(onEveryBackend(bilateralOf(5, 1, 2), onesAround(NAN))), 1);
    EXPECT_TRUE(
        sameBytes(onEveryBackend(bilateralOf(5, 1, 2), onesAround(1e20F)), onesAround(1e20F)));
    onEveryBackend(bilateralOf(3, 900, 2), hostileImage({40, 9}, CV_32FC3));
}

TEST(Bilateral, RefusesBadArguments) {
    const Mat image(4, 4, CV_8U);
    EXPECT_THAT([&] { onCpu(bilateralOf(0, 9, 1e9), image); }, refusedWith("the limit is 1001"));
    EXPECT_THAT([&] { onCpu(bilateralOf(5, NAN, 1), image); }, refusedWith("sigmaColor is nan"));
}

}  // namespace
}  // namespace cv::oclfilters::test

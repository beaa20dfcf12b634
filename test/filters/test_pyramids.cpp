#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

const std::vector<int> TYPES{CV_8UC1,  CV_8UC3,  CV_8UC(5), CV_16UC1,
                             CV_16UC4, CV_16SC2, CV_32FC1,  CV_64FC1};
const std::vector<Size> SIZES{{1, 1}, {2, 3}, {5, 2}, {8, 8}, {203, 45}};

testing::AssertionResult isImgprocs(const Mat& result, const Mat& expected, const Mat& image) {
    return result.depth() < CV_32F ? sameBytes(result, expected)
                                   : within(linearTolerance(image, result), result, expected);
}

TEST(PyrDown, GivesImgprocsBytes) {
    for (const int type : TYPES) {
        for (const Size size : SIZES) {
            const Mat image = randomImage(size, type);
            for (const int border :
                 {BORDER_REFLECT_101, BORDER_REFLECT, BORDER_REPLICATE, BORDER_WRAP}) {
                for (const Size to : {Size(), size / 2, size / 2 + Size(1, 1)}) {
                    Mat expected;
                    cv::pyrDown(image, expected, to, border);
                    ASSERT_TRUE(isImgprocs(onCpu(halvingTo(to), image, border), expected, image))
                        << nameOfType(type) << " " << size << " to " << to << ", border " << border;
                }
            }
        }
    }
}

TEST(PyrUp, GivesImgprocsBytes) {
    for (const int type : TYPES) {
        for (const Size size : SIZES) {
            const Mat image = randomImage(size, type);
            for (const Size to :
                 {Size(), size * 2 - Size(1, 1), size * 2 + Size(size.width > 1 ? 1 : 0, 1)}) {
                // OpenCV 4.6 garbles a last row that is cut short, and an extra column of several
                // channels. Later versions give what it gives uncut, one channel at a time.
                const Size uncut(std::max(to.width, 2 * size.width),
                                 std::max(to.height, 2 * size.height));
                std::vector<Mat> planes;
                split(image, planes);
                for (Mat& plane : planes) {
                    cv::pyrUp(plane.clone(), plane, uncut);
                }
                Mat expected;
                cv::merge(planes, expected);
                expected = expected(Rect(Point(), to.empty() ? uncut : to));
                ASSERT_TRUE(isImgprocs(onCpu(doublingTo(to), image), expected, image))
                    << nameOfType(type) << " " << size << " to " << to;
            }
        }
    }
}

TEST(Pyramids, GiveTheSameBytesOnEveryBackend) {
    for (const Size size : awkwardSizes()) {
        onEveryBackend(halvingTo(), randomImage(size, CV_8UC3), BORDER_DEFAULT);
        onEveryBackend(halvingTo(), randomImage(size, CV_8UC3), BORDER_WRAP);
        onEveryBackend(doublingTo(), randomImage(size, CV_16SC1));
    }
}

TEST(Pyramids, RefuseWhatImgprocRefuses) {
    const Mat image(30, 40, CV_8UC3);
    Mat dst;
    EXPECT_THAT(
        [&] {
            oclfilters::pyrDown(image, dst, {22, 15});
        },
        refusedWith("dstsize is 22x15; twice each side must be within 2 of src's 40x30"));
    EXPECT_THAT([&] { oclfilters::pyrDown(image, dst, {}, BORDER_CONSTANT); },
                refusedWith("borderType is BORDER_CONSTANT"));
    EXPECT_THAT(
        [&] {
            oclfilters::pyrUp(image, dst, {82, 60});
        },
        refusedWith("dstsize is 82x60; use 80x60"));
    EXPECT_THAT([&] { oclfilters::pyrUp(image, dst, {}, BORDER_WRAP); },
                refusedWith("use BORDER_DEFAULT"));
    EXPECT_TRUE(dst.empty());
}

}  // namespace
}  // namespace cv::oclfilters::test

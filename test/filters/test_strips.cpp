// Images that are far thinner than a filter's window.

#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

const std::vector<Size> STRIPS{{1, 4100}, {5, 4100}, {4100, 2}};

TEST(Strips, KeepTheGaussiansBound) {
    for (const Size size : STRIPS) {
        const Mat image = randomImage(size, CV_32FC1);
        for (const int border : BORDERS) {
            const Mat result = onEveryBackend(gaussianOf(12), image, border);
            EXPECT_TRUE(within(2e-4 * largestMagnitude(image), result,
                               reference::gaussian(image, {12, 12}, border)))
                << size << border;
            expectRegionsMatch(gaussianOf(12), image, border, result);
        }
    }
}

TEST(Strips, KeepBoxesExact) {
    for (const Size size : STRIPS) {
        const Mat image = randomImage(size, CV_16SC2);
        for (const int border : BORDERS) {
            for (const Point anchor : {Point(-1, -1), Point(0, 96), Point(89, 3)}) {
                const Filter sums = boxOf({101, 97}, CV_64F, anchor, false);
                const Mat exact = reference::separable(image, rectangleOf(101, 1),
                                                       rectangleOf(97, 1), border, anchor);
                EXPECT_TRUE(sameBytes(onCpu(sums, image, border), exact))
                    << size << border << anchor;
                const Rect corner(size.width - 1, size.height - 1, 1, 1);
                EXPECT_TRUE(sameBytes(onCpu(sums, image(corner), border), exact(corner)));
                EXPECT_TRUE(within(
                    0.3, onCpu(boxOf({101, 97}, -1, anchor), converted(image, CV_32F), border),
                    exact / (101 * 97)));
            }
        }
    }
}

}  // namespace
}  // namespace cv::oclfilters::test

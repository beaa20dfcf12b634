#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

Mat imgprocsEdges(const Mat& image, double low, double high, int aperture = 3,
                  bool isEuclidean = false) {
    Mat edges;
    cv::Canny(image, edges, low, high, aperture, isEuclidean);
    return edges;
}

TEST(Canny, GivesImgprocsEdges) {
    for (const int type : {CV_8UC1, CV_8UC3}) {
        for (const Size size :
             {Size(1, 1), Size(2, 5), Size(7, 1), Size(37, 35), Size(1043, 219)}) {
            const Mat noise = randomImage(size, type);
            for (const Mat& image : {noise, onCpu(gaussianOf(1.5), noise), Mat(noise > 128)}) {
                for (const auto& [aperture, scale] : {std::pair(3, 1.0), {5, 12.0}, {7, 150.0}}) {
                    for (const bool isEuclidean : {false, true}) {
                        const Filter canny =
                            cannyOf(90.5 * scale, 30 * scale, aperture, isEuclidean);
                        const bool isOnDevice = aperture == 3 && isEuclidean == (type == CV_8UC3);
                        ASSERT_TRUE(sameBytes(
                            isOnDevice ? onEveryBackend(canny, image) : onCpu(canny, image),
                            imgprocsEdges(image, 90.5 * scale, 30 * scale, aperture, isEuclidean)))
                            << nameOfType(type) << " " << size << ", aperture " << aperture
                            << ", L2 " << isEuclidean;
                    }
                }
            }
        }
    }
}

TEST(Canny, TakesDerivatives) {
    const Mat dx = randomImage({131, 45}, CV_16SC1) | 1;
    const Mat dy = randomImage({131, 45}, CV_16SC1, 1) | 1;
    for (const bool isEuclidean : {false, true}) {
        Mat expected;
        cv::Canny(dx, dy, expected, 9000, 40000, isEuclidean);
        const Filter canny = [&](InputArray src, OutputArray dst, int) {
            oclfilters::Canny(src, dy, dst, 9000, 40000, isEuclidean);
        };
        EXPECT_TRUE(
            sameBytes(isEuclidean ? onCpu(canny, dx) : onEveryBackend(canny, dx), expected));
    }
}

TEST(Canny, FollowsAWeakSpiralFromItsStrongEnd) {
    // The band brightens slowly towards its outer end, so that its outline never breaks.
    Mat image = Mat::zeros(700, 1201, CV_8U);
    for (int step = 0; step < 9000; ++step) {
        const double radius = 30 + step / 30.0;
        const Point centre(cvRound(256 * (600 + 1.7 * radius * std::cos(step / 150.0))),
                           cvRound(256 * (350 + radius * std::sin(step / 150.0))));
        circle(image, centre, 256 * 7, std::max(40, step - 8750), FILLED, LINE_AA, 8);
    }
    image = onCpu(gaussianOf(1.5), image);
    const Rect inner(300, 200, 600, 300);
    ASSERT_EQ(countNonZero(imgprocsEdges(image(inner).clone(), 30, 400)), 0);
    const Mat expected = imgprocsEdges(image, 30, 400);
    ASSERT_GT(countNonZero(expected(inner)), 5000);
    EXPECT_TRUE(sameBytes(onEveryBackend(cannyOf(30, 400), image), expected));
}

TEST(Canny, IsANodeThatTilesTakeOnlyWhole) {
    const Mat image = onCpu(gaussianOf(1), randomImage({1500, 900}, CV_8UC1));
    const Pipeline pipeline = Pipeline::parse("canny(u8(255 - in), 50, 150)");
    const Mat expected = imgprocsEdges(255 - image, 50, 150);
    for (const int border : BORDERS) {
        EXPECT_TRUE(sameBytes(onCpu(applying(pipeline), image, border), expected));
    }
    TileOptions options;
    options.backend = BACKEND_CPU;
    Mat result;
    applyTiled(pipeline, image, result, options);
    EXPECT_TRUE(sameBytes(result, expected));
    options.budget = 1 << 20;
    EXPECT_THAT([&] { applyTiled(pipeline, image, result, options); },
                refusedWith("because canny and sample need the whole image"));
}

TEST(Canny, RefusesBadArguments) {
    const Mat image(8, 8, CV_8UC1);
    Mat dst;
    EXPECT_THAT([&] { onCpu(cannyOf(1, 2, 9), image); }, refusedWith("Canny: apertureSize is 9"));
    EXPECT_THAT([&] { onCpu(cannyOf(1, NAN), image); }, refusedWith("threshold2 is NaN"));
    EXPECT_THAT([&] { onCpu(cannyOf(1, 2), Mat(8, 8, CV_32F)); },
                refusedWith("image is CV_32FC1; use CV_8U"));
    EXPECT_THAT([&] { oclfilters::Canny(Mat(8, 8, CV_16S), Mat(8, 9, CV_16S), dst, 1, 2); },
                refusedWith("dy is 9x8; it must be 8x8"));
    EXPECT_THAT([&] { onCpu(formulaOf("canny(in / 2, 1, 2)"), image); },
                refusedWith("canny: x has depth CV_32F; round it with u8(x)"));
}

}  // namespace
}  // namespace cv::oclfilters::test

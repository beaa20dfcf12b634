// The five jobs that people write kernels for by hand, and the mistakes that they make there.

#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

Filter planarGrayOf(int method, int order) {
    return [=](InputArray src, OutputArray dst, int) {
        std::vector<Mat> planes;
        split(src.getMat(), planes);
        if (!dst.isUMat()) {
            toGrayPlanar(planes, dst, method, order);
            return;
        }
        toGrayPlanar(std::vector{uploaded(planes[0]), uploaded(planes[1]), uploaded(planes[2])},
                     dst, method, order);
    };
}

TEST(Job, FloatPlanesToAverageGray) {
    const Mat image = randomImage({333, 77}, CV_32FC3);
    const Mat gray = onEveryBackend(planarGrayOf(GRAY_AVERAGE, ORDER_RGB), image);
    EXPECT_TRUE(
        within(1e-6 * largestMagnitude(image), gray, reference::gray(image, Vec3d::all(1.0 / 3))));
}

TEST(Job, PackedImageWithPaddedRowsToLuminosityGray) {
    const Size size(451, 30);
    Mat bytes = randomImage({3 * size.width + 5, size.height}, CV_8U);
    const Mat image(size, CV_8UC3, bytes.data, bytes.step);

    const Mat gray = onCpu(grayOf(GRAY_BT709, ORDER_RGB), image);
    EXPECT_TRUE(within(0.6, gray, reference::gray(image, {0.2126, 0.7152, 0.0722})));

    UMat fromDevice;
    toGray(image.getUMat(ACCESS_READ), fromDevice, GRAY_BT709, ORDER_RGB);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(fromDevice), gray));
}

TEST(Job, RgbaBlurredWithSigma10) {
    const Mat image = randomImage({161, 120}, CV_8UC4);
    const Mat blurred = onEveryBackend(gaussianOf(10), image, BORDER_REPLICATE);
    EXPECT_TRUE(within(1, blurred, reference::gaussian(image, {10, 10}, BORDER_REPLICATE)));

    for (int channel = 0; channel < 4; ++channel) {
        Mat plane;
        Mat blurredPlane;
        extractChannel(image, plane, channel);
        extractChannel(blurred, blurredPlane, channel);
        EXPECT_TRUE(
            sameBytes(onEveryBackend(gaussianOf(10), plane, BORDER_REPLICATE), blurredPlane));
    }
}

TEST(Job, PlanarFloatRgbToBt601Gray) {
    Mat_<Vec3f> image(3, 3);
    Mat_<double> expected(3, 3);
    for (int i = 0; i < 9; ++i) {
        image(i) = Vec3f(Vec3i(3 * i + 1, 3 * i + 2, 3 * i + 3));
        expected(i) = 3 * i + 1.815;
    }
    image(0) = {1, 3, 2};
    expected(0) = 2.288;
    EXPECT_TRUE(
        within(27e-6, onEveryBackend(planarGrayOf(GRAY_BT601, ORDER_RGB), image), expected));
}

TEST(Job, BgraToAverageGrayAndSharpenedInOnePass) {
    const Mat image = randomImage({517, 45}, CV_8UC4);
    const Mat kernel(Matx33f(-1, -1, -1, -1, 9, -1, -1, -1, -1));
    const Filter filter = [&](InputArray src, OutputArray dst, int border) {
        grayFilter2D(src, dst, CV_8U, kernel, GRAY_AVERAGE, ORDER_BGR, border);
    };
    const Mat exact =
        reference::correlate(reference::gray(image, Vec3d::all(1.0 / 3)), kernel, BORDER_REPLICATE);
    for (const Layout layout : {Layout::ALIGNED, Layout::SKEWED}) {
        // A third is never near a tie, so there is only one right answer.
        EXPECT_TRUE(sameBytes(onEveryBackend(filter, image, BORDER_REPLICATE, layout),
                              converted(exact, CV_8U)));
    }
}

}  // namespace
}  // namespace cv::oclfilters::test

#include <opencv2/imgproc.hpp>

#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

const std::array<Vec3d, 3> BGR_WEIGHTS{Vec3d(0.114, 0.587, 0.299), Vec3d(0.0722, 0.7152, 0.2126),
                                       Vec3d::all(1.0 / 3)};

void expectGray(const Mat& image, int method, int order, Layout layout) {
    const Mat gray = onEveryBackend(grayOf(method, order), image, BORDER_DEFAULT, layout);
    if (method == GRAY_BT601 && image.depth() <= CV_16U &&
        (image.channels() == 3 || image.channels() == 4)) {
        Mat stock;
        cvtColor(image, stock, order == ORDER_BGR ? COLOR_BGR2GRAY : COLOR_RGB2GRAY);
        EXPECT_TRUE(sameBytes(gray, stock));
        return;
    }
    Vec3d weights = BGR_WEIGHTS[method];
    if (order == ORDER_RGB) {
        std::swap(weights[0], weights[2]);
    }
    const double rounding = image.depth() < CV_32F ? 0.5 : 0;
    const double tolerance =
        image.depth() == CV_8U ? 0.6 : rounding + 1e-6 * largestMagnitude(image);
    EXPECT_TRUE(within(tolerance, gray, reference::gray(image, weights)));
}

using GrayOfType = testing::TestWithParam<int>;

TEST_P(GrayOfType, MatchesTheFormula) {
    const Layout layout = CV_MAT_CN(GetParam()) == 4 ? Layout::ALIGNED : Layout::SKEWED;
    for (const Size size : awkwardSizes()) {
        for (const int method : {GRAY_BT601, GRAY_BT709, GRAY_AVERAGE}) {
            for (const int order : {ORDER_BGR, ORDER_RGB}) {
                SCOPED_TRACE(format("method %d, order %d", method, order));
                expectGray(randomImage(size, GetParam()), method, order, layout);
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, GrayOfType,
                         testing::Values(CV_8UC1, CV_8UC3, CV_8UC4, CV_16UC3, CV_16SC2, CV_16SC4,
                                         CV_32FC3, CV_32FC4, CV_64FC3, CV_8UC(5)),
                         [](const auto& test) { return nameOfType(test.param); });

TEST(Gray, KeepsEveryGrayLevel) {
    Mat_<Vec3w> ramp(256, 256);
    for (int level = 0; level < 65536; ++level) {
        ramp(level) = Vec3w::all(level);
    }
    for (const Mat& image : {Mat(ramp), converted(ramp.row(0), CV_8U)}) {
        Mat levels;
        extractChannel(image, levels, 0);
        for (const int method : {GRAY_BT601, GRAY_BT709, GRAY_AVERAGE}) {
            EXPECT_TRUE(sameBytes(onEveryBackend(grayOf(method), image), levels));
        }
    }
}

TEST(Gray, IgnoresANaNInAlpha) {
    const Mat image(3, 9, CV_32FC4, Scalar(1, 2, 3, NAN));
    EXPECT_EQ(countNaNs(onEveryBackend(grayOf(), image, BORDER_DEFAULT, Layout::ALIGNED)), 0);
}

TEST(GrayPlanar, EqualsPacked) {
    for (const int type : {CV_8UC1, CV_8UC4, CV_16UC3}) {
        const Mat image = randomImage({601, 9}, type);
        const Mat packed = onCpu(grayOf(), image);
        std::vector<Mat> planes;
        split(image, planes);

        Mat fromCpu;
        toGrayPlanar(planes, fromCpu);
        EXPECT_TRUE(sameBytes(fromCpu, packed));

        UMat fromDevice;
        toGrayPlanar(planes, fromDevice);
        EXPECT_EQ(lastRun().backend, backendOfUMats());
        EXPECT_TRUE(sameBytes(downloaded(fromDevice), packed));
    }
}

TEST(GrayPlanar, TakesPlanesWithDifferentSteps) {
    const Rect area(0, 0, 101, 20);
    const std::vector planes{randomImage({4001, 20}, CV_8U), randomImage({101, 20}, CV_8U),
                             randomImage({333, 20}, CV_8U)};
    Mat fromCpu;
    UMat fromDevice;
    toGrayPlanar(std::vector{planes[0](area), planes[1](area), planes[2](area)}, fromCpu);
    toGrayPlanar(
        std::vector{uploaded(planes[0])(area), uploaded(planes[1]), uploaded(planes[2])(area)},
        fromDevice);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(fromDevice), fromCpu));
}

TEST(GrayPlanar, MayOverwriteAPlane) {
    const Mat image = randomImage({601, 9}, CV_8UC3);
    std::vector<Mat> planes;
    split(image, planes);
    toGrayPlanar(planes, planes[1]);
    EXPECT_TRUE(sameBytes(planes[1], onCpu(grayOf(), image)));
}

}  // namespace
}  // namespace cv::oclfilters::test

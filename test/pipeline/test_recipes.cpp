#include "../../samples/recipes.hpp"
#include "support/pipelines.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

class Recipes : public testing::Test {
protected:
    static Mat cooked(const char* recipe, const std::vector<Mat>& images) {
        return onBothBackends(Pipeline::parse(recipe), images);
    }

    static Mat blurred(const Mat& image, double sigma) {
        return reference::gaussian(image, {sigma, sigma}, BORDER_DEFAULT);
    }

    static Mat tripled(const Mat& plane) {
        Mat image;
        cv::merge(std::vector(3, converted(plane, CV_64F)), image);
        return image;
    }

    const Mat image_ = randomImage({61, 45}, CV_8UC3);
    const Mat gray_ = reference::gray(image_, {0.114, 0.587, 0.299});
};

TEST_F(Recipes, Emboss) {
    EXPECT_TRUE(within(0.501, cooked(recipes::EMBOSS, {image_}),
                       128 + reference::shifted(gray_, {1, 1}, BORDER_DEFAULT) -
                           reference::shifted(gray_, {-1, -1}, BORDER_DEFAULT)));
}

TEST_F(Recipes, Sepia) {
    Mat exact;
    transform(converted(image_, CV_64F), exact,
              Matx33d(0.131, 0.534, 0.272, 0.168, 0.686, 0.349, 0.189, 0.769, 0.393));
    EXPECT_TRUE(within(0.501, cooked(recipes::SEPIA, {image_}), exact));
}

TEST_F(Recipes, DifferenceOfGaussians) {
    EXPECT_TRUE(within(0.6, cooked(recipes::DIFFERENCE_OF_GAUSSIANS, {image_}),
                       128 + 4 * (blurred(gray_, 1) - blurred(gray_, 2))));
}

TEST_F(Recipes, LocalContrast) {
    const Mat detail = gray_ - blurred(gray_, 8);
    Mat deviation;
    cv::sqrt(blurred(detail.mul(detail), 8) + 25, deviation);
    EXPECT_TRUE(
        within(0.6, cooked(recipes::LOCAL_CONTRAST, {image_}), 128 + 48 * detail / deviation));
}

TEST_F(Recipes, Kuwahara) {
    constexpr int RADIUS = 2;
    const Mat mean(RADIUS + 1, RADIUS + 1, CV_64F, Scalar(1.0 / 9));
    // Mirrored quadrants would tie, and rounding would choose between them.
    const auto meanOf = [&](const Mat& image, Point anchor) {
        return reference::correlate(image, mean, BORDER_WRAP, anchor);
    };
    Mat exact;
    Mat calmest(image_.size(), CV_64F, Scalar(DBL_MAX));
    for (const Point anchor : {Point(RADIUS, RADIUS), {0, RADIUS}, {RADIUS, 0}, {0, 0}}) {
        const Mat light = meanOf(gray_, anchor);
        const Mat variance = meanOf(gray_.mul(gray_), anchor) - light.mul(light);
        meanOf(image_, anchor).copyTo(exact, variance < calmest);
        calmest = cv::min(calmest, variance);
    }
    const Pipeline kuwahara(recipes::kuwahara(Expr::input(), RADIUS));
    EXPECT_TRUE(within(0.501, onBothBackends(kuwahara, {image_}, -1, BORDER_WRAP), exact));
    EXPECT_EQ(passesOf(kuwahara, CV_8UC3), 1);
}

TEST_F(Recipes, BlurInsideMask) {
    Mat mask = Mat::zeros(image_.size(), CV_8U);
    mask(Rect(10, 5, 30, 28)) = 200;
    const Mat inside = tripled(mask / 200);
    Mat exact = converted(image_, CV_64F);
    Mat(blurred(exact.mul(inside), 6) / blurred(inside, 6)).copyTo(exact, mask);
    EXPECT_TRUE(within(0.6, cooked(recipes::BLUR_INSIDE_MASK, {image_, mask}), exact));
}

TEST_F(Recipes, BlurSkippingNaNs) {
    const Mat holes = randomImage(image_.size(), CV_8U) < 80;
    const Mat known = converted(~holes / 255, CV_64F);
    Mat image = converted(gray_, CV_32F);
    image.setTo(NAN, holes);
    EXPECT_TRUE(within(0.05, cooked(recipes::BLUR_SKIPPING_NANS, {image}),
                       blurred(gray_.mul(known), 2) / blurred(known, 2)));
}

TEST_F(Recipes, BlurWithAlpha) {
    const Mat alpha = randomImage(image_.size(), CV_8U);
    Mat image;
    cv::merge(std::vector{image_, alpha}, image);
    const Mat colour =
        blurred(converted(image_, CV_64F).mul(tripled(alpha)), 6) / blurred(tripled(alpha), 6);
    Mat exact;
    cv::merge(std::vector{colour, blurred(alpha, 6)}, exact);
    EXPECT_TRUE(within(0.6, cooked(recipes::BLUR_WITH_ALPHA, {image}), exact));
}

TEST_F(Recipes, PyramidBlend) {
    const Mat other = randomImage(image_.size(), CV_8UC3, 1);
    Mat mask = Mat::zeros(image_.size(), CV_8U);
    mask.colRange(0, 30) = 255;
    const std::function<Mat(Mat, Mat, Mat, int)> blended = [&](const Mat& a, const Mat& b,
                                                               const Mat& m, int levels) -> Mat {
        const auto down = [](const Mat& x) {
            Mat half;
            cv::pyrDown(x, half);
            return half;
        };
        const auto up = [&](const Mat& x) {
            Mat twice;
            cv::pyrUp(x, twice);
            return Mat(twice(Rect(Point(), a.size())));
        };
        if (levels == 0) {
            return b + m.mul(a - b);
        }
        const Mat detailOfB = b - up(down(b));
        return up(blended(down(a), down(b), down(m), levels - 1)) + detailOfB +
               m.mul(a - up(down(a)) - detailOfB);
    };
    EXPECT_TRUE(within(
        0.501, cooked(recipes::PYRAMID_BLEND, {image_, other, mask}),
        blended(converted(image_, CV_64F), converted(other, CV_64F), tripled(mask) / 255, 4)));
}

TEST_F(Recipes, Letterbox) {
    Pipeline letterbox = Pipeline::parse(recipes::LETTERBOX);
    letterbox.set("side", 32);
    Mat expected(32, 32, CV_8UC3, Scalar::all(114));
    oclfilters::resize(image_, expected.rowRange(4, 28), {32, 24}, 0, 0, INTER_LINEAR_AA);
    EXPECT_TRUE(sameBytes(onBothBackends(letterbox, {image_}), expected));
}

TEST_F(Recipes, AlphaLeavesNoFringe) {
    Mat image = Mat::zeros(16, 16, CV_8UC4);
    image.colRange(0, 8) = Scalar::all(255);
    const char* smallBlur = R"(
        k = [[1/16, 2/16, 1/16], [2/16, 4/16, 2/16], [1/16, 2/16, 1/16]]
        alpha = convolve(in[3], k)
        merge(convolve(merge(in[0], in[1], in[2]) * in[3], k) / alpha, alpha))";
    EXPECT_EQ(cooked(smallBlur, {image}).at<Vec4b>(8, 8), Vec4b(255, 255, 255, 64));
}

}  // namespace
}  // namespace cv::oclfilters::test

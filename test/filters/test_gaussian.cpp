#include <opencv2/imgproc.hpp>

#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

double toleranceFor(const Mat& image) {
    const double rounding = image.depth() < CV_32F ? 0.5 : 0;
    return image.depth() == CV_8U ? 1 : rounding + 2e-4 * largestMagnitude(image);
}

TEST(GaussianWithSize, HasGetGaussianKernelsWeights) {
    Mat_<double> impulse(1, 81, 0.0);
    impulse(40) = 1;
    for (const int side : {1, 3, 5, 7, 9, 11, 31}) {
        for (const double sigma : {-1.0, 0.0, 0.5, 20.0}) {
            const Mat response = onCpu(gaussianOf(sigma, 0, {side, 1}), impulse);
            EXPECT_TRUE(within(1e-15, response.colRange(40 - side / 2, 41 + side / 2),
                               getGaussianKernel(side, sigma).t()))
                << "side " << side << ", sigma " << sigma;
        }
    }
}

TEST(GaussianWithSize, TakesOneZeroSideFromSigmaAsImgprocDoes) {
    for (const auto& [depth, side] : {std::pair{CV_8U, 13}, {CV_32F, 17}}) {
        const Mat image = randomImage({40, 30}, depth);
        EXPECT_TRUE(sameBytes(onCpu(gaussianOf(2, 0, {0, 3}), image),
                              onCpu(gaussianOf(2, 0, {side, 3}), image)));
    }
}

TEST(GaussianWithSize, GivesOneAnswerWhereImgprocGivesTwo) {
    const Mat weights = getGaussianKernel(5, 0.5);
    for (const int depth : {CV_8U, CV_16U, CV_32F}) {
        const Mat image = converted(patternImage({32, 32}), depth);
        const Mat result = onEveryBackend(gaussianOf(0.5, 0, {5, 5}), image);
        EXPECT_TRUE(within(linearTolerance(image, result), result,
                           reference::separable(image, weights, weights, BORDER_DEFAULT)));
    }
}

struct Case {
    int type;
    Size2d sigma;
    Layout layout;
};

using GaussianCase = testing::TestWithParam<Case>;

TEST_P(GaussianCase, MatchesTheFormula) {
    const Case& c = GetParam();
    const Size wide = c.sigma.width < 100 ? Size(1043, 19) : Size(45, 3);
    for (const Size size : {Size(1, 1), Size(2, 5), Size(37, 35), wide}) {
        const Mat image = randomImage(size, c.type);
        for (const int border : BORDERS) {
            SCOPED_TRACE(format("border %d", border));
            const Mat result =
                onEveryBackend(gaussianOf(c.sigma.width, c.sigma.height), image, border, c.layout);
            EXPECT_TRUE(
                within(toleranceFor(image), result, reference::gaussian(image, c.sigma, border)));
        }
    }
}

INSTANTIATE_TEST_SUITE_P(
    , GaussianCase,
    testing::Values(
        Case{CV_8UC3, {0.1, 0.1}, Layout::SKEWED}, Case{CV_8UC3, {3, 3}, Layout::ALIGNED},
        Case{CV_8UC3, {3.2, 3.2}, Layout::ALIGNED}, Case{CV_8UC3, {10, 10}, Layout::ALIGNED},
        Case{CV_8UC3, {5, 40}, Layout::SKEWED}, Case{CV_8UC2, {1, 13}, Layout::SKEWED},
        Case{CV_16UC3, {10, 10}, Layout::ALIGNED}, Case{CV_16SC4, {54, 1}, Layout::SKEWED},
        Case{CV_32FC1, {6, 6}, Layout::SKEWED}, Case{CV_32FC1, {50, 50}, Layout::SKEWED},
        Case{CV_8UC1, {200, 200}, Layout::SKEWED}, Case{CV_64FC2, {14, 7}, Layout::SKEWED},
        Case{CV_8UC(5), {7, 7}, Layout::SKEWED}),
    [](const auto& test) {
        const Case& c = test.param;
        return format("%s_%.0fx%.0f_tenths", nameOfType(c.type).c_str(), 10 * c.sigma.width,
                      10 * c.sigma.height);
    });

TEST(Gaussian, ReachesSigma2000) {
    Mat_<uchar> image(9, 40, uchar{0});
    image.colRange(0, 20) = 255;
    for (const auto& [sigma, border] :
         {std::pair{Size2d(1000, 1000), BORDER_REFLECT_101}, {{2000, 30}, BORDER_REPLICATE}}) {
        const Mat result = onEveryBackend(gaussianOf(sigma.width, sigma.height), image, border);
        EXPECT_TRUE(within(1, result, reference::gaussian(image, sigma, border)));
    }
}

/// Just below and above each sigma at which the method changes, where it is least accurate.
std::vector<double> criticalSigmas(int depth) {
    std::vector<double> sigmas{0.3, 0.5, 0.75, 1, 1.5, 2};
    for (const int factor : {2, 3, 4, 6, 8, 12, 16, 24}) {
        const double sigma = (depth == CV_8U ? 1.56 : 3.3) * factor;
        sigmas.insert(sigmas.end(), {sigma - 1e-6, sigma + 1e-6});
    }
    return sigmas;
}

/// Steps, an impulse, and stripes at each period that a grid of cells aliases.
std::vector<Mat> hardRows(int width) {
    std::vector<Mat> rows;
    const auto add = [&](const auto& isHigh) {
        Mat_<double> row(1, width);
        for (int x = 0; x < width; ++x) {
            row(x) = isHigh(x) ? 1 : 0;
        }
        rows.push_back(row);
    };
    for (int shift = 0; shift < 16; shift += 3) {
        add([&](int x) { return x > width / 2 + shift; });
    }
    add([&](int x) { return x == width / 2; });
    for (const double factor : {2, 3, 4, 6, 8, 12, 16, 24}) {
        for (const double period : {factor, 1.1 * factor, 1.25 * factor, 2 * factor, 8 * factor}) {
            add([&](int x) { return std::fmod(x, period) < period / 2; });
        }
    }
    return rows;
}

TEST(Gaussian, MeetsItsBoundOnHardInputs) {
    for (const auto& [depth, low, high] :
         {std::tuple{CV_8U, 0, 255}, {CV_16S, -32768, 32767}, {CV_32F, -1, 1}}) {
        for (const double sigma : criticalSigmas(depth)) {
            for (const Mat& row : hardRows(150)) {
                // A product of two rows is hard in both directions, and so is its exact blur.
                const Mat blurredRow = reference::gaussian(row, {sigma, 0.1}, BORDER_REPLICATE);
                const Mat image = converted(row.t() * row * (high - low) + low, depth);
                ASSERT_TRUE(within(toleranceFor(image),
                                   onCpu(gaussianOf(sigma), image, BORDER_REPLICATE),
                                   blurredRow.t() * blurredRow * (high - low) + low))
                    << nameOfType(depth) << ", sigma " << sigma;
            }
        }
    }
}

/// No image of magnitude 1 can be further off than the summed error of the weights.
TEST(Gaussian, HasWeightsWithinItsBound) {
    for (const double sigma : criticalSigmas(CV_32F)) {
        const int side = 2 * cvCeil(6 * sigma + 2) + 1;
        Mat_<float> impulse(side, side, 0.0F);
        impulse(side / 2, side / 2) = 1;
        const Mat row = reference::gaussian(impulse.row(side / 2), {sigma, 0.1}, BORDER_CONSTANT);
        const Mat response = converted(onCpu(gaussianOf(sigma), impulse, BORDER_CONSTANT), CV_64F);
        EXPECT_LE(norm(response, Mat(row.t() * row), NORM_L1), 2e-4) << "sigma " << sigma;
    }
}

TEST(Gaussian, KeepsAFlatImageFlat) {
    for (const auto& [depth, level] : {std::pair{CV_8U, 255}, {CV_16U, 65535}, {CV_16S, -32767}}) {
        const Mat image(17, 19, depth, Scalar(level));
        for (int step = 0; step < 90; ++step) {
            const double sigma = 0.3 * std::pow(1.1, step);
            ASSERT_TRUE(sameBytes(onCpu(gaussianOf(sigma), image), image)) << "sigma " << sigma;
        }
    }
}

TEST(Gaussian, KeepsANaNWithinSixSigmaAndTwo) {
    for (const double sigma : criticalSigmas(CV_32F)) {
        const int reach = cvFloor(6 * sigma + 2);
        for (int phase = 0; phase < 16; ++phase) {
            Mat_<float> image(1, 2 * reach + 60, 1.0F);
            const int centre = reach + 20 + phase;
            image(centre) = NAN;
            const Mat result = onCpu(gaussianOf(sigma), image);
            ASSERT_GT(countNaNs(result), 0);
            ASSERT_EQ(countNaNs(result),
                      countNaNs(result.colRange(centre - reach, centre + reach + 1)))
                << "sigma " << sigma;
        }
    }
}

TEST(Gaussian, SpreadsNaNsAndInfinitiesAlikeOnEveryBackend) {
    Mat_<float> image = randomImage({701, 45}, CV_32F);
    image(20, 10) = NAN;
    image(7, 650) = INFINITY;
    const Mat result = onEveryBackend(gaussianOf(50), image);
    EXPECT_GT(countNaNs(result), 0);
    EXPECT_TRUE(checkRange(result.colRange(320, 340)));
}

}  // namespace
}  // namespace cv::oclfilters::test

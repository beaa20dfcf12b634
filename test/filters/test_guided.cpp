#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

/// The formula in doubles, by a general solver at each pixel.
Mat guidedByHand(const Mat& guide, const Mat& image, int radius, double eps) {
    const auto mean = [&](const Mat& x) {
        Mat_<double> result;
        cv::blur(x, result, {2 * radius + 1, 2 * radius + 1}, {-1, -1}, BORDER_REFLECT);
        return result;
    };
    std::vector<Mat> terms;
    std::vector<Mat> planes;
    split(converted(guide, CV_64F), terms);
    split(converted(image, CV_64F), planes);
    terms.push_back(Mat::ones(guide.size(), CV_64F));
    const auto count = static_cast<int>(terms.size());
    for (Mat& plane : planes) {
        // The normal equations of the fit, in which only the offset has no penalty.
        std::vector<Mat_<double>> equations;
        for (int i = 0; i < count * (count + 1); ++i) {
            const int row = i / (count + 1);
            const int column = i % (count + 1);
            equations.emplace_back(mean(terms[row].mul(column < count ? terms[column] : plane)) +
                                   (row == column && row < count - 1 ? eps : 0));
        }
        Mat_<double> weights(static_cast<int>(plane.total()), count);
        Mat_<double> system(count, count + 1);
        for (int pixel = 0; pixel < weights.rows; ++pixel) {
            std::transform(equations.begin(), equations.end(), system.begin(),
                           [&](const Mat_<double>& entry) { return entry(pixel); });
            solve(system.colRange(0, count), system.col(count),
                  weights.row(pixel).reshape(1, count));
        }
        plane = Mat::zeros(guide.size(), CV_64F);
        for (int i = 0; i < count; ++i) {
            plane += mean(weights.col(i).clone().reshape(1, guide.rows)).mul(terms[i]);
        }
    }
    Mat result;
    cv::merge(planes, result);
    return result;
}

Filter guidedBy(const Mat& guide, int radius, double eps) {
    return
        [=](InputArray src, OutputArray dst, int) { guidedFilter(guide, src, dst, radius, eps); };
}

TEST(GuidedFilter, MatchesItsFormula) {
    const Size size(61, 43);
    for (const int depth : {CV_8U, CV_16U, CV_32F, CV_64F}) {
        for (const auto& [guideChannels, channels] :
             {std::pair(1, 1), {1, 3}, {2, 1}, {3, 1}, {3, 3}, {4, 5}}) {
            for (const int radius : {0, 2, 30}) {
                const Mat guide = randomImage(size, CV_MAKETYPE(depth, guideChannels), 1);
                const Mat image = randomImage(size, CV_MAKETYPE(depth, channels));
                const double largest = largestMagnitude(image);
                const double eps = depth == CV_8U ? 1 : 1e-4 * largest * largest;
                EXPECT_TRUE(within(depth == CV_8U ? 1 : 1e-3 * largest,
                                   onCpu(guidedBy(guide, radius, eps), image),
                                   guidedByHand(guide, image, radius, eps)))
                    << nameOfType(guide.type()) << " guides " << channels << ", radius " << radius;
            }
        }
    }
}

TEST(GuidedFilter, HoldsOnGuidesThatAreNearlyGrayOrNearlyFlat) {
    const Size size(131, 93);
    const Mat image = randomImage(size, CV_8UC1, 1);
    const Mat nearlyGray = onCpu(conversionBy(COLOR_GRAY2BGR), randomImage(size, CV_8UC1)) +
                           randomImage(size, CV_8UC3) / 400;
    Mat nearlyFlat(size, CV_8UC3, Scalar(255, 254, 1));
    nearlyFlat.at<Vec3b>(40, 60) = {150, 160, 90};
    for (const Mat& guide : {nearlyGray, nearlyFlat}) {
        for (const int radius : {1, 7, 40}) {
            EXPECT_TRUE(within(1, onCpu(guidedBy(guide, radius, 1), image),
                               guidedByHand(guide, image, radius, 1)))
                << radius;
            EXPECT_TRUE(within(1, onCpu(selfGuidedOf(radius, 1), guide),
                               guidedByHand(guide, guide, radius, 1)))
                << radius;
        }
    }
}

TEST(GuidedFilter, IsTheSameOnEveryBackendAndAsANode) {
    const Mat image = randomImage({131, 45}, CV_8UC1);
    const Mat result = onEveryBackend(selfGuidedOf(9, 400), image);
    EXPECT_TRUE(sameBytes(onCpu(guidedBy(image.clone(), 9, 400), image), result));
    EXPECT_TRUE(
        sameBytes(onCpu(formulaOf("guided(in, in, 9, 400)"), image, BORDER_REFLECT), result));
    const Mat colour = randomImage({131, 45}, CV_32FC3);
    EXPECT_TRUE(sameBytes(onCpu(guidedBy(colour.clone(), 3, 400), colour),
                          onCpu(selfGuidedOf(3, 400), colour)));
}

TEST(GuidedFilter, KeepsAFlatImageWithNoEps) {
    const Mat flat(20, 30, CV_8UC3, Scalar(10, 128, 250));
    EXPECT_TRUE(sameBytes(onCpu(selfGuidedOf(8, 0), flat), flat));
}

TEST(GuidedFilter, RefusesBadArguments) {
    const Mat image(8, 8, CV_8UC1);
    EXPECT_THAT([&] { onCpu(selfGuidedOf(-1, 1), image); },
                refusedWith("guidedFilter: radius is -1"));
    EXPECT_THAT([&] { onCpu(selfGuidedOf(1, -1), image); }, refusedWith("eps is -1"));
    EXPECT_THAT([&] { onCpu(guidedBy(Mat(8, 9, CV_8U), 1, 1), image); },
                refusedWith("guide is 9x8; it must be 8x8 like src"));
    EXPECT_THAT([&] { onCpu(guidedBy(Mat(8, 8, CV_8UC(5)), 1, 1), image); },
                refusedWith("use 1 to 4 channels"));
    EXPECT_THAT([] { Pipeline::parse("guided(in, in, 2, -5)"); }, refusedWith("eps is -5"));
    EXPECT_THAT([&] { onCpu(formulaOf("guided(in, scale(in, 0.5), 2, 9)"), image); },
                refusedWith("column 1: guided(in, scale(in, 0.5), 2, 9) combines 8x8 with 4x4"));
}

}  // namespace
}  // namespace cv::oclfilters::test

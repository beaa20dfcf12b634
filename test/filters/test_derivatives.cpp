// Sobel, Scharr, Laplacian and the unsharp mask.

#include "support/filters.hpp"
#include "support/reference.hpp"

namespace cv::oclfilters::test {
namespace {

Filter sobelOf(int ddepth, int dx, int dy, int ksize, double scale = 1, double delta = 0) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::Sobel(src, dst, ddepth, dx, dy, ksize, scale, delta, border);
    };
}

Filter laplacianOf(int ddepth, int ksize, double scale = 1, double delta = 0) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::Laplacian(src, dst, ddepth, ksize, scale, delta, border);
    };
}

TEST(Derivatives, SobelEqualsImgprocsOnIntegers) {
    const Mat image = randomImage({61, 19}, CV_8UC1);
    for (const auto& [dx, dy, ksize] :
         {std::tuple(1, 0, 3), {2, 2, 3}, {0, 1, -1}, {1, 0, 1}, {1, 2, 1}, {3, 1, 7}}) {
        Mat expected;
        cv::Sobel(image, expected, CV_16S, dx, dy, ksize);
        EXPECT_TRUE(sameBytes(onEveryBackend(sobelOf(CV_16S, dx, dy, ksize), image), expected))
            << ksize;
    }
}

TEST(Derivatives, OfIntegersGiveDoublesOnADeviceToo) {
    for (const auto& [type, ksize] : {std::pair(CV_8UC1, 3), {CV_8UC3, 7}, {CV_16SC1, 3}}) {
        const Mat image = randomImage({531, 19}, type);
        Mat expected;
        cv::Sobel(converted(image, CV_64F), expected, CV_64F, 1, 0, ksize, 0.125, -3);
        EXPECT_TRUE(within(0,
                           onEveryBackend(sobelOf(CV_64F, 1, 0, ksize, 0.125, -3), image,
                                          BORDER_DEFAULT, Layout::SKEWED),
                           expected));
        cv::Laplacian(converted(image, CV_64F), expected, CV_64F, ksize);
        EXPECT_TRUE(within(0, onEveryBackend(laplacianOf(CV_64F, ksize), image), expected));
        // Floats cannot hold these sums.
        cv::Sobel(converted(image, CV_64F), expected, CV_64F, 1, 0, ksize, 0.1);
        EXPECT_TRUE(within(1e-9, onCpu(sobelOf(CV_64F, 1, 0, ksize, 0.1), image), expected));
    }
}

TEST(Derivatives, TakeAScaleAndADelta) {
    const Mat image = randomImage({61, 19}, CV_32FC3);
    Mat expected;
    Mat result;
    cv::Scharr(converted(image, CV_64F), expected, -1, 1, 0, 1.0 / 32, 7, BORDER_REPLICATE);
    oclfilters::Scharr(image, result, -1, 1, 0, 1.0 / 32, 7, BORDER_REPLICATE);
    EXPECT_TRUE(within(0.01, result, expected));

    cv::Sobel(converted(image, CV_64F), expected, -1, 0, 2, 31, 0x1p-58, -3);
    EXPECT_TRUE(within(0.01, onCpu(sobelOf(-1, 0, 2, 31, 0x1p-58, -3), image), expected));

    cv::Laplacian(converted(image, CV_64F), expected, -1, 9, 1e-5, 2);
    EXPECT_TRUE(within(0.01, onCpu(laplacianOf(-1, 9, 1e-5, 2), image), expected));
}

TEST(Derivatives, LaplacianEqualsImgprocsOnIntegers) {
    const Mat image = randomImage({61, 19}, CV_8UC1);
    for (const int ksize : {1, 3, 5}) {
        Mat expected;
        cv::Laplacian(image, expected, CV_16S, ksize);
        EXPECT_TRUE(sameBytes(onEveryBackend(laplacianOf(CV_16S, ksize), image), expected))
            << ksize;
    }
}

TEST(Derivatives, WideOnesMatchTheirKernels) {
    const Mat image = randomImage({61, 19}, CV_8UC1);
    for (const int border : BORDERS) {
        Mat x;
        Mat y;
        getDerivKernels(x, y, 1, 4, 11);
        Mat exact = reference::separable(image, x, y, border);
        EXPECT_TRUE(within(1e-6 * largestMagnitude(exact),
                           onEveryBackend(sobelOf(CV_32F, 1, 4, 11), image, border), exact));
        getDerivKernels(x, y, 2, 0, 7);
        exact =
            reference::separable(image, x, y, border) + reference::separable(image, y, x, border);
        EXPECT_TRUE(within(0, onEveryBackend(laplacianOf(CV_32F, 7), image, border), exact));
    }
}

TEST(Derivatives, OfAFlatImageAreZero) {
    const Mat flat(40, 40, CV_8U, Scalar(201));
    for (int ksize = 1; ksize <= 31; ksize += 2) {
        EXPECT_EQ(countNonZero(onCpu(laplacianOf(CV_16S, ksize), flat)), 0) << ksize;
        EXPECT_EQ(countNonZero(onCpu(sobelOf(CV_16S, 1, 0, ksize), flat)), 0) << ksize;
    }
}

TEST(Derivatives, RefuseBadArguments) {
    const auto call = [](const Filter& filter) { return [=] { onCpu(filter, Mat(4, 4, CV_8U)); }; };
    EXPECT_THAT(call(sobelOf(-1, 1, 0, 4)), refusedWith("Sobel: ksize is 4"));
    EXPECT_THAT(call(sobelOf(-1, 0, 0, 3)), refusedWith("dx and dy are 0 and 0"));
    EXPECT_THAT(call(sobelOf(-1, 3, 0, 3)), refusedWith("use 0 to 2"));
    EXPECT_THAT(call(sobelOf(-1, 1, 1, -1)), refusedWith("use 1 and 0, or 0 and 1"));
    EXPECT_THAT(call(sobelOf(-1, 1, 0, 3, NAN)), refusedWith("scale is nan"));
    EXPECT_THAT(call(laplacianOf(-1, 33)), refusedWith("Laplacian: ksize is 33"));
    EXPECT_THAT(call(unsharpOf(0, 1)), refusedWith("unsharpMask: sigma is 0"));
    EXPECT_THAT(call(unsharpOf(1, 1e39)), refusedWith("amount is 1e+39"));
}

TEST(UnsharpMask, AddsTheDetail) {
    for (const int type : {CV_8UC3, CV_32FC1, CV_64FC2, CV_16UC(5)}) {
        const Mat image = randomImage({61, 45}, type);
        const Mat exact = converted(image, CV_64F) * 2.5 -
                          reference::gaussian(image, {1, 1}, BORDER_DEFAULT) * 1.5;
        const double tolerance = type == CV_8UC3 ? 1.25 : 3e-4 * largestMagnitude(image);
        EXPECT_TRUE(within(tolerance, onEveryBackend(unsharpOf(1, 1.5), image), exact));
    }
}

TEST(UnsharpMask, LeavesDetailBelowTheThreshold) {
    for (const int depth : {CV_8U, CV_64F}) {
        Mat image = converted(patternImage({40, 9}) / 64, depth);
        image.colRange(20, 40) += 100;
        const Mat result = onEveryBackend(unsharpOf(1, 1, 20), image);
        Mat expected = image.clone();
        onCpu(unsharpOf(1, 1), image).colRange(19, 21).copyTo(expected.colRange(19, 21));
        EXPECT_TRUE(sameBytes(result, expected));
        EXPECT_FALSE(sameBytes(result, image));
    }
}

}  // namespace
}  // namespace cv::oclfilters::test

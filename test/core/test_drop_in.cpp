// Odd arguments that imgproc accepts mean the same here.

#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

void expectImgprocsMorphology(int op, const Mat& element, int iterations) {
    const Mat image = randomImage({23, 17}, CV_8UC1);
    Mat expected;
    cv::morphologyEx(image, expected, op, element, {-1, -1}, iterations);
    EXPECT_TRUE(sameBytes(
        onCpu(morphologyOf(op, element, {-1, -1}, iterations), image, BORDER_CONSTANT), expected))
        << op;
}

TEST(DropIn, TakesAnElementOfZerosAndNegativeIterations) {
    for (int op = MORPH_ERODE; op <= MORPH_HITMISS; ++op) {
        expectImgprocsMorphology(op, Mat::zeros(3, 5, CV_8U), 1);
        expectImgprocsMorphology(op, discOf(5), -2);
        expectImgprocsMorphology(op, rectangleOf(3, 3), -1);
    }
    const Mat image = randomImage({23, 17}, CV_8UC3);
    Mat result = image.clone();
    oclfilters::erode(result, result, 0);
    EXPECT_TRUE(sameBytes(result, image));
}

TEST(DropIn, TakesAnySizeBelowOneForScharr) {
    const Mat image = randomImage({23, 17}, CV_8UC1);
    for (const int ksize : {0, -3}) {
        Mat expected;
        Mat result;
        cv::Sobel(image, expected, CV_16S, 0, 1, ksize);
        oclfilters::Sobel(image, result, CV_16S, 0, 1, ksize);
        EXPECT_TRUE(sameBytes(result, expected));
    }
}

TEST(DropIn, TakesAnyNegativeAnchorForTheCentre) {
    const Mat image = randomImage({23, 17}, CV_8UC1);
    EXPECT_TRUE(sameBytes(onCpu(boxOf({3, 5}, -1, {-2, -7}), image), onCpu(boxOf({3, 5}), image)));
}

TEST(DropIn, ThresholdsBlobsAndMarksWithNaN) {
    const Mat image = randomImage({20, 6}, CV_32FC1);
    // Blobs are left to imgproc, which in OpenCV 5.1 refuses them.
    for (const Mat& given : {image, CV_VERSION_MAJOR < 5 ? image.reshape(1, {2, 3, 20}) : image}) {
        Mat expected;
        cv::threshold(given, expected, 5, NAN, THRESH_BINARY);
        const Mat result = onCpu(thresholdOf(5, NAN, THRESH_BINARY), given);
        ASSERT_EQ(result.size, expected.size);
        EXPECT_TRUE(sameBytes(result.reshape(1, 1), expected.reshape(1, 1)));
    }
}

TEST(DropIn, NamesAnOutputOfAnotherFixedType) {
    Mat_<float> floats;
    EXPECT_THAT(
        [&] {
            sharpen(randomImage({5, 4}, CV_8UC1), floats);
        },
        refusedWith("dst holds only CV_32FC1, but the result is CV_8UC1"));
}

TEST(DropIn, TakesAHintThatChangesNothing) {
    const Mat image = randomImage({23, 17}, CV_8UC1);
    Mat result;
    oclfilters::GaussianBlur(image, result, {}, 2, 0, BORDER_DEFAULT, ALGO_HINT_APPROX);
    EXPECT_TRUE(sameBytes(result, onCpu(gaussianOf(2), image)));
}

}  // namespace
}  // namespace cv::oclfilters::test

// Programs that say `using namespace cv::oclfilters` must go on compiling, and calling imgproc,
// when we add a function of the same name.

#include <gtest/gtest.h>
#include <opencv2/oclfilters.hpp>

using namespace cv;
using namespace cv::oclfilters;

TEST(UnqualifiedCalls, MeanImgprocs) {
    const Mat image(8, 8, CV_8U, Scalar(1));
    UMat marker;
    sharpen(image, marker);
    const RunInfo before = lastRun();

    Mat result;
    resize(image, result, Size(4, 4));
    resize(image, result, {}, 2, 2, INTER_CUBIC);
    pyrDown(image, result);
    pyrUp(image, result);
    cvtColor(image, result, COLOR_GRAY2BGR);
    cvtColorTwoPlane(image, Mat::zeros(4, 4, CV_8UC2), result, COLOR_YUV2BGR_NV12);
    LUT(image, Mat::zeros(1, 256, CV_8U), result);
    warpAffine(image, result, Matx23d::eye(), {});
    warpPerspective(image, result, Matx33d::eye(), {});
    remap(image, result, Mat::zeros(2, 2, CV_32FC2), noArray(), INTER_LINEAR);
    threshold(image, result, 1, 2, THRESH_BINARY);
    adaptiveThreshold(image, result, 255, ADAPTIVE_THRESH_MEAN_C, THRESH_BINARY, 3, 0);
    equalizeHist(image, result);
    Canny(image, result, 1, 2);
    Canny(Mat::zeros(8, 8, CV_16S), Mat::zeros(8, 8, CV_16S), result, 1, 2);
    EXPECT_EQ(lastRun().reason, before.reason);
    oclfilters::pyrUp(image, result);
    EXPECT_NE(lastRun().reason, before.reason);
}

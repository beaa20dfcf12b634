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
    EXPECT_EQ(lastRun().reason, before.reason);
    oclfilters::pyrUp(image, result);
    EXPECT_NE(lastRun().reason, before.reason);
}

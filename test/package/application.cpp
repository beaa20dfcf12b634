#include <opencv2/oclfilters.hpp>

// Binarises a small copy of a picture whose right half is bright. That takes filters, a change of
// size and a statistic.
int main() {
    cv::Mat photo(40, 60, CV_8UC3, cv::Scalar(30, 60, 90));
    photo.colRange(30, 60) = cv::Scalar::all(200);
    cv::Mat mask;
    cv::oclfilters::Pipeline::parse(R"(
        small = u8(scale(median(gray(in), 3), 0.5, INTER_AREA))
        threshold(small, otsu(small))
    )")
        .apply(photo, mask);
    const bool isRight = mask.size() == cv::Size(30, 20) && cv::countNonZero(mask) == 15 * 20 &&
                         mask.at<uchar>(0, 15) == 255;
    return isRight ? 0 : 1;
}

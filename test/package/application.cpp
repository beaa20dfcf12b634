#include <opencv2/oclfilters.hpp>

int main() {
    cv::Mat gray;
    cv::oclfilters::toGray(cv::Mat(2, 2, CV_8UC3, cv::Scalar(30, 60, 90)), gray,
                           cv::oclfilters::GRAY_AVERAGE);
    return gray.at<uchar>(1, 1) == 60 ? 0 : 1;
}

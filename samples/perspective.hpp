#pragma once

#include <vector>

#include <opencv2/core.hpp>

namespace scenes {

/// As getPerspectiveTransform, which OpenCV 5 has moved out of imgproc.
inline cv::Matx33d perspective(const std::vector<cv::Point2f>& from,
                               const std::vector<cv::Point2f>& to) {
    cv::Mat_<double> equations;
    cv::Mat_<double> values;
    for (size_t i = 0; i < from.size(); ++i) {
        const cv::Point2d p = from[i];
        const cv::Point2d q = to[i];
        equations.push_back(
            cv::Mat(cv::Matx<double, 1, 8>(p.x, p.y, 1, 0, 0, 0, -p.x * q.x, -p.y * q.x)));
        equations.push_back(
            cv::Mat(cv::Matx<double, 1, 8>(0, 0, 0, p.x, p.y, 1, -p.x * q.y, -p.y * q.y)));
        values.push_back(cv::Mat(cv::Matx21d(q.x, q.y)));
    }
    cv::Mat_<double> m;
    cv::solve(equations, values, m);
    return {m(0), m(1), m(2), m(3), m(4), m(5), m(6), m(7), 1};
}

}  // namespace scenes

#pragma once

#include <opencv2/imgproc.hpp>

/// Colour ramps, with rings and text for the edges.
inline cv::Mat drawChart() {
    cv::Mat_<cv::Vec3b> chart(1080, 1920);
    chart.forEach([&](cv::Vec3b& pixel, const int* at) {
        pixel = cv::Vec3i(255 * at[1] / chart.cols, 255 * at[0] / chart.rows,
                          200 - 200 * at[1] / chart.cols);
    });
    for (int radius = 20; radius < 400; radius += radius / 4) {
        cv::circle(chart, {960, 440}, radius, cv::Scalar::all(230), radius / 16, cv::LINE_AA);
    }
    cv::putText(chart, "oclfilters", {590, 990}, cv::FONT_HERSHEY_DUPLEX, 5, cv::Scalar::all(20), 9,
                cv::LINE_AA);
    return chart;
}

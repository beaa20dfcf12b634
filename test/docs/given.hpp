#pragma once

#include <functional>
#include <iostream>
#include <map>
#include <string>

#include <opencv2/oclfilters.hpp>

namespace manual {

inline cv::Mat noise(cv::Size size, int type) {
    cv::Mat image(size, type);
    cv::RNG(1).fill(image, cv::RNG::UNIFORM, 0, 256);
    return image;
}

/// The names that the manual's C++ examples use without declaring them.
struct Given {
    using Pages = std::map<std::string, std::function<void()>>;

    /// The examples of each page. ExtractExamples.cmake writes this function.
    Pages examples();

    /// Has six frames, and then starts again for the next example.
    struct Camera {
        bool read(cv::Mat& frame) {
            noise({64, 48}, CV_8UC3).copyTo(frame);
            return ++reads % 7 != 0;
        }
        int reads = 0;
    };

    struct File {
        cv::Size size() const { return pixels.size(); }
        void read(int top, cv::Mat& rows) const {
            pixels.rowRange(top, top + rows.rows).copyTo(rows);
        }
        void write(int top, const cv::Mat& rows) const {
            rows.copyTo(pixels.rowRange(top, top + rows.rows));
        }
        cv::Mat pixels = noise({640, 480}, CV_8UC3);
    };

    static void show(const cv::Mat& image) { CV_Assert(!image.empty()); }

    const cv::Mat photo = noise({320, 240}, CV_8UC3);
    const cv::Mat mask = noise(photo.size(), CV_8U) > 128;
    const cv::Mat luma = noise(photo.size(), CV_8U);
    const cv::Mat chroma = noise(photo.size() / 2, CV_8UC2);
    Camera camera;
    File decoder;
    File encoder;
};

}  // namespace manual

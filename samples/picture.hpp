#pragma once

#include <cerrno>
#include <cfloat>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

/// An image file's pixels in their own depth, and the value that stands for white in them.
struct Picture {
    cv::Mat pixels;
    double white = 255;

    static Picture read(const std::string& path) {
        // IMREAD_UNCHANGED would keep alpha, but would leave a sideways photo sideways.
        Picture picture{cv::imread(path, cv::IMREAD_ANYCOLOR | cv::IMREAD_ANYDEPTH)};
        if (picture.pixels.empty()) {
            throw std::runtime_error("cannot read " + path +
                                     ": it is missing, damaged or not an image");
        }
        if (picture.pixels.depth() != CV_8U && picture.pixels.depth() != CV_16U) {
            picture.pixels.convertTo(picture.pixels, CV_32F);
        }
        if (picture.pixels.depth() != CV_8U) {
            picture.white = guessWhite(picture.pixels);
        }
        return picture;
    }

    /// Filtered pixels of this picture in 8 bits. imwrite would clip them without scaling.
    [[nodiscard]] cv::Mat in8Bits(cv::InputArray filtered) const {
        cv::Mat bytes;
        filtered.getMat().convertTo(bytes, CV_8U, 255 / white);
        return bytes;
    }

    void write(const std::string& path, cv::InputArray filtered) const {
        if (!cv::haveImageWriter(path)) {
            throw std::runtime_error("cannot write " + path +
                                     ": end the name in .png, .jpg or .tif");
        }
        // Encoding in memory, because imwrite does not notice every failure to write.
        std::vector<uchar> bytes;
        cv::imencode(path.substr(path.rfind('.')), in8Bits(filtered), bytes);
        std::ofstream file(path, std::ios::binary);
        file.write(reinterpret_cast<const char*>(bytes.data()),
                   static_cast<std::streamsize>(bytes.size()));
        file.close();
        if (bytes.empty() || !file) {
            throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
        }
    }

private:
    /// imread does not say what a file's range is. Floats run to 1 or to 255, and 16-bit files
    /// often hold a sensor's 10, 12 or 14 bits.
    static double guessWhite(const cv::Mat& pixels) {
        const cv::Mat samples = pixels.reshape(1);
        double brightest = 0;
        cv::minMaxIdx(samples, nullptr, &brightest, nullptr, nullptr, samples < FLT_MAX);
        // Highlights may overshoot 1.
        if (pixels.depth() == CV_32F && brightest <= 4) {
            return 1;
        }
        for (const double white : {255, 1023, 4095, 16383, 65535}) {
            if (brightest <= white && (pixels.depth() == CV_16U || brightest > white / 4)) {
                return white;
            }
        }
        return brightest;
    }
};

#pragma once

#include <vector>

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "chart.hpp"
#include "perspective.hpp"

/// Drawn inputs for the jobs of jobs.hpp, which stand in for a camera's.
namespace scenes {

/// `in` is the image, and `in1` is noise from 0 to 1 with as many channels.
inline cv::Mat withFormula(const char* text, const cv::Mat& image, int depth) {
    cv::Mat noise(image.size(), CV_8UC(image.channels()));
    cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
    using cv::oclfilters::Expr;
    cv::Mat result;
    cv::oclfilters::Pipeline(Expr::parse(text, {{"in1", Expr::input(1) / 255}}))
        .apply(std::vector{image, noise}, result, depth);
    return result;
}

/// A page on a dark desk, at an angle and lit from one side.
inline std::vector<cv::Mat> page(cv::Size size) {
    cv::Mat paper(1080, 1920, CV_8UC3, cv::Scalar(225, 235, 240));
    for (int line = 0; line < 8; ++line) {
        cv::putText(paper,
                    line % 2 == 0 ? "The quick brown fox jumps" : "over the lazy dog, twice.",
                    {130, 150 + 120 * line}, cv::FONT_HERSHEY_COMPLEX, 3.4, cv::Scalar::all(50), 7,
                    cv::LINE_AA);
    }
    cv::resize(paper, paper, size, 0, 0, cv::INTER_AREA);
    const auto corner = [&](float x, float y) {
        return cv::Point2f(x * static_cast<float>(size.width), y * static_cast<float>(size.height));
    };
    const std::vector flat{corner(-0.01F, -0.01F), corner(0.99F, -0.01F), corner(0.99F, 0.99F),
                           corner(-0.01F, 0.99F)};
    const std::vector seen{corner(0.12F, 0.04F), corner(0.89F, 0.08F), corner(0.96F, 0.96F),
                           corner(0.03F, 0.91F)};
    cv::Mat photo;
    cv::warpPerspective(paper, photo, perspective(flat, seen), size, cv::INTER_LINEAR,
                        cv::BORDER_CONSTANT, {40, 50, 70});
    return {withFormula("in * (1 - 0.7 * col / width(in)) + 8 * in1", photo, CV_8U)};
}

/// The luma and the chroma of an NV12 frame, in which a ball moves, and a running average without
/// it.
inline std::vector<cv::Mat> frame(cv::Size size, int number = 0) {
    cv::Mat picture;
    cv::Mat average;
    cv::resize(drawChart(), picture, size, 0, 0, cv::INTER_AREA);
    cv::oclfilters::Pipeline::parse("gray(resize(in, 1280, 720))").apply(picture, average, CV_32F);
    cv::circle(picture, {size.width * (8 + number) / 50, size.height / 2}, size.height / 8,
               cv::Scalar(60, 250, 255), cv::FILLED);
    std::vector<cv::Mat> planes;
    cv::oclfilters::Pipeline::parse(R"(
        y = gray(in, GRAY_BT709)
        uv = merge((in[0] - y) / 1.8556, (in[2] - y) / 1.5748)
        u8(16 + y * 219 / 255), u8(128 + scale(uv, 1/2, INTER_AREA) * 224 / 255))")
        .apply(picture, planes);
    planes.push_back(average);
    return planes;
}

/// A dim 16-bit photo, and a tone curve that adds contrast.
inline std::vector<cv::Mat> photo(cv::Size size) {
    cv::Mat picture;
    cv::resize(drawChart(), picture, size, 0, 0, cv::INTER_AREA);
    return {withFormula("257 * (0.6 * in + 20 + 4 * in1)", picture, CV_16U),
            withFormula("t = col / 65535;  65535 * mix(t, t * t * (3 - 2 * t), 0.5)",
                        cv::Mat::zeros(1, 65536, CV_8U), CV_16U)};
}

/// Spots in three stains on a glow, under a lamp that dims towards the corners, and that lamp
/// alone.
inline std::vector<cv::Mat> slide(cv::Size size) {
    cv::Mat stained = cv::Mat::zeros(size, CV_8UC3);
    cv::RNG random(1);
    for (int i = 0; i < size.area() / 900; ++i) {
        cv::Scalar stain;
        stain[i % 3] = random.uniform(90, 200);
        const int x = random.uniform(0, size.width);
        const int y = random.uniform(0, size.height);
        cv::circle(stained, {x, y}, random.uniform(2, 8), stain, cv::FILLED, cv::LINE_AA);
    }
    const cv::Mat lamp = withFormula(
        "0 * in + 60000 * (1 - 1.4 * ((col / width(in) - 0.5)^2 + (row / height(in) - 0.5)^2))",
        stained, CV_16U);
    cv::Mat seen;
    cv::multiply(withFormula("in + 35 + 25 * sin(col / 90) + 10 * in1", stained, CV_16U), lamp,
                 seen, 1.0 / 280);
    return {seen, lamp};
}

}  // namespace scenes

// Runs gray, blur and sharpen on both backends and beside imgproc, and saves the results.

#include <algorithm>
#include <filesystem>
#include <functional>
#include <iostream>

#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "chart.hpp"
#include "picture.hpp"

namespace {

using Call = std::function<void(cv::InputArray src, cv::OutputArray dst)>;

struct Filter {
    std::string name;
    Call ours;
    Call imgproc;
};

std::vector<Filter> filters() {
    return {{"gray", [](auto& src, auto& dst) { cv::oclfilters::toGray(src, dst); },
             [](auto& src, auto& dst) {
                 src.channels() < 3 ? src.copyTo(dst) : cv::cvtColor(src, dst, cv::COLOR_BGR2GRAY);
             }},
            {"blur", [](auto& src, auto& dst) { cv::oclfilters::GaussianBlur(src, dst, {}, 10); },
             [](auto& src, auto& dst) { cv::GaussianBlur(src, dst, {}, 10); }},
            {"sharpen", [](auto& src, auto& dst) { cv::oclfilters::sharpen(src, dst); },
             [](auto& src, auto& dst) {
                 cv::filter2D(src, dst, -1, cv::Matx33f(-1, -1, -1, -1, 9, -1, -1, -1, -1));
             }}};
}

/// The best of a few runs, since the first builds the device's program.
template <class Image>
double milliseconds(const Call& call, const Image& src, Image& dst) {
    double best = DBL_MAX;
    for (int run = 0; run < 4; ++run) {
        cv::TickMeter meter;
        meter.start();
        call(src, dst);
        if (std::is_same_v<Image, cv::UMat>) {
            cv::ocl::finish();
        }
        meter.stop();
        best = std::min(best, meter.getTimeMilli());
    }
    return best;
}

/// Prints the device's times, and returns false if its bytes differ from the CPU's.
bool compareDevice(const Filter& filter, const cv::Mat& pixels, const cv::Mat& fromCpu) {
    cv::UMat src;
    cv::UMat dst;
    pixels.copyTo(src);
    const double stock = milliseconds(filter.imgproc, src, dst);
    const double ours = milliseconds(filter.ours, src, dst);
    const cv::oclfilters::RunInfo run = cv::oclfilters::lastRun();
    if (run.backend != cv::oclfilters::BACKEND_OPENCL) {
        std::cout << "   the device did not run it: " << run.reason;
        return true;
    }
    cv::Mat fromDevice;
    dst.copyTo(fromDevice);
    cv::Mat expected = fromCpu.clone();
    if (expected.depth() == CV_32F) {
        // A NaN's payload may differ.
        cv::patchNaNs(expected);
        cv::patchNaNs(fromDevice);
    }
    const bool equal = std::equal(expected.datastart, expected.dataend, fromDevice.datastart);
    std::cout << cv::format("%11.3f%11.3f   %s", ours, stock, equal ? "equal" : "DIFFERENT");
    return equal;
}

cv::Mat panel(const cv::Mat& bytes, const std::string& title) {
    constexpr int SIDE = 480;
    const double scale = std::min(1.0, double{SIDE} / std::max(bytes.cols, bytes.rows));
    cv::Mat small;
    cv::resize(bytes, small, {cvCeil(bytes.cols * scale), cvCeil(bytes.rows * scale)}, 0, 0,
               cv::INTER_AREA);
    if (small.channels() == 1) {
        cv::cvtColor(small, small, cv::COLOR_GRAY2BGR);
    }
    cv::copyMakeBorder(small, small, 32, 4, 4, std::max(4, 100 - small.cols), cv::BORDER_CONSTANT,
                       cv::Scalar::all(255));
    cv::putText(small, title, {6, 23}, cv::FONT_HERSHEY_SIMPLEX, 0.7, cv::Scalar::all(0), 1,
                cv::LINE_AA);
    return small;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2 && argc != 3) {
        std::cerr << "usage: " << argv[0] << " OUTPUT_FOLDER [IMAGE]\n";
        return 2;
    }
    const Picture picture = argc == 3 ? Picture::read(argv[2]) : Picture{drawChart()};
    const std::filesystem::path folder = argv[1];
    std::filesystem::create_directories(folder);

    const bool hasDevice = cv::ocl::useOpenCL();
    std::cout << "Image:  " << picture.pixels.cols << 'x' << picture.pixels.rows << ' '
              << cv::typeToString(picture.pixels.type()) << "\nDevice: "
              << (hasDevice ? cv::ocl::Device::getDefault().name() : "none, so only the CPU runs")
              << "\n\nin ms           CPU    imgproc"
              << (hasDevice ? "     OpenCL    imgproc   bytes\n" : "\n");

    bool allEqual = true;
    std::vector<cv::Mat> panels{panel(picture.in8Bits(picture.pixels), "input")};
    for (const Filter& filter : filters()) {
        cv::Mat result;
        const double stock = milliseconds(filter.imgproc, picture.pixels, result);
        const double ours = milliseconds(filter.ours, picture.pixels, result);
        std::cout << cv::format("%-8s%11.3f%11.3f", filter.name.c_str(), ours, stock);
        allEqual &= !hasDevice || compareDevice(filter, picture.pixels, result);
        std::cout << '\n';
        picture.write(folder / (filter.name + ".png"), result);
        panels.push_back(panel(picture.in8Bits(result), filter.name));
    }

    Picture sheet;
    cv::hconcat(panels, sheet.pixels);
    sheet.write(folder / "sheet.png", sheet.pixels);
    std::cout << "\nWrote gray.png, blur.png, sharpen.png and sheet.png in " << folder.string()
              << '\n';
    return allEqual ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

// A program that was written against version 0.1, and must not be brought up to date. It prints a
// hash of each result, and hashes.txt has those that 0.1 gave. It leaves out the results that
// docs/upgrading.md lists as changed.

#include <cstdint>
#include <iostream>
#include <string>

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

// The manual of 0.1 teaches this.
using namespace cv::oclfilters;

namespace {

namespace ocf = cv::oclfilters;
using cv::Mat;

/// Whole numbers from 0 to 255, which no library's generator has a part in.
Mat noise(cv::Size size, int type) {
    cv::Mat_<uchar> bytes(size.height, size.width * CV_MAT_CN(type));
    uint32_t state = 1;
    for (uchar& byte : bytes) {
        state = state * 1664525 + 1013904223;
        byte = state >> 24;
    }
    Mat image;
    Mat(bytes).reshape(CV_MAT_CN(type)).convertTo(image, CV_MAT_DEPTH(type));
    return image;
}

/// Prints the FNV-1a hash of what `filter` gives for an image of each type.
template <class Filter>
void print(const std::string& name, const Filter& filter) {
    uint64_t hash = 0xcbf29ce484222325U;
    for (const int type : {CV_8UC3, CV_8UC1, CV_16UC4, CV_16SC3, CV_32FC1, CV_32FC3}) {
        Mat result;
        filter(noise({211, 97}, type), result);
        for (const uchar* byte = result.datastart; byte != result.dataend; ++byte) {
            hash = (hash ^ *byte) * 0x100000001b3U;
        }
    }
    std::cout << name << ": " << std::hex << hash << '\n';
}

void printFunctions() {
    const auto kernel = [](int width, int height) {
        return Mat(noise({width, height}, CV_32F) / 4096);
    };
    print("toGray", [](const Mat& in, Mat& out) { toGray(in, out, GRAY_BT709, ORDER_RGB); });
    print("toGrayPlanar",
          [](const Mat& in, Mat& out) { toGrayPlanar(std::vector<Mat>(3, in.reshape(1)), out); });
    print("sharpen", [](const Mat& in, Mat& out) { sharpen(in, out, 0.7); });
    print("unsharpMask", [](const Mat& in, Mat& out) { unsharpMask(in, out, 2, 1.5, 3); });
    print("grayFilter2D",
          [&](const Mat& in, Mat& out) { grayFilter2D(in, out, -1, kernel(3, 3)); });
    print("Scharr", [](const Mat& in, Mat& out) { ocf::Scharr(in, out, CV_32F, 0, 1); });
    for (const int side : {3, 5, 7, 9, 15}) {
        const auto named = [=](const char* name) { return cv::format("%s %d", name, side); };
        const cv::Size size(side, side);
        const Mat disc = cv::getStructuringElement(cv::MORPH_ELLIPSE, size);
        const Mat line = kernel(side, 1);
        print(named("filter2D"),
              [&](const Mat& in, Mat& out) { ocf::filter2D(in, out, -1, kernel(2 * side, side)); });
        print(named("sepFilter2D"),
              [&](const Mat& in, Mat& out) { ocf::sepFilter2D(in, out, -1, line, line); });
        print(named("GaussianBlur of size"),
              [&](const Mat& in, Mat& out) { ocf::GaussianBlur(in, out, size, 0); });
        print(named("GaussianBlur of sigma"),
              [&](const Mat& in, Mat& out) { ocf::GaussianBlur(in, out, {}, side); });
        print(named("blur"), [&](const Mat& in, Mat& out) { ocf::blur(in, out, size); });
        print(named("boxFilter"), [&](const Mat& in, Mat& out) {
            ocf::boxFilter(in, out, CV_32F, size, {0, 0}, false);
        });
        print(named("Sobel"),
              [&](const Mat& in, Mat& out) { ocf::Sobel(in, out, CV_64F, 1, 0, side); });
        print(named("Laplacian"),
              [&](const Mat& in, Mat& out) { ocf::Laplacian(in, out, CV_32F, side); });
        print(named("medianBlur"),
              [&](const Mat& in, Mat& out) { ocf::medianBlur(in, out, side); });
        print(named("erode"), [&](const Mat& in, Mat& out) { ocf::erode(in, out, disc); });
        print(named("dilate"),
              [&](const Mat& in, Mat& out) { ocf::dilate(in, out, Mat::ones(size, CV_8U)); });
        print(named("morphologyEx"),
              [&](const Mat& in, Mat& out) { ocf::morphologyEx(in, out, cv::MORPH_TOPHAT, disc); });
        print(named("bilateralFilter"),
              [&](const Mat& in, Mat& out) { ocf::bilateralFilter(in, out, side, 40, 3); });
    }
}

void printFormulas() {
    for (const char* text : {
             "g = gray(in); 128 + g.at(1, 1) - g.at(-1, -1)",
             "param gain = 4; g = gray(in); 128 + gain * (gaussian(g, 1) - gaussian(g, 2))",
             "merge(in[0], 0.5 * in[0], clamp(col - row, 0, 99))",
             "select(in > 99, median(u8(in), 5), blur(in, 7)) / (1 + isnan(in))",
             "exp(in / 99) + log(in + 1) * pow(in, 0.3) - sqrt(abs(sobel(in, 1, 0)))",
             "convolve(erode(in, 3), [[1, 2, 1], [0, -3, 0]]) + min(floor(in / 7), round(in / 9))",
             // These names have since become those of operations and constants.
             "pi = 3; not = 2; scale = in / pi; width = scale * not; width + scale",
         }) {
        print(text, [&](const Mat& in, Mat& out) { Pipeline::parse(text).apply(in, out); });
    }
}

void printPipelines() {
    const Expr source = Expr::input();
    Pipeline sharper(source + Expr::param("amount", 1) * (source - gaussian(source, 3)));
    sharper.set("amount", 0.6);
    TileOptions options;
    options.backend = BACKEND_CPU;
    print("Expr", [&](const Mat& in, Mat& out) { sharper.apply(in, out); });
    print("applyTiled", [&](const Mat& in, Mat& out) { applyTiled(sharper, in, out, options); });
    print("applyToRows", [&](const Mat& in, Mat& out) {
        out.create(in.size(), sharper.outputType(in.type()));
        applyToRows(
            sharper, in.size(), in.type(),
            [&](int top, Mat& rows) { in.rowRange(top, top + rows.rows).copyTo(rows); },
            [&](int top, const Mat& rows) { rows.copyTo(out.rowRange(top, top + rows.rows)); },
            options);
    });
    print("FrameQueue", [&](Mat in, Mat& out) {
        FrameQueue queue(sharper);
        queue.push(in);
        out = queue.pop().clone();
    });
    // OpenCV's function of this name must still be the one that an unqualified call finds.
    print("unqualified resize",
          [](const Mat& in, Mat& out) { resize(in, out, {}, 2, 2, cv::INTER_NEAREST); });
}

}  // namespace

int main() {
    // Other tests hold the devices to the CPU's bytes.
    cv::ocl::setUseOpenCL(false);
    printFunctions();
    printFormulas();
    printPipelines();
}

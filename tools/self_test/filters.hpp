#pragma once

#include <functional>
#include <string>

#include <opencv2/oclfilters.hpp>

/// The public functions with their own arguments bound.
namespace cv::oclfilters::test {

using Filter = std::function<void(InputArray src, OutputArray dst, int borderType)>;

inline Filter grayOf(int method = GRAY_BT601, int order = ORDER_BGR) {
    return [=](InputArray src, OutputArray dst, int) { toGray(src, dst, method, order); };
}

inline Filter correlationWith(const Mat& kernel, int ddepth = -1, Point anchor = {-1, -1},
                              double delta = 0) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::filter2D(src, dst, ddepth, kernel, anchor, delta, border);
    };
}

inline Filter sharpeningBy(double amount) {
    return [=](InputArray src, OutputArray dst, int border) { sharpen(src, dst, amount, border); };
}

inline Filter gaussianOf(double sigmaX, double sigmaY = 0, Size ksize = {}) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::GaussianBlur(src, dst, ksize, sigmaX, sigmaY, border);
    };
}

inline Filter boxOf(Size ksize, int ddepth = -1, Point anchor = {-1, -1}, bool normalize = true) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::boxFilter(src, dst, ddepth, ksize, anchor, normalize, border);
    };
}

inline Filter medianOf(int ksize) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::medianBlur(src, dst, ksize, border);
    };
}

inline Filter morphologyOf(int op, const Mat& element, Point anchor = {-1, -1}, int iterations = 1,
                           const Scalar& blank = morphologyDefaultBorderValue()) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::morphologyEx(src, dst, op, element, anchor, iterations, border, blank);
    };
}

inline Filter bilateralOf(int d, double sigmaColor, double sigmaSpace) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::bilateralFilter(src, dst, d, sigmaColor, sigmaSpace, border);
    };
}

inline Filter unsharpOf(double sigma, double amount, double threshold = 0) {
    return [=](InputArray src, OutputArray dst, int border) {
        unsharpMask(src, dst, sigma, amount, threshold, border);
    };
}

inline Filter resizingTo(Size size, int method, Size2d factor = {}) {
    return [=](InputArray src, OutputArray dst, int) {
        oclfilters::resize(src, dst, size, factor.width, factor.height, method);
    };
}

inline Filter halvingTo(Size size = {}) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::pyrDown(src, dst, size, border);
    };
}

inline Filter doublingTo(Size size = {}) {
    return [=](InputArray src, OutputArray dst, int) { oclfilters::pyrUp(src, dst, size); };
}

inline Filter conversionBy(int code, int dstCn = 0) {
    return
        [=](InputArray src, OutputArray dst, int) { oclfilters::cvtColor(src, dst, code, dstCn); };
}

inline Filter lookingUpIn(const Mat& table) {
    return [=](InputArray src, OutputArray dst, int) { oclfilters::LUT(src, table, dst); };
}

/// The matrix has two rows or three.
inline Filter warpingBy(const Mat& matrix, Size size, int flags, const Scalar& blank = {}) {
    return [=](InputArray src, OutputArray dst, int border) {
        matrix.rows == 2
            ? oclfilters::warpAffine(src, dst, matrix, size, flags, border, blank)
            : oclfilters::warpPerspective(src, dst, matrix, size, flags, border, blank);
    };
}

inline Filter remappingBy(const Mat& first, const Mat& second, int method,
                          const Scalar& blank = {}) {
    return [=](InputArray src, OutputArray dst, int border) {
        oclfilters::remap(src, dst, first, second, method, border, blank);
    };
}

inline Filter histogramOf(int bins, double low, double high, const Mat& mask = {}) {
    return
        [=](InputArray src, OutputArray dst, int) { histogram(src, dst, bins, low, high, mask); };
}

inline Filter thresholdOf(double level, double maxval, int type) {
    return [=](InputArray src, OutputArray dst, int) {
        oclfilters::threshold(src, dst, level, maxval, type);
    };
}

inline Filter adaptiveOf(int method, int type, int side, double c) {
    return [=](InputArray src, OutputArray dst, int) {
        oclfilters::adaptiveThreshold(src, dst, 200, method, type, side, c);
    };
}

inline Filter equalizing() {
    return [](InputArray src, OutputArray dst, int) { oclfilters::equalizeHist(src, dst); };
}

inline Filter claheOf(double clipLimit, Size grid) {
    return [=](InputArray src, OutputArray dst, int) { clahe(src, dst, clipLimit, grid); };
}

inline Filter cannyOf(double low, double high, int aperture = 3, bool isEuclidean = false) {
    return [=](InputArray src, OutputArray dst, int) {
        oclfilters::Canny(src, dst, low, high, aperture, isEuclidean);
    };
}

inline Filter selfGuidedOf(int radius, double eps) {
    return [=](InputArray src, OutputArray dst, int) { guidedFilter(src, src, dst, radius, eps); };
}

inline Mat rectangleOf(int width, int height) {
    return Mat::ones(height, width, CV_8U);
}

inline Mat discOf(int diameter) {
    return getStructuringElement(MORPH_ELLIPSE, {diameter, diameter});
}

inline Filter applying(const Pipeline& pipeline, int ddepth = -1) {
    return [=](InputArray src, OutputArray dst, int border) {
        pipeline.apply(src, dst, ddepth, border);
    };
}

inline Filter formulaOf(const std::string& text, int ddepth = -1) {
    return applying(Pipeline::parse(text), ddepth);
}

}  // namespace cv::oclfilters::test

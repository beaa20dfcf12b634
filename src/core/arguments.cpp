#include "core/arguments.hpp"

#include <cmath>

#include "core/native_depth.hpp"

namespace cv::oclfilters {
namespace {

constexpr const char* DEPTHS = "CV_8U, CV_16U, CV_16S, CV_32F or CV_64F";

bool isSupported(int depth) {
    return isNativeDepth(depth) || depth == CV_64F;
}

}  // namespace

ArgumentError::ArgumentError(const Exception& error, Problem kind)
    : Exception(error), problem(kind) {}

void Arguments::refuse(const std::string& problem, ArgumentError::Problem kind) const {
    throw ArgumentError(
        {Error::StsBadArg, std::string(function_) + ": " + problem, function_, __FILE__, __LINE__},
        kind);
}

Input Arguments::image(const char* name, InputArray array) const {
    Input input = imageOfAnyDepth(name, array);
    checkDepth(name, input);
    return input;
}

Input Arguments::imageOfAnyDepth(const char* name, InputArray array) const {
    if (isList(array)) {
        refuse(format("%s is a list of images; pass one image", name));
    }
    Input input(array);
    checkShape(name, input);
    return input;
}

std::vector<Input> Arguments::images(const char* name, InputArrayOfArrays arrays) const {
    if (!isList(arrays)) {
        return {imageOfAnyDepth(name, arrays)};
    }
    if (arrays.empty()) {
        refuse(format("%s is an empty list; pass at least one image", name));
    }
    std::vector<Input> inputs;
    for (int i = 0; i < static_cast<int>(arrays.total()); ++i) {
        const std::string element = format("%s[%d]", name, i);
        checkShape(element.c_str(), inputs.emplace_back(arrays, i));
    }
    return inputs;
}

void Arguments::checkShape(const char* name, const Input& input) const {
    if (input.dims() > 2) {
        refuse(format("%s has %d dimensions; pass a 2-D image", name, input.dims()));
    }
    checkSize(name, input.size(), input.channels());
}

void Arguments::checkDepth(const char* name, const Input& input) const {
    if (!isSupported(input.depth())) {
        refuse(format("%s has depth %s; use %s", name, depthToString(input.depth()), DEPTHS));
    }
}

void Arguments::checkSize(const char* name, Size size, int channels) const {
    if (size.empty()) {
        refuse(format("%s is empty; pass an image of at least 1x1", name));
    }
    if (size.height > MAX_IMAGE_SIDE || size.width > MAX_IMAGE_SIDE / channels) {
        refuse(format("%s is %dx%d; the limit is %d rows, and as many samples in a row", name,
                      size.width, size.height, MAX_IMAGE_SIDE));
    }
}

Size Arguments::newSize(const char* name, Size2d size, int channels) const {
    const Size2d rounded(std::rint(size.width), std::rint(size.height));
    if (!(rounded.width >= 1 && rounded.height >= 1)) {
        refuse(format("%s is %.10gx%.10g; it must be at least 1x1", name, size.width, size.height));
    }
    if (std::max(rounded.width * channels, rounded.height) > MAX_IMAGE_SIDE ||
        rounded.area() > MAX_NEW_PIXELS) {
        refuse(
            format("%s is %.10gx%.10g; the limit is %d rows, as many samples in a row, and %.0f "
                   "pixels in all",
                   name, size.width, size.height, MAX_IMAGE_SIDE, MAX_NEW_PIXELS));
    }
    return rounded;
}

double Arguments::scale(const char* name, double factor) const {
    if (!(factor > 0 && factor <= MAX_IMAGE_SIDE)) {
        refuse(format("%s is %g; use a number above 0 and up to %d", name, factor, MAX_IMAGE_SIDE));
    }
    return factor;
}

Mat Arguments::matrix(const char* name, InputArray array) const {
    if (array.empty()) {
        refuse(format("%s is empty; pass at least one weight", name));
    }
    Mat given = array.getMat();
    if (given.dims > 2 || given.channels() != 1) {
        refuse(format("%s has %d dimensions and %d channels; pass a 2-D matrix of one channel",
                      name, given.dims, given.channels()));
    }
    if (given.cols > MAX_KERNEL_SIDE || given.rows > MAX_KERNEL_SIDE) {
        refuse(format("%s is %dx%d; a side is at most %d", name, given.cols, given.rows,
                      MAX_KERNEL_SIDE));
    }
    return given;
}

Mat_<double> Arguments::kernel(const char* name, InputArray array) const {
    Mat_<double> weights;
    matrix(name, array).convertTo(weights, CV_64F);
    for (int i = 0; i < static_cast<int>(weights.total()); ++i) {
        if (!std::isfinite(static_cast<float>(weights(i)))) {
            refuse(format("%s holds %g; use weights that are finite as floats", name, weights(i)));
        }
    }
    return weights;
}

std::vector<double> Arguments::line(const char* name, InputArray array) const {
    const Mat_<double> weights = kernel(name, array);
    if (weights.rows != 1 && weights.cols != 1) {
        refuse(format("%s is %dx%d; pass one row or one column", name, weights.cols, weights.rows));
    }
    return {weights[0], weights[0] + weights.total()};
}

void Arguments::checkType(const char* name, int type, bool isAccepted, const char* accepted) const {
    if (!isAccepted) {
        refuse(format("%s is %s; use %s", name, typeToString(type).c_str(), accepted));
    }
}

void Arguments::checkSameSize(const char* name, Size size, const char* otherName,
                              Size other) const {
    if (size != other) {
        refuse(format("%s is %dx%d; it must be %dx%d like %s", name, size.width, size.height,
                      other.width, other.height, otherName));
    }
}

void Arguments::checkWindow(const char* name, Size window) const {
    if (window.empty() || std::max(window.width, window.height) > MAX_KERNEL_SIDE) {
        refuse(format("%s is %dx%d; use sides from 1 to %d", name, window.width, window.height,
                      MAX_KERNEL_SIDE));
    }
}

Point Arguments::anchor(Point anchor, Size window) const {
    const Point resolved(anchor.x < 0 ? window.width / 2 : anchor.x,
                         anchor.y < 0 ? window.height / 2 : anchor.y);
    if (!Rect(Point(), window).contains(resolved)) {
        refuse(
            format("anchor is (%d, %d); use a point inside the %dx%d kernel, or -1 for its centre",
                   anchor.x, anchor.y, window.width, window.height));
    }
    return resolved;
}

int Arguments::outputDepth(int ddepth, int inputDepth) const {
    if (ddepth < 0) {
        return inputDepth;
    }
    // Like imgproc, this takes a type such as CV_32FC3 for its depth.
    if (!isSupported(CV_MAT_DEPTH(ddepth))) {
        refuse(format("ddepth is %d; use -1, %s", ddepth, DEPTHS));
    }
    return CV_MAT_DEPTH(ddepth);
}

double Arguments::delta(double delta) const {
    checkFinite("delta", delta);
    return delta + 0.0;
}

void Arguments::checkBorder(int borderType) const {
    const int border = borderType & ~BORDER_ISOLATED;
    if (border < BORDER_CONSTANT || border > BORDER_REFLECT_101) {
        refuse(format(
            "borderType is %d; use BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP "
            "or BORDER_REFLECT_101, with or without BORDER_ISOLATED",
            borderType));
    }
}

void Arguments::checkFactor(const char* name, double value) const {
    constexpr double LARGEST = 1e30;
    if (!(std::abs(value) <= LARGEST)) {
        refuse(format("%s is %g; use a number from %g to %g", name, value, -LARGEST, LARGEST));
    }
}

void Arguments::checkNotNan(const char* name, double value) const {
    if (std::isnan(value)) {
        refuse(format("%s is NaN; use a number", name));
    }
}

void Arguments::checkFinite(const char* name, double value) const {
    if (!std::isfinite(value)) {
        refuse(format("%s is %g; use a finite number", name, value));
    }
}

}  // namespace cv::oclfilters

#include "resampling.hpp"

#include <opencv2/oclfilters.hpp>

#include "images.hpp"

namespace cv::oclfilters::test::reference {
namespace {

double sinc(double x) {
    return x == 0 ? 1 : std::sin(CV_PI * x) / (CV_PI * x);
}

double kernel(int method, double x) {
    x = std::abs(x);
    const double a = method == INTER_CUBIC ? -0.75 : -0.5;
    const double lobes = method == INTER_LANCZOS4 ? 4 : 3;
    switch (method) {
    case INTER_CUBIC:
    case INTER_CUBIC_AA:
        return x < 1   ? (a + 2) * x * x * x - (a + 3) * x * x + 1
               : x < 2 ? a * (x - 1) * (x - 2) * (x - 2)
                       : 0;
    case INTER_LANCZOS4:
    case INTER_LANCZOS3_AA:
        return x < lobes ? sinc(x) * sinc(x / lobes) : 0;
    default:
        return x < 1 ? 1 - x : 0;
    }
}

double weight(int method, bool grows, int output, int pixel, int from, int to, double factor) {
    const double step = 1 / factor;
    const double distance = pixel + 0.5 - (output + 0.5) * step;
    const bool isInside = pixel >= 0 && pixel < from;
    if (method == INTER_NEAREST) {
        return pixel == std::floor(output * step) ? 1 : 0;
    }
    if (method == INTER_NEAREST_EXACT) {
        return pixel == (2 * int64_t{output} + 1) * from / (2 * to) ? 1 : 0;
    }
    if (method == INTER_AREA && grows) {
        const double left = std::floor(output * step);
        const double past = std::max(static_cast<float>(output + 1 - (left + 1) * factor), 0.0F);
        const double right = past - std::floor(past);
        return pixel == left ? 1 - right : pixel == left + 1 ? right : 0;
    }
    if (method == INTER_AREA) {
        return isInside ? std::clamp((step + 1) / 2 - std::abs(distance), 0.0, 1.0) : 0;
    }
    if (method >= INTER_LINEAR_AA) {
        return isInside ? kernel(method, distance / std::max(step, 1.0)) : 0;
    }
    return kernel(method, distance);
}

Mat weights(int method, bool grows, int from, int to, double factor) {
    Mat_<double> matrix(to, from, 0.0);
    const int margin = 5 + cvCeil(1 / factor);
    for (int output = 0; output < to; ++output) {
        for (int pixel = -margin; pixel < from + margin; ++pixel) {
            matrix(output, std::clamp(pixel, 0, from - 1)) +=
                weight(method, grows, output, pixel, from, to, factor);
        }
        matrix.row(output) /= sum(matrix.row(output))[0];
    }
    return matrix;
}

}  // namespace

Mat resized(const Mat& image, Size size, int method, Size2d factor) {
    if (factor.empty()) {
        factor = {1.0 * size.width / image.cols, 1.0 * size.height / image.rows};
    }
    const bool grows = factor.width > 1 || factor.height > 1;
    const Mat across = weights(method, grows, image.cols, size.width, factor.width);
    const Mat down = weights(method, grows, image.rows, size.height, factor.height);
    std::vector<Mat> planes;
    split(converted(image, CV_64F), planes);
    for (Mat& plane : planes) {
        plane = Mat(down * plane * across.t());
    }
    Mat result;
    cv::merge(planes, result);
    return result;
}

}  // namespace cv::oclfilters::test::reference

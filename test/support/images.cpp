#include "images.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace cv::oclfilters::test {
namespace {

constexpr double HUGE_VALUE = std::numeric_limits<double>::infinity();

Vec2d rangeOf(int depth) {
    switch (depth) {
    case CV_8U:
        return {0, 255};
    case CV_16U:
        return {0, 65535};
    case CV_32S:
        return {INT_MIN, INT_MAX};
    case CV_16S:
        return {-32768, 32767};
    default:
        return {-HUGE_VALUE, HUGE_VALUE};
    }
}

Mat_<double> samplesOf(const Mat& image) {
    return converted(image, CV_64F).reshape(1);
}

template <class Agree>
testing::AssertionResult compare(const Mat& actual, const Mat& expected, const Agree& agree) {
    if (actual.size() != expected.size() || actual.channels() != expected.channels()) {
        return testing::AssertionFailure()
               << "got " << actual.size() << " " << nameOfType(actual.type()) << " for "
               << expected.size() << " " << nameOfType(expected.type());
    }
    const Mat_<double> got = samplesOf(actual);
    const Mat_<double> wanted = samplesOf(expected);
    for (int y = 0; y < got.rows; ++y) {
        for (int x = 0; x < got.cols; ++x) {
            if (!(std::isnan(got(y, x)) && std::isnan(wanted(y, x))) &&
                !agree(got(y, x), wanted(y, x))) {
                return testing::AssertionFailure()
                       << format("pixel (%d, %d) channel %d of %dx%d is %.9g, not %.9g",
                                 x / actual.channels(), y, x % actual.channels(), actual.cols,
                                 actual.rows, got(y, x), wanted(y, x));
            }
        }
    }
    return testing::AssertionSuccess();
}

}  // namespace

Mat randomImage(Size size, int type, int seed) {
    RNG rng(uint64{1} + seed * uint64{7919} + size.width * uint64{104729} + size.height + type);
    const Vec2d range =
        CV_MAT_DEPTH(type) < CV_32F ? rangeOf(CV_MAT_DEPTH(type)) : Vec2d(-1000, 999);
    Mat image(size, type);
    Mat samples = image.reshape(1);
    rng.fill(samples, RNG::UNIFORM, range[0], range[1] + 1);
    return image;
}

Mat patternImage(Size size) {
    Mat_<uchar> image(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            image(y, x) = (7 * x * x + 13 * y * y + 29 * x * y + 31 * x + 17 * y) % 251;
        }
    }
    return image;
}

Mat hostileImage(Size size, int type) {
    if (CV_MAT_DEPTH(type) < CV_32F) {
        return randomImage(size, type);
    }
    const std::array<double, 8> specials{NAN, -NAN, HUGE_VALUE, -HUGE_VALUE, 0.0, -0.0, 0.0, -0.0};
    Mat_<double> samples = samplesOf(randomImage(size, type));
    RNG rng(type);
    for (double& sample : samples) {
        const size_t pick = rng.uniform(0, 24);
        sample = pick < specials.size() ? specials[pick] : sample;
    }
    return converted(samples, CV_MAT_DEPTH(type)).reshape(CV_MAT_CN(type));
}

Mat onesAround(float value) {
    Mat_<float> image(32, 32, 1.0F);
    image(8, 8) = value;
    return image;
}

Mat converted(const Mat& image, int depth) {
    Mat result;
    image.convertTo(result, depth);
    return result;
}

UMat uploaded(const Mat& image) {
    UMat result;
    image.copyTo(result);
    return result;
}

Mat downloaded(const UMat& image) {
    Mat result;
    image.copyTo(result);
    return result;
}

double largestMagnitude(const Mat& image) {
    return norm(image.reshape(1), NORM_INF);
}

int countNaNs(const Mat& image) {
    const Mat_<double> samples = samplesOf(image);
    return static_cast<int>(
        std::count_if(samples.begin(), samples.end(), [](double x) { return std::isnan(x); }));
}

testing::AssertionResult sameBytes(const Mat& actual, const Mat& expected) {
    if (actual.type() != expected.type()) {
        return testing::AssertionFailure()
               << "got " << nameOfType(actual.type()) << " for " << nameOfType(expected.type());
    }
    return compare(actual, expected,
                   [](double a, double b) { return a == b && std::signbit(a) == std::signbit(b); });
}

testing::AssertionResult within(double tolerance, const Mat& actual, const Mat& exact) {
    const Vec2d range = rangeOf(actual.depth());
    return compare(actual, exact,
                   [&](double a, double b) {
                       return a == b ||
                              std::abs(a - std::clamp(b, range[0], range[1])) <= tolerance;
                   })
           << ", with a tolerance of " << tolerance;
}

std::string nameOfType(int type) {
    return typeToString(type).substr(std::string("CV_").size());
}

}  // namespace cv::oclfilters::test

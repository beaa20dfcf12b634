#include "reference.hpp"

#include <algorithm>
#include <cmath>

#include "images.hpp"

namespace cv::oclfilters::test::reference {
namespace {

Mat gaussianWeights(double sigma) {
    const int radius = cvCeil(7 * sigma);
    Mat_<double> weights(1, 2 * radius + 1);
    for (int x = -radius; x <= radius; ++x) {
        weights(x + radius) = std::exp(-x * x / (2 * sigma * sigma));
    }
    return weights / sum(weights)[0];
}

/// Element i is the index that coordinate i - anchor shows, or -1 for a blank pixel.
std::vector<int> extendedAxis(int length, int taps, int anchor, int border) {
    std::vector<int> indices(length + taps - 1);
    for (int i = 0; i < static_cast<int>(indices.size()); ++i) {
        indices[i] = borderInterpolate(i - (anchor < 0 ? taps / 2 : anchor), length, border);
    }
    return indices;
}

}  // namespace

Mat gray(const Mat& image, Vec3d weights) {
    std::vector<Mat> planes;
    split(converted(image, CV_64F), planes);
    if (planes.size() < 3) {
        return planes[0];
    }
    return weights[0] * planes[0] + weights[1] * planes[1] + weights[2] * planes[2];
}

Mat shifted(const Mat& image, Point offset, int border) {
    Mat result = Mat::zeros(image.size(), image.type());
    for (int y = 0; y < image.rows; ++y) {
        for (int x = 0; x < image.cols; ++x) {
            const int row = borderInterpolate(y + offset.y, image.rows, border);
            const int col = borderInterpolate(x + offset.x, image.cols, border);
            if (row >= 0 && col >= 0) {
                std::copy_n(image.ptr(row, col), image.elemSize(), result.ptr(y, x));
            }
        }
    }
    return result;
}

Mat correlate(const Mat& image, const Mat& kernel, int border, Point anchor, double delta) {
    const int channels = image.channels();
    const Mat_<double> samples = converted(image, CV_64F).reshape(1);
    const Mat_<double> weights = converted(kernel, CV_64F);
    const std::vector<int> rows = extendedAxis(image.rows, weights.rows, anchor.y, border);
    const std::vector<int> cols = extendedAxis(image.cols, weights.cols, anchor.x, border);
    Mat_<double> result(samples.size(), delta);
    for (int y = 0; y < result.rows; ++y) {
        for (int sample = 0; sample < result.cols; ++sample) {
            const int x = sample / channels;
            for (int j = 0; j < weights.rows; ++j) {
                for (int i = 0; i < weights.cols; ++i) {
                    const bool blank = rows[y + j] < 0 || cols[x + i] < 0;
                    const double value =
                        blank ? 0
                              : samples(rows[y + j], cols[x + i] * channels + sample % channels);
                    result(y, sample) += weights(j, i) * value;
                }
            }
        }
    }
    return Mat(result).reshape(channels);
}

Mat separable(const Mat& image, const Mat& kernelX, const Mat& kernelY, int border, Point anchor,
              double delta) {
    const Mat across = correlate(image, kernelX.reshape(1, 1), border, {anchor.x, 0});
    return correlate(across, kernelY.reshape(1, static_cast<int>(kernelY.total())), border,
                     {0, anchor.y}, delta);
}

Mat gaussian(const Mat& image, Size2d sigma, int border) {
    return separable(image, gaussianWeights(sigma.width), gaussianWeights(sigma.height), border);
}

Mat ranked(const Mat& image, const Mat& element, double rank, int border, Point anchor,
           const std::optional<Scalar>& blank) {
    const int channels = image.channels();
    const Mat_<double> samples = converted(image, CV_64F).reshape(1);
    const std::vector<int> rows = extendedAxis(image.rows, element.rows, anchor.y, border);
    const std::vector<int> cols = extendedAxis(image.cols, element.cols, anchor.x, border);
    std::vector<Point> taps;
    findNonZero(element, taps);
    const auto isBelow = [](double a, double b) {
        return !std::isnan(a) &&
               (std::isnan(b) || a < b || (a == b && std::signbit(a) && !std::signbit(b)));
    };
    Mat_<double> result(samples.size());
    std::vector<double> window;
    for (int i = 0; i < result.size().area(); ++i) {
        const int y = i / result.cols;
        const int x = i % result.cols / channels;
        const int channel = i % channels;
        window.clear();
        for (const Point tap : taps) {
            if (rows[y + tap.y] >= 0 && cols[x + tap.x] >= 0) {
                window.push_back(samples(rows[y + tap.y], cols[x + tap.x] * channels + channel));
            } else if (blank) {
                window.push_back((*blank)[channel % 4]);
            }
        }
        const auto chosen = window.begin() + cvRound(rank * static_cast<double>(window.size() - 1));
        std::nth_element(window.begin(), chosen, window.end(), isBelow);
        result(i) = *chosen;
    }
    return converted(result, image.depth()).reshape(channels);
}

Mat bilateral(const Mat& image, int radius, double sigmaColor, double sigmaSpace, int border) {
    const int channels = image.channels();
    Mat padded;
    copyMakeBorder(converted(image, CV_64F), padded, radius, radius, radius, radius, border);
    Mat result = Mat::zeros(image.size(), padded.type());
    for (int i = 0; i < image.size().area(); ++i) {
        const Point centre(i % image.cols + radius, i / image.cols + radius);
        double* out = result.ptr<double>() + i * channels;
        double total = 0;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                if (dx * dx + dy * dy > radius * radius) {
                    continue;
                }
                const double* other = padded.ptr<double>(centre.y + dy, centre.x + dx);
                const auto colour =
                    normL1<double, double>(other, padded.ptr<double>(centre.y, centre.x), channels);
                const double weight =
                    std::exp(-(dx * dx + dy * dy) / (2 * sigmaSpace * sigmaSpace) -
                             colour * colour / (2 * sigmaColor * sigmaColor));
                total += weight;
                for (int c = 0; c < channels; ++c) {
                    out[c] += weight * other[c];
                }
            }
        }
        std::for_each_n(out, channels, [&](double& sum) { sum /= total; });
    }
    return result;
}

}  // namespace cv::oclfilters::test::reference

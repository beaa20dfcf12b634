#include "reference.hpp"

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

}  // namespace cv::oclfilters::test::reference

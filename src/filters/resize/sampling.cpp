#include "filters/resize/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <opencv2/core.hpp>

#include "core/interpolation.hpp"

namespace cv::oclfilters {
namespace {

/// Below this, a weight is what rounding left of a zero. Such a tap must not spread a NaN.
constexpr double NEGLIGIBLE = 1e-11;

/// The weights of neighbouring pixels, which may lie outside the source.
struct Window {
    int first;
    AutoBuffer<double, 8> weights;

    Window(int firstPixel, size_t count) : first(firstPixel), weights(count) {
        std::fill_n(weights.data(), count, 0);
    }
    Window(int firstPixel, std::initializer_list<double> given)
        : first(firstPixel), weights(given.size()) {
        std::copy(given.begin(), given.end(), weights.data());
    }

    double* begin() { return weights.data(); }
    double* end() { return weights.data() + weights.size(); }
};

double triangle(double x) {
    return std::max(1 - std::abs(x), 0.0);
}

/// `weigh(pixel)` for the pixels from `first` to `last`, scaled to a sum of 1.
template <class Weigh>
Window normalised(int first, int last, const Weigh& weigh) {
    Window window(first, last - first + 1);
    for (int pixel = first; pixel <= last; ++pixel) {
        window.weights[pixel - first] = weigh(pixel);
    }
    const double sum = std::accumulate(window.begin(), window.end(), 0.0);
    for (double& weight : window) {
        weight /= sum;
    }
    return window;
}

/// Each method's formula, for one output pixel.
class Formulas {
public:
    Formulas(const Sampling& sampling, int output)
        : sampling_(sampling),
          output_(output),
          step_(1 / sampling.factor),
          centre_(step_ * (output + 0.5) - 0.5) {}

    [[nodiscard]] Window window() const {
        switch (sampling_.method) {
        case Sampling::IDENTITY:
            return {output_, {1.0}};
        case Sampling::NEAREST:
            return {cvFloor(output_ * step_), {1.0}};
        case Sampling::NEAREST_EXACT:
            return {static_cast<int>((2 * int64_t{output_} + 1) * sampling_.sourceLength /
                                     (2 * sampling_.length)),
                    {1.0}};
        case Sampling::LINEAR:
            return interpolated(1, triangle);
        case Sampling::LINEAR_IN_8_BITS:
            return linearInSteps(0x1p8);
        case Sampling::LINEAR_IN_16_BITS:
            return linearInSteps(0x1p16);
        case Sampling::CUBIC:
            return interpolated(2, [](double x) { return cubic(x, -0.75); });
        case Sampling::LANCZOS4:
            return interpolated(4, [](double x) { return lanczos(x, 4); });
        case Sampling::AREA:
            return covered();
        case Sampling::AREA_GROWING:
            return coveredByTwo();
        case Sampling::LINEAR_AA:
            return widened(1, triangle);
        case Sampling::CUBIC_AA:
            return widened(2, [](double x) { return cubic(x, -0.5); });
        case Sampling::LANCZOS3_AA:
            return widened(3, [](double x) { return lanczos(x, 3); });
        case Sampling::PYRAMID_DOWN:
            return halved(0, sampling_.sourceLength);
        case Sampling::PYRAMID_DOWN_PADDED:
            return halved(Sampling::PADDING, sampling_.sourceLength - 2 * Sampling::PADDING);
        case Sampling::PYRAMID_UP:
            break;
        }
        return doubled();
    }

private:
    template <class Kernel>
    [[nodiscard]] Window interpolated(int radius, const Kernel& kernel) const {
        const int left = cvFloor(centre_);
        return normalised(left - radius + 1, left + radius,
                          [&](int pixel) { return kernel(pixel - centre_); });
    }

    template <class Kernel>
    [[nodiscard]] Window widened(int radius, const Kernel& kernel) const {
        const double width = std::max(step_, 1.0);
        return normalised(inside(centre_ - radius * width), inside(centre_ + radius * width + 1),
                          [&](int pixel) { return kernel((pixel - centre_) / width); });
    }

    [[nodiscard]] Window linearInSteps(double steps) const {
        const int left = cvFloor(centre_);
        const double right = std::rint((centre_ - left) * steps) / steps;
        return {left, {1 - right, right}};
    }

    [[nodiscard]] Window covered() const {
        const double begin = output_ * step_;
        const double end = begin + step_;
        return normalised(inside(begin), inside(end), [&](double pixel) {
            return std::min(pixel + 1, end) - std::max(pixel, begin);
        });
    }

    /// Where this axis shrinks the fraction jumps, so it is rounded just as imgproc rounds it.
    [[nodiscard]] Window coveredByTwo() const {
        const int left = cvFloor(output_ * step_);
        const auto past = static_cast<float>((output_ + 1) - (left + 1) * sampling_.factor);
        const double right = past <= 0 ? 0 : past - std::floor(past);
        return {left, {1 - right, right}};
    }

    /// imgproc centres an extra column on the source's last, but an extra row beyond it.
    [[nodiscard]] Window halved(int padding, int sourceLength) const {
        const int centre = sampling_.isAcross && sourceLength > 2
                               ? std::min(2 * output_, sourceLength - 1)
                               : 2 * output_;
        return {padding + centre - 2, {1.0 / 16, 4.0 / 16, 6.0 / 16, 4.0 / 16, 1.0 / 16}};
    }

    /// imgproc reflects the doubled image. On the source's pixels, that mirrors at the start and
    /// repeats at the end. An extra row is a copy of the last row but one.
    [[nodiscard]] Window doubled() const {
        const bool isExtraRow = !sampling_.isAcross && output_ == 2 * sampling_.sourceLength;
        const int output = isExtraRow ? output_ - 2 : output_;
        const int pixel = output / 2;
        if (output % 2 == 1) {
            return {pixel, {0.5, 0.5}};
        }
        return pixel == 0 ? Window{0, {0.75, 0.25}} : Window{pixel - 1, {0.125, 0.75, 0.125}};
    }

    [[nodiscard]] int inside(double position) const {
        return static_cast<int>(std::clamp(position, 0.0, sampling_.sourceLength - 1.0));
    }

    const Sampling& sampling_;
    int output_;
    double step_;
    double centre_;  ///< In source pixels.
};

/// Moves each weight that lies outside the source to the pixel that the border shows there.
Window folded(const Window& window, int length, int border) {
    const int count = static_cast<int>(window.weights.size());
    std::vector<int> shown(count);
    for (int i = 0; i < count; ++i) {
        shown[i] = borderInterpolate(window.first + i, length, border);
    }
    const auto [first, last] = std::minmax_element(shown.begin(), shown.end());
    Window inside(*first, *last - *first + 1);
    for (int i = 0; i < count; ++i) {
        inside.weights[shown[i] - *first] += window.weights[i];
    }
    return inside;
}

}  // namespace

Taps Sampling::taps() const {
    Taps taps{sourceLength, 1 / factor};
    taps.first.reserve(length);
    taps.starts.reserve(length + 1);
    for (int output = 0; output < length; ++output) {
        Window window = Formulas(*this, output).window();
        if (window.first < 0 ||
            window.first + static_cast<int>(window.weights.size()) > sourceLength) {
            window = folded(window, sourceLength, border);
        }
        const auto counts = [](double weight) { return std::abs(weight) > NEGLIGIBLE; };
        const auto begin = std::find_if(window.begin(), window.end(), counts);
        const auto end =
            std::find_if(std::reverse_iterator(window.end()), std::reverse_iterator(begin), counts)
                .base();
        std::transform(begin, end, std::back_inserter(taps.weights), [&](double weight) {
            return counts(weight) ? static_cast<float>(weight) : 0;
        });
        taps.endOutput(window.first + static_cast<int>(begin - window.begin()));
    }
    return taps;
}

}  // namespace cv::oclfilters

#include "filters/bilateral/bilateral.hpp"

#include <cfloat>
#include <cmath>

#include "opencv2/oclfilters/bilateral.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

Bilateral::Weights Bilateral::Weights::of(const Arguments& arguments, int d, double sigmaColor,
                                          double sigmaSpace) {
    constexpr int MAX_RADIUS = 500;
    arguments.checkFinite("sigmaColor", sigmaColor);
    arguments.checkFinite("sigmaSpace", sigmaSpace);
    sigmaColor = sigmaColor > 0 ? sigmaColor : 1;
    sigmaSpace = sigmaSpace > 0 ? sigmaSpace : 1;
    const double radius = d > 0 ? std::floor(d / 2.0) : std::nearbyint(1.5 * sigmaSpace);
    if (radius > MAX_RADIUS) {
        arguments.refuse(format("d is %d and sigmaSpace %g, a diameter of %g; the limit is %d", d,
                                sigmaSpace, 2 * radius + 1, 2 * MAX_RADIUS + 1));
    }
    // exp(-x^2 / 2) is 2^-(x * root)^2.
    const double root = std::sqrt(0.5 / CV_LOG2);
    return {std::max(static_cast<int>(radius), 1), -std::pow(root / sigmaSpace, 2),
            std::min(root / sigmaColor, DBL_MAX)};
}

std::vector<std::vector<Point>> Bilateral::Weights::blocks() const {
    const int across = 2 * radius / BLOCK_SIDE + 1;
    std::vector<std::vector<Point>> blocks(across * across);
    for (int x = 0; x <= 2 * radius; ++x) {
        for (int y = 0; y <= 2 * radius; ++y) {
            const Point tap(x - radius, y - radius);
            if (tap != Point() && tap.dot(tap) <= radius * radius) {
                blocks[y / BLOCK_SIDE * across + x / BLOCK_SIDE].push_back(tap);
            }
        }
    }
    return blocks;
}

void bilateralFilter(InputArray src, OutputArray dst, int d, double sigmaColor, double sigmaSpace,
                     int borderType) {
    const Arguments arguments("bilateralFilter");
    const Input input = arguments.image("src", src);
    run(arguments,
        Bilateral(Bilateral::Weights::of(arguments, d, sigmaColor, sigmaSpace), input.depth(),
                  input.type()),
        {input}, dst, borderType);
}

}  // namespace cv::oclfilters

#pragma once

#include <memory>
#include <optional>

#include "core/arguments.hpp"
#include "core/operation.hpp"
#include "filters/filter2d/filter2d.hpp"

namespace cv::oclfilters {

/// The checked arguments of Sobel, Scharr or Laplacian.
class Derivative {
public:
    /// A ksize of FILTER_SCHARR gives Scharr's.
    static Derivative sobel(const Arguments& arguments, int dx, int dy, int ksize, double scale = 1,
                            double delta = 0);
    static Derivative laplacian(const Arguments& arguments, int ksize, double scale = 1,
                                double delta = 0);

    /// The whole kernel, if it is small enough to be fastest in one pass.
    [[nodiscard]] std::optional<Filter2D::Kernel> smallKernel() const;

    [[nodiscard]] std::shared_ptr<const Operation> operation(int sourceDepth, int outputType) const;

private:
    Derivative(const Arguments& arguments, std::optional<Point> orders, int ksize, double scale,
               double delta);

    [[nodiscard]] Filter2D::Kernel wholeKernel() const;

    std::optional<Point> orders_;  ///< None for the Laplacian.
    int ksize_;
    double scale_;
    double delta_;
};

}  // namespace cv::oclfilters

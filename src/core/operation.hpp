#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/border.hpp"
#include "core/leases.hpp"

namespace cv::oclfilters {

namespace device {
struct Blend;
struct Image;
}  // namespace device

/// A buffer that holds part of a whole image. `Image` is Mat or device::Image.
template <class Image>
struct Source {
    Image pixels;
    Point origin;  ///< Where the buffer starts in the whole image.
    Size whole;
    int border;  ///< Applies at the whole image's edge. Never has BORDER_ISOLATED.

    [[nodiscard]] Axis axisX() const {
        return Axis::make(origin.x, pixels.cols, whole.width, border);
    }
    [[nodiscard]] Axis axisY() const {
        return Axis::make(origin.y, pixels.rows, whole.height, border);
    }
    [[nodiscard]] Axis wholeAxisX() const {
        return Axis::make(0, whole.width, whole.width, border);
    }
    [[nodiscard]] Axis wholeAxisY() const {
        return Axis::make(0, whole.height, whole.height, border);
    }
};

/// A rectangle of the whole result to compute, and the buffer that receives it.
template <class Image>
struct Target {
    Image pixels;
    Point origin;
    const device::Blend* blend = nullptr;  ///< Only for an operation that takesBlend().

    [[nodiscard]] Rect area() const { return {origin.x, origin.y, pixels.cols, pixels.rows}; }
};

template <class Image>
using Sources = std::vector<Source<Image>>;

/// A filter with its arguments and input type settled.
///
/// The sources hold every pixel within reach() of the target, and never overlap it. Both backends
/// do the same arithmetic, which must not depend on the target or on how the sources were cut.
class Operation {
public:
    virtual ~Operation() = default;

    [[nodiscard]] virtual int outputType() const = 0;

    /// How far an output pixel reads, in either direction along each axis.
    [[nodiscard]] virtual Size reach() const = 0;

    /// The same for one of several sources.
    [[nodiscard]] virtual Size reachInto(int /*source*/) const { return reach(); }

    /// The steps in which the image's origin can move without changing any output.
    [[nodiscard]] virtual Size alignment() const { return {1, 1}; }

    /// The temporaries for a target of this size, apart from the few that each thread keeps in
    /// cache.
    [[nodiscard]] virtual Leases scratch(Size /*target*/) const { return {}; }

    /// The same, and tighter where the halos would run past an image of the size `whole`.
    [[nodiscard]] virtual Leases scratchWithin(Size target, Size /*whole*/) const {
        return scratch(target);
    }

    /// Whether its last kernel can apply a Target's blend. The target then has the blend's type.
    [[nodiscard]] virtual bool takesBlend() const { return false; }

    virtual void compute(const Sources<Mat>& sources, const Target<Mat>& target) const = 0;

    /// Enqueues the work on this thread's queue. Throws cv::Exception if the device cannot take it.
    virtual void compute(const Sources<device::Image>& sources,
                         const Target<device::Image>& target) const = 0;
};

}  // namespace cv::oclfilters

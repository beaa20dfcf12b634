#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/border.hpp"
#include "core/geometry.hpp"
#include "core/leases.hpp"

namespace cv::oclfilters {

namespace device {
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
    /// The same pixels under another border. If the buffer holds wrapped pixels from past the
    /// image's edge, those are left out.
    [[nodiscard]] Source withBorder(int other) const {
        const Rect inside = Rect(origin, Size(pixels.cols, pixels.rows)) & Rect(Point(), whole);
        return {pixels(inside - origin), inside.tl(), whole, other};
    }

    /// `area` is in whole-image coordinates, and the buffer holds it.
    [[nodiscard]] Image part(Rect area) const { return pixels(area - origin); }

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
    std::vector<Image> further{};  ///< The same rectangle of each output after the first.

    [[nodiscard]] Rect area() const { return {origin.x, origin.y, pixels.cols, pixels.rows}; }

    /// `part` is in whole-image coordinates.
    [[nodiscard]] Target partAt(Rect part) const {
        Target within{pixels(part - origin), part.tl(), further};
        for (Image& image : within.further) {
            image = image(part - origin);
        }
        return within;
    }
};

template <class Image>
using Sources = std::vector<Source<Image>>;

template <class Image>
using Targets = std::vector<Target<Image>>;

/// What is known of an image before it has pixels.
struct Shape {
    Size size;
    int type;
};

/// How the part of a source that an operation needs follows from the part of the result.
enum class Access {
    /// The source's columns follow from the result's columns, and its rows from the rows.
    ALONG_AXES,
    SLANTED,  ///< The source may be rotated, so a narrow part of the result can need a wide part.
    WHOLE,    ///< Any pixel of the result may depend on the whole source.
    TABLE     ///< The source is read whole, but is a short list of numbers and not a picture.
};

/// Where an operation's kernels can take a joint, which is arithmetic that works pixel by pixel:
/// before their loads, or after their sums. See ocl/joint.hpp.
struct Joints {
    enum After {
        NONE,
        SAMPLES,  ///< The kernel's tiles may split a pixel of three channels.
        PIXELS
    };

    bool before = false;  ///< Only a Neighbourhood may set this.
    After after = NONE;
};

/// A filter with its arguments and input type settled.
///
/// The sources hold every pixel that the target needs, and never overlap it. Both backends do the
/// same arithmetic, which must not depend on the target or on how the sources were cut.
class Operation {
public:
    virtual ~Operation() = default;

    [[nodiscard]] virtual int outputType() const = 0;

    /// The type that a device must be able to compute in.
    [[nodiscard]] virtual int computedType() const { return outputType(); }

    /// The types of its outputs after the first. All its outputs have the same size.
    [[nodiscard]] virtual std::vector<int> furtherTypes() const { return {}; }

    /// The size of the whole result, given that of the first source.
    [[nodiscard]] virtual Size outputSize(Size source) const { return source; }

    /// The pixels of a source that `area` of the result reads, in the source's whole-image
    /// coordinates. The rectangle is never empty, and never shrinks as the area grows. Unless the
    /// border is BORDER_WRAP, it may run past the image's edge only by a halo that is equally wide
    /// on both sides of the area.
    [[nodiscard]] virtual Rect needs(int source, Rect area) const = 0;

    [[nodiscard]] virtual Access access(int /*source*/) const { return Access::ALONG_AXES; }

    /// The steps in which the image's origin can move without changing any output.
    [[nodiscard]] virtual Size alignment() const { return {1, 1}; }

    /// The temporaries for a target of this size, apart from the few that each thread keeps in
    /// cache.
    [[nodiscard]] virtual Leases scratch(Size /*target*/) const { return {}; }

    /// Roughly how many multiply-adds a device spends on an output sample, so that long work can be
    /// cut into short launches. An operation overrides this only if its arguments can make the
    /// number large.
    [[nodiscard]] virtual double stepsPerSample() const { return 0; }

    [[nodiscard]] virtual Joints joints() const { return {}; }

    virtual void compute(const Sources<Mat>& sources, const Target<Mat>& target) const = 0;

    /// Enqueues the work on this thread's queue. Throws cv::Exception if the device cannot take it.
    virtual void compute(const Sources<device::Image>& sources,
                         const Target<device::Image>& target) const = 0;
};

/// What an operation needs of a source that it reads whole. Job cuts it to the source's size.
inline const Rect EVERYTHING(0, 0, 1 << 29, 1 << 29);

/// An operation that keeps its sources' size, and reads around each pixel.
class Neighbourhood : public Operation {
public:
    /// How far an output pixel reads, in either direction along each axis.
    [[nodiscard]] virtual Size reach() const = 0;

    [[nodiscard]] Rect needs(int /*source*/, Rect area) const final {
        return expanded(area, reach());
    }
};

}  // namespace cv::oclfilters

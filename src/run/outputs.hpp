#pragma once

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "run/placement.hpp"

namespace cv::oclfilters {

/// A caller's `dst`: one image, or a vector that gets an image for each result.
class Outputs {
public:
    /// Refuses a single image for several results, and images that overlap. It changes nothing yet.
    /// If `measured` is given, the one result is a float that is stored there, and `dst` only picks
    /// the backend.
    Outputs(const Arguments& arguments, OutputArray dst, const Placement& placement,
            Vec4f* measured = nullptr);

    [[nodiscard]] int count() const {
        return measured_ != nullptr ? 0 : placement_.job.resultCount();
    }
    /// The float is the first of four, because a device also downloads the padding of its row.
    [[nodiscard]] Vec4f* measured() const { return measured_; }
    [[nodiscard]] bool areUMats() const { return areUMats_; }
    [[nodiscard]] Shape shape(int result) const {
        return {placement_.results[result].size(), placement_.job.result(result).type};
    }

    /// A vector may be too short until the images are created.
    [[nodiscard]] bool exists(int result) const {
        return !isList_ || result < static_cast<int>(dst_.total());
    }

    /// Whether the caller's image already has the result's shape, so that it is filled without
    /// being reallocated.
    [[nodiscard]] bool isKept(int result) const;

    /// Gives every image its result's shape.
    void create() const;
    void create(int result) const;

    /// The image must already have its result's shape.
    [[nodiscard]] Mat host(int result) const;
    [[nodiscard]] const UMat& device(int result) const { return dst_.getUMatRef(indexOf(result)); }

    /// Whether the image is a plain Mat, which `replace` can point at other pixels.
    [[nodiscard]] bool isReplaceable() const;
    void replace(int result, const Mat& pixels) const;
    [[nodiscard]] MatAllocator* allocator(int result) const;

private:
    [[nodiscard]] int indexOf(int result) const { return isList_ ? result : -1; }
    void resizeList() const;

    OutputArray dst_;
    const Placement& placement_;
    Vec4f* measured_;
    bool isList_;
    bool areUMats_;
};

}  // namespace cv::oclfilters

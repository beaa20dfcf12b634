#pragma once

#include <memory>
#include <vector>

#include "ocl/image.hpp"
#include "ocl/program.hpp"

namespace cv::oclfilters::device {

/// A formula that a filter's kernel applies before its loads or after its sums, as in
/// `in + k * (in - gaussian(gray(in), 3))`. The image between the two is then never stored.
///
/// The filter gets a stand-in for that image, and treats it as any other. Launch and the shared
/// kernel code do the rest, so a filter has no code of its own for this.
struct Joint {
    /// These fit the 1024 bytes of arguments that OpenCL promises, beside a filter's own. The twins
    /// are in opencl/common/joint.cl.
    static constexpr int MAX_IMAGES = 4;
    static constexpr int MAX_PARAMETERS = 8;

    Program program;
    const std::vector<double>* parameters;
    /// Before: the formula's source. After: see opencl/pipeline/after.cl. The pictures among them
    /// have the stand-in's size.
    std::vector<Image> images;

    // These are for a formula after the filter.
    Range tables{};  ///< Which of the images are no pictures.
    int source = 0;  ///< The formula's source that the filter gives.
    Point origin{};  ///< Where the stand-in starts in the whole image.
    std::shared_ptr<const Mat> constants{};

    [[nodiscard]] Image standIn(Size size, int type) const {
        // The buffer is only there to be passed to the kernel.
        return {images.back().buffer,
                0,
                size_t{1} * size.width * CV_ELEM_SIZE(type),
                size.width,
                size.height,
                type,
                0,
                this};
    }

    /// Where a part of a stand-in lies in the whole of it.
    static Rect areaOf(const Image& part) {
        return {static_cast<int>(part.offset % part.step / part.elemSize()),
                static_cast<int>(part.offset / part.step), part.cols, part.rows};
    }
};

}  // namespace cv::oclfilters::device

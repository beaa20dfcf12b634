#pragma once

#include <memory>
#include <vector>

#include "ocl/image.hpp"
#include "ocl/program.hpp"

namespace cv::oclfilters::device {

/// Arithmetic that a filter's kernel applies to each pixel that it loads or stores, as in `in + k *
/// (in - gaussian(gray(in), 3))`. The image between the arithmetic and the filter is then never
/// stored.
///
/// The filter gets a stand-in for that image, and treats it as any other. Launch and the shared
/// kernel code do the rest, so a filter has no code of its own for this.
struct Joint {
    /// With these limits, a joint's arguments and a filter's own fit the 1024 bytes that OpenCL
    /// promises. They must match opencl/common/joint.cl.
    static constexpr int MAX_IMAGES = 4;
    static constexpr int MAX_PARAMETERS = 8;

    Program program;
    const std::vector<double>* parameters;
    /// For a joint before the filter, this is the one image that it reads. For a joint after the
    /// filter, see opencl/pipeline/after.cl. All but the tables have the stand-in's size.
    std::vector<Image> images;

    // The members below are only for a joint after the filter.
    Range tables{};  ///< Which of the images are tables and not pictures.
    int source = 0;  ///< Which of the Formula's sources is the filter's output.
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

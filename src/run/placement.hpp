#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "core/operation.hpp"

namespace cv::oclfilters {

/// Where a call's inputs lie in their whole images, and what it reads around them.
struct Placement {
    Size whole;
    Rect area;
    Rect read;
    int border = BORDER_CONSTANT;

    static Placement of(const Arguments& arguments, const std::vector<Input>& inputs, Size reach,
                        int borderType);

    /// `read`, counted from an input's first pixel. It reaches into the input's parent.
    [[nodiscard]] Rect readInInput() const { return read - area.tl(); }

    template <class Image>
    [[nodiscard]] Source<Image> source(Image pixels) const {
        return {std::move(pixels), read.tl(), whole, border};
    }

    /// A view of what is read of this input, which must outlive it.
    [[nodiscard]] Source<Mat> hostSource(const Mat& input) const;
};

}  // namespace cv::oclfilters

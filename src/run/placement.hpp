#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "run/job.hpp"

namespace cv::oclfilters {

/// The job of one call, and where the caller's images lie in its whole images.
struct Placement {
    Job job;
    Point origin;  ///< Where every input and every result starts in its whole image.
    Areas results;
    Areas reads;  ///< What is read of each input, which may reach into its parent.

    /// Inputs are treated as whole images under BORDER_ISOLATED, and when their sizes differ. For a
    /// sequence that changes size, one of those two must hold.
    static Placement of(const Arguments& arguments, Sequence sequence,
                        const std::vector<Input>& inputs, int borderType);

    template <class Image>
    [[nodiscard]] Source<Image> source(int input, Image pixels) const {
        return {std::move(pixels), reads[input].tl(), job.input(input).size, job.border()};
    }

    /// A view of the pixels that are read of an input. `image` must outlive the view.
    [[nodiscard]] Source<Mat> hostSource(int input, const Mat& image) const;
};

}  // namespace cv::oclfilters

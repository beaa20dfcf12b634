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
    Point origin;  ///< Of every input and every result.
    Areas results;
    Areas reads;  ///< Of each input. They reach into its parent.

    /// Inputs are whole images under BORDER_ISOLATED, and when their sizes differ. A sequence that
    /// changes size must have one or the other.
    static Placement of(const Arguments& arguments, Sequence sequence,
                        const std::vector<Input>& inputs, int borderType);

    template <class Image>
    [[nodiscard]] Source<Image> source(int input, Image pixels) const {
        return {std::move(pixels), reads[input].tl(), job.input(input).size, job.border()};
    }

    /// A view of what is read of an input, which must outlive it.
    [[nodiscard]] Source<Mat> hostSource(int input, const Mat& image) const;
};

}  // namespace cv::oclfilters

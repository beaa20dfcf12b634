#pragma once

#include <vector>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "core/sequence.hpp"
#include "opencv2/oclfilters/pipeline.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters {

/// A pipeline's passes for one call, with its parameters as they are now.
struct BoundPipeline {
    Sequence sequence;  ///< It may have fewer inputs than were given.
    int borderFlags;    ///< This is BORDER_ISOLATED if regions must be treated as whole images.

    static BoundPipeline of(const Arguments& arguments, const Pipeline& pipeline,
                            const std::vector<Shape>& inputs, int ddepth, Backend backend);

    /// Also drops the inputs past the last that is read.
    static BoundPipeline of(const Arguments& arguments, const Pipeline& pipeline,
                            std::vector<Input>& inputs, int ddepth, Backend backend);
};

}  // namespace cv::oclfilters

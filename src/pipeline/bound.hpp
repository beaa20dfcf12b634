#pragma once

#include <vector>

#include "core/arguments.hpp"
#include "core/input.hpp"
#include "opencv2/oclfilters/pipeline.hpp"
#include "run/sequence.hpp"

namespace cv::oclfilters {

/// A pipeline as an operation on inputs of known types. The pipeline must outlive it, unchanged.
struct BoundPipeline {
    Sequence operation;
    size_t inputCount;  ///< Those past this many are not read.

    static BoundPipeline of(const Arguments& arguments, const Pipeline& pipeline,
                            std::vector<int> types, int ddepth);

    /// Also drops the inputs that are not read.
    static BoundPipeline of(const Arguments& arguments, const Pipeline& pipeline,
                            std::vector<Input>& inputs, int ddepth);
};

}  // namespace cv::oclfilters

#pragma once

#include <vector>

#include "ocl/image.hpp"
#include "ocl/program.hpp"

namespace cv::oclfilters::device {

/// A formula that a filter's kernel applies before it rounds, as in `in + k * (in - blurred)`. It
/// saves writing the filter's result as floats and reading them back.
struct Blend {
    /// With the longest weights, this many fit the 1024 bytes of arguments that OpenCL promises.
    static constexpr int MAX_PARAMETERS = 16;

    Program program;  ///< Defines the function `blend` of opencl/common/blend.cl.
    Image base;       ///< The formula's other operand, with the size and the type of the target.
    const double* parameters;
    int parameterCount;

    [[nodiscard]] int parameterRoom() const { return std::max(parameterCount, 1); }
};

}  // namespace cv::oclfilters::device

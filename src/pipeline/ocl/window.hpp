#pragma once

#include <optional>

#include "core/geometry.hpp"
#include "pipeline/plan/formula.hpp"

namespace cv::oclfilters {

/// The pixels that one work-group of a generated kernel covers. See opencl/pipeline/formula.cl.
struct Window {
    static constexpr int GROUP_SIZE = 128;
    /// The local memory that OpenCL promises.
    static constexpr int PROMISED_BYTES = 32 << 10;
    /// With the parameters, this many sources fit the 1024 bytes of arguments that OpenCL promises.
    static constexpr size_t MAX_SOURCES = 8;

    Size tile;  ///< In pixels.
    int itemRows;

    /// The shape that wastes the least work, of those that fit.
    static std::optional<Window> choose(const Formula& formula, int localBytes);

    static bool fitsEveryDevice(const Formula& formula) {
        return choose(formula, PROMISED_BYTES).has_value();
    }
};

/// The size of a stage's halo, in whole quads across and in rows down.
inline Size marginInQuads(const Stage& stage) {
    return {ceilDiv(stage.margin.width, 4), stage.margin.height};
}

}  // namespace cv::oclfilters

#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "graph/node.hpp"

namespace cv::oclfilters {

/// One float per pixel, computed from earlier instructions.
struct Instruction {
    Op op;
    std::vector<int> operands{};
    /// The source of an INPUT, the plane that AT reads, a parameter, or the depth of TO_DEPTH.
    int index = 0;
    int channel = 0;  ///< Of an INPUT.
    Point offset{};   ///< Of AT, or of an INPUT that lies too far away for a plane.
    /// A SUM is a chain of fused multiply-adds that starts from this number, and then adds it.
    float number = 0;
    std::vector<float> weights{};
};

/// A loop over pixels. Its results are planes, which later stages read at any offset.
struct Stage {
    std::vector<Instruction> code;
    std::vector<int> results;  ///< Instructions. The last stage's are the output's channels.
    int firstPlane = 0;
    Size margin;  ///< How far around the output it is computed.
};

/// What one fused pass computes, channel by channel. Both backends run it as it stands.
///
/// Each level of nested neighbourhoods is a stage, so nesting adds work instead of multiplying it.
struct Formula {
    struct Operand {
        int type;
        Size reach;
    };

    std::vector<Operand> sources;
    int outputType = 0;
    std::vector<Stage> stages;

    /// Every channel is computed alike from the same channel of the same pixel. The code is then
    /// for one channel, and runs on rows of samples.
    bool isPerSample = false;

    [[nodiscard]] int planes() const { return stages.back().firstPlane; }
    [[nodiscard]] bool uses(Op op) const;
};

}  // namespace cv::oclfilters

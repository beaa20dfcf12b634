#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "graph/node.hpp"

namespace cv::oclfilters {

/// One float per pixel, computed from earlier instructions.
struct Instruction {
    Op op;
    std::vector<int> operands{};
    /// The source of an INPUT, the plane that AT reads, a place in `parameters`, a statistic, the
    /// table of a LOOK_UP, or the depth of TO_DEPTH. For a LOOK_UP_CONSTANT, the first of its
    /// entries.
    int index = 0;
    /// The channel of an INPUT or a LOOK_UP. For a LOOK_UP_CONSTANT, it is the last entry.
    int channel = 0;
    Point offset{};  ///< The offset of an AT, or of an INPUT that lies too far away for a plane.
    /// The value of a NUMBER. A SUM is a chain of fused multiply-adds that starts from this number,
    /// and adds it again at the end.
    float number = 0;
    std::vector<float> weights{};
};

/// A loop over pixels. Its results are planes, which later stages read at any offset.
struct Stage {
    std::vector<Instruction> code;
    /// The instructions that give the results. In the last stage, those are the channels of each
    /// output in turn.
    std::vector<int> results;
    int firstPlane = 0;
    Size margin;  ///< The reach of the halo around the output that this stage also computes.
};

/// What one fused pass computes, channel by channel. A caller's formula may become several of
/// these. Both backends run it as it stands.
///
/// Each depth of nested neighbourhoods is a stage, so nesting adds work instead of multiplying it.
struct Formula {
    struct Operand {
        int type;
        Size reach;
    };

    std::vector<Operand> sources;
    std::vector<int> tableTypes;
    /// How many rows of statistics are joined into the one row that it reads.
    int statisticRows = 0;
    std::vector<float> constants;  ///< The entries of its own tables.
    std::vector<int> parameters;   ///< The graph's number for each of those that it reads.
    std::vector<int> outputTypes;  ///< Only a Formula that reads no neighbours has several outputs.
    std::vector<Stage> stages;

    /// Whether every channel is computed alike from the same channel of the same pixel. The code is
    /// then for one channel, and runs on rows of samples.
    bool isPerSample = false;

    /// The pass reads the sources first, then the tables, and then the statistics. With no sources
    /// it still reads one image first, for its size.
    [[nodiscard]] int firstTable() const { return std::max(static_cast<int>(sources.size()), 1); }
    [[nodiscard]] bool readsTables() const {
        return !tableTypes.empty() || statisticRows > 0 || !constants.empty();
    }
    [[nodiscard]] int planes() const { return stages.back().firstPlane; }
    [[nodiscard]] bool uses(Op op) const;
    [[nodiscard]] bool readsNeighbours() const;

    /// The cost of a pixel, counted as one step for each instruction and each weight.
    [[nodiscard]] double steps() const {
        size_t steps = 0;
        for (const Stage& stage : stages) {
            for (const Instruction& instruction : stage.code) {
                steps += 1 + instruction.weights.size();
            }
        }
        return static_cast<double>(steps);
    }

    /// How many channels the code has for an image of this type.
    [[nodiscard]] int channelsOf(int type) const { return isPerSample ? 1 : CV_MAT_CN(type); }
};

}  // namespace cv::oclfilters

#include "pipeline/ocl/window.hpp"

#include "ocl/launch.hpp"

namespace cv::oclfilters {
namespace {

/// More rows keep more loads in flight and share more neighbours, until registers run out or the
/// code grows too long.
int itemRowsFor(const Formula& formula) {
    constexpr int MAX_LOADED_WORDS = 32;
    constexpr int MAX_UNROLLED_INSTRUCTIONS = 320;
    int words = 0;
    for (const Formula::Operand& source : formula.sources) {
        words += formula.isPerSample ? CV_ELEM_SIZE1(source.type) : CV_ELEM_SIZE(source.type);
    }
    int instructions = 0;
    for (const Stage& stage : formula.stages) {
        instructions = std::max(instructions, static_cast<int>(stage.code.size()));
    }
    // Without planes, 16 rows take a tenth less time than 8 for pipeline_pointwise on an H100.
    int rows = formula.planes() == 0 ? 16 : 8;
    while (rows > 1 &&
           (rows * words > MAX_LOADED_WORDS || rows * instructions > MAX_UNROLLED_INSTRUCTIONS)) {
        rows /= 2;
    }
    return rows;
}

}  // namespace

std::optional<Window> Window::choose(const Formula& formula, int localBytes) {
    const Size margin = marginInQuads(formula.stages.front());
    const int itemRows = itemRowsFor(formula);
    const int channels = formula.channelsOf(formula.outputTypes.front());

    std::optional<Window> best;
    double bestScore = 0;
    for (int quads = GROUP_SIZE; quads >= 16; quads /= 2) {
        for (int rows = itemRows; rows <= 64; rows += itemRows) {
            // Whole chunks of 16 bytes are stored fastest.
            const Size tile(roundDown(4 * (quads - 2 * margin.width), 16),
                            rows - 2 * margin.height);
            if (tile.empty()) {
                continue;
            }
            const size_t planeBytes = sizeof(Vec4f) * formula.planes() * (rows * quads + 2);
            const size_t listBytes = sizeof(int64_t) * formula.sources.size() * (rows + itemRows);
            const size_t bytes = planeBytes + listBytes +
                                 device::tileBytes(CV_MAT_DEPTH(formula.outputTypes.front()),
                                                   tile.height, tile.width * channels);
            if (bytes > static_cast<size_t>(localBytes)) {
                break;
            }
            // Local memory limits how many groups can hide each other's waits.
            const int rounds = ceilDiv(quads * rows / itemRows, GROUP_SIZE);
            const double useful = tile.area() / (4.0 * rounds * GROUP_SIZE * itemRows);
            const double score = useful / (4 + static_cast<double>(bytes) / PROMISED_BYTES);
            if (score > bestScore) {
                best = Window{tile, itemRows};
                bestScore = score;
            }
        }
    }
    return best;
}

}  // namespace cv::oclfilters

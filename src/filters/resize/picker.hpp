#pragma once

#include <array>
#include <vector>

#include "filters/resize/tap_table.hpp"

namespace cv::oclfilters::cpu {

/// Copies the pixels under the taps of each output, one output after another. Every row is read
/// alike, so the copies are planned once, as byte shuffles that each serve as many as they can.
/// Where a shuffle would serve only one output, a plain copy is quicker.
class Picker {
public:
    /// Reads a vector at `from`, and writes its bytes in this order at `to`.
    struct Move {
        static constexpr int BYTES = 16;

        int from;
        int to;
        std::array<uint8_t, BYTES> order;
    };

    Picker(const TapTable& table, Range outputs, int pixelBytes);

    /// `row` starts at the first output's first tap. The next row of the output is likely to read
    /// the source `ahead` bytes on.
    void pick(const uchar* row, size_t ahead, uchar* out) const;

private:
    int runBytes_;              ///< Under the taps of one output.
    std::vector<int> offsets_;  ///< Of each run, if they are copied one by one.
    std::vector<Move> moves_;   ///< The last only marks the end of the output.
    /// This many moves at the start can load and store a whole vector without leaving either row.
    size_t wholeMoves_ = 0;
};

}  // namespace cv::oclfilters::cpu

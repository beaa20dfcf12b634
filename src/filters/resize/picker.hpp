#pragma once

#include <array>
#include <vector>

#include "filters/resize/tap_table.hpp"

namespace cv::oclfilters::cpu {

/// Copies the pixels under the taps of each output, one output after another. Every row is read
/// alike, so the copies are planned once, as byte shuffles that each serve as many as they can.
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

    /// `row` starts at the first output's first tap.
    void pick(const uchar* row, uchar* out) const;

private:
    std::vector<Move> moves_;  ///< The last only marks the end of the output.
    /// This many moves at the start can load and store a whole vector without leaving either row.
    size_t wholeMoves_;
};

}  // namespace cv::oclfilters::cpu

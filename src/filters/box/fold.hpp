#pragma once

#include <vector>

#include "core/border.hpp"

namespace cv::oclfilters {

/// A window that is much longer than an axis shows the same few pixels over and over. This splits
/// it into a short window, and the taps that show the same pixels wherever the window lies.
struct Fold {
    /// The taps of the short window. They include the anchor, and are no fewer than the axis has
    /// pixels.
    Range kept;
    /// For each pixel of the axis, how many of the other taps show it.
    std::vector<int> repeats{};

    static Fold of(int taps, int anchor, int length, int border) {
        const Axis axis = Axis::make(0, length, length, border);
        Fold fold{{0, taps}};
        if (taps <= 6 * int64_t{length}) {
            return fold;
        }
        if (axis.period > 0) {
            const int dropped = taps / axis.period - 2;
            fold.kept.start = std::min(anchor / axis.period, dropped) * axis.period;
            fold.kept.end = fold.kept.start + taps - dropped * axis.period;
        } else {
            fold.kept = {std::max(anchor - length, 0), std::min(anchor + length + 1, taps)};
        }
        fold.repeats.resize(length);
        for (int tap = 0; tap < taps && border != BORDER_CONSTANT; ++tap) {
            fold.repeats[axis.index(tap - anchor)] +=
                tap < fold.kept.start || tap >= fold.kept.end ? 1 : 0;
        }
        return fold;
    }
};

}  // namespace cv::oclfilters

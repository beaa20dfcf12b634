#pragma once

#include <hwy/base.h>

namespace cv::oclfilters {

/// Moves the sums of a window's columns down by a row. `leaving` is null while the window fills.
/// The compiler vectorises this for the target of each caller.
template <class Sample, class Sum>
HWY_INLINE void moveColumns(const Sample* HWY_RESTRICT entering, const Sample* HWY_RESTRICT leaving,
                            Sum* HWY_RESTRICT columns, size_t count) {
    for (size_t i = 0; i < count; ++i) {
        columns[i] += entering[i] - (leaving != nullptr ? leaving[i] : 0);
    }
}

}  // namespace cv::oclfilters

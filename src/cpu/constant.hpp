#pragma once

#include <cstddef>
#include <type_traits>

namespace cv::oclfilters::cpu {

/// Calls `visit` with the number as a constant if it is among these, and else with a constant 0.
template <size_t... COMMON, class Visit>
void withConstant(size_t number, const Visit& visit) {
    if (!((number == COMMON && (visit(std::integral_constant<size_t, COMMON>()), true)) || ...)) {
        visit(std::integral_constant<size_t, 0>());
    }
}

}  // namespace cv::oclfilters::cpu

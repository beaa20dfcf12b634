#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/prefetch.hpp"

namespace cv::oclfilters::cpu {

/// The loop takes up to 32 samples at a time, and the last vector among them may run over.
constexpr size_t SPARE_PREFIXES = 48;

/// Sets prefixes[i + channels] to prefixes[i] + values[i], for each i below `count`. The first
/// pixel's prefixes must be zero, and sums wrap around. Both rows need room for SPARE_PREFIXES
/// more.
///
/// The loop stays in the cache, so meanwhile it fetches as many samples of the `upcoming` rows.
void sumPrefixes(const int* values, size_t count, size_t channels, uint32_t* prefixes,
                 std::array<Upcoming, 2> upcoming);
void sumPrefixes(const int* values, size_t count, size_t channels, uint64_t* prefixes,
                 std::array<Upcoming, 2> upcoming);

}  // namespace cv::oclfilters::cpu

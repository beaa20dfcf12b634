#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/prefetch.hpp"

namespace cv::oclfilters::cpu {

/// The loop takes up to this many samples at a time, so it may run over by fewer than that.
constexpr size_t PREFIX_BATCH = 32;

/// Sets prefixes[i + channels] to prefixes[i] + values[i], for each i below `count`. The first
/// pixel's prefixes must be zero, and sums wrap around. Both rows need room for PREFIX_BATCH more.
///
/// The loop stays in the cache, so with up to four channels it prefetches from the `upcoming` rows.
void sumPrefixes(const int* values, size_t count, size_t channels, uint32_t* prefixes,
                 std::array<Upcoming, 2> upcoming);
void sumPrefixes(const int* values, size_t count, size_t channels, uint64_t* prefixes,
                 std::array<Upcoming, 2> upcoming);

}  // namespace cv::oclfilters::cpu

#pragma once

#include <cstdint>

#include <hwy/cache_control.h>

namespace cv::oclfilters::cpu {

/// Asks for the cache line that lies `ahead` bytes on. The address may be past the end of a buffer.
/// Prefetching it is harmless, but C++ forbids such a pointer, so we add integers.
HWY_INLINE void prefetch(const void* from, size_t ahead) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(from) + ahead));
}

/// The same for all the lines of a run of `bytes`.
HWY_INLINE void prefetch(const void* from, size_t ahead, size_t bytes) {
    constexpr size_t LINE_BYTES = 64;
    for (size_t line = 0; line < bytes; line += LINE_BYTES) {
        prefetch(from, ahead + line);
    }
}

/// The source row that a loop will need next. While the loop reads only from the cache, it keeps
/// the memory busy by fetching that row, and the output that it is about to write.
struct Upcoming {
    const void* row = nullptr;
    size_t sampleBytes = 0;

    /// Call this before computing the `count` outputs that start at index `at`.
    template <class Out>
    HWY_INLINE void fetch(const Out* out, size_t at, size_t count) const {
        constexpr size_t OUTPUT_AHEAD = 2048;
        prefetch(row, at * sampleBytes, count * sampleBytes);
        prefetch(out + at, OUTPUT_AHEAD, count * sizeof(Out));
    }
};

}  // namespace cv::oclfilters::cpu

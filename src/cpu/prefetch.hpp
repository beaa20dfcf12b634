#pragma once

#include <cstdint>

#include <hwy/cache_control.h>

namespace cv::oclfilters::cpu {

/// Asks for the cache line that lies `ahead` bytes on. That may be past the end of a buffer, where
/// a prefetch does no harm but no pointer may point.
HWY_INLINE void prefetch(const void* from, size_t ahead) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    hwy::Prefetch(reinterpret_cast<const char*>(reinterpret_cast<uintptr_t>(from) + ahead));
}

}  // namespace cv::oclfilters::cpu

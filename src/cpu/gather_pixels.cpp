#include "cpu/gather_pixels.hpp"

#include <cstring>

#include "cpu/constant.hpp"
#include "cpu/prefetch.hpp"

namespace cv::oclfilters::cpu {
namespace {

template <class Visit>
void withPixelBytes(size_t pixelBytes, const Visit& visit) {
    withConstant<1, 2, 3, 4, 6, 8, 12, 16>(pixelBytes, visit);
}

/// BYTES is 0 for any size.
template <size_t BYTES>
void gatherPixelsOf(const uint8_t* first, const int* offsets, size_t count, size_t pixelBytes,
                    size_t ahead, uint8_t* out) {
    constexpr size_t BATCH = 4;
    const size_t bytes = BYTES > 0 ? BYTES : pixelBytes;
    const auto copy = [=](size_t i) { std::memcpy(out + i * bytes, first + offsets[i], bytes); };
    size_t i = 0;
    HWY_UNROLL(2)
    for (; i + BATCH <= count; i += BATCH) {
        prefetch(first + offsets[i], ahead);
        HWY_UNROLL(4)
        for (size_t k = 0; k < BATCH; ++k) {
            copy(i + k);
        }
    }
    for (; i < count; ++i) {
        copy(i);
    }
}

}  // namespace

void gatherPixels(const uint8_t* first, const int* offsets, size_t count, size_t pixelBytes,
                  size_t ahead, uint8_t* out) {
    withPixelBytes(pixelBytes, [&](auto bytes) {
        gatherPixelsOf<bytes()>(first, offsets, count, pixelBytes, ahead, out);
    });
}

bool isQuickToGather(size_t pixelBytes) {
    bool hasLoop = false;
    withPixelBytes(pixelBytes, [&](size_t bytes) { hasLoop = bytes > 0; });
    return hasLoop;
}

}  // namespace cv::oclfilters::cpu

#pragma once

#include <cstddef>
#include <cstdint>

namespace cv::oclfilters::cpu {

/// Copies the pixels that start at these offsets from `first`, one after another. Meanwhile it
/// fetches what lies `ahead` bytes after them.
void gatherPixels(const uint8_t* first, const int* offsets, size_t count, size_t pixelBytes,
                  size_t ahead, uint8_t* out);

/// Whether gatherPixels has a loop for this size. For any other it calls memcpy for each pixel.
bool isQuickToGather(size_t pixelBytes);

}  // namespace cv::oclfilters::cpu

#include "run/overlap.hpp"

#include <utility>

namespace cv::oclfilters {
namespace {

struct Rows {
    size_t begin;
    size_t step;
    size_t rowBytes;
    size_t end;
};

template <class Image>
Rows rowsOf(const Image& image, size_t begin) {
    const size_t step = image.step;
    const size_t rowBytes = image.cols * image.elemSize();
    return {begin, step, rowBytes, begin + (image.rows - 1) * step + rowBytes};
}

bool overlap(Rows first, Rows second) {
    if (second.begin < first.begin) {
        std::swap(first, second);
    }
    if (second.begin >= first.end) {
        return false;
    }
    // Regions that lie side by side in one parent interleave without touching.
    const size_t column = (second.begin - first.begin) % first.step;
    return first.step != second.step || column < first.rowBytes ||
           column + second.rowBytes > first.step;
}

}  // namespace

bool overlap(const UMat& a, const UMat& b) {
    return overlap(device::Image::of(a, a.u), device::Image::of(b, b.u));
}

bool overlap(const Mat& a, const Mat& b) {
    return !a.empty() && !b.empty() &&
           overlap(rowsOf(a, reinterpret_cast<size_t>(a.data)),
                   rowsOf(b, reinterpret_cast<size_t>(b.data)));
}

bool overlap(const device::Image& a, const device::Image& b) {
    // Two buffers can still be one memory, when both come from Mat::getUMat.
    const bool comparable = a.buffer == b.buffer || (a.hostAddress != 0 && b.hostAddress != 0);
    return comparable &&
           overlap(rowsOf(a, a.hostAddress + a.offset), rowsOf(b, b.hostAddress + b.offset));
}

}  // namespace cv::oclfilters

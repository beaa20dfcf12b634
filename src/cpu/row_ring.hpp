#pragma once

#include <cstddef>
#include <vector>

namespace cv::oclfilters::cpu {

/// The newest rows of an image that is made from the top down, in memory that the caller owns.
template <class T>
class RowRing {
public:
    RowRing(T* first, int count, size_t pitch) : rows_(2 * count), count_(count) {
        // Each row is listed twice, so that `count` consecutive entries can start at any row.
        for (int i = 0; i < count; ++i) {
            rows_[i] = rows_[count + i] = first + i * pitch;
        }
    }

    /// Drops the oldest row, and returns its memory for the next.
    T* advance() {
        oldest_ = oldest_ + 1 == count_ ? 0 : oldest_ + 1;
        return aged(0);
    }

    /// The row that lies `age` rows above the newest.
    [[nodiscard]] T* aged(int age) const { return rows_[oldest_ + count_ - 1 - age]; }

    [[nodiscard]] T* const* fromOldest() const { return &rows_[oldest_]; }

private:
    std::vector<T*> rows_;
    int count_;
    int oldest_ = 0;
};

}  // namespace cv::oclfilters::cpu

#include "cpu/bordered_line.hpp"
#include "cpu/convert.hpp"
#include "cpu/depth.hpp"
#include "cpu/prefetch.hpp"
#include "cpu/strips.hpp"
#include "filters/box/float_box.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/box/float_box_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

constexpr int CHUNK = FloatBox::CHUNK;
using Line = FloatBox::Line;

// In the next two functions, `rowAt(i)` gives the samples of row i, counted from a chunk's first
// row. opencl/box/chunked_sums.cl has the same arithmetic.

template <class RowAt>
HWY_INLINE void sumChunk(const RowAt& rowAt, Line line, float* totals, size_t count) {
    forEachVector<float>(count, [=](auto d, size_t x) HWY_ATTR {
        auto total = hn::Zero(d);
        HWY_UNROLL(16)
        for (int i = 0; i < CHUNK; ++i) {
            total = fusedMulAdd(d, hn::Set(d, line.weight), loadAsFloats(d, rowAt(i) + x), total);
        }
        hn::StoreU(total, d, totals + x);
    });
}

/// Sums the windows that start in one chunk. `tailAt` counts from the first row of their tails. The
/// totals of the whole chunks, and the rows of `sums`, are `pitch` apart.
template <bool PREFETCHES, class RowAt, class TailAt>
HWY_INLINE void sumWindows(const RowAt& rowAt, const TailAt& tailAt, const float* totals, Line line,
                           float* sums, size_t pitch, size_t count) {
    const int wholeChunks = line.wholeChunks();
    const int firstTail = line.taps % CHUNK;
    forEachVector<float>(count, [=](auto d, size_t x) HWY_ATTR {
        using V = hn::Vec<decltype(d)>;
        const auto add = [&](const auto* row, V sum) HWY_ATTR {
            // The hardware prefetcher does not follow this many rows.
            if constexpr (PREFETCHES) {
                cpu::prefetch(row + x, 256);
            }
            return fusedMulAdd(d, hn::Set(d, line.weight), loadAsFloats(d, row + x), sum);
        };
        const auto store = [&](int i, V sum) HWY_ATTR {
            hn::StoreU(hn::Mul(sum, hn::Set(d, line.scale)), d, sums + i * pitch + x);
        };
        if (line.taps < CHUNK) {
            for (int i = 0; i < CHUNK; ++i) {
                V sum = hn::Zero(d);
                for (int tap = 0; tap < line.taps; ++tap) {
                    sum = add(rowAt(i + tap), sum);
                }
                store(i, sum);
            }
            return;
        }
        std::array<V, CHUNK> heads;
        V head = hn::Zero(d);
        HWY_UNROLL(16)
        for (int i = CHUNK - 1; i >= 0; --i) {
            heads[i] = head = add(rowAt(i), head);
        }
        V whole = hn::Zero(d);
        for (int group = 0; group < wholeChunks; group += FloatBox::GROUP) {
            V part = hn::Zero(d);
            for (int chunk = group; chunk < std::min(group + FloatBox::GROUP, wholeChunks);
                 ++chunk) {
                part = hn::Add(part, hn::LoadU(d, totals + chunk * pitch + x));
            }
            whole = hn::Add(whole, part);
        }
        V tail = hn::Zero(d);
        for (int i = 0; i < firstTail; ++i) {
            tail = add(tailAt(i), tail);
        }
        HWY_UNROLL(16)
        for (int i = 0; i < CHUNK; ++i) {
            store(i, hn::Add(hn::Add(heads[i], tail), whole));
            tail = add(tailAt(firstTail + i), tail);
        }
    });
}

/// `rows` and `cols` are multiples of 4.
void transposeFloats(const float* from, size_t fromPitch, float* to, size_t toPitch, size_t rows,
                     size_t cols) {
#if HWY_TARGET == HWY_SCALAR
    for (size_t i = 0; i < rows * cols; ++i) {
        to[i % cols * toPitch + i / cols] = from[i / cols * fromPitch + i % cols];
    }
#else
    const hn::Full128<float> d;
    for (size_t y = 0; y < rows; y += 4) {
        for (size_t x = 0; x < cols; x += 4) {
            const auto row = [&](size_t i)
                                 HWY_ATTR { return hn::LoadU(d, from + (y + i) * fromPitch + x); };
            const std::array pairs{
                hn::InterleaveLower(row(0), row(2)), hn::InterleaveLower(row(1), row(3)),
                hn::InterleaveUpper(d, row(0), row(2)), hn::InterleaveUpper(d, row(1), row(3))};
            float* const first = to + x * toPitch + y;
            hn::StoreU(hn::InterleaveLower(pairs[0], pairs[1]), d, first);
            hn::StoreU(hn::InterleaveUpper(d, pairs[0], pairs[1]), d, first + toPitch);
            hn::StoreU(hn::InterleaveLower(pairs[2], pairs[3]), d, first + 2 * toPitch);
            hn::StoreU(hn::InterleaveUpper(d, pairs[2], pairs[3]), d, first + 3 * toPitch);
        }
    }
#endif
}

/// Computes one tile, a chunk of rows at a time. Their sums down are transposed, so that the sums
/// across take one row in each lane.
template <class Sample>
class TileSums {
public:
    /// The first window starts at the pixel `first`.
    TileSums(const Source<Mat>& source, Point first, Line across, Line down, Mat output)
        : output_(std::move(output)),
          channels_(output_.channels()),
          across_(across),
          down_(down),
          start_(roundDown(first.x, CHUNK), roundDown(first.y, CHUNK)),
          skipped_(first - start_),
          chunks_(ceilDiv(skipped_.x + output_.cols, CHUNK),
                  ceilDiv(skipped_.y + output_.rows, CHUNK)),
          linePixels_((chunks_.width + across.wholeChunks() + 2) * CHUNK),
          rows_(source),
          line_(source, first.x, output_.cols + across.taps - 1),
          totalsDown_(chunks_.height + down.wholeChunks(),
                      cpu::cacheFriendlyPitch(linePixels_ * channels_)),
          sums_(CHUNK, totalsDown_.cols, 0.0F),
          turned_(linePixels_, channels_ * CHUNK),
          totalsAcross_(chunks_.width + across.wholeChunks(), turned_.cols),
          chunkSums_(CHUNK, turned_.cols) {}

    void compute() {
        for (int chunk = 0, totalled = 1; chunk < chunks_.height; ++chunk) {
            // A chunk is totalled just after it has served as a tail, while it is still in cache.
            for (; down_.wholeChunks() > 0 && totalled <= chunk + down_.wholeChunks(); ++totalled) {
                forEachRun(totalsDown_[totalled - 1], [&](int column, size_t count,
                                                          float* totals) HWY_ATTR {
                    const auto rows = rowsFrom(totalled, column);
                    sumChunk([&](int i) HWY_ATTR { return rows[i]; }, down_, totals, count);
                });
            }
            sumDown(chunk);
            sumAcross();
            for (int i = 0; i < CHUNK; ++i) {
                if (const int y = chunk * CHUNK + i - skipped_.y; y >= 0 && y < output_.rows) {
                    cpu::narrow(sums_[i] + skipped_.x * channels_, output_.ptr(y), output_.depth(),
                                output_.cols * channels_);
                }
            }
        }
    }

private:
    /// The rows of this chunk and the next, from a column of the buffer on.
    [[nodiscard]] std::array<const Sample*, 2 * size_t{CHUNK}> rowsFrom(int chunk,
                                                                        int column) const {
        std::array<const Sample*, 2 * size_t{CHUNK}> rows{};
        for (int i = 0; i < 2 * CHUNK; ++i) {
            rows[i] =
                reinterpret_cast<const Sample*>(rows_.at(start_.y + chunk * CHUNK + i, column));
        }
        return rows;
    }

    /// Visits the parts of a line that come from the buffer, with their counts of samples.
    template <class Visit>
    void forEachRun(float* line, const Visit& visit) const {
        line_.produce(line + skipped_.x * channels_, channels_,
                      [&](int column, size_t count, float* out)
                          HWY_ATTR { visit(column, count * channels_, out); });
    }

    void sumDown(int chunk) {
        forEachRun(sums_[0], [&](int column, size_t count, float* sums) HWY_ATTR {
            const auto heads = rowsFrom(chunk, column);
            const auto tails = rowsFrom(chunk + 1 + down_.wholeChunks(), column);
            sumWindows<true>(
                [&](int i) HWY_ATTR { return heads[i]; }, [&](int i) HWY_ATTR { return tails[i]; },
                totalsDown_[chunk] + (sums - sums_[0]), down_, sums, sums_.cols, count);
        });
        for (int i = 0; i < CHUNK; ++i) {
            line_.complete(sums_[i] + skipped_.x * channels_, channels_);
        }
    }

    void sumAcross() {
        const size_t pitch = turned_.cols;
        const auto pixelsFrom = [&](int chunk) HWY_ATTR {
            return [first = turned_[chunk * CHUNK], pitch](int i)
                       HWY_ATTR { return first + i * pitch; };
        };
        const size_t chunkSamples = CHUNK * channels_;
        for (int chunk = 0; chunk < linePixels_ / CHUNK; ++chunk) {
            transposeFloats(sums_[0] + chunk * chunkSamples, sums_.cols, turned_[chunk * CHUNK],
                            CHUNK, CHUNK, chunkSamples);
            if (across_.wholeChunks() > 0 && chunk > 0 && chunk <= totalsAcross_.rows) {
                sumChunk(pixelsFrom(chunk), across_, totalsAcross_[chunk - 1], pitch);
            }
        }
        for (int chunk = 0; chunk < chunks_.width; ++chunk) {
            sumWindows<false>(pixelsFrom(chunk), pixelsFrom(chunk + 1 + across_.wholeChunks()),
                              totalsAcross_[chunk], across_, chunkSums_[0], pitch, pitch);
            transposeFloats(chunkSums_[0], CHUNK, sums_[0] + chunk * chunkSamples, sums_.cols,
                            chunkSamples, CHUNK);
        }
    }

    Mat output_;
    int channels_;
    Line across_;
    Line down_;
    Point start_;    ///< The corner of the chunk in which the first window starts.
    Point skipped_;  ///< The windows of that chunk that lie before the tile.
    Size chunks_;
    int linePixels_;
    cpu::BorderedRows rows_;
    cpu::BorderedLine line_;
    Mat_<float> totalsDown_;
    Mat_<float> sums_;  ///< A chunk of rows: first their sums down, and then the results.
    /// The transposed sums. It has a row for each pixel across, which holds CHUNK sums for each
    /// channel in turn.
    Mat_<float> turned_;
    Mat_<float> totalsAcross_;
    Mat_<float> chunkSums_;
};

}  // namespace

void sumFloatBoxes(const Source<Mat>& source, Point first, Line across, Line down,
                   const Mat& output) {
    cpu::withNativeSample(source.pixels.depth(), [&](auto sample) HWY_ATTR {
        TileSums<decltype(sample)>(source, first, across, down, output).compute();
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(sumFloatBoxes);

void FloatBox::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // A chunk of rows should stay in the second-level cache, and a tile should be larger than its
    // halo.
    constexpr int BAND_SAMPLES = 2048;
    const Size tile = larger({BAND_SAMPLES / target.pixels.channels(), 256}, window_.size * 4);
    cpu::forEachTile(target, tile, [&](const Target<Mat>& part) {
        HWY_DYNAMIC_DISPATCH(sumFloatBoxes)
        (sources.front(), part.origin - window_.anchor, across_, down_, part.pixels);
    });
}

}  // namespace cv::oclfilters
#endif

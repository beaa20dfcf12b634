#include <cstring>
#include <utility>

#include "cpu/bordered_line.hpp"
#include "cpu/convert.hpp"
#include "cpu/strips.hpp"
#include "cpu/weighted_sum.hpp"
#include "filters/resize/resample.hpp"
#include "filters/resize/short_sums.hpp"
#include "filters/resize/sums_across.hpp"

namespace cv::oclfilters {
namespace {

template <size_t MOVED_BYTES>
void moveRuns(const uchar* row, const int* first, int count, size_t pixelBytes, size_t runBytes,
              uchar* out) {
    for (int i = 0; i < count; ++i, out += runBytes) {
        std::memcpy(out, row + (first[i] - first[0]) * pixelBytes, MOVED_BYTES);
    }
}

/// Copies the pixels under the taps of each output, one run after another. `row` starts at the
/// first.
void gatherTaps(const TapTable& table, Range outputs, const uchar* row, size_t pixelBytes,
                uchar* out) {
    const int* first = table.first() + outputs.start;
    const size_t runBytes = table.taps() * pixelBytes;
    // A copy of a constant size is a single move. It takes less than twice the run, and the next
    // overwrites the rest. So the runs near the end of either row must be copied exactly.
    const int count = outputs.size();
    int moved = static_cast<int>(
        std::upper_bound(first, first + count, first[count - 1] - table.taps()) - first);
    const auto move = runBytes == 1    ? moveRuns<1>
                      : runBytes == 2  ? moveRuns<2>
                      : runBytes <= 4  ? moveRuns<4>
                      : runBytes <= 8  ? moveRuns<8>
                      : runBytes <= 16 ? moveRuns<16>
                                       : moveRuns<32>;
    moved = runBytes <= 32 ? moved : 0;
    move(row, first, moved, pixelBytes, runBytes, out);
    for (int i = moved; i < count; ++i) {
        std::memcpy(out + i * runBytes, row + (first[i] - first[0]) * pixelBytes, runBytes);
    }
}

void pickStrip(const TapTable& x, const TapTable& y, const Source<Mat>& source,
               const Target<Mat>& strip) {
    Mat output = strip.pixels;
    const Range outputs(strip.origin.x, strip.origin.x + output.cols);
    const int* rows = y.first() + strip.origin.y;
    for (int row = 0; row < output.rows; ++row) {
        if (row > 0 && rows[row] == rows[row - 1]) {
            std::memcpy(output.ptr(row), output.ptr(row - 1), output.cols * output.elemSize());
        } else {
            const uchar* from = source.pixels.ptr(rows[row] - source.origin.y,
                                                  x.first()[outputs.start] - source.origin.x);
            gatherTaps(x, outputs, from, output.elemSize(), output.ptr(row));
        }
    }
}

/// Whether the outputs skip so much of a row that it pays to gather the rest before summing it.
bool isSparse(const TapTable& x, int channels) {
    constexpr int SKIPPED_SAMPLES = 16;
    return x.taps() <= TapTable::FEW_TAPS && x.mostStep() > x.taps() &&
           (x.mostStep() - x.taps()) * channels >= SKIPPED_SAMPLES;
}

/// Sums one band of columns after another.
template <class Sum>
class BandSums {
public:
    static constexpr int ROWS = cpu::SumsAcross<Sum>::ROWS;

    BandSums(const TapTable& x, const TapTable& y, const Source<Mat>& source, bool tiesUp)
        : x_(x),
          y_(y),
          source_(source),
          channels_(source.pixels.channels()),
          tiesUp_(tiesUp),
          across_(x, channels_, source.pixels.depth() >= CV_32F,
                  isSparse(x, source.pixels.channels())) {}

    void sumDownFirst(const Target<Mat>& band) {
        Mat output = band.pixels;
        const Range pixels = start(band, ROWS);
        const Range outputs(band.origin.x, band.origin.x + output.cols);
        const int summed = across_.isGathered ? outputs.size() * x_.taps() : pixels.size();
        Mat gathered(across_.isGathered ? y_.taps() : 0, summed, source_.pixels.type());
        const auto rowAt = [&](int y) {
            if (!across_.isGathered) {
                return sourcePixel(y, pixels.start);
            }
            const int slot = y % gathered.rows;
            gatherTaps(x_, outputs, sourcePixel(y, pixels.start), gathered.elemSize(),
                       gathered.ptr(slot));
            return std::as_const(gathered).ptr(slot);
        };
        for (int top = 0; top < output.rows; top += ROWS) {
            const int rows = std::min(ROWS, output.rows - top);
            for (int row = 0; row < rows; ++row) {
                listRows(band.origin.y + top + row, rowAt);
                cpu::evaluate(down_, source_.pixels.depth(), column(row, pixels.start),
                              DataType<Sum>::depth, summed * channels_);
            }
            if (!across_.isGathered) {
                listUpcoming(
                    band.origin.y + Range(top + rows, std::min(top + 2 * ROWS, output.rows)),
                    pixels);
            }
            across_.compute(sums_[0], sums_.step1());
            for (int row = 0; row < rows; ++row) {
                store(sums_[row], output.row(top + row));
            }
        }
    }

    /// The sums across are kept in a ring of twice ROWS, which holds the taps of any enlargement.
    void sumAcrossFirst(const Target<Mat>& band) {
        Mat output = band.pixels;
        const Range pixels = start(band, 2 * ROWS + 1);
        const Range rows = y_.needs({band.origin.y, band.origin.y + output.rows});
        const auto inRing = [&](int y) { return sums_[(y - rows.start) % (2 * ROWS)]; };
        for (int row = 0, summed = rows.start; row < output.rows; ++row) {
            for (; summed < y_.first()[band.origin.y + row] + y_.taps(); summed += ROWS) {
                for (int i = 0; i < std::min(ROWS, rows.end - summed); ++i) {
                    cpu::widen(sourcePixel(summed + i, pixels.start), source_.pixels.depth(),
                               column(i, pixels.start), pixels.size() * channels_);
                }
                across_.compute(inRing(summed), sums_.step1());
            }
            listRows(band.origin.y + row, inRing);
            if (tiesUp_) {
                cpu::evaluate(down_, DataType<Sum>::depth, sums_[2 * ROWS], DataType<Sum>::depth,
                              output.cols * channels_);
                store(sums_[2 * ROWS], output.row(row));
            } else {
                cpu::evaluate(down_, DataType<Sum>::depth, output.ptr(row), output.depth(),
                              output.cols * channels_);
            }
        }
    }

private:
    /// Returns the source pixels that the band reads in each row.
    Range start(const Target<Mat>& band, int rowsOfSums) {
        const Range outputs(band.origin.x, band.origin.x + band.pixels.cols);
        across_.setBand(outputs);
        sums_.create(rowsOfSums, cpu::cacheFriendlyPitch(outputs.size() * channels_ + 4));
        firstColumn_ = x_.span(outputs).start;
        return x_.needs(outputs);
    }

    [[nodiscard]] const uchar* sourcePixel(int y, int x) const {
        return source_.pixels.ptr(y - source_.origin.y, x - source_.origin.x);
    }

    Sum* column(int row, int x) { return across_.columns[row] + (x - firstColumn_) * channels_; }

    template <class RowAt>
    void listRows(int output, const RowAt& rowAt) {
        down_.rows.clear();
        down_.weights.clear();
        for (int tap = 0; tap < y_.taps(); ++tap) {
            if (const float weight = y_.weights(tap)[output]; weight != 0) {
                down_.rows.push_back(rowAt(y_.first()[output] + tap));
                down_.weights.push_back(weight);
            }
        }
        down_.blockEnds.front() = down_.rows.size();
    }

    /// The source rows that these outputs add to those of the output before them.
    void listUpcoming(Range outputs, Range pixels) {
        across_.upcoming.clear();
        across_.upcomingBytes = pixels.size() * source_.pixels.elemSize();
        for (int output = outputs.start; output < outputs.end; ++output) {
            const Range rows = y_.needs({output, output + 1});
            for (int y = std::max(rows.start, y_.needs({output - 1, output}).end); y < rows.end;
                 ++y) {
                across_.upcoming.push_back(sourcePixel(y, pixels.start));
            }
        }
    }

    void store(const Sum* sums, const Mat& row) const {
        cpu::narrow(sums, row.data, row.depth(), row.cols * channels_,
                    tiesUp_ ? cpu::Ties::UP : cpu::Ties::TO_EVEN);
    }

    const TapTable& x_;
    const TapTable& y_;
    const Source<Mat>& source_;
    int channels_;
    bool tiesUp_;
    cpu::SumsAcross<Sum> across_;
    cpu::WeightedSum<Sum> down_{{}, {}, {0}};
    Mat_<Sum> sums_;
    int firstColumn_ = 0;
};

template <class Sum>
void sumStrip(const TapTable& x, const TapTable& y, const Source<Mat>& source,
              const Target<Mat>& strip, bool acrossFirst, bool tiesUp) {
    // Of the source and of the output. Shorter runs of a row would defeat the prefetcher.
    constexpr int BAND_SAMPLES = 16384;
    const int channels = source.pixels.channels();
    const int bandPixels = std::max(BAND_SAMPLES / channels, TapTable::MAX_TAPS);
    const int mostCols = isSparse(x, channels) ? bandPixels / x.taps()
                                               : std::min(bandPixels, x.outputsWithin(bandPixels));
    const int cols = ceilDiv(strip.pixels.cols, ceilDiv(strip.pixels.cols, mostCols));
    BandSums<Sum> sums(x, y, source, tiesUp);
    for (int left = 0; left < strip.pixels.cols; left += cols) {
        const Target<Mat> band{
            strip.pixels.colRange(left, std::min(left + cols, strip.pixels.cols)),
            strip.origin + Point(left, 0)};
        acrossFirst ? sums.sumAcrossFirst(band) : sums.sumDownFirst(band);
    }
}

}  // namespace

void Resample::computeStrip(const Source<Mat>& source, const Target<Mat>& strip,
                            bool tiesUp) const {
    const int depth = source.pixels.depth();
    const int channels = source.pixels.channels();
    if (arithmetic_ == Arithmetic::PICKS) {
        pickStrip(*x_, *y_, source, strip);
    } else if (arithmetic_ == Arithmetic::FIXED_POINT || depth == CV_64F) {
        sumStrip<double>(*x_, *y_, source, strip, sumsAcrossFirst(), tiesUp);
    } else if (depth == CV_8U && strip.pixels.depth() == CV_8U && !isSparse(*x_, channels) &&
               cpu::canSumInShorts(*x_, *y_, channels)) {
        cpu::sumInShorts(*x_, *y_, source, strip, tiesUp);
    } else {
        sumStrip<float>(*x_, *y_, source, strip, sumsAcrossFirst(), tiesUp);
    }
}

void Resample::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Rect needed = needs(0, target.area());
    CV_Assert((needed & Rect(sources.front().origin, sources.front().pixels.size())) == needed);
    // Strips have whole batches of rows, and in an enlargement enough to share their source rows.
    constexpr int BATCH = BandSums<float>::ROWS;
    const int leastBatches = sumsAcrossFirst() ? 4 : 1;
    forEachRounding(target, [&](const Target<Mat>& part, bool tiesUp) {
        const int rows = part.pixels.rows;
        const double rowSamples =
            1.0 * part.pixels.cols * part.pixels.channels() * x_->taps() * ceilDiv(y_->taps(), 4);
        cpu::forEachStrip(
            ceilDiv(rows, BATCH), BATCH * rowSamples, leastBatches, [&](Range batches) {
                const Range strip(batches.start * BATCH, std::min(batches.end * BATCH, rows));
                computeStrip(sources.front(),
                             {part.pixels.rowRange(strip), part.origin + Point(0, strip.start)},
                             tiesUp);
            });
    });
}

}  // namespace cv::oclfilters

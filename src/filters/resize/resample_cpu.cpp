#include <cfloat>
#include <cstring>
#include <optional>
#include <utility>

#include "cpu/bordered_line.hpp"
#include "cpu/convert.hpp"
#include "cpu/strips.hpp"
#include "cpu/weighted_sum.hpp"
#include "filters/resize/few_taps.hpp"
#include "filters/resize/halving.hpp"
#include "filters/resize/picker.hpp"
#include "filters/resize/resample.hpp"
#include "filters/resize/short_sums.hpp"
#include "filters/resize/sums_across.hpp"

namespace cv::oclfilters {
namespace {

/// A band has at most this many samples, in the source and in the output. Shorter runs of a row
/// would defeat the prefetcher.
constexpr int BAND_SAMPLES = 16384;

/// How far down the source the reads move after this row of the output.
int rowsToNext(const TapTable& y, int output) {
    return std::max(y.first()[std::min(output + 1, y.length() - 1)] - y.first()[output], 1);
}

void pickBand(const TapTable& x, const TapTable& y, const Source<Mat>& source,
              const Target<Mat>& band) {
    Mat output = band.pixels;
    const Range outputs(band.origin.x, band.origin.x + output.cols);
    const cpu::Picker picker(x, outputs, static_cast<int>(output.elemSize()));
    const int* rows = y.first() + band.origin.y;
    for (int row = 0; row < output.rows; ++row) {
        if (row > 0 && rows[row] == rows[row - 1]) {
            std::memcpy(output.ptr(row), output.ptr(row - 1), output.cols * output.elemSize());
        } else {
            picker.pick(source.pixels.ptr(rows[row] - source.origin.y,
                                          x.first()[outputs.start] - source.origin.x),
                        source.pixels.step * rowsToNext(y, band.origin.y + row), output.ptr(row));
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
        std::optional<cpu::Picker> picker;
        if (across_.isGathered) {
            picker.emplace(x_, outputs, static_cast<int>(gathered.elemSize()));
        }
        const auto rowAt = [&](int y, int outputRow) {
            if (!picker) {
                return sourcePixel(y, pixels.start);
            }
            const int slot = y % gathered.rows;
            picker->pick(sourcePixel(y, pixels.start),
                         source_.pixels.step * rowsToNext(y_, outputRow), gathered.ptr(slot));
            return std::as_const(gathered).ptr(slot);
        };
        for (int top = 0; top < output.rows; top += ROWS) {
            const int rows = std::min(ROWS, output.rows - top);
            for (int row = 0; row < rows; ++row) {
                const int outputRow = band.origin.y + top + row;
                listRows(outputRow, [&](int y) { return rowAt(y, outputRow); });
                cpu::evaluate(down_, source_.pixels.depth(), column(row, pixels.start),
                              DataType<Sum>::depth, summed * channels_);
            }
            if (!across_.isGathered) {
                listUpcomingFor(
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
        // The sums are exact multiples of a step that is at most a half. Adding half of that step
        // makes ties round up and changes no other result, provided that a float has room for the
        // extra bit.
        const int fractionBits = std::max(x_.fractionBits() + y_.fractionBits(), 1) + 1;
        const bool addsBit = tiesUp_ && 8 * output.elemSize1() + fractionBits <= FLT_MANT_DIG;
        down_.delta = addsBit ? std::ldexp(Sum{1}, -fractionBits) : 0;
        const auto inRing = [&](int y) { return sums_[(y - rows.start) % (2 * ROWS)]; };
        for (int row = 0, summed = rows.start; row < output.rows; ++row) {
            for (; summed < y_.first()[band.origin.y + row] + y_.taps(); summed += ROWS) {
                for (int i = 0; i < std::min(ROWS, rows.end - summed); ++i) {
                    cpu::widen(sourcePixel(summed + i, pixels.start), source_.pixels.depth(),
                               column(i, pixels.start), pixels.size() * channels_);
                }
                across_.upcoming.clear();
                addUpcoming({summed + ROWS, std::min(summed + 2 * ROWS, rows.end)}, pixels);
                across_.compute(inRing(summed), sums_.step1());
            }
            listRows(band.origin.y + row, inRing);
            if (tiesUp_ && !addsBit) {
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
        sums_.create(rowsOfSums,
                     cpu::cacheFriendlyPitch(outputs.size() * channels_ + cpu::MOST_LANES));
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

    void addUpcoming(Range rows, Range pixels) {
        across_.upcomingBytes = pixels.size() * source_.pixels.elemSize();
        for (int y = rows.start; y < rows.end; ++y) {
            across_.upcoming.push_back(sourcePixel(y, pixels.start));
        }
    }

    /// The source rows that these outputs add to those of the output before them.
    void listUpcomingFor(Range outputs, Range pixels) {
        across_.upcoming.clear();
        for (int output = outputs.start; output < outputs.end; ++output) {
            const Range rows = y_.needs({output, output + 1});
            addUpcoming({std::max(rows.start, y_.needs({output - 1, output}).end), rows.end},
                        pixels);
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
    const int channels = source.pixels.channels();
    // The ring of an enlargement has to fit the second-level cache with room to spare.
    const int bandSamples = acrossFirst ? BAND_SAMPLES / 4 : BAND_SAMPLES;
    const int bandPixels = std::max(bandSamples / channels, TapTable::MAX_TAPS);
    const int mostCols = isSparse(x, channels) ? bandPixels / x.taps()
                                               : std::min(bandPixels, x.outputsWithin(bandPixels));
    const int cols = ceilDiv(strip.pixels.cols, ceilDiv(strip.pixels.cols, mostCols));
    BandSums<Sum> sums(x, y, source, tiesUp);
    for (int left = 0; left < strip.pixels.cols; left += cols) {
        const Target<Mat> band{
            strip.pixels.colRange(left, std::min(left + cols, strip.pixels.cols)),
            strip.origin + Point(left, 0)};
        if (acrossFirst) {
            sums.sumAcrossFirst(band);
        } else if (std::is_same_v<Sum, float> && cpu::canSumFewTaps(x, y, band)) {
            cpu::sumFewTaps(x, y, source, band, tiesUp);
        } else {
            sums.sumDownFirst(band);
        }
    }
}

}  // namespace

void Resample::computeStrip(const Source<Mat>& source, const Target<Mat>& strip,
                            bool tiesUp) const {
    const int depth = source.pixels.depth();
    const int channels = source.pixels.channels();
    if (arithmetic_ == Arithmetic::PICKS) {
        cpu::forEachBand(strip, BAND_SAMPLES / channels,
                         [&](const Target<Mat>& band) { pickBand(*x_, *y_, source, band); });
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
    // Strips have whole batches of rows. An enlargement needs several to share its source rows, and
    // picks need several to repay the planning of their shuffles.
    constexpr int BATCH = BandSums<float>::ROWS;
    const int leastBatches = sumsAcrossFirst() || arithmetic_ == Arithmetic::PICKS ? 4 : 1;
    const Size halved =
        cpu::halvedPart(*x_, *y_, sources.front().pixels.type(), target.pixels.type());
    splitAt(tiesUp_, target, [&](const Target<Mat>& part, bool tiesUp) {
        const int rows = part.pixels.rows;
        const double rowSamples =
            1.0 * part.pixels.cols * part.pixels.channels() * x_->taps() * ceilDiv(y_->taps(), 4);
        cpu::forEachStrip(
            ceilDiv(rows, BATCH), BATCH * rowSamples, leastBatches, [&](Range batches) {
                const Range strip(batches.start * BATCH, std::min(batches.end * BATCH, rows));
                const Target<Mat> whole{part.pixels.rowRange(strip),
                                        part.origin + Point(0, strip.start)};
                splitAt(halved, whole, [&](const Target<Mat>& piece, bool isHalved) {
                    if (isHalved) {
                        cpu::halve(sources.front(), piece, tiesUp);
                    } else {
                        computeStrip(sources.front(), piece, tiesUp);
                    }
                });
            });
    });
}

}  // namespace cv::oclfilters

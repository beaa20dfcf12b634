#include <cstring>

#include "cpu/bordered_line.hpp"
#include "cpu/convert.hpp"
#include "cpu/strips.hpp"
#include "cpu/weighted_sum.hpp"
#include "filters/resize/resample.hpp"
#include "filters/resize/short_sums.hpp"
#include "filters/resize/sums_across.hpp"

namespace cv::oclfilters {
namespace {

/// Copies of a constant size are single moves. A pixel of three samples moves as four, and the next
/// overwrites the extra one, so this takes none that ends a row of the source or of the output.
template <size_t BYTES, size_t MOVED = BYTES>
void pickPixels(const uchar* row, const int* first, int left, int count, uchar* out) {
    for (int x = 0; x < count; ++x) {
        std::memcpy(out + x * BYTES, row + (first[x] - left) * BYTES, MOVED);
    }
}

void pickStrip(const TapTable& across, const TapTable& down, const Source<Mat>& source,
               const Target<Mat>& strip) {
    Mat output = strip.pixels;
    const size_t bytes = output.elemSize();
    const int* first = across.first() + strip.origin.x;
    const int* rows = down.first() + strip.origin.y;
    const int left = source.origin.x;
    const auto inner = static_cast<int>(
        std::lower_bound(first, first + output.cols, first[output.cols - 1]) - first);
    const auto pickInner = [&]() -> decltype(&pickPixels<1>) {
        switch (bytes) {
        case 1:
            return pickPixels<1>;
        case 2:
            return pickPixels<2>;
        case 3:
            return pickPixels<3, 4>;
        case 4:
            return pickPixels<4>;
        case 6:
            return pickPixels<6, 8>;
        case 8:
            return pickPixels<8>;
        case 12:
            return pickPixels<12, 16>;
        case 16:
            return pickPixels<16>;
        default:
            return nullptr;
        }
    }();
    for (int y = 0; y < output.rows; ++y) {
        uchar* out = output.ptr(y);
        if (y > 0 && rows[y] == rows[y - 1]) {
            std::memcpy(out, output.ptr(y - 1), output.cols * bytes);
            continue;
        }
        const uchar* row = source.pixels.ptr(rows[y] - source.origin.y);
        if (pickInner != nullptr) {
            pickInner(row, first, left, inner, out);
        }
        for (int x = pickInner != nullptr ? inner : 0; x < output.cols; ++x) {
            std::memcpy(out + x * bytes, row + (first[x] - left) * bytes, bytes);
        }
    }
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
          across_(x, channels_, source.pixels.depth() >= CV_32F) {}

    void sumDownFirst(const Target<Mat>& band) {
        Mat output = band.pixels;
        const Range pixels = start(band, ROWS);
        for (int top = 0; top < output.rows; top += ROWS) {
            const int rows = std::min(ROWS, output.rows - top);
            for (int row = 0; row < rows; ++row) {
                listRows(band.origin.y + top + row,
                         [&](int y) { return sourcePixel(y, pixels.start); });
                cpu::evaluate(down_, source_.pixels.depth(), column(row, pixels.start),
                              DataType<Sum>::depth, pixels.size() * channels_);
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

}  // namespace

void Resample::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // Of the source and of the output. Shorter runs of a row would defeat the prefetcher.
    constexpr int BAND_SAMPLES = 16384;
    const Source<Mat>& source = sources.front();
    const int bandPixels = std::max(BAND_SAMPLES / source.pixels.channels(), TapTable::MAX_TAPS);
    const int bandCols = std::min(bandPixels, x_->outputsWithin(bandPixels));
    const auto sumStrip = [&](auto sum, const Target<Mat>& strip, bool tiesUp) {
        BandSums<decltype(sum)> sums(*x_, *y_, source, tiesUp);
        const int cols = ceilDiv(strip.pixels.cols, ceilDiv(strip.pixels.cols, bandCols));
        for (int left = 0; left < strip.pixels.cols; left += cols) {
            const Target<Mat> band{
                strip.pixels.colRange(left, std::min(left + cols, strip.pixels.cols)),
                strip.origin + Point(left, 0)};
            sumsAcrossFirst() ? sums.sumAcrossFirst(band) : sums.sumDownFirst(band);
        }
    };
    forEachRounding(target, [&](const Target<Mat>& part, bool tiesUp) {
        const int width = std::max(part.pixels.cols, needs(0, part.area()).width);
        const double rowSamples = 1.0 * width * part.pixels.channels() * ceilDiv(y_->taps(), 4);
        // Strips have whole batches of rows.
        constexpr int BATCH = BandSums<float>::ROWS;
        cpu::forEachStrip(ceilDiv(part.pixels.rows, BATCH), BATCH * rowSamples,
                          sumsAcrossFirst() ? 4 : 1, [&](Range batches) {
                              const Range rows(batches.start * BATCH,
                                               std::min(batches.end * BATCH, part.pixels.rows));
                              const Target<Mat> strip{part.pixels.rowRange(rows),
                                                      part.origin + Point(0, rows.start)};
                              if (arithmetic_ == Arithmetic::PICKS) {
                                  pickStrip(*x_, *y_, source, strip);
                              } else if (source.pixels.depth() == CV_8U &&
                                         strip.pixels.depth() == CV_8U &&
                                         cpu::canSumInShorts(*x_, *y_, strip.pixels.channels())) {
                                  cpu::sumInShorts(*x_, *y_, source, strip, tiesUp);
                              } else if (arithmetic_ == Arithmetic::FIXED_POINT ||
                                         source.pixels.depth() == CV_64F) {
                                  sumStrip(double{}, strip, tiesUp);
                              } else {
                                  sumStrip(float{}, strip, tiesUp);
                              }
                          });
    });
}

}  // namespace cv::oclfilters

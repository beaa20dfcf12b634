#include <mutex>

#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "filters/statistics/kernel_text.hpp"
#include "filters/statistics/tallies.hpp"

namespace cv::oclfilters {
namespace {

using Binning = Counts::Binning;

/// With fewer pixels, clearing and adding up several copies of the bins costs more than they save.
constexpr int MANY_PIXELS = 4096;

/// One thread's counts, of fewer than 2^32 pixels.
class Bins {
public:
    Bins(const Counts::Options& options, const Sources<Mat>& sources, int bins, bool hasManyPixels)
        : options_(options),
          second_(sources.back().pixels),
          depth_(sources.front().pixels.depth()),
          channels_(sources.front().pixels.channels()),
          pitch_(bins + SPARE_BINS),
          copies_(hasManyPixels && depth_ == CV_8U && channels_ <= 4 ? BYTE_LANES / channels_ : 1),
          counts_(pitch_ * channels_ * copies_) {}

    /// `mask` is null, or has a byte for each pixel.
    void add(const uchar* pixels, const uchar* mask, size_t count) {
        if (copies_ > 1 && mask == nullptr) {
            return addBytes(pixels, count * channels_);
        }
        cpu::withSample(depth_, [&](auto sample) {
            const auto* samples = reinterpret_cast<const decltype(sample)*>(pixels);
            for (size_t channel = 0; channel < channels_; ++channel) {
                withBinning<decltype(sample)>(channel, [&](const auto& binOf) {
                    uint32_t* counts = &counts_[channel * pitch_];
                    for (size_t i = 0; i < count; ++i) {
                        const size_t bin = binOf(samples[i * channels_ + channel]);
                        ++counts[mask == nullptr || mask[i] != 0 ? bin : noBin()];
                    }
                });
            }
        });
    }

    void addTo(Mat table) const {
        for (size_t row = 0; row < channels_ * copies_; ++row) {
            auto* totals = table.ptr<Tally::Counter>(static_cast<int>(row % channels_));
            std::transform(totals, totals + table.cols, &counts_[row * pitch_], totals,
                           std::plus<>());
        }
    }

private:
    /// The first spare bin takes the samples that belong in no bin. The rest keep the rows off each
    /// other's cache sets.
    static constexpr size_t SPARE_BINS = 16;
    /// Neighbouring samples that are equal would wait for the same counter, so this many
    /// consecutive samples each have counters of their own. Every channel count from 1 to 4 divides
    /// this number.
    static constexpr size_t BYTE_LANES = 12;

    [[nodiscard]] size_t noBin() const { return pitch_ - SPARE_BINS; }

    void addBytes(const uchar* samples, size_t count) {
        constexpr size_t PITCH = 256 + SPARE_BINS;
        uint32_t* counts = counts_.data();
        size_t i = 0;
        for (; i + BYTE_LANES <= count; i += BYTE_LANES) {
            for (size_t lane = 0; lane < BYTE_LANES; ++lane) {
                ++counts[lane * PITCH + samples[i + lane]];
            }
        }
        for (; i < count; ++i) {
            ++counts[i % BYTE_LANES * PITCH + samples[i]];
        }
    }

    /// Calls `visit` with the function that gives a sample's bin.
    template <class Sample, class Visit>
    void withBinning(size_t channel, const Visit& visit) const {
        const size_t none = noBin();
        if (options_.binning == Binning::EDGES) {
            const double* edges = options_.edges.data();
            const double binsPerUnit = static_cast<double>(none) / (edges[none] - edges[0]);
            visit([=](double value) -> size_t {
                if (!(value >= edges[0] && value < edges[none])) {
                    return none;
                }
                const auto guess = static_cast<size_t>(static_cast<int>(
                    std::min(static_cast<double>(none - 1), (value - edges[0]) * binsPerUnit)));
                return value >= edges[guess] && value < edges[guess + 1]
                           ? guess
                           : std::upper_bound(edges, edges + none, value) - edges - 1;
            });
        } else if constexpr (std::is_integral_v<Sample>) {
            visit(
                [](Sample value) -> size_t { return value - std::numeric_limits<Sample>::min(); });
        } else if (options_.binning == Binning::HIGH_BITS) {
            visit([=](float value) {
                return std::isnan(value) ? none : kernel_text::keyOf(value) >> 16;
            });
        } else {
            visit([=, high = *second_.ptr<Tally::Counter>(static_cast<int>(channel))](float value) {
                const uint32_t key = kernel_text::keyOf(value);
                return std::isnan(value) || key >> 16 != high ? none : key & 0xffff;
            });
        }
    }

    const Counts::Options& options_;
    const Mat& second_;
    int depth_;
    size_t channels_;
    size_t pitch_;
    size_t copies_;
    std::vector<uint32_t> counts_;
};

/// Adds each pixel of `part` that lies in `area`, or reflects a pixel of it. Only `part` may run
/// past the image's edge.
void addPart(Bins& bins, const Source<Mat>& source, const Mat& mask, Rect area, Rect part) {
    const Axis across = source.wholeAxisX();
    const Axis down = source.wholeAxisY();
    const int insideEnd = std::clamp(area.br().x, part.x, part.br().x);
    for (int y = part.y; y < part.br().y; ++y) {
        const int row = down.index(y);
        if (row < area.y || row >= area.br().y) {
            continue;
        }
        const auto addRun = [&](int x, int count) {
            bins.add(source.pixels.ptr(row - source.origin.y, x - source.origin.x),
                     mask.empty() ? nullptr : mask.ptr(row, x), count);
        };
        if (insideEnd > part.x) {
            addRun(part.x, insideEnd - part.x);
        }
        for (int x = insideEnd; x < part.br().x; ++x) {
            if (area.contains(Point(across.index(x), row))) {
                addRun(across.index(x), 1);
            }
        }
    }
}

}  // namespace

void Counts::count(const Sources<Mat>& sources, Rect area, Mat table) const {
    const Source<Mat> source = sources.front().withBorder(BORDER_REFLECT_101);
    const Mat mask = options_.isMasked ? sources.back().pixels : Mat();
    const int channels = CV_MAT_CN(type_);
    const Size cell = cellIn(source.whole);
    const Rect walked = withReflections(area, source.whole);
    std::mutex mutex;

    const auto countCell = [&](int number) {
        const Point corner(number % options_.grid.width * cell.width,
                           number / options_.grid.width * cell.height);
        const Rect part = Rect(corner, cell) & walked;
        Mat totals = table.rowRange(number * channels, (number + 1) * channels);
        for (int channel = 0; channel < channels; ++channel) {
            std::fill_n(totals.ptr<Tally::Counter>(channel), totals.cols, 0);
        }
        if (part.empty()) {
            return;
        }
        // A strip should have more pixels than bins, which it must clear and add up.
        cpu::forEachStrip(
            part.height, part.width * channels, ceilDiv(4 * bins(), part.width), [&](Range strip) {
                const int batch = INT_MAX / part.width;
                for (int top = strip.start, rows = 0; top < strip.end; top += rows) {
                    rows = std::min(batch, strip.end - top);
                    Bins own(options_, sources, bins(), rows * part.width > MANY_PIXELS);
                    addPart(own, source, mask, area, {part.x, part.y + top, part.width, rows});
                    const std::lock_guard lock(mutex);
                    own.addTo(totals);
                }
            });
    };
    cpu::forEachStrip(options_.grid.area(), Size2d(cell).area() + bins(), 1, [&](Range cells) {
        for (int number = cells.start; number < cells.end; ++number) {
            countCell(number);
        }
    });
}

}  // namespace cv::oclfilters

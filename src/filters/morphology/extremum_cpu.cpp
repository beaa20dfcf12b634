#include "cpu/rank_keys.hpp"
#include "cpu/row_ring.hpp"
#include "cpu/strips.hpp"
#include "filters/morphology/extremum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/morphology/extremum_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rank_keys-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

template <class Key, Extreme EXTREME>
void foldKeys(const uchar* const* rows, size_t rowCount, Key* out, size_t count, bool isResult,
              cpu::Upcoming upcoming) {
    forEachVectorGroup<Key, 4>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
        if (isResult) {
            upcoming.fetch(out, at, vectors * hn::Lanes(d));
        }
        const auto load = [&](size_t row, size_t v) HWY_ATTR {
            return hn::LoadU(d, reinterpret_cast<const Key*>(rows[row]) + at + v * hn::Lanes(d));
        };
        std::array<hn::Vec<decltype(d)>, decltype(vectors)::value> best;
        HWY_UNROLL(4)
        for (size_t v = 0; v < best.size(); ++v) {
            best[v] = load(0, v);
        }
        for (size_t row = 1; row < rowCount; ++row) {
            HWY_UNROLL(4)
            for (size_t v = 0; v < best.size(); ++v) {
                best[v] = EXTREME == Extreme::MAXIMUM ? hn::Max(best[v], load(row, v))
                                                      : hn::Min(best[v], load(row, v));
            }
        }
        HWY_UNROLL(4)
        for (size_t v = 0; v < best.size(); ++v) {
            hn::StoreU(isResult ? samplesOf(d, best[v]) : best[v], d, out + at + v * hn::Lanes(d));
        }
    });
}

}  // namespace

/// A result is stored as samples, and any other row as keys.
void foldRows(Extreme extreme, int depth, const std::vector<const uchar*>& rows, uchar* out,
              size_t bytes, bool isResult, cpu::Upcoming upcoming) {
    cpu::withKey(depth, [&](auto key) HWY_ATTR {
        using Key = decltype(key);
        const auto fold = extreme == Extreme::MAXIMUM ? foldKeys<Key, Extreme::MAXIMUM>
                                                      : foldKeys<Key, Extreme::MINIMUM>;
        fold(rows.data(), rows.size(), reinterpret_cast<Key*>(out), bytes / sizeof(Key), isResult,
             upcoming);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(foldRows);

namespace {

/// The rows that a tile keeps should stay in the second-level cache.
constexpr int KEPT_BYTES = 384 << 10;
using cpu::VECTOR_BYTES;

/// The source's keys are the first layer, and each fold that grows them makes another. All layers
/// advance by one row for each row of the source, and keep only the rows that are still needed.
struct Layers {
    struct Tap {
        size_t layer;
        int age;  ///< How many rows it lies above the layer's newest.
        int x;
    };
    struct Layer {
        std::vector<Tap> taps;  ///< Of the fold that makes it.
        Size lost;              ///< How much smaller it is than the first layer.
        int keptRows = 1;
    };

    explicit Layers(const Element& element) : all(1) {
        for (const Level& level : element.levels()) {
            if (!level.grow.empty()) {
                const Size extent = extentOf(level.grow);
                Layer grown{{}, all.back().lost + extent};
                addTaps(level.grow, extent.height, grown.taps);
                all.push_back(std::move(grown));
            }
            addTaps(level.pick, element.size.height - 1 - all.back().lost.height, result);
        }
    }

    [[nodiscard]] int keptRows() const {
        int rows = 0;
        for (const Layer& layer : all) {
            rows += layer.keptRows;
        }
        return rows;
    }

    std::vector<Layer> all;
    std::vector<Tap> result;

private:
    /// Adds a tap into the last layer for each offset, and makes that layer keep enough rows. An
    /// offset whose y equals `newest` reads the layer's newest row.
    void addTaps(const std::vector<Point>& offsets, int newest, std::vector<Tap>& taps) {
        for (const Point offset : offsets) {
            taps.push_back({all.size() - 1, newest - offset.y, offset.x});
            all.back().keptRows = std::max(all.back().keptRows, taps.back().age + 1);
        }
    }
};

void computeTile(Extreme extreme, const Layers& layers, const Source<Mat>& source, const Mat& blank,
                 Rect area, Mat output) {
    const size_t pixelBytes = output.elemSize();
    // Each row has a spare vector, so that a fold can round its length up to whole vectors.
    const int words = static_cast<int>(divUp(area.width * pixelBytes + VECTOR_BYTES, sizeof(int)));
    const Mat storage(layers.keptRows(), cpu::cacheFriendlyPitch(words), CV_32S);
    const size_t pitch = storage.step;
    std::vector<cpu::RowRing<uchar>> rings;
    uchar* unused = storage.data;
    for (const Layers::Layer& layer : layers.all) {
        rings.emplace_back(unused, layer.keptRows, pitch);
        unused += layer.keptRows * pitch;
    }

    const cpu::KeyLines lines(source, area.x, area.width, blank);
    cpu::Upcoming upcoming;
    std::vector<const uchar*> rows;
    const auto fold = [&](const std::vector<Layers::Tap>& taps, uchar* out, size_t bytes,
                          bool isResult) {
        rows.resize(taps.size());
        std::transform(taps.begin(), taps.end(), rows.begin(), [&](const Layers::Tap& tap) {
            return rings[tap.layer].aged(tap.age) + tap.x * pixelBytes;
        });

        HWY_DYNAMIC_DISPATCH(foldRows)
        (extreme, output.depth(), rows, out, bytes, isResult, upcoming);
    };
    for (int y = 0; y < area.height; ++y) {
        lines.read(area.y + y, rings.front().advance());
        for (size_t i = 1; i < rings.size() && y >= layers.all[i].lost.height; ++i) {
            const size_t bytes = (area.width - layers.all[i].lost.width) * pixelBytes;
            fold(layers.all[i].taps, rings[i].advance(), alignSize(bytes, VECTOR_BYTES), false);
        }
        if (const int row = y - (area.height - output.rows); row >= 0) {
            upcoming = cpu::upcomingAt(source, area.tl() + Point(0, y + 1), output.channels());
            fold(layers.result, output.ptr(row), output.cols * pixelBytes, true);
        }
    }
}

}  // namespace

void Extremum::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Source<Mat>& source = sources.front();
    const Element element = element_.trimmedFor(source.whole);
    const Layers layers(element);
    const Size halo = element.size - Size(1, 1);

    // Each tile reads its halo again, so tiles are as large as the cache and the threads allow.
    const Size size = target.pixels.size();
    const int threads = std::max(getNumThreads(), 1);
    const int rows = std::max(ceilDiv(size.height, 2 * threads),
                              std::clamp(4 * halo.height, 64, std::max(256, halo.height)));
    const int sharedCols = ceilDiv(size.width, ceilDiv(threads, ceilDiv(size.height, rows)));
    const int keptCols = KEPT_BYTES / static_cast<int>(blank_.elemSize()) / layers.keptRows();
    const int cols = std::max({std::min(sharedCols, keptCols), 2 * halo.width, 4 * VECTOR_BYTES});

    cpu::forEachTile(target, {cols, rows}, [&](const Target<Mat>& tile) {
        const Rect area(tile.origin - element.anchor, tile.pixels.size() + halo);
        computeTile(extreme_, layers, source, blank_, area, tile.pixels);
    });
}

}  // namespace cv::oclfilters
#endif

#include "cpu/bordered_line.hpp"
#include "cpu/rank_keys.hpp"
#include "cpu/strips.hpp"
#include "filters/morphology/extremum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/morphology/extremum_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

template <class Key, Extreme EXTREME>
void foldKeys(const uchar* const* rows, size_t rowCount, Key* out, size_t count) {
    forEachVectorGroup<Key, 4>(count, [=](auto d, auto vectors, size_t at) HWY_ATTR {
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
            hn::StoreU(best[v], d, out + at + v * hn::Lanes(d));
        }
    });
}

}  // namespace

/// `out` may be one of the rows. If another row overlaps it, that must lie after it, and `bytes`
/// must be whole groups of four vectors.
void foldRows(Extreme extreme, int depth, const std::vector<const uchar*>& rows, uchar* out,
              size_t bytes) {
    cpu::withKey(depth, [&](auto key) HWY_ATTR {
        using Key = decltype(key);
        const auto fold = extreme == Extreme::MAXIMUM ? foldKeys<Key, Extreme::MAXIMUM>
                                                      : foldKeys<Key, Extreme::MINIMUM>;
        fold(rows.data(), rows.size(), reinterpret_cast<Key*>(out), bytes / sizeof(Key));
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(foldRows);

namespace {

/// A tile should stay in the second-level cache.
constexpr int TILE_BYTES = 192 << 10;
constexpr int VECTOR_BYTES = 64;
constexpr int GROUP_BYTES = 4 * VECTOR_BYTES;

void computeTile(Extreme extreme, const std::vector<Level>& levels, Mat keys, Mat output) {
    std::vector<const uchar*> rows;
    const auto pointAt = [&](const std::vector<Point>& offsets, int y) {
        rows.resize(offsets.size());
        std::transform(offsets.begin(), offsets.end(), rows.begin(),
                       [first = keys.ptr(y), step = keys.step[0], pixel = keys.step[1]](Point at) {
                           return first + at.y * step + at.x * pixel;
                       });
    };
    const auto fold = [&](uchar* out, size_t bytes) {
        HWY_DYNAMIC_DISPATCH(foldRows)(extreme, keys.depth(), rows, out, bytes);
    };
    bool hasResult = false;
    for (const Level& level : levels) {
        if (!level.grow.empty()) {
            // In place, and as one long row: what wraps around lands in columns that are dropped.
            pointAt(level.grow, 0);
            keys = keys(Rect(Point(), keys.size() - extentOf(level.grow)));
            fold(keys.data, alignSize((keys.rows - 1) * keys.step[0] + keys.cols * keys.elemSize(),
                                      GROUP_BYTES));
        }
        for (int y = 0; y < output.rows && !level.pick.empty(); ++y) {
            pointAt(level.pick, y);
            if (hasResult) {
                rows.push_back(output.ptr(y));
            }
            fold(output.ptr(y), output.cols * output.elemSize());
        }
        hasResult = hasResult || !level.pick.empty();
    }
}

}  // namespace

void Extremum::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Source<Mat>& source = sources.front();
    const Element element = element_.trimmedFor(source.whole);
    const std::vector<Level> levels = element.levels();
    const Size halo = element.size - Size(1, 1);
    const auto pixelBytes = static_cast<int>(blank_.elemSize());
    const int rows = std::clamp(4 * halo.height, 32, std::max(256, halo.height));
    const int cols =
        std::max({TILE_BYTES / pixelBytes / (rows + halo.height), 2 * halo.width, GROUP_BYTES});

    cpu::forEachTile(target, {cols, rows}, [&](const Target<Mat>& tile) {
        const Size size = tile.pixels.size() + halo;
        // Rows start on a vector, and the spare ones let the last group run over.
        const Mat storage(size.height + GROUP_BYTES / VECTOR_BYTES,
                          roundUp(size.width, VECTOR_BYTES), blank_.type());
        const Mat keys = storage(Rect(Point(), size));
        cpu::copyExtended(source, tile.origin - element.anchor, keys, blank_);
        cpu::samplesToKeys(keys);
        computeTile(extreme_, levels, keys, tile.pixels);
        cpu::keysToSamples(tile.pixels);
    });
}

}  // namespace cv::oclfilters
#endif

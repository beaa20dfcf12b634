#include <memory>
#include <optional>

#include "filters/morphology/extremum.hpp"
#include "ocl/key_window.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

using device::Image;

Vec4i bitsOfChannels(const Mat& pixel) {
    Vec4i bits;
    for (int channel = 0; channel < pixel.channels(); ++channel) {
        bits[channel] = pixel.elemSize1() == 1   ? pixel.ptr<uint8_t>()[channel]
                        : pixel.elemSize1() == 2 ? pixel.ptr<uint16_t>()[channel]
                                                 : pixel.ptr<int32_t>()[channel];
    }
    return bits;
}

void launchRectangle(Extreme extreme, const Element& element, const Vec4i& blank,
                     const Source<Image>& source, const Target<Image>& target) {
    constexpr int RUN = 9;
    const Size taps = element.size;
    const int channels = target.pixels.channels();
    const int depth = target.pixels.depth();

    // The halo includes up to 3 samples that align the quads. It is rounded up to a power of two,
    // because each width needs its own program.
    int halo = 32;
    while (halo < (taps.width - 1) * channels + 3) {
        halo *= 2;
    }
    const int columns = std::max(512, 2 * halo);
    Size tile(columns - halo, 16);
    const int capacity = roundUp(tile.width, RUN * channels);
    tile.height = device::rowsThatFit(tile.height, [&](int rows) {
        const int keys = rows * (columns + 4) + RUN * channels + 4;
        return keys * static_cast<int>(sizeof(int)) + device::tileBytes(depth, rows, capacity);
    });

    device::Variant variant(programs::EXTREMUM_RECTANGLE, "extremum");
    variant.groupSize(128)
        .define("DILATES", static_cast<int>(extreme == Extreme::MAXIMUM))
        .define("COLUMNS", columns)
        .define("RUN", RUN)
        .define("MAX_SIDE", Extremum::MAX_FUSED_SIDE)
        .define("SHORT_TAPS_X", taps.width < RUN ? taps.width : 0)
        .define("SHORT_TAPS_Y", taps.height < tile.height ? taps.height : 0);
    device::describeSource(variant, source, device::hasAlignedRows(source.pixels));
    device::describeTile(variant, target.pixels, tile, capacity);

    device::Launch(variant)
        .source(source, target.origin - element.anchor)
        .target(target.pixels)
        .value(taps)
        .value(blank)
        .overTiles(tile);
}

/// For a small element that is symmetric both ways and has one run in each row, a hexadecimal digit
/// for the radius of each row from the middle one outwards.
std::optional<uint64_t> radiiOf(const Element& element, int type) {
    constexpr int MAX_SIDE = 31;
    const auto [width, height] = element.size;
    if (std::max(width, height) > MAX_SIDE || width * height % 2 == 0 ||
        !device::fitsKeyWindow(type, element.size) ||
        static_cast<int>(element.chords.size()) != height) {
        return std::nullopt;
    }
    uint64_t radii = 0;
    for (int y = 0; y < height; ++y) {
        const Rect chord = element.chords[y];
        if (chord.y != y || 2 * chord.x + chord.width != width ||
            chord.x != element.chords[height - 1 - y].x) {
            return std::nullopt;
        }
        radii |= static_cast<uint64_t>(chord.width / 2) << 4 * std::abs(y - height / 2);
    }
    return radii;
}

void launchDisc(Extreme extreme, const Element& element, uint64_t radii, const Vec4i& blank,
                const Source<Image>& source, const Target<Image>& target) {
    // With the rows written out, the compiler drops the work for outputs above and below the tile.
    // For a larger element that takes it seconds, so a taller tile makes up for the loop instead.
    const bool unrollsRows = std::max(element.size.width, element.size.height) <= 15;
    const int rows = unrollsRows ? device::keyWindowRows(source.pixels) : 32;

    device::Variant variant(programs::EXTREMUM_DISC, "extremum");
    variant.define("DILATES", static_cast<int>(extreme == Extreme::MAXIMUM))
        .define("TAPS_X", element.size.width)
        .define("TAPS_Y", element.size.height)
        .define("NEAR_RADII", static_cast<int>(radii))
        .define("FAR_RADII", static_cast<int>(radii >> 32))
        .define("UNROLLS_ROWS", static_cast<int>(unrollsRows));
    const Size tile = device::describeKeyWindow(variant, source, target.pixels, element.size, rows);
    device::Launch(variant)
        .source(source, target.origin - element.anchor)
        .target(target.pixels)
        .value(blank)
        .overTiles(tile);
}

Source<Image> alone(const Image& image) {
    return {image, {}, {image.cols, image.rows}, BORDER_REPLICATE};
}

/// Folds `source` from `start` on into `result`, together with `earlier` if there is one.
void launchFold(Extreme extreme, const std::vector<Point>& offsets, const Vec4i& blank,
                const Source<Image>& source, Point start, const Image* earlier,
                const Image& result) {
    std::vector<float> table;  // Morphology::of keeps the offsets exact as floats.
    for (const Point2f offset : offsets) {
        table.insert(table.end(), {offset.x, offset.y});
    }
    device::Variant variant(programs::EXTREMUM_FOLD, "fold");
    variant.groupSize(128).define("DILATES", static_cast<int>(extreme == Extreme::MAXIMUM));
    const Size tile = device::plainTile(result.depth(), 4 * variant.groupSize());
    device::describeSource(variant, source, false);
    device::describeTile(variant, result, tile, tile.width);

    device::Launch(variant)
        .source(source, start)
        .source(earlier != nullptr ? alone(*earlier) : source, {})
        .target(result)
        .table(table)
        .value(static_cast<int>(offsets.size()))
        .value(static_cast<int>(earlier != nullptr))
        .value(blank)
        .overTiles(tile);
}

bool isFused(const Element& element) {
    return element.isRectangle() &&
           std::max(element.size.width, element.size.height) <= Extremum::MAX_FUSED_SIDE;
}

}  // namespace

Leases Extremum::scratch(Size target) const {
    const int atOnce = element_.isRectangle() ? 2 : 3;
    return isFused(element_) || radiiOf(element_, outputType())
               ? Leases()
               : Leases::of(target + element_.size, outputType(), atOnce);
}

void Extremum::compute(const Sources<Image>& sources, const Target<Image>& target) const {
    Source<Image> source = sources.front();
    const Vec4i blank = bitsOfChannels(blank_);
    if (isFused(element_)) {
        launchRectangle(extreme_, element_, blank, source, target);
        return;
    }
    if (const std::optional<uint64_t> radii = radiiOf(element_, outputType())) {
        launchDisc(extreme_, element_, *radii, blank, source, target);
        return;
    }

    const Element element = element_.trimmedFor(source.whole);
    const std::vector<Level> levels = element.levels();
    Point start = target.origin - element.anchor;
    Size size = target.area().size() + element.size - Size(1, 1);
    std::unique_ptr<device::Scratch> grown;
    std::unique_ptr<device::Scratch> picked;
    for (const Level& level : levels) {
        if (!level.grow.empty()) {
            size -= extentOf(level.grow);
            auto next = std::make_unique<device::Scratch>(size, outputType());
            launchFold(extreme_, level.grow, blank, source, start, nullptr, next->image());
            grown = std::move(next);
            source = alone(grown->image());
            start = {};
        }
        if (!level.pick.empty()) {
            auto next = &level == &levels.back()
                            ? nullptr
                            : std::make_unique<device::Scratch>(target.area().size(), outputType());
            launchFold(extreme_, level.pick, blank, source, start,
                       picked ? &picked->image() : nullptr, next ? next->image() : target.pixels);
            picked = std::move(next);
        }
    }
}

}  // namespace cv::oclfilters

#include <array>

#include "core/geometry.hpp"
#include "filters/gaussian/spline.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

/// From this factor on, two launches beat one: 97 us against 116 for gaussian_sigma50 on an H100.
constexpr int WIDE_FACTOR = 16;

/// Wide cells come with a wide border, whose columns are slow to gather and only repeat other
/// columns. Decimating down first, over just the image's own columns, leaves few rows that need the
/// border.
bool decimatesInTwoPasses(const Grid& grid) {
    return grid.x.factor() >= WIDE_FACTOR && grid.y.factor() > 1;
}

using Table = std::array<float, Spline::MAX_FACTOR * size_t{Spline::MAX_SPAN}>;

Table tableOf(const Spline& spline, double (Spline::*weight)(int, int) const) {
    Table table{};
    for (int i = 0; i < spline.factor() * Spline::MAX_SPAN; ++i) {
        table[i] = static_cast<float>((spline.*weight)(i / Spline::MAX_SPAN, i % Spline::MAX_SPAN));
    }
    return table;
}

int stepInFloats(const device::Image& cells) {
    CV_DbgAssert(cells.offset == 0);
    return static_cast<int>(cells.step / sizeof(float));
}

}  // namespace

Leases Grid::scratchToDecimate(Size cells, int type) const {
    if (!decimatesInTwoPasses(*this)) {
        return {};
    }
    return Leases::of({(cells.width + x.span()) * x.factor(), cells.height}, type);
}

void Grid::decimate(const Source<device::Image>& source, const Target<device::Image>& cells) const {
    if (decimatesInTwoPasses(*this)) {
        const Rect area = cells.area();
        const Rect pixels = Rect(source.origin.x, area.y, source.pixels.cols, area.height);
        const device::Scratch columns(pixels.size(), cells.pixels.type());
        Grid{Spline(1), y}.decimate(source, {columns.image(), pixels.tl()});
        Grid{x, Spline(1)}.decimate(
            {columns.image(), {pixels.x, 0}, {source.whole.width, area.height}, source.border},
            {cells.pixels, {area.x, 0}});
        return;
    }

    const int groupSize = x.factor() >= WIDE_FACTOR ? 256 : 128;
    const int columns = 4 * groupSize;
    // Up to 3 columns go to aligning the quads.
    const int blocks = (columns - 3) / (x.factor() * cells.pixels.channels());
    const Size tile(blocks - x.span() + 1,
                    device::rowsThatFit(y.factor() == 1 ? 2 : 8, [&](int rows) {
                        return rows * (columns + 4) * static_cast<int>(sizeof(float));
                    }));

    device::Variant variant(programs::DECIMATE, "decimate");
    variant.groupSize(groupSize)
        .define("COLUMNS", columns)
        .define("MAX_FACTOR", Spline::MAX_FACTOR)
        .define("CELL_ROWS", tile.height)
        .define("SPAN_X", x.span())
        .define("SPAN_Y", y.span());
    device::describeSource(variant, source, device::hasAlignedRows(source.pixels));

    const Rect area = cells.area();
    device::Launch(variant)
        .source(source, {area.x * x.factor(), area.y * y.factor()})
        .buffer(cells.pixels.buffer)
        .value(stepInFloats(cells.pixels))
        .value(area.size())
        .value(tile.width)
        .value(Size(x.factor(), y.factor()))
        .value(tableOf(x, &Spline::toCell))
        .value(tableOf(y, &Spline::toCell))
        .overGroups({ceilDiv(area.width, tile.width), ceilDiv(area.height, tile.height)});
}

void Grid::interpolate(const device::Image& cells, const Target<device::Image>& target) const {
    const int groupSize = 128;
    const int width = 4 * groupSize;
    const Size tile(
        width, device::rowsThatFit(32 / static_cast<int>(target.pixels.elemSize1()), [&](int rows) {
            return device::tileBytes(target.pixels.depth(), rows, width);
        }));

    device::Variant variant(programs::INTERPOLATE, "interpolate");
    variant.groupSize(groupSize)
        .define("MAX_FACTOR", Spline::MAX_FACTOR)
        .define("CHANNELS", cells.channels())
        .define("SPAN_X", x.span())
        .define("SPAN_Y", y.span());
    device::describeTile(variant, target.pixels, tile, tile.width);

    const Point first = target.origin;
    device::Launch(variant)
        .buffer(cells.buffer)
        .value(stepInFloats(cells))
        .target(target.pixels)
        .value(first - Point(roundDown(first.x, x.factor()), roundDown(first.y, y.factor())))
        .value(Size(x.factor(), y.factor()))
        .value(tableOf(x, &Spline::toPixel))
        .value(tableOf(y, &Spline::toPixel))
        .overTiles(tile);
}

}  // namespace cv::oclfilters

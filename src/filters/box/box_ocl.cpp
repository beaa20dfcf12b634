#include "filters/box/box.hpp"
#include "filters/separable/separable.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

/// How many rows a work-group walks down. It starts by summing a whole window, so it should walk at
/// least as far. Strips are shorter where they would be too few to fill the device, but below a
/// quarter of the window that first sum takes more time than they save.
int rowsOfStrip(int windowRows, int imageRows, int groupsAcross) {
    constexpr int GROUPS_PER_UNIT = 8;
    constexpr int USUAL_ROWS = 64;
    const int groups = GROUPS_PER_UNIT * device::Stream::current().limits().computeUnits;
    return std::clamp(ceilDiv(imageRows, ceilDiv(groups, groupsAcross)), windowRows / 4,
                      std::max(windowRows, USUAL_ROWS));
}

}  // namespace

bool IntegerBox::takesOnePass(int depth) const {
    // Each run of opencl/box/box.cl starts by summing a whole window. Past this width, that costs
    // more than a second pass.
    constexpr int MAX_FUSED_WIDTH = 128;
    return window_.size.width <= MAX_FUSED_WIDTH && sumFitsInt(depth);
}

Leases IntegerBox::scratch(Size target) const {
    if (takesOnePass(CV_16U)) {
        return {};
    }
    return Leases::of(target + Size(2 * reach().width, 0), CV_32SC(CV_MAT_CN(outputType_)));
}

void IntegerBox::compute(const Sources<device::Image>& sources,
                         const Target<device::Image>& target) const {
    const Source<device::Image>& source = sources.front();
    // Up to this side, running sums cost more than they save. A sum of floats rounds such a mean to
    // the same sample as the integer arithmetic does.
    constexpr int MAX_DIRECT_SIDE = 5;
    const auto [width, height] = window_.size;
    if (isSmallMeanOfBytes(source.pixels.depth()) && std::max(width, height) <= MAX_DIRECT_SIDE) {
        Separable(
            {std::vector(width, 1.0 / width), std::vector(height, 1.0 / height), window_.anchor},
            outputType_)
            .compute(sources, target);
    } else if (takesOnePass(source.pixels.depth())) {
        launchFused(source, target);
    } else {
        launchTwoPasses(source, target);
    }
}

void IntegerBox::launchFused(const Source<device::Image>& source,
                             const Target<device::Image>& target) const {
    // With these numbers, each work-item has at most one run of the narrow tile, for any channel
    // count.
    constexpr int NARROW_HALO = 96;
    constexpr int RUN = 29;
    const int channels = target.pixels.channels();
    const int depth = target.pixels.depth();

    // Up to 3 columns are lost to aligning the quads. Tiles come in few widths, so that there are
    // few programs.
    const int needed = (window_.size.width - 1) * channels + 3;
    const bool isNarrow = needed <= NARROW_HALO;
    const int columns = isNarrow ? 512 : 1024;
    Size tile(columns - (isNarrow ? NARROW_HALO : roundUp(needed, columns / 4)),
              device::hasFewRegisters() ? 4 : 8);
    const int capacity = roundUp(tile.width, RUN * channels);
    tile.height = device::rowsThatFit(tile.height, [&](int rows) {
        const int sums = rows * (columns + 4) + (RUN + 1) * channels + 4;
        return sums * static_cast<int>(sizeof(int)) + device::tileBytes(depth, rows, capacity);
    });
    const int stripRows = roundUp(rowsOfStrip(window_.size.height, target.pixels.rows,
                                              ceilDiv(target.pixels.cols * channels, tile.width)),
                                  tile.height);

    device::Variant variant(programs::BOX, "box");
    variant.groupSize(128)
        .define("COLUMNS", columns)
        .define("RUN", RUN)
        .define("DIVISION", static_cast<int>(division(source.pixels.depth())));
    device::describeSource(variant, source, device::hasAlignedRows(source.pixels));
    device::describeTile(variant, target.pixels, tile, capacity);

    device::Launch(variant)
        .source(source, target.origin - window_.anchor)
        .target(target.pixels)
        .value(window_.size)
        .value(stripRows)
        .value(divisor())
        .overTiles({tile.width, stripRows});
}

void IntegerBox::launchTwoPasses(const Source<device::Image>& source,
                                 const Target<device::Image>& target) const {
    constexpr int RUN = 17;
    const int channels = target.pixels.channels();
    const Rect area =
        withHalo(expanded(target.area(), {reach().width, 0}), source.whole, source.border);
    const device::Scratch sums(area.size(), CV_32SC(channels));
    IntegerBox({{1, window_.size.height}, {0, window_.anchor.y}, false}, CV_32SC(channels))
        .launchFused(source, {sums.image(), area.tl()});

    const Source<device::Image> columns{sums.image(), area.tl(), source.whole, source.border};
    const int runs = device::rowsThatFit(channels == 1 ? 64 : 32, [&](int n) {
        // Each sample has a change, and each run a total of up to 64 bits.
        const int width = RUN * channels * n;
        return 4 * width + 8 * channels * n + device::tileBytes(target.pixels.depth(), 1, width);
    });
    const Size tile(RUN * channels * runs, 1);
    device::Variant variant(programs::BOX_WIDE, "boxRow");
    variant.groupSize(tile.width / RUN)
        .define("RUN", RUN)
        .define("DIVISION", static_cast<int>(division(source.pixels.depth())));
    device::describeSource(variant, columns, false);
    device::describeTile(variant, target.pixels, tile, tile.width);

    device::Launch(variant)
        .source(columns, target.origin - Point(window_.anchor.x, 0))
        .target(target.pixels)
        .value(window_.size.width)
        .value(divisor())
        .overGroups({1, target.pixels.rows});
}

}  // namespace cv::oclfilters

#include "filters/clahe/clahe.hpp"

#include "filters/statistics/summary.hpp"
#include "filters/statistics/tallies.hpp"
#include "ocl/launch.hpp"
#include "opencv2/oclfilters/tone.hpp"
#include "programs.hpp"
#include "run/run.hpp"

namespace cv::oclfilters {

void checkGrid(const Arguments& arguments, const char* name, Size grid, int type) {
    // That many counters take 2 GB. Each cell takes a row of work-groups, and devices limit the
    // number of those rows.
    constexpr int MAX_COUNTERS = 1 << 28;
    constexpr int MAX_CELLS = 65535;
    const int most =
        std::min(MAX_COUNTERS / Counts::valuesOf(CV_MAT_DEPTH(type)) / CV_MAT_CN(type), MAX_CELLS);
    if (grid.empty() || Size2d(grid).area() > most) {
        arguments.refuse(
            format("%s is %dx%d; use 1 to %d cells", name, grid.width, grid.height, most));
    }
}

Sequence clahePasses(Size size, int type, double clipLimit, Size grid) {
    // If either side is no multiple of the grid's, imgproc extends both sides. A side that already
    // is a multiple then grows by one pixel for each cell.
    const int extra = size.width % grid.width == 0 && size.height % grid.height == 0 ? 0 : 1;
    const Size cell(size.width / grid.width + extra, size.height / grid.height + extra);
    const double samples = Size2d(cell).area();
    const int values = Counts::valuesOf(CV_MAT_DEPTH(type));
    Summary::Settings settings;
    settings.clipLimit = static_cast<uint64_t>(
        clipLimit > 0 ? std::clamp(clipLimit * samples / values, 1.0, samples) : samples);
    settings.levelsPerSample = static_cast<float>(values - 1) / static_cast<float>(samples);

    Sequence passes = Sequence::of(std::make_shared<Counts>(
        type, Counts::Options{Counts::Binning::VALUES, {}, false, grid, cell}));
    passes.chain(std::make_shared<Summary>(Summary::Kind::CLIPPED_LEVELS, type, settings));
    passes.add(std::make_shared<CellBlend>(grid, cell, type), {0, passes.lastImage()});
    return passes;
}

void CellBlend::compute(const Sources<device::Image>& sources,
                        const Target<device::Image>& target) const {
    const Size tile = device::plainTile(target.pixels.depth(), 512);
    device::Variant variant(programs::CELL_BLEND, "blendCells");
    variant.groupSize(128);
    device::describeSource(variant, sources.front(),
                           device::isAligned(sources.front(), target.origin.x, 1));
    device::describeTile(variant, target.pixels, tile, tile.width);
    device::Launch(variant)
        .source(sources.front(), target.origin)
        .plain(sources.back().pixels)
        .target(target.pixels)
        .value(grid_)
        .value(cellsPerPixel_)
        .overTiles(tile);
}

void clahe(InputArray src, OutputArray dst, double clipLimit, Size tileGridSize) {
    const Arguments arguments("clahe");
    const Input input = arguments.imageOfAnyDepth("src", src);
    arguments.checkType("src", input.type(), input.depth() == CV_8U || input.depth() == CV_16U,
                        "CV_8U or CV_16U");
    arguments.checkNotNan("clipLimit", clipLimit);
    checkGrid(arguments, "tileGridSize", tileGridSize, input.type());
    run(arguments, clahePasses(input.size(), input.type(), clipLimit, tileGridSize), {input}, dst,
        WHOLE_IMAGES);
}

}  // namespace cv::oclfilters

#include "filters/statistics/tallies.hpp"
#include "ocl/launch.hpp"
#include "ocl/transfer.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

/// The pixels that opencl/statistics/walk.cl gives a work-item at a time.
int runPixels(const device::Image& image) {
    return 16 / static_cast<int>(image.elemSize1());
}

void describeWalk(device::Variant& variant, const Source<device::Image>& source, Rect area) {
    device::describeSource(variant, source,
                           device::isAligned(source, area.x, runPixels(source.pixels) / 4));
}

/// For each edge, the least float that is not below it.
std::vector<float> asFloats(const std::vector<double>& edges) {
    std::vector<float> floats;
    for (const double edge : edges) {
        const auto nearest = static_cast<float>(std::clamp<double>(edge, -FLT_MAX, FLT_MAX));
        floats.push_back(nearest < edge ? std::nextafter(nearest, INFINITY) : nearest);
    }
    return floats;
}

}  // namespace

void Counts::count(const Sources<device::Image>& sources, Rect area,
                   const device::Image& table) const {
    constexpr int MOST_COPIES = 32;
    // A work-item should count at least this many runs, to make up for the cost of the group's own
    // counters.
    constexpr int RUNS_PER_ITEM = 8;
    const Source<device::Image> source = sources.front().withBorder(BORDER_REFLECT_101);
    const bool hasFewBins = source.pixels.depth() == CV_8U;
    const int slotBytes =
        static_cast<int>(sizeof(uint32_t)) * (hasFewBins ? bins() * CV_MAT_CN(type_) : 2);
    // The counters take 32 KB at most, and leave 1 KB free on a device that has no more than that.
    const int localBytes = std::min(device::Stream::current().limits().localBytes - 1024, 32 << 10);
    int fitting = 1;
    while (2 * fitting * slotBytes <= localBytes) {
        fitting *= 2;
    }

    device::Variant variant(programs::COUNT, "count");
    variant.groupSize(hasFewBins ? 512 : 256)
        .define("BINNING", static_cast<int>(options_.binning))
        .define("MASKED", static_cast<int>(options_.isMasked))
        .define("SLOTS", hasFewBins ? bins() * CV_MAT_CN(type_) : fitting)
        .define("COPIES", hasFewBins ? std::min(fitting, MOST_COPIES) : 0);
    describeWalk(variant, source, area);

    const Size cell = cellIn(source.whole);
    const Rect walked = withReflections(area, source.whole);
    const Rect cells(
        Point(walked.x / cell.width, walked.y / cell.height),
        Point(ceilDiv(walked.br().x, cell.width), ceilDiv(walked.br().y, cell.height)));
    const std::vector<double>& edges = options_.edges;
    device::clear(table);
    device::Launch(variant)
        .source(source, area.tl())
        .frame(source, area.tl())
        .plain(sources.back().pixels)
        .plain(table)
        .value(area.size())
        .value(walked.size())
        .value(cell)
        .value(Vec4i(cells.x, cells.y, cells.width, options_.grid.width))
        .table(edges.empty() ? std::vector{0.0F} : asFloats(edges))
        .value(edges.empty() ? 0.0F : static_cast<float>(bins() / (edges.back() - edges.front())))
        .overTasks(
            Size2d(smaller(cell, walked.size())).area() / runPixels(source.pixels) / RUNS_PER_ITEM,
            cells.area());
}

void Moments::count(const Sources<device::Image>& sources, Rect area,
                    const device::Image& table) const {
    const Source<device::Image> source = sources.front().withBorder(BORDER_REPLICATE);
    device::Variant variant(programs::MOMENTS, "moments");
    variant.groupSize(64).define("SUMS", static_cast<int>(kind_ == Kind::SUMS));
    describeWalk(variant, source, area);
    device::clear(table);
    device::Launch(variant)
        .source(source, area.tl())
        .frame(source, area.tl())
        .plain(sources.back().pixels)
        .plain(table)
        .value(area.size())
        .overTasks(Size2d(area.size()).area() / runPixels(source.pixels));
}

}  // namespace cv::oclfilters

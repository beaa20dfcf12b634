#include "tiles/tiling.hpp"

#include "core/geometry.hpp"

namespace cv::oclfilters {
namespace {

/// Large enough to hide the cost of a launch, and small enough to pin quickly.
constexpr size_t TILE_BYTES = 16 << 20;
constexpr int TILE_WIDTH = 4096;
/// With tiles this many times the reach, the halo adds a third at most along each axis.
constexpr int TILE_PER_REACH = 6;

/// OpenCV rounds up the size of a device buffer.
size_t asAllocated(size_t bytes) {
    constexpr size_t MIB = 1 << 20;
    return alignSize(bytes, bytes < MIB - 4096 ? 4096 : bytes < 15 * MIB ? 64 << 10 : MIB);
}

/// The larger of what the host and one device need.
size_t bytesNeeded(const TiledJob& job, Tiling tiling) {
    const auto pixelsBytes = [&](Size size) {
        size_t bytes = asAllocated(scratchBytes(size, job.operation.outputType()));
        for (int i = 0; i < static_cast<int>(job.inputTypes.size()); ++i) {
            const Size read = smaller(size + job.operation.reachInto(i) * 2, job.whole);
            bytes += asAllocated(scratchBytes(read, job.inputTypes[i]));
        }
        return bytes;
    };
    const size_t pixels = pixelsBytes(tiling.tile);
    const Leases leases = job.operation.scratchWithin(tiling.tile, job.whole);
    const size_t scratch = leases.count * asAllocated(leases.largest);
    const size_t strips =
        job.isStreamed ? TiledJob::STRIPS * pixelsBytes({job.size.width, tiling.tile.height}) : 0;
    const size_t lanes = job.devices > 0 ? tiling.lanesPerDevice : 0;
    // The CPU computes one tile at a time, also when it stands in for devices.
    const size_t host = job.devices * lanes * pixels + scratch;
    return std::max(job.overlapCopyBytes + strips + host, lanes * (pixels + scratch));
}

Size preferredTile(const TiledJob& job) {
    const Size reach = job.operation.reach();
    const int width = std::min(std::max(TILE_WIDTH, TILE_PER_REACH * reach.width), job.size.width);
    const size_t pixelBytes =
        std::max(CV_ELEM_SIZE(job.inputTypes.front()), CV_ELEM_SIZE(job.operation.outputType()));
    const auto rows =
        static_cast<int>(TILE_BYTES / pixelBytes / (job.isStreamed ? job.size.width : width));
    return {width, std::min(std::max({rows, TILE_PER_REACH * reach.height, 1}), job.size.height)};
}

}  // namespace

Tiling Tiling::choose(const Arguments& arguments, const TiledJob& job, size_t budget) {
    // Copies to and from pinned memory take most of a lane's time, so there is one for each core or
    // two.
    Tiling tiling{preferredTile(job), std::clamp(getNumThreads() / 2, 3, 8)};
    const auto shrinkTo = [&](Size least) {
        least = smaller(least, tiling.tile);
        while (bytesNeeded(job, tiling) > budget && tiling.tile != least) {
            Tiling narrower = tiling;
            Tiling shorter = tiling;
            narrower.tile.width = std::max(tiling.tile.width / 2, least.width);
            shorter.tile.height = std::max(tiling.tile.height / 2, least.height);
            const bool narrows = shorter.tile == tiling.tile ||
                                 (narrower.tile != tiling.tile &&
                                  bytesNeeded(job, narrower) < bytesNeeded(job, shorter));
            tiling = narrows ? narrower : shorter;
        }
    };
    const Size reach = job.operation.reach();
    shrinkTo(larger(reach * 2, {512, 64}));
    while (bytesNeeded(job, tiling) > budget && tiling.lanesPerDevice > 1) {
        --tiling.lanesPerDevice;
    }
    // Tiles any smaller would spend nearly all their time on their halos.
    shrinkTo(larger(reach / 2, {64, 4}));
    if (const size_t needed = bytesNeeded(job, tiling); needed > budget) {
        arguments.refuse(format(
            "budget is %zu bytes; %s of this pipeline, whose reach is %dx%d, needs %zu%s", budget,
            job.isStreamed ? "the smallest strip" : "the smallest tile", reach.width, reach.height,
            needed, job.overlapCopyBytes > 0 ? ", with a copy because dst overlaps src" : ""));
    }
    return tiling;
}

}  // namespace cv::oclfilters

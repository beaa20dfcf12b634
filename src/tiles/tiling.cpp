#include "tiles/tiling.hpp"

#include <algorithm>
#include <functional>

namespace cv::oclfilters {
namespace {

/// A tile of this size is large enough to hide the cost of a launch, and small enough to pin
/// quickly.
constexpr size_t TILE_BYTES = 16 << 20;
constexpr int TILE_WIDTH = 4096;
/// With tiles this many times the reach, the halo adds a third at most along each axis.
constexpr int TILE_PER_REACH = 6;
/// A stream holds whole rows, and mostly waits for its decoder, so there the halo may add a half.
constexpr int STRIP_PER_REACH = 4;

/// Visits the range that each tile covers along one axis. If there are very many, it visits an even
/// sample of them, so that a refusal comes quickly. Should a tile that was skipped need a pixel
/// more, its buffer grows.
template <class Visit>
void forEachPiece(int length, int piece, const Visit& visit, int mostVisits = 1024) {
    const int count = ceilDiv(length, piece);
    const int visits = std::min(count, mostVisits);
    for (int64_t i = 0; i < visits; ++i) {
        const int start = static_cast<int>(i * (count - 1) / std::max(visits - 1, 1)) * piece;
        visit(Range(start, std::min(start + piece, length)));
    }
}

/// A tile needs no more columns than its whole column of tiles, and no more rows than its whole row
/// of tiles, so those are measured. If the job rotates the picture, they need far more than a tile
/// does, so single tiles are measured instead.
TileRoom roomFor(const TiledJob& tiled, Size tile) {
    const Job& job = tiled.job;
    const Size extent = extentOf(tiled.results);
    std::vector<Size> regions(job.sequence().lastImage() + 1);
    std::vector<Size> results(job.resultCount());
    const auto measure = [&](Rect line, int Size::*side) {
        const auto grow = [&](std::vector<Size>& sizes, const Areas& areas) {
            for (size_t i = 0; i < sizes.size(); ++i) {
                sizes[i].*side = std::max(sizes[i].*side, areas[i].size().*side);
            }
        };
        const Areas parts = partsOf(tiled.results, line);
        grow(results, parts);
        grow(regions, job.needs(parts));
    };
    if (job.sequence().has(Access::SLANTED)) {
        constexpr int SAMPLED = 24;
        forEachPiece(
            extent.width, tile.width,
            [&](Range cols) {
                forEachPiece(
                    extent.height, tile.height,
                    [&](Range rows) {
                        const Rect part(cols.start, rows.start, cols.size(), rows.size());
                        measure(part, &Size::width);
                        measure(part, &Size::height);
                    },
                    SAMPLED);
            },
            SAMPLED);
    } else {
        forEachPiece(extent.width, tile.width, [&](Range cols) {
            measure({cols.start, 0, cols.size(), extent.height}, &Size::width);
        });
        forEachPiece(extent.height, tile.height, [&](Range rows) {
            measure({0, rows.start, extent.width, rows.size()}, &Size::height);
        });
    }
    return {{regions.begin(), regions.begin() + job.inputCount()},
            tiled.isLast() ? results : tiled.phases.countedSizes(tiled.phase),
            job.scratch(regions)};
}

Tiling tilingOf(const TiledJob& tiled, Size tile, int lanesPerDevice) {
    Tiling tiling{tile, lanesPerDevice, roomFor(tiled, tile),
                  std::vector(tiled.phases.pictureCount(), 1)};
    if (tiled.isStreamed) {
        forEachPiece(extentOf(tiled.results).height, tile.height, [&](Range strip) {
            const std::vector<Range> held = tiled.streamedRows(strip);
            for (size_t i = 0; i < held.size(); ++i) {
                tiling.streamedRows[i] = std::max(tiling.streamedRows[i], held[i].size());
            }
        });
    }
    return tiling;
}

/// OpenCV rounds up the size of a device buffer.
size_t asAllocated(size_t bytes) {
    constexpr size_t MIB = 1 << 20;
    return alignSize(bytes, bytes < MIB - 4096 ? 4096 : bytes < 15 * MIB ? 64 << 10 : MIB);
}

/// The larger of what the host and one device need.
size_t bytesNeeded(const TiledJob& tiled, const Tiling& tiling) {
    size_t pixels = 0;
    size_t strip = 0;
    const auto count = [&](Shape image, Size inTile, int rowsInStrip) {
        pixels += asAllocated(scratchBytes(inTile, image.type));
        strip += asAllocated(scratchBytes({image.size.width, rowsInStrip}, image.type));
    };
    const TileRoom& room = tiling.room;
    for (int i = 0; i < tiled.job.inputCount(); ++i) {
        const bool isPicture = i < tiled.phases.pictureCount();
        count(tiled.job.input(i), room.inputs[i], isPicture ? tiling.streamedRows[i] : 0);
    }
    for (int i = 0; i < tiled.job.resultCount(); ++i) {
        count(tiled.job.result(i), room.results[i], tiled.isLast() ? room.results[i].height : 0);
    }
    const size_t scratch = room.scratch.count * asAllocated(room.scratch.largest);
    const size_t strips = tiled.isStreamed ? tiled.strips() * strip : 0;
    const size_t lanes = tiled.devices.empty() ? 0 : tiling.lanesPerDevice;
    size_t tables = tiled.phases.tableBytes();
    for (const Size counted : tiled.phases.countedSizes(tiled.phase)) {
        // Each lane fills tables of its own.
        tables += std::max<size_t>(tiled.devices.size() * lanes, 1) *
                  scratchBytes(counted, tiled.job.result(0).type);
    }
    // The CPU computes one tile at a time, also when it stands in for devices.
    const size_t host = tiled.devices.size() * lanes * pixels + scratch + tables;
    return std::max(tiled.overlapCopyBytes + strips + host, lanes * (pixels + scratch));
}

bool fitsTheBuffers(const TiledJob& tiled, const TileRoom& room) {
    size_t largest = room.scratch.largest;
    for (int i = 0; i < tiled.job.inputCount(); ++i) {
        largest = std::max(largest, scratchBytes(room.inputs[i], tiled.job.input(i).type));
    }
    for (int i = 0; i < tiled.job.resultCount(); ++i) {
        largest = std::max(largest, scratchBytes(room.results[i], tiled.job.result(i).type));
    }
    return std::all_of(
        tiled.devices.begin(), tiled.devices.end(),
        [&](const device::Limits& limits) { return asAllocated(largest) <= limits.bufferBytes; });
}

/// Halves the tile until it fits every device's buffers. If no size fits, the CPU will compute the
/// tiles.
Size fittedToTheBuffers(const TiledJob& tiled, Size preferred) {
    constexpr int SHORTEST_SIDE = 64;
    for (Size tile = preferred; std::max(tile.width, tile.height) >= SHORTEST_SIDE;) {
        if (tiled.devices.empty() || fitsTheBuffers(tiled, roomFor(tiled, tile))) {
            return tile;
        }
        tile = tile.width > tile.height ? Size(tile.width / 2, tile.height)
                                        : Size(tile.width, tile.height / 2);
    }
    return preferred;
}

Size preferredTile(const TiledJob& tiled, const Job::Grain& grain) {
    const Size extent = extentOf(tiled.results);
    const Size least(grain.reach.width * TILE_PER_REACH,
                     grain.reach.height * (tiled.isStreamed ? STRIP_PER_REACH : TILE_PER_REACH));
    // A device that works in the host's memory can use whole rows without a copy, so its tiles span
    // the image. That does not pay for a warp, which would read most of the image for such a tile.
    const bool takesRows = !tiled.job.sequence().has(Access::SLANTED) &&
                           std::any_of(tiled.devices.begin(), tiled.devices.end(),
                                       std::mem_fn(&device::Limits::sharesMemory));
    const int width =
        takesRows
            ? extent.width
            : std::min(std::max(grain.covering({TILE_WIDTH, 1}).width, least.width), extent.width);
    const int pixelBytes =
        std::max(CV_ELEM_SIZE(tiled.job.input(0).type), CV_ELEM_SIZE(tiled.job.result(0).type));
    const double rowBytes =
        grain.density.area() * pixelBytes * (tiled.isStreamed ? extent.width : width);
    return {width, std::min(std::max({static_cast<int>(TILE_BYTES / rowBytes), least.height, 1}),
                            extent.height)};
}

/// Why a job may need more memory than the caller expects.
const char* remarkOn(const TiledJob& tiled) {
    const Sequence& sequence = tiled.job.sequence();
    const Areas regions = tiled.job.needs(tiled.results);
    for (size_t pass = 0; pass < sequence.passes.size(); ++pass) {
        if (!regions[sequence.inputs + pass].empty() &&
            sequence.passes[pass].operation->access(0) == Access::WHOLE) {
            return ", because canny and sample need the whole image at once";
        }
    }
    if (tiled.overlapCopyBytes > 0) {
        return ", with a copy because dst overlaps src";
    }
    return tiled.job.resultCount() > 1 && tiled.isLast()
               ? "; results that show different parts may need less one at a time"
               : "";
}

}  // namespace

std::vector<Range> TiledJob::streamedRows(Range strip) const {
    const Size extent = extentOf(results);
    const Areas soFar = job.needs(partsOf(results, {0, 0, extent.width, strip.end}));
    const Areas toCome =
        job.needs(partsOf(results, {0, strip.start, extent.width, extent.height - strip.start}));
    std::vector<Range> rows;
    for (int i = 0; i < phases.pictureCount(); ++i) {
        // An input that nothing reads still advances with the others, in case it shares a decoder
        // with one of them.
        const auto pace =
            static_cast<int>(int64_t{job.input(i).size.height} * strip.end / extent.height);
        const int top = toCome[i].empty() ? pace : toCome[i].y;
        rows.emplace_back(top, std::max(top, soFar[i].br().y));
    }
    return rows;
}

Tiling Tiling::choose(const TiledJob& tiled, size_t budget) {
    const Job::Grain grain = tiled.job.grain(tiled.results);
    // Copies to and from pinned memory take most of a lane's time, so there is a lane for about
    // every two cores.
    Tiling tiling = tilingOf(tiled, fittedToTheBuffers(tiled, preferredTile(tiled, grain)),
                             std::clamp(getNumThreads() / 2, 3, 8));
    const auto shrinkTo = [&](Size least) {
        least = smaller(least, tiling.tile);
        while (bytesNeeded(tiled, tiling) > budget && tiling.tile != least) {
            const Size current = tiling.tile;
            const Size halved = larger(current / 2, least);
            const Tiling narrower =
                tilingOf(tiled, {halved.width, current.height}, tiling.lanesPerDevice);
            const Tiling shorter =
                tilingOf(tiled, {current.width, halved.height}, tiling.lanesPerDevice);
            const bool narrows = shorter.tile == current ||
                                 (narrower.tile != current &&
                                  bytesNeeded(tiled, narrower) < bytesNeeded(tiled, shorter));
            tiling = narrows ? narrower : shorter;
        }
    };
    shrinkTo(larger(grain.reach * 2, grain.covering({512, 64})));
    while (bytesNeeded(tiled, tiling) > budget && tiling.lanesPerDevice > 1) {
        --tiling.lanesPerDevice;
    }
    // Tiles any smaller would spend nearly all their time on their halos.
    shrinkTo(larger(grain.reach / 2, grain.covering({64, 4})));
    tiling.bytes = bytesNeeded(tiled, tiling);
    return tiling;
}

void Tiling::checkBudget(const Arguments& arguments, const TiledJob& tiled, size_t budget) const {
    if (bytes > budget) {
        const Size read = tiled.isStreamed
                              ? Size(tiled.job.input(0).size.width, streamedRows.front())
                              : room.inputs.front();
        arguments.refuse(format("budget is %zu bytes; the smallest %s of this pipeline reads %dx%d "
                                "pixels and needs %zu%s",
                                budget, tiled.isStreamed ? "strip" : "tile", read.width,
                                read.height, bytes, remarkOn(tiled)),
                         ArgumentError::BUDGET_TOO_SMALL);
    }
}

}  // namespace cv::oclfilters

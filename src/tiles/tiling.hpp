#pragma once

#include <vector>

#include "core/arguments.hpp"
#include "ocl/limits.hpp"
#include "tiles/phases.hpp"

namespace cv::oclfilters {

/// What one phase of a tiled job needs memory for.
struct TiledJob {
    Phases& phases;
    int phase;
    std::vector<device::Limits> devices;
    bool isStreamed;
    size_t overlapCopyBytes;
    const Job& job = phases.job(phase);
    const Areas& results = phases.results(phase);

    /// Only the last phase gives the results. The earlier ones give tables.
    [[nodiscard]] bool isLast() const { return phase == phases.count() - 1; }

    /// How many strips of a stream are in memory. One is read while the others are computed. A
    /// device works on two at once, so that it can copy one while it computes the other.
    [[nodiscard]] int strips() const { return devices.empty() ? 2 : 3; }

    /// The rows of each picture that a stream holds for this strip of the extent. It cannot go
    /// back, so they run from the first that is still needed to the last that has been needed so
    /// far.
    [[nodiscard]] std::vector<Range> streamedRows(Range strip) const;
};

/// The most that any one tile needs.
struct TileRoom {
    std::vector<Size> inputs;
    std::vector<Size> results;
    Leases scratch;
};

struct Tiling {
    Size tile;  ///< The size of the largest tile, in pixels of the results' extent.
    int lanesPerDevice;
    TileRoom room{};
    std::vector<int> streamedRows{};  ///< The most rows that a strip holds of each input.
    size_t bytes = 0;

    /// Chooses the fastest tiling that fits the budget, or the smallest if none does.
    static Tiling choose(const TiledJob& tiled, size_t budget);

    void checkBudget(const Arguments& arguments, const TiledJob& tiled, size_t budget) const;
};

}  // namespace cv::oclfilters

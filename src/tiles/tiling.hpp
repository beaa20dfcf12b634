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

    /// Every other phase gives tables instead of the results.
    [[nodiscard]] bool isLast() const { return phase == phases.count() - 1; }

    /// The strips of a stream that are in memory: one is read while the others are computed. A
    /// device needs two of those, to copy one while it computes the other.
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
    Size tile;  ///< The largest, as a part of the results' extent.
    int lanesPerDevice;
    TileRoom room{};
    std::vector<int> streamedRows{};  ///< The most that a strip holds of each input.
    size_t bytes = 0;

    /// The fastest that fits the budget, or if none does the smallest.
    static Tiling choose(const TiledJob& tiled, size_t budget);

    void checkBudget(const Arguments& arguments, const TiledJob& tiled, size_t budget) const;
};

}  // namespace cv::oclfilters

#pragma once

#include <deque>
#include <functional>

#include "opencv2/oclfilters/tiles.hpp"
#include "tiles/lanes.hpp"

namespace cv::oclfilters {

/// Feeds the tiles of one phase to the lanes, strip by strip, and adds them to the report.
class Dispatcher {
public:
    /// It refers to `tiled`, `options` and `report`, which must outlive it.
    Dispatcher(const Arguments& arguments, const TiledJob& tiled, const Tiling& tiling,
               const Devices& devices, const TileOptions& options, TileReport& report);

    [[nodiscard]] bool isCancelled() const { return report_.cancelled; }
    [[nodiscard]] int stripCount() const { return ceilDiv(extent_.height, tile_.height); }

    /// The part of the results' extent that a strip covers.
    [[nodiscard]] Rect strip(int number) const {
        return Rect(0, number * tile_.height, extent_.width, tile_.height) & Rect(Point(), extent_);
    }

    /// Submits the next strip. In the last phase, the targets hold at least its part of the
    /// results.
    void submit(const Sources<Mat>& sources, const Targets<Mat>& targets);

    /// Waits until this many strips are complete. Returns false if the job was cancelled.
    bool awaitStrips(int count);

private:
    void collect();

    /// Counts one tile of this strip as done.
    void close(int number);

    const TiledJob& tiled_;
    const TileOptions& options_;
    TileReport& report_;
    Size extent_;
    Size tile_;
    std::deque<int> openTiles_;  ///< The unfinished tiles of each strip from firstOpen_ on.
    int firstOpen_ = 0;
    double donePixels_ = 0;
    int outstanding_ = 0;
    Lanes lanes_;
};

/// All the phases of a job, each with its tiles.
class Schedule {
public:
    /// Submits and awaits all the strips of a phase. The function makes the phase's dispatcher
    /// itself, after any memory that the tiles use, so that the lanes stop before that memory is
    /// freed.
    using Feed = std::function<void(const TiledJob&, const Tiling&)>;

    /// Refuses a budget that any phase would exceed. It keeps references to its arguments, which
    /// must outlive it.
    Schedule(const Arguments& arguments, const Job& job, Areas results, const TileOptions& options,
             bool isStreamed, size_t overlapCopyBytes = 0);

    TileReport run(const Feed& feed);

    [[nodiscard]] Dispatcher dispatcher(const TiledJob& tiled, const Tiling& tiling) {
        return {arguments_, tiled, tiling, devices_, options_, report_};
    }

private:
    const Arguments& arguments_;
    const TileOptions& options_;
    Devices devices_;
    Phases phases_;
    std::vector<std::pair<TiledJob, Tiling>> tilings_;
    TileReport report_;
};

}  // namespace cv::oclfilters

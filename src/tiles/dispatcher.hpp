#pragma once

#include <deque>

#include "opencv2/oclfilters/tiles.hpp"
#include "tiles/lanes.hpp"

namespace cv::oclfilters {

/// Feeds one job's tiles to the lanes, strip by strip, and keeps its report.
class Dispatcher {
public:
    /// It refers to `tiled` and `options`, which must outlive it.
    Dispatcher(const Arguments& arguments, const TiledJob& tiled, const Tiling& tiling,
               const Devices& devices, const TileOptions& options);

    [[nodiscard]] const TileReport& report() const { return report_; }
    [[nodiscard]] int stripCount() const { return ceilDiv(extent_.height, tile_.height); }

    /// The part of the results' extent that a strip covers.
    [[nodiscard]] Rect strip(int number) const {
        return Rect(0, number * tile_.height, extent_.width, tile_.height) & Rect(Point(), extent_);
    }

    /// Submits the next strip. The targets hold at least its part of the results.
    void submit(const Sources<Mat>& sources, const Targets<Mat>& targets);

    /// Waits until this many strips are complete. Returns false if the job was cancelled.
    bool awaitStrips(int count);

    /// Reports the end, which is too late to cancel.
    void conclude();

private:
    void collect();
    /// Counts one tile of this strip as done.
    void close(int number);

    const TiledJob& tiled_;
    const TileOptions& options_;
    Size extent_;
    Size tile_;
    TileReport report_;
    std::deque<int> openTiles_;  ///< Of each strip from firstOpen_ on.
    int firstOpen_ = 0;
    double donePixels_ = 0;
    int outstanding_ = 0;
    Lanes lanes_;
};

}  // namespace cv::oclfilters

#include "tiles/dispatcher.hpp"

namespace cv::oclfilters {

Dispatcher::Dispatcher(const Arguments& arguments, const TiledJob& tiled, const Tiling& tiling,
                       const Devices& devices, const TileOptions& options)
    : tiled_(tiled),
      options_(options),
      extent_(extentOf(tiled.results)),
      tile_(tiling.tile),
      lanes_(arguments.function(), devices, tiling.lanesPerDevice, tiling.room) {
    report_.deviceTiles.resize(devices.size());
}

void Dispatcher::submit(const Sources<Mat>& sources, const Targets<Mat>& targets) {
    const int number = firstOpen_ + static_cast<int>(openTiles_.size());
    // The strip counts as a tile of its own until all the others are under way.
    openTiles_.push_back(1);
    for (int left = 0; left < extent_.width && !report_.cancelled; left += tile_.width) {
        const Areas parts =
            partsOf(tiled_.results, strip(number) & Rect(left, 0, tile_.width, extent_.height));
        // Where one result is the widest and another the tallest, a tile may hold nothing.
        if (pixelsIn(parts) == 0) {
            continue;
        }
        ++openTiles_.back();
        lanes_.submit({&tiled_.job, sources, partsOf(targets, parts), number});
        // Enough wait that no lane is idle, and no more.
        if (++outstanding_ > 4 * lanes_.count()) {
            collect();
        }
    }
    close(number);
}

void Dispatcher::close(int number) {
    --openTiles_[number - firstOpen_];
    for (; !openTiles_.empty() && openTiles_.front() == 0; ++firstOpen_) {
        openTiles_.pop_front();
    }
}

bool Dispatcher::awaitStrips(int count) {
    while (firstOpen_ < count && !report_.cancelled) {
        collect();
    }
    return !report_.cancelled;
}

void Dispatcher::conclude() {
    if (options_.progress && !report_.cancelled) {
        options_.progress(1);
    }
}

void Dispatcher::collect() {
    const FinishedTile tile = lanes_.next();
    const bool onCpu = tile.device == FinishedTile::ON_CPU;
    // One tile on the CPU is what lastRun() should tell.
    if (onCpu || report_.cpuTiles == 0) {
        lanes_.publish(tile);
    }
    ++(onCpu ? report_.cpuTiles : report_.deviceTiles[tile.device]);
    --outstanding_;
    close(static_cast<int>(tile.ticket));
    donePixels_ += tile.pixels;
    if (const double done = donePixels_ / pixelsIn(tiled_.results); options_.progress && done < 1) {
        report_.cancelled = !options_.progress(done);
    }
}

}  // namespace cv::oclfilters

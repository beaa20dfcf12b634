#include "tiles/dispatcher.hpp"

namespace cv::oclfilters {

Dispatcher::Dispatcher(const Arguments& arguments, const TiledJob& tiled, const Tiling& tiling,
                       const Devices& devices, const TileOptions& options, TileReport& report)
    : tiled_(tiled),
      options_(options),
      report_(report),
      extent_(extentOf(tiled.results)),
      tile_(tiling.tile),
      lanes_(arguments.function(), devices, tiling.lanesPerDevice, tiling.room) {}

void Dispatcher::submit(const Sources<Mat>& sources, const Targets<Mat>& targets) {
    const int number = firstOpen_ + static_cast<int>(openTiles_.size());
    // The count starts at 1, so that the strip stays open until all its tiles are submitted.
    openTiles_.push_back(1);
    for (int left = 0; left < extent_.width && !report_.cancelled; left += tile_.width) {
        const Areas parts =
            partsOf(tiled_.results, strip(number) & Rect(left, 0, tile_.width, extent_.height));
        // Where one result is the widest and another the tallest, a tile may hold nothing.
        if (pixelsIn(parts) == 0) {
            continue;
        }
        ++openTiles_.back();
        Tile tile = tiled_.phases.tile(tiled_.phase, sources, targets, parts);
        tile.ticket = number;
        tile.share = pixelsIn(parts);
        lanes_.submit(std::move(tile));
        // Just enough tiles are queued that no lane is idle. A tile that measures a statistic holds
        // its own tables, and the budget has room for only one such tile for each lane.
        if (++outstanding_ >= (tiled_.isLast() ? 4 * lanes_.count() + 1 : lanes_.count())) {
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

void Dispatcher::collect() {
    const FinishedTile tile = lanes_.next();
    const bool onCpu = tile.device == FinishedTile::ON_CPU;
    // If any tile ran on the CPU, lastRun() should say so.
    if (onCpu || report_.cpuTiles == 0) {
        lanes_.publish(tile);
    }
    ++(onCpu ? report_.cpuTiles : report_.deviceTiles[tile.device]);
    --outstanding_;
    close(static_cast<int>(tile.ticket));
    donePixels_ += tile.share;
    const double done =
        (tiled_.phase + donePixels_ / pixelsIn(tiled_.results)) / tiled_.phases.count();
    if (options_.progress && done < 1) {
        report_.cancelled = !options_.progress(done);
    }
}

Schedule::Schedule(const Arguments& arguments, const Job& job, Areas results,
                   const TileOptions& options, bool isStreamed, size_t overlapCopyBytes)
    : arguments_(arguments),
      options_(options),
      devices_(devicesToUse(arguments, options.backend, options.devices)),
      phases_(job, std::move(results)) {
    std::vector<device::Limits> limits;
    for (const ocl::OpenCLExecutionContext& context : devices_) {
        limits.push_back(device::Limits::of(context.getDevice()));
    }
    for (int phase = 0; phase < phases_.count(); ++phase) {
        const TiledJob tiled{phases_, phase, limits, isStreamed, overlapCopyBytes};
        tilings_.emplace_back(tiled, Tiling::choose(tiled, options.budget));
    }
    const auto& [tiled, largest] = *std::max_element(
        tilings_.begin(), tilings_.end(),
        [](const auto& a, const auto& b) { return a.second.bytes < b.second.bytes; });
    largest.checkBudget(arguments, tiled, options.budget);
}

TileReport Schedule::run(const Feed& feed) {
    report_.deviceTiles.resize(devices_.size());
    for (const auto& [tiled, tiling] : tilings_) {
        phases_.start(tiled.phase);
        feed(tiled, tiling);
        if (report_.cancelled) {
            return report_;
        }
    }
    // By now it is too late to cancel.
    if (options_.progress) {
        options_.progress(1);
    }
    return report_;
}

}  // namespace cv::oclfilters

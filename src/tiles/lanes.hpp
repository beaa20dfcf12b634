#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "core/arguments.hpp"
#include "opencv2/oclfilters/runtime.hpp"
#include "tiles/tile.hpp"
#include "tiles/tiling.hpp"

namespace cv::oclfilters {

using Devices = std::vector<ocl::OpenCLExecutionContext>;

struct FinishedTile {
    static constexpr int ON_CPU = -1;

    int64_t ticket = 0;
    double share = 0;
    int device = ON_CPU;
    String whyOnCpu{};
    std::exception_ptr error{};
};

/// Threads that each take a tile through a device, on a queue of their own. One lane's transfers
/// overlap another's kernels, and a faster device comes back for more tiles sooner.
class Lanes {
public:
    /// With no device there is one lane, which computes on OpenCV's threads. If `room` is enough
    /// for every tile, each lane allocates just once.
    Lanes(const char* function, Devices devices, int lanesPerDevice, TileRoom room = {});
    Lanes(const Lanes&) = delete;
    Lanes& operator=(const Lanes&) = delete;
    /// Drops the tiles that have not started, and waits for the rest.
    ~Lanes() { stop(); }

    [[nodiscard]] int count() const { return static_cast<int>(threads_.size()); }

    void submit(Tile tile);

    /// Waits for any tile that was submitted.
    FinishedTile next();

    /// Throws the tile's error, or makes it the calling thread's lastRun().
    void publish(const FinishedTile& tile) const;

private:
    void serve(int device);
    void stop();

    const char* function_;
    Devices devices_;
    TileRoom room_;
    /// The CPU computes one tile at a time, since a tile takes all its threads and its whole share
    /// of the budget.
    std::mutex cpuMutex_;
    std::mutex mutex_;
    std::condition_variable hasWaiting_;
    std::condition_variable hasFinished_;
    std::deque<Tile> waiting_;
    std::deque<FinishedTile> finished_;
    bool isStopping_ = false;
    std::vector<std::thread> threads_;
};

/// The devices that a call uses. An empty list means the current device, and BACKEND_CPU means
/// none.
Devices devicesToUse(const Arguments& arguments, int backend, const Devices& listed);

inline Backend backendOf(const Devices& used) {
    return used.empty() ? BACKEND_CPU : BACKEND_OPENCL;
}

}  // namespace cv::oclfilters

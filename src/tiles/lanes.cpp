#include "tiles/lanes.hpp"

#include <optional>

#include "ocl/limits.hpp"
#include "ocl/program.hpp"
#include "opencv2/oclfilters/runtime.hpp"
#include "run/report.hpp"
#include "tiles/round_trip.hpp"

namespace cv::oclfilters {
namespace {

/// One thread's connection to a device.
class Lane {
public:
    Lane(ocl::OpenCLExecutionContext device, TileRoom room)
        : device_(std::move(device)), room_(std::move(room)) {}

    /// The cause of the last failure.
    [[nodiscard]] const String& cause() const { return cause_; }

    bool tryOnDevice(const Tile& tile) {
        // A try can cost a build, so a device that keeps failing gets fewer of them.
        constexpr int LONGEST_PAUSE = 16;
        if (isStrict() || device::isWorthATry(failures_) || failures_ % LONGEST_PAUSE == 0) {
            try {
                (trip_ ? *trip_ : trip_.emplace(device_, room_)).compute(tile);
                failures_ = 0;
                return true;
            } catch (const std::exception& failure) {
                // A queue need not work after a failure, so the next tile gets a new one.
                trip_.reset();
                const auto* known = dynamic_cast<const Exception*>(&failure);
                cause_ = known != nullptr ? known->err : failure.what();
            }
        }
        ++failures_;
        return false;
    }

private:
    ocl::OpenCLExecutionContext device_;
    TileRoom room_;
    std::optional<RoundTrip> trip_;
    uint64_t failures_ = 0;  ///< How many tiles in a row have failed.
    String cause_;
};

}  // namespace

Lanes::Lanes(const char* function, Devices devices, int lanesPerDevice, TileRoom room)
    : function_(function), devices_(std::move(devices)), room_(std::move(room)) {
    try {
        if (devices_.empty()) {
            threads_.emplace_back(&Lanes::serve, this, FinishedTile::ON_CPU);
        }
        for (int device = 0; device < static_cast<int>(devices_.size()); ++device) {
            // If the device is a CPU, one tile already occupies all of it, and more lanes would
            // take tiles from faster devices.
            const int most =
                device::Limits::of(devices_[device].getDevice()).isProcessor ? 2 : INT_MAX;
            for (int lane = 0; lane < std::min(lanesPerDevice, most); ++lane) {
                threads_.emplace_back(&Lanes::serve, this, device);
            }
        }
    } catch (...) {
        stop();
        throw;
    }
}

void Lanes::stop() {
    {
        const std::lock_guard lock(mutex_);
        isStopping_ = true;
    }
    hasWaiting_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void Lanes::submit(Tile tile) {
    const std::lock_guard lock(mutex_);
    waiting_.push_back(std::move(tile));
    hasWaiting_.notify_one();
}

FinishedTile Lanes::next() {
    std::unique_lock lock(mutex_);
    hasFinished_.wait(lock, [&] { return !finished_.empty(); });
    FinishedTile tile = std::move(finished_.front());
    finished_.pop_front();
    return tile;
}

void Lanes::publish(const FinishedTile& tile) const {
    if (tile.device == FinishedTile::ON_CPU) {
        reportCpuRun(tile.whyOnCpu.c_str());
    } else {
        reportDeviceRun(devices_[tile.device].getDevice().name());
    }
    if (tile.error) {
        std::rethrow_exception(tile.error);
    }
}

void Lanes::serve(int device) {
    std::optional<Lane> lane;
    if (device != FinishedTile::ON_CPU) {
        lane.emplace(devices_[device], room_);
    }
    const auto compute = [&](const Tile& tile, FinishedTile& result) {
        const bool ranOnDevice = lane && lane->tryOnDevice(tile);
        if (tile.feedback.from) {
            // This throws if the frame that feeds this one has failed.
            tile.feedback.from->done.get();
        }
        if (ranOnDevice) {
            result.device = device;
            return;
        }
        result.whyOnCpu =
            lane ? lane->cause() : "the CPU was chosen, or OpenCL is off or has no device";
        if (lane) {
            reportFallback(function_, lane->cause());
        }
        const std::lock_guard turn(cpuMutex_);
        tile.job->compute(tile.sources, tile.targets);
    };

    std::unique_lock lock(mutex_);
    while (true) {
        hasWaiting_.wait(lock, [&] { return isStopping_ || !waiting_.empty(); });
        if (isStopping_) {
            return;
        }
        std::optional<Tile> tile = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        FinishedTile result{tile->ticket, tile->share};
        try {
            compute(*tile, result);
            if (tile->whenDone) {
                tile->whenDone();
            }
        } catch (...) {
            result.error = std::current_exception();
        }
        if (const std::shared_ptr<Handover>& next = tile->feedback.to) {
            result.error ? next->promise.set_exception(result.error) : next->promise.set_value();
        }
        tile.reset();
        lock.lock();
        finished_.push_back(std::move(result));
        hasFinished_.notify_one();
    }
}

Devices devicesToUse(const Arguments& arguments, int backend, const Devices& listed) {
    if (backend != BACKEND_CPU && backend != BACKEND_OPENCL) {
        arguments.refuse(format("backend is %d; use BACKEND_CPU or BACKEND_OPENCL", backend));
    }
    for (size_t i = 0; i < listed.size(); ++i) {
        if (listed[i].empty()) {
            arguments.refuse(format("devices[%zu] is empty; pass a context with a device", i));
        }
    }
    if (backend == BACKEND_CPU || (listed.empty() && !ocl::useOpenCL())) {
        return {};
    }
    return listed.empty() ? Devices{ocl::OpenCLExecutionContext::getCurrent()} : listed;
}

}  // namespace cv::oclfilters

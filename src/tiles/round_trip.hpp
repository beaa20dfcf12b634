#pragma once

#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "ocl/image.hpp"
#include "tiles/tile.hpp"
#include "tiles/tiling.hpp"

namespace cv::oclfilters {

/// Takes host pixels to a device and back, on a new queue that it binds to the calling thread.
class RoundTrip {
public:
    /// It allocates at least the memory that `room` asks for. `room` may be empty.
    RoundTrip(const ocl::OpenCLExecutionContext& device, TileRoom room);
    RoundTrip(const RoundTrip&) = delete;
    RoundTrip& operator=(const RoundTrip&) = delete;
    /// Waits for the queue, which may still use the host's memory after a failure.
    ~RoundTrip();

    /// Returns once the targets are complete. Throws cv::Exception if the device failed.
    void compute(const Tile& tile);

private:
    /// One image's buffer on the device, and a buffer of the same size in pinned memory.
    struct Buffer {
        UMat memory;
        Mat pinned;

        device::Image onDevice(Size size, Size largest, int type);
        Mat onHost(const device::Image& image);
    };

    Source<device::Image> upload(int input, const Source<Mat>& source, Rect area);
    Sources<device::Image> uploadAll(const Tile& tile);
    void handOver(const Feedback& feedback);

    TileRoom room_;
    void* context_;
    std::vector<Buffer> inputs_;
    std::vector<Buffer> results_;
};

}  // namespace cv::oclfilters

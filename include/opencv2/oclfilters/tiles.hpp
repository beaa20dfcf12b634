#ifndef OPENCV_OCLFILTERS_TILES_HPP
#define OPENCV_OCLFILTERS_TILES_HPP

#include <functional>
#include <memory>
#include <vector>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>

#include "opencv2/oclfilters/pipeline.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv {
namespace oclfilters {

//! @addtogroup oclfilters
//! @{

/** @name Host images through the device
These take and give host memory, and overlap upload, computation and download. The bytes are those
of Pipeline::apply. What a device fails to compute is redone on the CPU, or in strict mode throws.
@{ */

struct CV_EXPORTS TileOptions {
    int ddepth = -1;
    int borderType = BORDER_DEFAULT;

    /** The most bytes of working memory, on the host and on each device. */
    size_t budget = size_t{1} << 30;

    /** BACKEND_CPU uses no device. */
    int backend = BACKEND_OPENCL;

    /** Each device takes a tile whenever it is free. An empty list means this thread's current
    device, or the CPU while OpenCL is off.
    */
    std::vector<ocl::OpenCLExecutionContext> devices;

    /** Called on the caller's thread with the fraction that is done, and at the end with 1. Return
    false to cancel.
     */
    std::function<bool(double)> progress;
};

struct CV_EXPORTS TileReport {
    bool cancelled = false;          //!< The output is then incomplete.
    std::vector<int64> deviceTiles;  //!< How many tiles each device computed.
    int64 cpuTiles = 0;
};

/** @brief Applies a pipeline to host images that need not fit a device.

`src` and `dst` are as in Pipeline::apply. If dst overlaps src, the result is first computed into a
separate image, and that copy counts against the budget.
*/
CV_EXPORTS TileReport applyTiled(const Pipeline& pipeline, InputArrayOfArrays src, OutputArray dst,
                                 const TileOptions& options = TileOptions());

/** @brief Fills `rows`, which has the image's width and type, from the row `top` on. */
using RowSource = std::function<void(int top, Mat& rows)>;

/** @brief Takes the result from the row `top` on. The pixels last only until it returns. */
using RowSink = std::function<void(int top, const Mat& rows)>;

/** @brief Applies a pipeline to an image that need not fit the host's memory either.

Each row is read once and written once, from the top down and on the caller's thread. A pipeline
with statistics first reads its sources to the end, once or more, and then starts again at row 0.
A pipeline whose filters read other rows cannot have BORDER_WRAP. An exception from a callback ends
the call.

@param sources One for each input, with its size in `sizes` and its type in `types`.
@param sinks One for each result. Pipeline::outputSize and outputType tell what it will get.
*/
CV_EXPORTS TileReport applyToRows(const Pipeline& pipeline, const std::vector<Size>& sizes,
                                  const std::vector<int>& types,
                                  const std::vector<RowSource>& sources,
                                  const std::vector<RowSink>& sinks,
                                  const TileOptions& options = TileOptions());

/** @brief A form of applyToRows for inputs of one size, and one result. */
CV_EXPORTS TileReport applyToRows(const Pipeline& pipeline, Size size,
                                  const std::vector<int>& types,
                                  const std::vector<RowSource>& sources, const RowSink& sink,
                                  const TileOptions& options = TileOptions());

/** @brief A form of applyToRows for one input and one result. */
CV_EXPORTS TileReport applyToRows(const Pipeline& pipeline, Size size, int type,
                                  const RowSource& source, const RowSink& sink,
                                  const TileOptions& options = TileOptions());

/** @brief Keeps a few frames in flight, and returns their results in order. Only one thread may use
a queue.

Frames from pinnedAllocator() are sent without a copy if their rows are a multiple of 16 bytes.
Other frames are copied first. Results are pinned too, so clone those that you keep for long.
*/
class CV_EXPORTS FrameQueue {
public:
    /** @param capacity From 1 to 64.
    @param devices As in TileOptions. */
    explicit FrameQueue(const Pipeline& pipeline, int capacity = 4, int ddepth = -1,
                        int borderType = BORDER_DEFAULT,
                        const std::vector<ocl::OpenCLExecutionContext>& devices = {});
    FrameQueue(FrameQueue&&) noexcept;
    FrameQueue& operator=(FrameQueue&&) noexcept;
    /** @brief Drops the frames that were not popped. */
    ~FrameQueue();

    /** @brief Changes a parameter for the frames that are pushed from now on. */
    void set(const String& parameter, double value);

    /** @brief Makes a result of each frame an input of the next, without a trip through the host.

    Pass that input with the first frame. With later frames, omit it or pass an empty Mat. Passing
    it again starts afresh, which is also how to go on after a frame has failed. You still pop the
    result, but must not write to it until you have popped the next frame's result too. From now on,
    a frame that is a region is treated as a whole image.
    */
    void feedBack(int result, int input);

    /** @brief Takes over the frame's pixels and leaves it empty, so that reading the next frame
    into it cannot change this one. It throws if the queue is full. */
    void push(Mat& frame);

    /** @brief Pushes one frame of a pipeline with several inputs. Each image is left empty. */
    void push(std::vector<Mat>& inputs);

    /** @brief Waits for the oldest frame. If that one failed, it is dropped and this throws. */
    Mat pop();

    /** @brief Works like pop, for a pipeline with several results. */
    std::vector<Mat> popAll();

    [[nodiscard]] bool empty() const;
    [[nodiscard]] bool full() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

//! @}
//! @}

}  // namespace oclfilters
}  // namespace cv

#endif

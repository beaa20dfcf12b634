#pragma once

#include <type_traits>
#include <vector>

#include <opencv2/core.hpp>

#include "core/operation.hpp"
#include "ocl/image.hpp"
#include "ocl/program.hpp"
#include "ocl/stream.hpp"

namespace cv::oclfilters::device {

/// Whether the quad boundaries are at the same columns in every row.
bool hasAlignedRows(const Image& image);

/// Whether every row is aligned, at this whole-image column, for reading `quads` quads at a time.
bool isAligned(const Source<Image>& source, int x, int quads);

/// Defines SRC_DEPTH, SRC_CHANNELS and SRC_ALIGNED, which opencl/common/source.cl reads.
void describeSource(Variant& variant, const Source<Image>& source, bool aligned);

/// Defines DST_DEPTH, and the tile that opencl/common/target.cl collects in local memory. Each of
/// its rows has `tile.width` samples, and room for `capacity`.
void describeTile(Variant& variant, const Image& target, Size tile, int capacity);

/// Defines ADDS_DELTA. Adding zero matters only to a float output, where it turns -0 into 0.
void describeDelta(Variant& variant, double delta, int depth);

/// The bytes of local memory for a tile with these rows and room for `capacity` samples in each.
int tileBytes(int depth, int rows, int capacity);

inline bool hasFewRegisters() {
    return Stream::current().limits().hasFewRegisters;
}

/// Halves a tile's rows until `localBytes(rows)` fits the device's local memory, beside the list
/// that locateRows makes in opencl/common/source.cl.
template <class LocalBytes>
int rowsThatFit(int rows, const LocalBytes& localBytes) {
    constexpr int ROW_LIST_BYTES = 3072;
    const int available = Stream::current().limits().localBytes - ROW_LIST_BYTES;
    while (rows > 1 && localBytes(rows) > available) {
        rows /= 2;
    }
    return rows;
}

/// The tile of a kernel that keeps nothing else in local memory.
inline Size plainTile(int depth, int width) {
    return {width, rowsThatFit(8, [&](int rows) { return tileBytes(depth, rows, width); })};
}

/// Sets a kernel's arguments in order, and enqueues it on this thread's queue.
class Launch {
public:
    explicit Launch(const Variant& variant);

    /// Fills SOURCE_PARAMETERS. The kernel's coordinates count from `start` in the whole image.
    Launch& source(const Source<Image>& source, Point start);

    /// Fills a SourceLayout that has the axes of the source's whole image.
    Launch& frame(const Source<Image>& source, Point start);

    /// Fills PLAIN_PARAMETERS, for an image or a table that needs no border.
    Launch& plain(const Image& image);

    /// Fills TARGET_PARAMETERS.
    Launch& target(const Image& image);

    /// Fills WEIGHTS(room) with `count` weights and then zeros. OpenCL promises only 1024 bytes
    /// for all of a kernel's arguments.
    Launch& weights(const double* values, size_t count, size_t room);

    /// Fills a pointer to global floats.
    Launch& table(const std::vector<float>& values);

    /// Fills a pointer with a continuous matrix that never changes, and is sent only once.
    Launch& constant(const std::shared_ptr<const Mat>& values);

    /// Fills a pointer with a cl_mem.
    Launch& buffer(void* memory);

    template <class T>
    Launch& value(const T& argument) {
        static_assert(std::is_standard_layout_v<T> && !std::is_same_v<T, double> &&
                      !std::is_pointer_v<T>);
        return setValue(&argument, sizeof(T));
    }

    /// Starts one work-group for each tile of the target. The width counts samples.
    void overTiles(Size tile);

    void overGroups(Size groups);
    /// For a kernel whose groups each loop over their share of the tasks: starts enough of them to
    /// fill the device, in each of `rows` rows of groups.
    void overTasks(double tasks, int rows = 1);

private:
    /// Fills JOINT_PARAMETERS, for this part of its stand-in.
    Launch& joint(const Joint& after, Rect area);

    /// Skips the call to the driver if the argument already has these bytes, as most do when a
    /// filter is called in a loop.
    Launch& setValue(const void* bytes, size_t size);
    Launch& set(const void* bytes, size_t size);

    Stream& stream_;
    Kernel& kernel_;
    int groupSize_;
    unsigned nextArgument_ = 0;
    Size targetSamples_;
};

}  // namespace cv::oclfilters::device

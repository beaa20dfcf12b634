#include "ocl/launch.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "core/geometry.hpp"
#include "ocl/api.hpp"
#include "ocl/joint.hpp"

namespace cv::oclfilters::device {
namespace {

// These two layouts must match those in opencl/common/source.cl and opencl/common/prelude.cl.

struct SourceLayout {
    cl_long offset;
    cl_long step;
    Axis x;
    Axis y;
    cl_int startX;
    cl_int startY;
    cl_int zeroOutside;
    cl_int periodic;
};

struct TargetLayout {
    cl_long offset;
    cl_long step;
    cl_int samples;
    cl_int rows;
};

SourceLayout layoutOf(const Source<Image>& source, Axis x, Axis y, Point start) {
    return {static_cast<cl_long>(source.pixels.offset),
            static_cast<cl_long>(source.pixels.step),
            x,
            y,
            start.x,
            start.y,
            static_cast<cl_int>(source.border == BORDER_CONSTANT),
            static_cast<cl_int>(source.border == BORDER_WRAP)};
}

TargetLayout layoutOf(const Image& image) {
    return {static_cast<cl_long>(image.offset), static_cast<cl_long>(image.step),
            image.cols * image.channels(), image.rows};
}

constexpr int CHUNK_BYTES = 16;

/// A tile for a 64F image holds floats.
int stagedDepth(int depth) {
    return depth == CV_64F ? CV_32F : depth;
}

/// An odd count puts the rows of a column in different banks of local memory.
int chunksPerRow(int depth, int capacity) {
    return ceilDiv(capacity * CV_ELEM_SIZE1(stagedDepth(depth)), CHUNK_BYTES) | 1;
}

}  // namespace

bool hasAlignedRows(const Image& image) {
    return image.step % (4 * image.elemSize1()) == 0;
}

bool isAligned(const Source<Image>& source, int x, int quads) {
    const Image& image = source.pixels;
    // Unsigned wrap-around keeps the low bits right for a column left of the buffer.
    const size_t offset = image.offset + (x - source.origin.x) * image.elemSize();
    // A buffer that wraps host memory starts either at that address or, as a copy, aligned.
    const size_t alignment = std::gcd(4 * image.elemSize1() * quads, size_t{CHUNK_BYTES});
    return (image.hostAddress | offset | image.step) % alignment == 0;
}

void describeSource(Variant& variant, const Source<Image>& source, bool aligned) {
    variant.define("SRC_DEPTH", source.pixels.depth())
        .define("SRC_CHANNELS", source.pixels.channels())
        .define("SRC_ALIGNED", static_cast<int>(aligned && source.pixels.joint == nullptr));
    if (const Joint* before = source.pixels.joint) {
        variant.append(before->program).define("HAS_BEFORE", 1).divideExactly();
    }
}

void describeTile(Variant& variant, const Image& target, Size tile, int capacity) {
    if (target.depth() == CV_64F) {
        variant.define("WIDENS", 1);
    }
    variant.define("DST_DEPTH", stagedDepth(target.depth()))
        .define("TILE_WIDTH", tile.width)
        .define("TILE_ROWS", tile.height)
        .define("TILE_PITCH", chunksPerRow(target.depth(), capacity));
    if (const Joint* after = target.joint) {
        variant.append(after->program)
            .define("AFTER_SOURCE", after->source)
            .define("FEW_REGISTERS", static_cast<int>(hasFewRegisters()))
            .divideExactly();
    }
}

void describeDelta(Variant& variant, double delta, int depth) {
    variant.define("ADDS_DELTA", static_cast<int>(delta != 0 || stagedDepth(depth) == CV_32F));
}

int tileBytes(int depth, int rows, int capacity) {
    return (rows * chunksPerRow(depth, capacity) + 1) * CHUNK_BYTES;
}

Launch::Launch(const Variant& variant)
    : stream_(Stream::current()),
      kernel_(stream_.kernels().get(variant)),
      groupSize_(variant.groupSize()) {}

Launch& Launch::source(const Source<Image>& source, Point start) {
    if (const Joint* before = source.pixels.joint) {
        Source<Image> raw = source;
        raw.pixels = before->images.front()(Joint::areaOf(source.pixels));
        return this->source(raw, start)
            .weights(before->parameters->data(), before->parameters->size(), Joint::MAX_PARAMETERS);
    }
    return buffer(source.pixels.buffer)
        .value(layoutOf(source, source.axisX(), source.axisY(), start));
}

Launch& Launch::frame(const Source<Image>& source, Point start) {
    return value(layoutOf(source, source.wholeAxisX(), source.wholeAxisY(), start));
}

Launch& Launch::plain(const Image& image) {
    return buffer(image.buffer).value(layoutOf(image));
}

Launch& Launch::target(const Image& image) {
    targetSamples_ = Size(image.cols * image.channels(), image.rows);
    plain(image);
    return image.joint != nullptr ? joint(*image.joint, Joint::areaOf(image)) : *this;
}

Launch& Launch::joint(const Joint& after, Rect area) {
    for (int i = 0; i < Joint::MAX_IMAGES; ++i) {
        // The kernel ignores those that the formula does not have.
        const Image& image = after.images[std::min<size_t>(i, after.images.size() - 1)];
        plain(i >= after.tables.start && i < after.tables.end ? image : image(area));
    }
    return (after.constants->empty() ? buffer(after.images.back().buffer)
                                     : constant(after.constants))
        .value(after.origin + area.tl())
        .weights(after.parameters->data(), after.parameters->size(), Joint::MAX_PARAMETERS);
}

Launch& Launch::weights(const double* values, size_t count, size_t room) {
    constexpr size_t MAX_ROOM = 96;
    CV_Assert(count <= room && room <= MAX_ROOM);
    std::array<float, MAX_ROOM> floats{};
    std::copy_n(values, count, floats.begin());
    return setValue(floats.data(), alignSize(room, 4) * sizeof(float));
}

Launch& Launch::table(const std::vector<float>& values) {
    return buffer(stream_.table(values));
}

Launch& Launch::constant(const std::shared_ptr<const Mat>& values) {
    return buffer(stream_.constant(values));
}

void Launch::overTiles(Size tile) {
    overGroups(
        {ceilDiv(targetSamples_.width, tile.width), ceilDiv(targetSamples_.height, tile.height)});
}

void Launch::overTasks(double tasks, int rows) {
    constexpr int ITEMS_PER_UNIT = 2048;
    const int filling = stream_.limits().computeUnits * ITEMS_PER_UNIT / groupSize_ / rows;
    overGroups({std::max(cvCeil(std::min<double>(tasks / groupSize_, filling)), 1), rows});
}

void Launch::overGroups(Size groups) {
    const std::array<size_t, 2> group{static_cast<size_t>(groupSize_), 1};
    const std::array<size_t, 2> grid{group[0] * groups.width, group[1] * groups.height};
    const auto turn = stream_.takeTurn();
    check(clEnqueueNDRangeKernel(handleOf(stream_.queue()),
                                 static_cast<cl_kernel>(kernel_.handle.ptr()), 2, nullptr,
                                 grid.data(), group.data(), 0, nullptr, nullptr),
          "enqueue a kernel");
}

// A buffer argument is always set, because a new buffer may have the handle of a freed one.
Launch& Launch::buffer(void* memory) {
    return set(&memory, sizeof memory);
}

Launch& Launch::setValue(const void* bytes, size_t size) {
    kernel_.values.resize(std::max<size_t>(kernel_.values.size(), nextArgument_ + 1));
    std::string& last = kernel_.values[nextArgument_];
    const std::string_view value(static_cast<const char*>(bytes), size);
    if (last == value) {
        ++nextArgument_;
        return *this;
    }
    last.clear();
    set(bytes, size);
    last = value;
    return *this;
}

Launch& Launch::set(const void* bytes, size_t size) {
    check(
        clSetKernelArg(static_cast<cl_kernel>(kernel_.handle.ptr()), nextArgument_++, size, bytes),
        "set a kernel argument");
    return *this;
}

}  // namespace cv::oclfilters::device

#include <algorithm>

#include "filters/filter2d/filter2d.hpp"
#include "filters/separable/separable.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

constexpr int GROUP_SIZE = 128;

/// The kernel lengths that one program serves along one axis. See opencl/separable/separable.cl.
struct TapClass {
    int maxTaps;
    int groupTaps;
    int sureTaps;

    [[nodiscard]] bool isOneGroup() const { return groupTaps == maxTaps; }
};

/// Few classes, so that a slider over sigma soon stops building programs. Those in the middle end
/// at 13, 17 and 21 taps. For bytes they end at 11, 15, 19 and 21: there the time goes to
/// arithmetic and not to memory, so a close fit pays for another program.
TapClass classOf(int taps, int depth) {
    if (taps <= 9) {
        return {taps, taps, taps};
    }
    if (taps <= 21) {
        const int end = depth == CV_8U ? roundUp(taps + 1, 4) - 1 : roundUp(taps - 1, 4) + 1;
        const int maxTaps = std::min(end, 21);
        return {maxTaps, maxTaps, std::max(end - 3, 10)};
    }
    return {taps <= 63 ? 63 : Separable::MAX_FUSED_TAPS, device::hasFewRegisters() ? 8 : 16, 1};
}

/// How many rows a tile should have. A work-item keeps sums for all of them in registers.
int rowsFor(const TapClass& down, const device::Image& source) {
    if (device::hasFewRegisters()) {
        // A long kernel also carries that many rows from one group of taps to the next.
        return !down.isOneGroup() && source.depth() == CV_32F ? 4 : 8;
    }
    // A taller tile reads and converts each byte fewer times.
    const bool readsPlainBytes = source.depth() == CV_8U && source.joint == nullptr;
    return readsPlainBytes && down.isOneGroup() && down.maxTaps >= 7 ? 16 : 8;
}

/// How many samples a work-item sums across at a time. These are the fastest of the lengths tried
/// on an H100, for gaussian_sigma1, sigma3 and 61taps. With few taps each work-item takes one run.
int runOf(const TapClass& across, Size tile) {
    if (across.maxTaps <= 9) {
        return roundUp(ceilDiv(tile.area(), GROUP_SIZE), 4);
    }
    return across.isOneGroup() ? 20 : 28;
}

}  // namespace

Joints Separable::joints() const {
    // Longer weights leave no room for the arguments of a formula.
    const bool isShort = std::max(kernel_.size().width, kernel_.size().height) <= 63;
    return {isShort, isShort ? Joints::SAMPLES : Joints::NONE};
}

Leases Separable::scratch(Size target) const {
    return isLong()
               ? Leases::of(target + Size(2 * reach().width, 0), CV_32FC(CV_MAT_CN(outputType_)))
               : Leases();
}

void Separable::compute(const Sources<device::Image>& sources,
                        const Target<device::Image>& target) const {
    if (isLong()) {
        launchTwoPasses(sources.front(), target);
    } else {
        launchFused(sources.front(), target);
    }
}

void Separable::launchFused(const Source<device::Image>& source,
                            const Target<device::Image>& target) const {
    const TapClass across = classOf(kernel_.size().width, source.pixels.depth());
    TapClass down = classOf(kernel_.size().height, source.pixels.depth());
    // The weights are padded with zeros. Bytes hold no NaN for those to spread, and summing them costs
    // less than skipping them.
    if (source.pixels.depth() == CV_8U && down.isOneGroup()) {
        down.sureTaps = down.maxTaps;
    }
    const int channels = target.pixels.channels();
    const int depth = target.pixels.depth();

    // The vertical pass also computes the halo, and up to 3 samples that align its quads.
    const int halo = (across.maxTaps - 1) * channels + 3;
    const int columns = across.isOneGroup() ? 512 : 1024;
    Size tile(roundDown(columns - halo, 32), rowsFor(down, source.pixels));
    const auto runFor = [&](int rows) { return runOf(across, {tile.width, rows}); };
    tile.height = device::rowsThatFit(tile.height, [&](int rows) {
        const int floats = rows * (columns + 4) + runFor(rows) + 8;
        return floats * static_cast<int>(sizeof(float)) +
               device::tileBytes(depth, rows, roundUp(tile.width, runFor(rows)));
    });
    const int run = runFor(tile.height);

    device::Variant variant(programs::SEPARABLE, "separable");
    variant.groupSize(GROUP_SIZE)
        .define("COLUMNS", columns)
        .define("RUN", run)
        .define("MAX_TAPS_X", across.maxTaps)
        .define("MAX_TAPS_Y", down.maxTaps)
        .define("GROUP_TAPS_X", across.groupTaps)
        .define("GROUP_TAPS_Y", down.groupTaps)
        .define("SURE_TAPS_X", across.sureTaps)
        .define("SURE_TAPS_Y", down.sureTaps);
    device::describeSource(variant, source, device::hasAlignedRows(source.pixels));
    device::describeTile(variant, target.pixels, tile, roundUp(tile.width, run));
    device::describeDelta(variant, kernel_.delta, CV_MAT_DEPTH(outputType_));

    device::Launch(variant)
        .source(source, target.origin)
        .target(target.pixels)
        .weights(kernel_.x.data(), kernel_.x.size(), roundUp(across.maxTaps, across.groupTaps))
        .weights(kernel_.y.data(), kernel_.y.size(), roundUp(down.maxTaps, down.groupTaps))
        .value(kernel_.size())
        .value(kernel_.anchor)
        .value(static_cast<float>(kernel_.delta))
        .overTiles(tile);
}

void Separable::launchTwoPasses(const Source<device::Image>& source,
                                const Target<device::Image>& target) const {
    const Rect area =
        withHalo(expanded(target.area(), {reach().width, 0}), source.whole, source.border);
    const int floatType = CV_32FC(target.pixels.channels());
    const device::Scratch columns(area.size(), floatType);

    const Mat_<double> down(kernel_.y);
    const Mat_<double> across(kernel_.x);
    Filter2D({down.reshape(1, kernel_.size().height), {0, kernel_.anchor.y}}, floatType)
        .compute({source}, {columns.image(), area.tl()});
    Filter2D({across.reshape(1, 1), {kernel_.anchor.x, 0}, kernel_.delta}, outputType_)
        .compute({{columns.image(), area.tl(), source.whole, source.border}}, target);
}

}  // namespace cv::oclfilters

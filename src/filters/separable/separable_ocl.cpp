#include <algorithm>
#include <cfloat>
#include <climits>
#include <optional>

#include "filters/filter2d/filter2d.hpp"
#include "filters/separable/separable.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

constexpr int GROUP_SIZE = 128;
constexpr int MAX_FEW_TAPS = 9;
constexpr int MAX_GROUP_TAPS = 21;

/// The kernel lengths that one program serves along one axis. See opencl/separable/separable.cl.
struct TapClass {
    int maxTaps;
    int groupTaps;
    int sureTaps;

    [[nodiscard]] bool isOneGroup() const { return groupTaps == maxTaps; }
};

/// Few classes, so that a slider over sigma soon stops building programs. A kernel that is padded
/// already has one of few lengths.
TapClass classOf(int taps, bool isPadded) {
    if (taps <= (isPadded ? MAX_GROUP_TAPS : MAX_FEW_TAPS)) {
        return {taps, taps, taps};
    }
    if (taps <= MAX_GROUP_TAPS) {
        const int maxTaps = roundUp(taps - 1, 4) + 1;
        return {maxTaps, maxTaps, maxTaps - 3};
    }
    return {taps <= 63 ? 63 : Separable::MAX_FUSED_TAPS, device::hasFewRegisters() ? 8 : 16, 1};
}

bool isMiddling(const std::vector<double>& weights) {
    return weights.size() > MAX_FEW_TAPS && weights.size() <= MAX_GROUP_TAPS;
}

/// Adds zeros on both sides of a kernel of middling length, up to 11, 15, 19 or 21 taps.
void pad(std::vector<double>& weights, int& anchor) {
    if (isMiddling(weights)) {
        const auto taps = static_cast<int>(weights.size());
        const int padded = std::min(roundUp(taps + 1, 4) - 1, MAX_GROUP_TAPS);
        weights.insert(weights.begin(), (padded - taps) / 2, 0);
        weights.resize(padded);
        anchor += (padded - taps) / 2;
    }
}

/// A weight of zero changes no sum of finite values. Bytes are finite, and so are their sums down
/// unless the weights are huge. For them a few more taps cost less than asking at each tap whether
/// it exists. Without those branches, though, a device with few registers runs out of them.
std::optional<Separable::Kernel> paddedIfItPays(const Separable::Kernel& kernel, int depth) {
    if (depth != CV_8U || !(isMiddling(kernel.x) || isMiddling(kernel.y)) ||
        device::hasFewRegisters() || 2 * UCHAR_MAX * norm(kernel.y, NORM_L1) >= FLT_MAX) {
        return std::nullopt;
    }
    Separable::Kernel padded = kernel;
    pad(padded.x, padded.anchor.x);
    pad(padded.y, padded.anchor.y);
    return padded;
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
    if (across.maxTaps <= MAX_FEW_TAPS) {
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
    const std::optional<Kernel> padded = paddedIfItPays(kernel_, source.pixels.depth());
    const Kernel& kernel = padded ? *padded : kernel_;
    const TapClass across = classOf(kernel.size().width, padded.has_value());
    const TapClass down = classOf(kernel.size().height, padded.has_value());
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
    device::describeDelta(variant, kernel.delta, CV_MAT_DEPTH(outputType_));

    device::Launch(variant)
        .source(source, target.origin)
        .target(target.pixels)
        .weights(kernel.x.data(), kernel.x.size(), roundUp(across.maxTaps, across.groupTaps))
        .weights(kernel.y.data(), kernel.y.size(), roundUp(down.maxTaps, down.groupTaps))
        .value(kernel.size())
        .value(kernel.anchor)
        .value(static_cast<float>(kernel.delta))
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

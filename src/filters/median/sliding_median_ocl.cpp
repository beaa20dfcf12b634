#include <list>

#include "core/geometry.hpp"
#include "filters/median/median.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

constexpr int ENTRY_BYTES = 8;
constexpr int FOUND_BYTES = 4;
constexpr int GROUP_SIZE = 128;

/// This must match opencl/median/median_tiles.cl.
struct Batch {
    int side;
    int tileShift;
    int tilesAcross;
    int channels;
    int firstPlane;
    int planes;

    [[nodiscard]] int tileSide() const { return 1 << tileShift; }
    [[nodiscard]] int outputSide() const { return tileSide() - side + 1; }
    [[nodiscard]] int planeSize() const { return tileSide() * tileSide(); }
};

/// One batch of all the planes. At least half of a tile's side is output, unless the target is
/// smaller.
Batch planesOf(Size target, int side, int type) {
    Batch all{side, CV_MAT_DEPTH(type) == CV_8U ? 7 : 6, 0, CV_MAT_CN(type), 0, 0};
    while (all.outputSide() < std::min(side, std::max(target.width, target.height))) {
        ++all.tileShift;
    }
    all.tilesAcross = ceilDiv(target.width, all.outputSide());
    all.planes = all.tilesAcross * ceilDiv(target.height, all.outputSide()) * all.channels;
    return all;
}

/// A plane occupies only a work-item per column, so wide windows take more memory to fill a device.
int planesAtOnce(const Batch& all, bool isRanked, size_t limit = INT_MAX) {
    constexpr size_t USUAL_BYTES = 256 << 20;
    constexpr size_t ENOUGH_ITEMS = 1 << 16;
    const size_t planeBytes =
        all.planeSize() * size_t{isRanked ? 1U + ENTRY_BYTES + FOUND_BYTES : 1U};
    const size_t wanted = std::max(USUAL_BYTES, ENOUGH_ITEMS / all.outputSide() * planeBytes);
    return std::clamp(static_cast<int>(std::min({wanted, limit, size_t{INT_MAX}}) / planeBytes), 1,
                      all.planes);
}

/// Starts at least one work-item for each task.
void overTasks(device::Launch& launch, const device::Variant& variant, int tasks) {
    launch.overGroups({ceilDiv(tasks, variant.groupSize()), 1});
}

/// A bitonic sort of each plane. Strides below a block run in local memory.
void sortPlanes(const Batch& batch, void* entries, void* bins) {
    const int total = batch.planes * batch.planeSize();
    const int block = device::rowsThatFit(2048, [](int n) { return n * ENTRY_BYTES; });
    const auto variantOf = [&](const char* kernel) {
        return device::Variant(programs::MEDIAN_SORT, kernel)
            .groupSize(2 * GROUP_SIZE)
            .define("BLOCK", block);
    };
    const device::Variant far = variantOf("exchangeFar");
    for (int run = block; run <= batch.planeSize(); run *= 2) {
        for (int stride = run / 2; stride >= block; stride /= 2) {
            overTasks(device::Launch(far).buffer(entries).value(run).value(stride).value(total / 2),
                      far, total / 2);
        }
        device::Launch(variantOf("exchangeNear"))
            .buffer(entries)
            .buffer(bins)
            .value(run)
            .value(batch)
            .overGroups({total / block, 1});
    }
}

}  // namespace

Leases SlidingMedian::scratch(Size target) const {
    const bool isRanked = CV_MAT_DEPTH(type_) != CV_8U;
    const Batch all = planesOf(target, side_, type_);
    return Leases::of({all.planeSize(), planesAtOnce(all, isRanked)},
                      CV_8UC(isRanked ? ENTRY_BYTES : 1), isRanked ? 3 : 1);
}

void SlidingMedian::compute(const Sources<device::Image>& sources,
                            const Target<device::Image>& target) const {
    const bool isRanked = CV_MAT_DEPTH(type_) != CV_8U;
    Batch batch = planesOf(target.area().size(), side_, type_);
    const int planes = batch.planes;
    const int most = planesAtOnce(batch, isRanked,
                                  std::min(ocl::Device::getDefault().globalMemSize() / 16,
                                           device::Stream::current().limits().bufferBytes));
    std::list<device::Scratch> leased;
    const auto lease = [&](int bytes) {
        return leased.emplace_back(Size(batch.planeSize(), most), CV_8UC(bytes)).image().buffer;
    };
    void* bins = lease(1);
    void* entries = isRanked ? lease(ENTRY_BYTES) : bins;
    void* found = isRanked ? lease(FOUND_BYTES) : nullptr;

    // Each work-item has a histogram in local memory.
    const int counter = countBytes(side_);
    const int items =
        device::rowsThatFit(GROUP_SIZE / counter, [&](int n) { return n * BINS * counter; });
    const auto variantOf = [&](const char* kernel) {
        return device::Variant(programs::MEDIAN_SLIDING, kernel)
            .groupSize(items)
            .define("COUNT_BYTES", counter)
            .define("AHEAD", side_ < 16 ? 5 : 8)
            .define("SRC_DEPTH", CV_MAT_DEPTH(type_));
    };
    const device::Variant gather = variantOf("gatherPlanes");
    const device::Variant slide = variantOf("slide");
    const device::Variant scan = variantOf("scanBins");
    for (; batch.firstPlane < planes; batch.firstPlane += most) {
        batch.planes = std::min(most, planes - batch.firstPlane);
        overTasks(device::Launch(gather)
                      .source(sources.front(), target.origin - Point(reach()))
                      .buffer(entries)
                      .value(batch),
                  gather, batch.planes * batch.planeSize() / 4);
        if (isRanked) {
            sortPlanes(batch, entries, bins);
        }
        overTasks(
            device::Launch(slide).buffer(bins).buffer(found).target(target.pixels).value(batch),
            slide, batch.planes * batch.outputSide());
        if (isRanked) {
            overTasks(device::Launch(scan)
                          .buffer(entries)
                          .buffer(found)
                          .target(target.pixels)
                          .value(batch),
                      scan, batch.planes * batch.planeSize());
        }
    }
}

}  // namespace cv::oclfilters

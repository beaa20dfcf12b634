#include "tiles/tiles.hpp"

#include <array>
#include <deque>

#include "core/geometry.hpp"
#include "run/overlap.hpp"
#include "run/placement.hpp"
#include "tiles/lanes.hpp"
#include "tiles/tiling.hpp"

namespace cv::oclfilters {
namespace {

/// Feeds one job's tiles to the lanes, and keeps its report.
class Dispatcher {
public:
    Dispatcher(const Arguments& arguments, const TiledJob& job, Tiling tiling,
               const Devices& devices, const TileOptions& options)
        : job_(job),
          options_(options),
          tile_(tiling.tile),
          lanes_(arguments.function(), devices, tiling.lanesPerDevice, tiling.tile) {
        report_.deviceTiles.resize(devices.size());
    }

    [[nodiscard]] const TileReport& report() const { return report_; }

    /// Submits a strip of at most a tile's rows. Strips are numbered from 0.
    void submit(const Sources<Mat>& sources, const Target<Mat>& strip) {
        const auto number = static_cast<int64_t>(firstOpen_ + openTiles_.size());
        openTiles_.push_back(ceilDiv(strip.pixels.cols, tile_.width));
        for (int left = 0; left < strip.pixels.cols && !report_.cancelled; left += tile_.width) {
            const Range cols(left, std::min(left + tile_.width, strip.pixels.cols));
            lanes_.submit({&job_.operation,
                           sources,
                           {strip.pixels.colRange(cols), strip.origin + Point(left, 0)},
                           number});
            // Enough wait that no lane is idle, and no more.
            if (++outstanding_ > 4 * lanes_.count()) {
                collect();
            }
        }
    }

    /// Waits until this many strips are complete. Returns false if the job was cancelled.
    bool awaitStrips(int64_t count) {
        while (firstOpen_ < count && !report_.cancelled) {
            collect();
        }
        return !report_.cancelled;
    }

    /// Reports the end, which is too late to cancel.
    void conclude() {
        if (options_.progress && !report_.cancelled) {
            options_.progress(1);
        }
    }

private:
    void collect() {
        const FinishedTile tile = lanes_.next();
        const bool onCpu = tile.device == FinishedTile::ON_CPU;
        // One tile on the CPU is what lastRun() should tell.
        if (onCpu || report_.cpuTiles == 0) {
            lanes_.publish(tile);
        }
        ++(onCpu ? report_.cpuTiles : report_.deviceTiles[tile.device]);
        --outstanding_;
        --openTiles_[tile.ticket - firstOpen_];
        for (; !openTiles_.empty() && openTiles_.front() == 0; ++firstOpen_) {
            openTiles_.pop_front();
        }
        donePixels_ += tile.pixels;
        const int64_t pixels = int64_t{job_.size.width} * job_.size.height;
        if (options_.progress && donePixels_ < pixels) {
            report_.cancelled =
                !options_.progress(static_cast<double>(donePixels_) / static_cast<double>(pixels));
        }
    }

    const TiledJob& job_;
    const TileOptions& options_;
    Size tile_;
    TileReport report_;
    std::deque<int> openTiles_;  ///< Of each strip from firstOpen_ on.
    int64_t firstOpen_ = 0;
    int64_t donePixels_ = 0;
    int outstanding_ = 0;
    Lanes lanes_;
};

/// The rows of a stream that one strip reads, and the rows that it gives.
struct Strip {
    std::vector<Mat> storage;
    Sources<Mat> sources;
    Mat output;
};

/// Rows that the strip before also had are copied from it, and the rest are read.
void readStrip(const Arguments& arguments, const TiledJob& job,
               const std::vector<RowSource>& readers, Rect area, int tileRows, int border,
               const Strip* before, Strip& strip) {
    strip.storage.resize(readers.size());
    strip.sources.clear();
    for (int i = 0; i < static_cast<int>(readers.size()); ++i) {
        const int reach = job.operation.reachInto(i).height;
        const int type = job.inputTypes[i];
        strip.storage[i].create(std::min(tileRows + 2 * reach, job.size.height), job.size.width,
                                type);
        const Rect held = expanded(area, {0, reach}) & Rect(Point(), job.size);
        const Mat pixels = strip.storage[i].rowRange(0, held.height);
        int known = 0;
        if (before != nullptr) {
            const Source<Mat>& old = before->sources[i];
            known = old.origin.y + old.pixels.rows - held.y;
            if (known > 0) {
                old.pixels.rowRange(old.pixels.rows - known, old.pixels.rows)
                    .copyTo(pixels.rowRange(0, known));
            }
        }
        if (known < held.height) {
            const Mat wanted = pixels.rowRange(known, held.height);
            Mat given = wanted;
            readers[i](held.y + known, given);
            if (given.size() != wanted.size() || given.type() != type) {
                arguments.refuse(
                    format("a source gave %dx%d %s; it must fill the %dx%d %s that it is given",
                           given.cols, given.rows, typeToString(given.type()).c_str(), wanted.cols,
                           wanted.rows, typeToString(type).c_str()));
            }
            // For a source that assigned to its argument. Otherwise this does nothing.
            given.copyTo(wanted);
        }
        strip.sources.push_back({pixels, held.tl(), job.size, border});
    }
}

}  // namespace

TileReport runTiled(const Arguments& arguments, const Operation& operation,
                    const std::vector<Input>& inputs, OutputArray dst, const TileOptions& options) {
    arguments.checkBorder(options.borderType);
    const Devices devices = devicesToUse(arguments, options.backend, options.devices);
    const Placement placement =
        Placement::of(arguments, inputs, operation.reach(), options.borderType);
    const Size size = placement.area.size();
    TiledJob job{operation, {}, size, placement.whole, static_cast<int>(devices.size())};
    const bool keepsDst = dst.size() == size && dst.type() == operation.outputType();
    Sources<Mat> sources;
    for (const Input& input : inputs) {
        if (input.onDevice() || dst.isUMat()) {
            arguments.refuse("src or dst is a UMat; pass Mats, or call Pipeline::apply");
        }
        job.inputTypes.push_back(input.type());
        sources.push_back(placement.hostSource(input.host));
        if (keepsDst && overlap(sources.back().pixels, dst.getMat())) {
            job.overlapCopyBytes = scratchBytes(size, operation.outputType());
        }
    }
    const Tiling tiling = Tiling::choose(arguments, job, options.budget);

    // A new dst replaces the old one only once it is complete, since the old one may be src.
    const bool isApart = job.overlapCopyBytes > 0 ||
                         (!keepsDst && dst.isMat() && !dst.fixedSize() && !dst.fixedType());
    Mat result;
    if (isApart) {
        result.allocator = keepsDst ? nullptr : dst.getMatRef().allocator;
        result.create(size, operation.outputType());
    } else {
        dst.create(size, operation.outputType());
        result = dst.getMat().reshape(0, size.height);
    }
    Dispatcher dispatcher(arguments, job, tiling, devices, options);
    int64_t strips = 0;
    for (int top = 0; top < size.height && !dispatcher.report().cancelled;
         top += tiling.tile.height, ++strips) {
        dispatcher.submit(sources,
                          {result.rowRange(top, std::min(top + tiling.tile.height, size.height)),
                           placement.area.tl() + Point(0, top)});
    }
    if (dispatcher.awaitStrips(strips) && isApart) {
        keepsDst ? result.copyTo(dst) : dst.assign(result);
    }
    dispatcher.conclude();
    return dispatcher.report();
}

TileReport runStreamed(const Arguments& arguments, const Operation& operation, Size size,
                       const std::vector<int>& types, const std::vector<RowSource>& sources,
                       const RowSink& sink, const TileOptions& options) {
    arguments.checkBorder(options.borderType);
    const int border = options.borderType & ~BORDER_ISOLATED;
    if (border == BORDER_WRAP && operation.reach().height > 0) {
        arguments.refuse(
            "BORDER_WRAP needs the last rows before the first; use another border, or applyTiled");
    }
    const Devices devices = devicesToUse(arguments, options.backend, options.devices);
    const TiledJob job{operation, types, size, size, static_cast<int>(devices.size()), true};
    const Tiling tiling = Tiling::choose(arguments, job, options.budget);
    const int rows = tiling.tile.height;
    const int count = ceilDiv(size.height, rows);
    const auto areaOf = [&](int number) {
        return Rect(0, number * rows, size.width, rows) & Rect(Point(), size);
    };

    std::array<Strip, TiledJob::STRIPS> ring;
    Dispatcher dispatcher(arguments, job, tiling, devices, options);
    for (int next = 0, written = 0; written < count && !dispatcher.report().cancelled;) {
        if (next < count && next < written + TiledJob::STRIPS) {
            Strip& strip = ring[next % ring.size()];
            const Rect area = areaOf(next);
            readStrip(arguments, job, sources, area, rows, border,
                      next > 0 ? &ring[(next - 1) % ring.size()] : nullptr, strip);
            strip.output.create(rows, size.width, operation.outputType());
            dispatcher.submit(strip.sources, {strip.output.rowRange(0, area.height), area.tl()});
            ++next;
        } else if (dispatcher.awaitStrips(written + 1)) {
            const Rect area = areaOf(written);
            sink(area.y, ring[written % ring.size()].output.rowRange(0, area.height));
            ++written;
        }
    }
    dispatcher.conclude();
    return dispatcher.report();
}

}  // namespace cv::oclfilters

#include "run/sequence.hpp"

#include <numeric>
#include <optional>

#include "core/geometry.hpp"
#include "cpu/strips.hpp"
#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

/// Computes a target that may run past the edges of a wrapped image. Each part is moved into the
/// image first, because an operation may depend on its coordinates.
template <class Image>
void computePeriodic(const Operation& operation, const Sources<Image>& sources,
                     const Target<Image>& target) {
    const Size whole = sources.front().whole;
    for (const int dy : {-whole.height, 0, whole.height}) {
        for (const int dx : {-whole.width, 0, whole.width}) {
            const Point origin = target.origin + Point(dx, dy);
            const Rect part = Rect(origin, target.area().size()) & Rect(Point(), whole);
            if (part.empty()) {
                continue;
            }
            Sources<Image> moved = sources;
            for (Source<Image>& source : moved) {
                source.origin += Point(source.pixels.cols == whole.width ? 0 : dx,
                                       source.pixels.rows == whole.height ? 0 : dy);
            }
            operation.compute(moved, {target.pixels(part - origin), part.tl()});
        }
    }
}

}  // namespace

int Sequence::add(std::shared_ptr<const Operation> operation, std::vector<int> sources) {
    passes_.push_back({std::move(operation), std::move(sources)});
    return inputs_ + static_cast<int>(passes_.size()) - 1;
}

std::vector<Sequence::Demand> Sequence::demands() const {
    std::vector<Demand> demands(inputs_ + passes_.size());
    for (int i = static_cast<int>(passes_.size()) - 1; i >= 0; --i) {
        const Pass& pass = passes_[i];
        for (int source = 0; source < static_cast<int>(pass.sources.size()); ++source) {
            Demand& demand = demands[pass.sources[source]];
            demand.margin = larger(demand.margin,
                                   demands[inputs_ + i].margin + pass.operation->reachInto(source));
            demand.lastReader = std::max(demand.lastReader, i);
        }
    }
    return demands;
}

Size Sequence::reach() const {
    Size reach;
    for (const Demand& demand : demands()) {
        reach = larger(reach, demand.margin);
    }
    return reach;
}

Size Sequence::alignment() const {
    Size common(1, 1);
    for (const Pass& pass : passes_) {
        const Size own = pass.operation->alignment();
        common = {std::lcm(common.width, own.width), std::lcm(common.height, own.height)};
    }
    return common;
}

Leases Sequence::scratch(Size target) const {
    return scratchWithin(target, {INT_MAX, INT_MAX});
}

Leases Sequence::scratchWithin(Size target, Size whole) const {
    const auto around = [&](Size margin) { return smaller(target + margin * 2, whole); };
    const std::vector<Demand> needed = demands();
    std::vector<int> endingAt(passes_.size());
    Leases live;
    Leases most;
    for (size_t i = 0; i < passes_.size(); ++i) {
        const Operation& operation = *passes_[i].operation;
        const Demand& result = needed[inputs_ + i];
        if (i + 1 < passes_.size()) {
            live = live + Leases::of(around(result.margin), operation.outputType());
            ++endingAt[result.lastReader];
        }
        // An operation may work on all of a source, which another reader can have made wider.
        Size margin = result.margin;
        for (int k = 0; k < static_cast<int>(passes_[i].sources.size()); ++k) {
            margin = larger(margin, needed[passes_[i].sources[k]].margin - operation.reachInto(k));
        }
        most = most | (live + operation.scratchWithin(around(margin), whole));
        live.count -= endingAt[i];
    }
    return most;
}

template <class Image>
void Sequence::computePasses(Sources<Image> images, const Target<Image>& target) const {
    const Size whole = images.front().whole;
    const int border = images.front().border;
    const std::vector<Demand> needed = demands();
    std::vector<std::optional<Temporary<Image>>> temporaries(needed.size());
    images.resize(inputs_);

    for (int i = 0; i < static_cast<int>(passes_.size()); ++i) {
        const Operation& operation = *passes_[i].operation;
        Sources<Image> sources;
        for (const int image : passes_[i].sources) {
            sources.push_back(images[image]);
        }
        if (&passes_[i] == &passes_.back()) {
            operation.compute(sources, target);
            return;
        }

        const Rect area = withHalo(target.area(), needed[inputs_ + i].margin, whole, border);
        const Image& result =
            temporaries[inputs_ + i].emplace(area.size(), operation.outputType()).image();
        computePeriodic(operation, sources, {result, area.tl()});
        images.push_back({result, area.tl(), whole, border});
        for (const int image : passes_[i].sources) {
            if (needed[image].lastReader == i) {
                images[image].pixels = Image();
                temporaries[image].reset();
            }
        }
    }
}

void Sequence::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    // Tiles keep the intermediates in cache, but each computes its own halo. Where that would be
    // much, the threads take each pass together instead.
    constexpr int TILE_PER_REACH = 8;
    const Size tile = larger(reach() * TILE_PER_REACH, {2048, 16});
    if (passes_.size() == 1 || target.pixels.rows / tile.height < getNumThreads()) {
        computePasses(sources, target);
        return;
    }
    cpu::forEachStrip(target, tile.height, [&](const Target<Mat>& strip) {
        const int rows = strip.pixels.rows;
        const int height = ceilDiv(rows, rows / tile.height);
        for (int top = 0; top < rows; top += height) {
            cpu::forEachBand({strip.pixels.rowRange(top, std::min(top + height, rows)),
                              strip.origin + Point(0, top)},
                             tile.width,
                             [&](const Target<Mat>& band) { computePasses(sources, band); });
        }
    });
}

void Sequence::compute(const Sources<device::Image>& sources,
                       const Target<device::Image>& target) const {
    for (const Pass& pass : passes_) {
        device::checkNative(pass.operation->outputType());
    }
    computePasses(sources, target);
}

}  // namespace cv::oclfilters

#include "run/job.hpp"

#include <optional>

#include "cpu/strips.hpp"
#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

/// Cuts an area that may run past the edges of a wrapped image. Each part is moved into the image,
/// because an operation may depend on its coordinates, and `visit` is told by how many periods.
template <class Visit>
void forEachPeriod(Rect area, Size whole, const Visit& visit) {
    // Nearly every area lies inside, and need not pay for the divisions below.
    if (!area.empty() && (area & Rect(Point(), whole)) == area) {
        return visit(area, Point());
    }
    for (int y = floorDiv(area.y, whole.height); y * whole.height < area.br().y; ++y) {
        for (int x = floorDiv(area.x, whole.width); x * whole.width < area.br().x; ++x) {
            visit((area - Point(x * whole.width, y * whole.height)) & Rect(Point(), whole),
                  Point(x, y));
        }
    }
}

Point lengthOf(Point periods, Size whole) {
    return {periods.x * whole.width, periods.y * whole.height};
}

/// Moves a wrapped source by whole periods, to where it holds `needed`.
template <class Image>
void moveOver(Rect needed, Source<Image>& source) {
    const Point gap = needed.tl() - source.origin;
    source.origin.x +=
        source.pixels.cols == source.whole.width ? 0 : roundDown(gap.x, source.whole.width);
    source.origin.y +=
        source.pixels.rows == source.whole.height ? 0 : roundDown(gap.y, source.whole.height);
}

template <class Image>
void computePeriodic(const Operation& operation, Sources<Image> sources,
                     const Target<Image>& target, Size whole) {
    forEachPeriod(target.area(), whole, [&](Rect part, Point periods) {
        for (int i = 0; i < static_cast<int>(sources.size()); ++i) {
            if (sources[i].border == BORDER_WRAP) {
                moveOver(operation.needs(i, part), sources[i]);
            }
        }
        operation.compute(
            sources, {target.pixels(part + lengthOf(periods, whole) - target.origin), part.tl()});
    });
}

}  // namespace

Size Job::Grain::covering(Size pixels) const {
    return larger({cvRound(pixels.width / density.width), cvRound(pixels.height / density.height)},
                  {1, 1});
}

Job::Job(Sequence sequence, std::vector<Shape> inputs, int border)
    : sequence_(std::move(sequence)), shapes_(std::move(inputs)), border_(border) {
    for (const auto& [operation, sources] : sequence_.passes) {
        shapes_.push_back(
            {operation->outputSize(shapes_[sources.front()].size), operation->outputType()});
    }
    if (sequence_.results.empty()) {
        sequence_.results.push_back(sequence_.lastImage());
    }
}

Areas Job::needs(const Areas& results) const {
    Areas regions(shapes_.size());
    for (int i = 0; i < resultCount(); ++i) {
        regions[sequence_.results[i]] |= results[i];
    }
    for (int image = sequence_.lastImage(); image >= 0; --image) {
        regions[image] = withHalo(regions[image], shapes_[image].size, border_);
        if (image < inputCount()) {
            continue;
        }
        const Sequence::Pass& pass = sequence_.passes[image - inputCount()];
        forEachPeriod(regions[image], shapes_[image].size, [&](Rect part, Point periods) {
            for (int i = 0; i < static_cast<int>(pass.sources.size()); ++i) {
                const int source = pass.sources[i];
                const Size whole = shapes_[source].size;
                const Rect needed = pass.operation->needs(i, part);
                regions[source] |=
                    needed == EVERYTHING ? Rect(Point(), whole) : needed + lengthOf(periods, whole);
            }
        });
    }
    return regions;
}

Areas Job::picturesIn(Areas regions) const {
    for (const auto& [operation, sources] : sequence_.passes) {
        for (int i = 0; i < static_cast<int>(sources.size()); ++i) {
            if (operation->access(i) == Access::TABLE) {
                regions[sources[i]] = {};
            }
        }
    }
    return regions;
}

bool Job::suitsSmallTiles() const {
    for (const auto& [operation, sources] : sequence_.passes) {
        for (int i = 0; i < static_cast<int>(sources.size()); ++i) {
            const Access access = operation->access(i);
            if (access == Access::WHOLE ||
                (access != Access::ALONG_AXES && sources[i] >= inputCount())) {
                return false;
            }
        }
    }
    return sequence_.passes.size() > 1;
}

Job::Grain Job::grain(const Areas& results) const {
    const Size2d extent = extentOf(results);
    Grain grain{{1, 1}, {}};
    for (const Rect region : picturesIn(needs(results))) {
        grain.density = {std::max(grain.density.width, region.width / extent.width),
                         std::max(grain.density.height, region.height / extent.height)};
    }
    // Results that show different parts of the picture, as a crop does, may meet in the middle.
    for (const double place : {0.0, 0.5, 1.0}) {
        Areas pixels;
        for (const Rect area : results) {
            pixels.push_back(
                area & Rect(area.tl() + (Point(area.size()) - Point(1, 1)) * place, Size(1, 1)));
        }
        for (const Rect region : picturesIn(needs(pixels))) {
            // A halo in a sparser image covers more of the extent, but costs that much less.
            const Size margin = region.size() / 2;
            grain.reach = larger(grain.reach, {cvRound(margin.width / grain.density.width),
                                               cvRound(margin.height / grain.density.height)});
        }
    }
    return grain;
}

std::vector<int> Job::lastUses() const {
    std::vector<int> uses(shapes_.size());
    for (int pass = 0; pass < static_cast<int>(sequence_.passes.size()); ++pass) {
        uses[inputCount() + pass] = pass;
        for (const int source : sequence_.passes[pass].sources) {
            uses[source] = pass;
        }
    }
    return uses;
}

Leases Job::scratch(const std::vector<Size>& regions) const {
    const std::vector<int> lastUse = lastUses();
    std::vector<int> endingAt(sequence_.passes.size());
    Leases live;
    Leases most;
    for (int pass = 0; pass < static_cast<int>(sequence_.passes.size()); ++pass) {
        const int image = inputCount() + pass;
        // What no other pass reads is a result, and is computed in its target.
        if (lastUse[image] > pass && !regions[image].empty()) {
            live = live + Leases::of(regions[image], shapes_[image].type);
            ++endingAt[lastUse[image]];
        }
        if (!regions[image].empty()) {
            most = most | (live + sequence_.passes[pass].operation->scratch(regions[image]));
        }
        live.count -= endingAt[pass];
    }
    return most;
}

void Job::checkNative() const {
    for (const Shape& shape : shapes_) {
        device::checkNative(shape.type);
    }
}

template <class Image>
void Job::computePasses(const Sources<Image>& inputs, const Targets<Image>& targets) const {
    const Areas regions = needs(areasOf(targets));
    const std::vector<int> lastUse = lastUses();
    std::vector<std::optional<Temporary<Image>>> temporaries(shapes_.size());
    Sources<Image> images = inputs;
    images.resize(shapes_.size());

    for (int number = 0; number < static_cast<int>(sequence_.passes.size()); ++number) {
        const Sequence::Pass& pass = sequence_.passes[number];
        const int image = inputCount() + number;
        if (const Rect region = regions[image]; !region.empty()) {
            // A result is computed in place, unless later passes need more of it than its target.
            int own = 0;
            while (own < resultCount() &&
                   (sequence_.results[own] != image || targets[own].area() != region)) {
                ++own;
            }
            const Image& pixels =
                own < resultCount()
                    ? targets[own].pixels
                    : temporaries[image].emplace(region.size(), shapes_[image].type).image();
            Sources<Image> sources;
            for (const int source : pass.sources) {
                sources.push_back(images[source]);
            }
            computePeriodic(*pass.operation, std::move(sources), {pixels, region.tl()},
                            shapes_[image].size);
            images[image] = {pixels, region.tl(), shapes_[image].size, border_};
            for (int i = 0; i < resultCount(); ++i) {
                if (i != own && sequence_.results[i] == image && !targets[i].area().empty()) {
                    copyPixels(pixels(targets[i].area() - region.tl()), targets[i].pixels);
                }
            }
        }
        for (const int source : pass.sources) {
            if (lastUse[source] == number) {
                images[source].pixels = Image();
                temporaries[source].reset();
            }
        }
    }
}

void Job::compute(const Sources<Mat>& sources, const Targets<Mat>& targets) const {
    const HostPool pool;
    if (!suitsSmallTiles()) {
        computePasses(sources, targets);
        return;
    }
    // Tiles keep the intermediates in cache, but each computes its own halo. Where that would be
    // much, the threads take each pass together instead.
    constexpr int TILE_PER_REACH = 8;
    const Areas areas = areasOf(targets);
    const Size extent = extentOf(areas);
    const Grain cost = grain(areas);
    const Size tile = larger(cost.reach * TILE_PER_REACH, cost.covering({2048, 16}));
    if (extent.height / tile.height < getNumThreads()) {
        computePasses(sources, targets);
        return;
    }
    const double rowSamples = cost.density.area() * extent.width * CV_MAT_CN(result(0).type);
    cpu::forEachStrip(extent.height, rowSamples, tile.height, [&](Range strip) {
        const HostPool stripsPool;
        const int height = ceilDiv(strip.size(), strip.size() / tile.height);
        for (int top = strip.start; top < strip.end; top += height) {
            cpu::forEachBand(extent.width, tile.width, [&](Range band) {
                const Rect part(band.start, top, band.size(), std::min(height, strip.end - top));
                computePasses(sources, partsOf(targets, partsOf(areas, part)));
            });
        }
    });
}

void Job::compute(const Sources<device::Image>& sources,
                  const Targets<device::Image>& targets) const {
    // Most calls are one operation, and their time to enqueue counts.
    if (sequence_.passes.size() == 1 && targets.size() == 1 && sources.size() == 1 &&
        sequence_.passes.front().sources.size() == 1) {
        sequence_.passes.front().operation->compute(sources, targets.front());
    } else {
        computePasses(sources, targets);
    }
}

}  // namespace cv::oclfilters

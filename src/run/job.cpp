#include "run/job.hpp"

#include <optional>

#include "run/small_tiles.hpp"
#include "run/temporary.hpp"
#include "run/within_limits.hpp"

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
        Target<Image> inside = target.partAt(part + lengthOf(periods, whole));
        inside.origin = part.tl();
        computeWithinLimits(operation, sources, inside);
    });
}

}  // namespace

Size Job::Grain::covering(Size pixels) const {
    return larger({cvRound(pixels.width / density.width), cvRound(pixels.height / density.height)},
                  {1, 1});
}

Job::Job(Sequence sequence, std::vector<Shape> inputs, int border)
    : sequence_(std::move(sequence)), shapes_(std::move(inputs)), border_(border) {
    for (const auto& [operation, sources, output] : sequence_.passes) {
        shapes_.push_back(
            {operation->outputSize(shapes_[sources.front()].size),
             output == 0 ? operation->outputType() : operation->furtherTypes()[output - 1]});
    }
    if (sequence_.results.empty()) {
        sequence_.results.push_back(sequence_.lastImage());
    }
}

bool Job::isFurther(int image) const {
    return image >= inputCount() && image <= sequence_.lastImage() &&
           sequence_.passes[image - inputCount()].output > 0;
}

bool Job::isOneOperation() const {
    if (sequence_.passes.size() != 1 || resultCount() != 1 ||
        sequence_.results.front() != inputCount() || border_ == BORDER_WRAP) {
        return false;
    }
    int next = 0;
    const std::vector<int>& sources = sequence_.passes.front().sources;
    for (const int source : sources) {
        if (source != next++) {
            return false;
        }
    }
    return next == inputCount();
}

Areas Job::needs(const Areas& results) const {
    Areas regions(shapes_.size());
    for (int i = 0; i < resultCount(); ++i) {
        regions[sequence_.results[i]] |= results[i];
    }
    for (int image = sequence_.lastImage(); image >= 0; --image) {
        if (isFurther(image)) {
            regions[image - 1] |= regions[image];
            continue;
        }
        regions[image] = withHalo(regions[image], shapes_[image].size, border_);
        if (image < inputCount()) {
            continue;
        }
        for (int further = image + 1; isFurther(further); ++further) {
            regions[further] = regions[image];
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
    for (const auto& [operation, sources, output] : sequence_.passes) {
        for (int i = 0; i < static_cast<int>(sources.size()); ++i) {
            if (operation->access(i) == Access::TABLE) {
                regions[sources[i]] = {};
            }
        }
    }
    return regions;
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
            // A halo in an image with fewer pixels covers more of the extent, but is cheaper by the
            // same factor.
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
        // An operation computes all its outputs over one area, which may exceed a result's target.
        // Such outputs may need temporaries, so they count as used until the end.
        const int image = inputCount() + pass;
        uses[image] = isFurther(image) || isFurther(image + 1)
                          ? static_cast<int>(sequence_.passes.size())
                          : pass;
        for (const int source : sequence_.passes[pass].sources) {
            uses[source] = pass;
        }
    }
    return uses;
}

Leases Job::scratch(const std::vector<Size>& regions) const {
    const std::vector<int> lastUse = lastUses();
    std::vector<int> endingAt(sequence_.passes.size() + 1);
    Leases live;
    Leases most;
    for (int pass = 0; pass < static_cast<int>(sequence_.passes.size()); ++pass) {
        const int image = inputCount() + pass;
        // An image that no other pass reads is a result, and is computed in its target.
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
    for (int i = 0; i < inputCount(); ++i) {
        device::checkNative(input(i).type);
    }
    for (const auto& pass : sequence_.passes) {
        device::checkNative(pass.operation->computedType());
        for (const int type : pass.operation->furtherTypes()) {
            device::checkNative(type);
        }
    }
}

template <class Image>
void Job::computePasses(const Sources<Image>& inputs, const Targets<Image>& targets) const {
    // Most calls are one operation. On a small image, the bookkeeping below would take longer than
    // that operation.
    if (isOneOperation() && !targets.front().area().empty()) {
        return computeWithinLimits(*sequence_.passes.front().operation, inputs, targets.front());
    }
    const Areas regions = needs(areasOf(targets));
    const std::vector<int> lastUse = lastUses();
    std::vector<std::optional<Temporary<Image>>> temporaries(shapes_.size());
    Sources<Image> images = inputs;
    images.resize(shapes_.size());

    // A result is computed in place, unless other passes need more of it than its target.
    const auto ownTarget = [&](int image) {
        int own = 0;
        while (own < resultCount() &&
               (sequence_.results[own] != image || targets[own].area() != regions[image])) {
            ++own;
        }
        return own;
    };
    const auto placeOf = [&](int image) {
        const int own = ownTarget(image);
        const Image& pixels =
            own < resultCount()
                ? targets[own].pixels
                : temporaries[image].emplace(regions[image].size(), shapes_[image].type).image();
        images[image] = {pixels, regions[image].tl(), shapes_[image].size, border_};
        return pixels;
    };

    for (int number = 0; number < static_cast<int>(sequence_.passes.size()); ++number) {
        const Sequence::Pass& pass = sequence_.passes[number];
        const int image = inputCount() + number;
        const Rect region = regions[image];
        if (!region.empty() && pass.output == 0) {
            Target<Image> target{placeOf(image), region.tl()};
            for (int further = image + 1; isFurther(further); ++further) {
                target.further.push_back(placeOf(further));
            }
            Sources<Image> sources;
            for (const int source : pass.sources) {
                sources.push_back(images[source]);
            }
            computePeriodic(*pass.operation, std::move(sources), target, shapes_[image].size);
        }
        for (int i = 0; i < resultCount(); ++i) {
            if (sequence_.results[i] == image && i != ownTarget(image) &&
                !targets[i].area().empty()) {
                copyPixels(images[image].part(targets[i].area()), targets[i].pixels);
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
    const std::optional<Job> tiled = withSmallTiles(*this);
    (tiled ? *tiled : *this).computeInTurn(sources, targets);
}

void Job::computeInTurn(const Sources<Mat>& sources, const Targets<Mat>& targets) const {
    computePasses(sources, targets);
}

void Job::compute(const Sources<device::Image>& sources,
                  const Targets<device::Image>& targets) const {
    const bool hasTemporaries =
        !isOneOperation() ||
        sequence_.passes.front().operation->scratch(targets.front().area().size()).count > 0;
    const std::vector<Areas> strips =
        hasTemporaries ? stripsThatFit(*this, sources, areasOf(targets)) : std::vector<Areas>();
    if (strips.empty()) {
        computePasses(sources, targets);
    }
    for (const Areas& strip : strips) {
        computePasses(sources, partsOf(targets, strip));
    }
}

}  // namespace cv::oclfilters

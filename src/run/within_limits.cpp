#include "run/within_limits.hpp"

#include <algorithm>

#include "ocl/api.hpp"
#include "ocl/stream.hpp"

namespace cv::oclfilters {
namespace {

void launch(const Operation& operation, const Sources<device::Image>& sources,
            const Target<device::Image>& target) {
    try {
        operation.compute(sources, target);
    } catch (const device::GroupTooLarge&) {
        launch(operation, sources, target);
    }
}

/// The size to compute in one launch. It has about this many pixels, covers whole rows if it can,
/// and is a multiple of most kernels' tiles.
Size pieceOf(Size area, double pixels) {
    const Size least(512, 32);
    const int height =
        std::max(roundDown(cvFloor(pixels / area.width), least.height), least.height);
    const int width = cvFloor(std::min<double>(pixels / height, area.width));
    return {width == area.width ? width : std::max(roundDown(width, least.width), least.width),
            height};
}

size_t largestTemporary(const Job& job, const Areas& results) {
    std::vector<Size> sizes;
    for (const Rect region : job.needs(results)) {
        sizes.push_back(region.size());
    }
    return job.scratch(sizes).largest;
}

/// Whether the sources hold all that a strip needs. Under BORDER_WRAP, a strip of a crop can need
/// more of an input than the whole result does.
bool isHeld(const Job& job, const Sources<device::Image>& sources, const Areas& strip) {
    const Areas regions = job.needs(strip);
    for (int i = 0; job.border() == BORDER_WRAP && i < job.inputCount(); ++i) {
        const Rect held(sources[i].origin, Size(sources[i].pixels.cols, sources[i].pixels.rows));
        if (held.size() != sources[i].whole && (regions[i] & held) != regions[i]) {
            return false;
        }
    }
    return true;
}

}  // namespace

void computeWithinLimits(const Operation& operation, const Sources<device::Image>& sources,
                         const Target<device::Image>& target) {
    const device::Stream& stream = device::Stream::current();
    const Rect area = target.area();
    const double launches = operation.stepsPerSample() * target.pixels.channels() *
                            Size2d(area.size()).area() / stream.limits().stepsPerLaunch;
    if (launches <= 1) {
        return launch(operation, sources, target);
    }
    const Size piece = pieceOf(area.size(), Size2d(area.size()).area() / launches);
    for (int y = area.y; y < area.br().y; y += piece.height) {
        for (int x = area.x; x < area.br().x; x += piece.width) {
            launch(operation, sources, target.partAt(Rect({x, y}, piece) & area));
            // A driver may hand over all that is queued as one batch, and the watchdog times that.
            clFlush(device::handleOf(stream.queue()));
        }
    }
}

std::vector<Areas> stripsThatFit(const Job& job, const Sources<device::Image>& sources,
                                 const Areas& results) {
    constexpr int MOST_STRIPS = 64;
    const size_t limit = device::Stream::current().limits().bufferBytes;
    const auto fits = [&](const Areas& part) { return largestTemporary(job, part) <= limit; };
    if (fits(results)) {
        return {};
    }
    const Size extent = extentOf(results);
    for (int count = 2; count <= MOST_STRIPS; count *= 2) {
        const int rows = ceilDiv(extent.height, count);
        std::vector<Areas> strips;
        for (int y = 0; y < extent.height; y += rows) {
            strips.push_back(partsOf(results, Rect(0, y, extent.width, rows) & Rect({}, extent)));
        }
        if (std::all_of(strips.begin(), strips.end(), [&](const Areas& strip) {
                return fits(strip) && isHeld(job, sources, strip);
            })) {
            return strips;
        }
    }
    return {};
}

}  // namespace cv::oclfilters

#pragma once

#include <cstdint>
#include <vector>

#include "core/operation.hpp"

/// Results of different sizes are cut into tiles together, so that each tile shows the same part of
/// the picture in all of them and shares their common work. A tile is a rectangle of their
/// *extent*, which is as wide as the widest result and as tall as the tallest.
namespace cv::oclfilters {

/// A rectangle of each of several images. Some may be empty.
using Areas = std::vector<Rect>;

inline Size extentOf(const Areas& areas) {
    Size extent;
    for (const Rect area : areas) {
        extent = larger(extent, area.size());
    }
    return extent;
}

inline double pixelsIn(const Areas& areas) {
    double pixels = 0;
    for (const Rect area : areas) {
        pixels += Size2d(area.size()).area();
    }
    return pixels;
}

/// The part of each area that falls in a tile. A small area may have no pixel in some tiles.
inline Areas partsOf(Areas areas, Rect tile) {
    const Size extent = extentOf(areas);
    for (Rect& area : areas) {
        const auto scaled = [&](Point corner) {
            return Point(static_cast<int>(int64_t{corner.x} * area.width / extent.width),
                         static_cast<int>(int64_t{corner.y} * area.height / extent.height));
        };
        const Rect part = Rect(scaled(tile.tl()), scaled(tile.br())) + area.tl();
        area = part.empty() ? Rect() : part;
    }
    return areas;
}

template <class Image>
Areas areasOf(const Targets<Image>& targets) {
    Areas areas;
    areas.reserve(targets.size());
    for (const Target<Image>& target : targets) {
        areas.push_back(target.area());
    }
    return areas;
}

/// Splits the target of an operation with several outputs into one target for each output.
template <class Image>
Targets<Image> targetsOf(const Target<Image>& target) {
    Targets<Image> targets{{target.pixels, target.origin}};
    for (const Image& further : target.further) {
        targets.push_back({further, target.origin});
    }
    return targets;
}

/// Each part is empty, or lies inside its target.
template <class Image>
Targets<Image> partsOf(Targets<Image> targets, const Areas& parts) {
    for (size_t i = 0; i < targets.size(); ++i) {
        targets[i] = {parts[i].empty() ? Image() : targets[i].pixels(parts[i] - targets[i].origin),
                      parts[i].tl()};
    }
    return targets;
}

}  // namespace cv::oclfilters

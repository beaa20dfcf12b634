#include "filters/reframe/reframe.hpp"

#include "cpu/bordered_line.hpp"
#include "cpu/convert.hpp"
#include "cpu/strips.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {

Rect Reframe::needs(int /*source*/, Rect area) const {
    area += frame_.tl();
    if (!value_) {
        return area;
    }
    // An area of padding alone asks for the nearest pixel, so that no source is ever empty.
    const auto inside = [&](Point pixel) {
        return Point(std::clamp(pixel.x, 0, source_.width - 1),
                     std::clamp(pixel.y, 0, source_.height - 1));
    };
    return {inside(area.tl()), inside(area.br() - Point(1, 1)) + Point(1, 1)};
}

Rect Reframe::shownIn(Rect area) const {
    const Rect all(Point(), area.size());
    return value_ ? all & Rect(-frame_.tl() - area.tl(), source_) : all;
}

void Reframe::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Source<Mat>& source = sources.front();
    cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
        const Point corner = strip.origin + frame_.tl();
        if (!value_) {
            cpu::copyExtended(source, corner, strip.pixels);
            return;
        }
        const Size size = strip.pixels.size();
        const Rect shown = shownIn(strip.area());
        Mat blank(1, 1, strip.pixels.depth());
        cpu::narrow(&*value_, blank.data, blank.depth(), 1);
        for (const Rect margin :
             {Rect(0, 0, size.width, shown.y), Rect(0, shown.y, shown.x, shown.height),
              Rect(shown.br().x, shown.y, size.width - shown.br().x, shown.height),
              Rect(0, shown.br().y, size.width, size.height - shown.br().y)}) {
            if (!margin.empty()) {
                strip.pixels(margin).reshape(1).setTo(blank);
            }
        }
        if (!shown.empty()) {
            source.pixels(shown + (corner - source.origin))
                .convertTo(strip.pixels(shown), outputType_);
        }
    });
}

void Reframe::compute(const Sources<device::Image>& sources,
                      const Target<device::Image>& target) const {
    const Source<device::Image>& source = sources.front();
    const Point corner = target.origin + frame_.tl();
    const Rect shown = shownIn(target.area());
    const int channels = target.pixels.channels();
    const Size tile = device::plainTile(target.pixels.depth(), channels == 3 ? 480 : 512);
    device::Variant variant(programs::REFRAME, "reframe");
    variant.groupSize(128);
    device::describeSource(variant, source, false);
    device::describeTile(variant, target.pixels, tile, tile.width);
    device::Launch(variant)
        .source(source, corner)
        .target(target.pixels)
        .value(Vec4i(shown.x * channels, shown.y, shown.br().x * channels, shown.br().y))
        .value(static_cast<float>(value_.value_or(0)))
        .overTiles(tile);
}

}  // namespace cv::oclfilters

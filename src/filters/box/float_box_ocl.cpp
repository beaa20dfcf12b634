#include "filters/box/float_box.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

constexpr int CHUNK = FloatBox::CHUNK;
/// Up to this many whole chunks are summed again from the cache for each window. That saves the
/// pass over the image that stores their totals.
constexpr int NEAR_CHUNKS = 2;

/// How many totals the windows of this many outputs read, wherever they start.
int totalsFor(int outputs, const FloatBox::Line& line) {
    return ceilDiv(outputs + CHUNK - 1, CHUNK) + line.wholeChunks();
}

/// The first window starts at the pixel `first`. The output has a row for each column.
void sumDownAndTranspose(const Source<device::Image>& source, Point first,
                         const FloatBox::Line& line, const device::Image& output) {
    const int channels = output.channels();
    const int skipped = first.y - roundDown(first.y, CHUNK);
    const int span = channels == 1 ? 8 * CHUNK : 4 * CHUNK;
    const Size tile(span * channels, device::rowsThatFit(channels > 2 ? 16 : 32, [&](int rows) {
                        return device::tileBytes(output.depth(), rows, span * channels);
                    }));
    const auto variantOf = [&](const char* kernel) {
        device::Variant variant(programs::CHUNKED_SUMS, kernel);
        variant.groupSize(channels == 3 ? 192 : 256).define("NEAR_CHUNKS", NEAR_CHUNKS);
        device::describeSource(variant, source, false);
        device::describeTile(variant, output, tile, tile.width);
        return variant;
    };

    const device::Scratch totals({output.rows, totalsFor(output.cols, line)}, CV_32FC(channels));
    if (line.wholeChunks() > NEAR_CHUNKS) {
        const device::Variant variant = variantOf("sumChunks");
        device::Launch(variant)
            .source(source, first + Point(0, CHUNK - skipped))
            .plain(totals.image())
            .value(line)
            .overGroups(
                {ceilDiv(output.rows * channels, variant.groupSize()), totals.image().rows});
    }
    device::Launch(variantOf("sumWindows"))
        .source(source, first - Point(0, skipped))
        .plain(totals.image())
        .target(output)
        .value(line)
        .value(skipped)
        .overGroups({ceilDiv(output.rows, tile.height), ceilDiv(output.cols + skipped, span)});
}

}  // namespace

Leases FloatBox::scratch(Size target) const {
    const int type = CV_32FC(CV_MAT_CN(outputType_));
    const int columns = target.width + 2 * reach().width;
    return Leases::of({target.height, columns}, type) +
           (Leases::of({columns, totalsFor(target.height, down_)}, type) |
            Leases::of({target.height, totalsFor(target.width, across_)}, type));
}

void FloatBox::compute(const Sources<device::Image>& sources,
                       const Target<device::Image>& target) const {
    const Source<device::Image>& source = sources.front();
    const Rect columns =
        withHalo(expanded(target.area(), {reach().width, 0}), source.whole, source.border);
    const device::Scratch sums({target.pixels.rows, columns.width},
                               CV_32FC(source.pixels.channels()));
    sumDownAndTranspose(source, {columns.x, target.origin.y - window_.anchor.y}, down_,
                        sums.image());
    sumDownAndTranspose(
        {sums.image(), {0, columns.x}, {target.pixels.rows, source.whole.width}, source.border},
        {0, target.origin.x - window_.anchor.x}, across_, target.pixels);
}

}  // namespace cv::oclfilters

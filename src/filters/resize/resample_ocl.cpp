#include "filters/resize/resample.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

using device::Image;

constexpr int GROUP_SIZE = 128;

/// Nearest-neighbour sampling only copies bits, so any depth can be treated as a native depth of
/// the same size. Job has already kept 8-byte depths off the device.
Image asNative(Image image) {
    const int depth = image.elemSize1() == 1 ? CV_8U : image.elemSize1() == 2 ? CV_16U : CV_32F;
    image.pixelType = CV_MAKETYPE(depth, image.channels());
    return image;
}

/// The three kernels of one target. Their shapes are the fastest of those tried on an H100, for the
/// benchmarks resize_* and pyr*.
struct Launcher {
    const std::shared_ptr<const TapTable>& x;
    const std::shared_ptr<const TapTable>& y;
    Resample::Arithmetic arithmetic;
    bool tiesUp;
    const Source<Image>& source;
    const Target<Image>& target;

    void enlarge() const {
        constexpr int COLUMN_ROWS = 8;
        const int depth = target.pixels.depth();
        // Bytes are slow to store one by one, and a staged tile of them takes little room.
        const bool isStaged = hasJoint() || depth == CV_8U;
        // With one or two taps, floats that grow only about 1.5 times or less are bound by memory.
        // They are fastest in a tile whose rows and taps make up one column of loads.
        const bool growsLittle = y->advance(12) >= 8;
        const bool isBoundByMemory = !isStaged && depth == CV_32F && growsLittle;
        Size tile(512, y->taps() > 2 ? 40 : isBoundByMemory ? COLUMN_ROWS - 2 : 24);
        // The window is as long as the tile or half as long, so that few programs serve every
        // factor.
        const auto windowOver = [](const TapTable& table, int outputs) {
            const int advance = table.advance(outputs - 1);
            return (advance <= outputs / 2 ? outputs / 2 : std::max(advance, outputs)) +
                   table.taps();
        };
        const auto columns = [&] {
            return roundUp(windowOver(*x, ceilDiv(tile.width, channels()) + 1) * channels() + 3,
                           16);
        };
        const auto windowRows = [&](int rows) {
            return roundUp(windowOver(*y, rows), COLUMN_ROWS);
        };
        const auto bytes = [&](int rows) {
            return windowRows(rows) * columns() * static_cast<int>(source.pixels.elemSize1()) +
                   (isStaged ? device::tileBytes(depth, rows, tile.width) : 0);
        };
        // Few rows would spend their time on the rows above them, so a narrower tile comes first.
        while (tile.width > 128 && device::rowsThatFit(tile.height, bytes) < tile.height / 2) {
            tile.width /= 2;
        }
        tile.height = device::rowsThatFit(tile.height, bytes);

        device::Variant variant =
            variantOf(programs::ENLARGE, "enlarge", tile, isStaged, tile.width / 4);
        device::describeSource(variant, source, device::hasAlignedRows(source.pixels));
        variant.define("TAPS_X", x->taps())
            .define("TAPS_Y", y->taps())
            .define("COLUMNS", columns())
            .define("COLUMN_ROWS", COLUMN_ROWS)
            .define("WINDOW_ROWS", windowRows(tile.height));
        started(variant).overTiles(tile);
    }

    void sumFewTaps() const {
        const Size tile(GROUP_SIZE * channels(), y->leastStep() < 2 ? 4 : 2);
        device::Variant variant = variantOf(programs::FEW_TAPS, "fewTaps", tile, hasJoint());
        const bool pixelsAreQuads = channels() == 4 && device::isAligned(source, 0, 1);
        device::describeSource(variant, source, pixelsAreQuads);
        started(variant.define("TAPS_X", x->taps()).define("TAPS_Y", y->taps())).overTiles(tile);
    }

    void sumManyTaps() const {
        // Loops over so few taps are unrolled, which takes a program for each count.
        constexpr int MAX_UNROLLED_TAPS = 24;
        const bool isUnrolled = y->taps() <= MAX_UNROLLED_TAPS;
        const int mostColumnRows = source.pixels.depth() == CV_8U ? 20 : 10;
        const int needed = y->taps() + 3 * std::min(y->mostStep(), y->taps());
        const int columnRows =
            isUnrolled ? ceilDiv(needed, ceilDiv(needed, mostColumnRows)) : mostColumnRows;
        const int listed = roundUp(needed, columnRows);
        const int maxListed = isUnrolled ? listed : roundUp(listed, 4 * mostColumnRows);

        constexpr int LISTED_ROW_BYTES = sizeof(int64_t) + sizeof(Vec4f);
        const auto fits = [&](Size columns) {
            const int bytes =
                columns.height * (columns.width + 4) * static_cast<int>(sizeof(float)) +
                columns.height / 4 * maxListed * LISTED_ROW_BYTES;
            return bytes <= device::Stream::current().limits().localBytes;
        };
        // Neighbouring tiles both sum the columns under one output's taps. Past a fifth of the
        // tile, a wider one is faster.
        Size columns = x->taps() * channels() > 96 ? Size(1024, 4) : Size(512, 8);
        columns = fits(columns) ? columns : Size(512, 4);
        const int pixels = x->outputsWithin((columns.width - 3) / channels() - x->taps() + 1);
        const Size tile(std::min(pixels, columns.width / channels()) * channels(), columns.height);

        device::Variant variant = variantOf(programs::MANY_TAPS, "manyTaps", columns, false);
        device::describeSource(variant, source, device::hasAlignedRows(source.pixels));
        variant.define("TAPS_X", x->taps() <= MAX_UNROLLED_TAPS ? x->taps() : 0)
            .define("TAPS_Y", isUnrolled ? y->taps() : 0)
            .define("LEAST_STEP", isUnrolled ? std::min(y->leastStep(), y->taps()) : 0)
            .define("MOST_STEP", isUnrolled ? std::min(y->mostStep(), y->taps()) : 0)
            .define("COLUMNS", columns.width)
            .define("COLUMN_ROWS", columnRows)
            .define("MAX_LISTED", maxListed);
        started(variant)
            .value(Size(x->taps(), y->taps()))
            .value(listed)
            .value(tile.width)
            .overTiles(tile);
    }

    [[nodiscard]] int channels() const { return target.pixels.channels(); }

    /// A joint reads its input from the staged tile.
    [[nodiscard]] bool hasJoint() const { return target.pixels.joint != nullptr; }

    [[nodiscard]] device::Variant variantOf(const device::Program& program, const char* kernel,
                                            Size tile, bool isStaged,
                                            int groupSize = GROUP_SIZE) const {
        device::Variant variant(program, kernel);
        variant.groupSize(groupSize)
            .define("ARITHMETIC", static_cast<int>(arithmetic))
            .define("TIES_UP", static_cast<int>(tiesUp));
        if (!isStaged) {
            variant.define("UNSTAGED", 1);
        }
        device::describeTile(variant, target.pixels, tile, tile.width);
        return variant;
    }

    [[nodiscard]] device::Launch started(const device::Variant& variant) const {
        device::Launch launch(variant);
        launch.source(source, {})
            .target(target.pixels)
            .constant({x, &x->words()})
            .constant({y, &y->words()})
            .value(target.origin)
            .value(Size(x->words().cols, y->words().cols));
        return launch;
    }
};

}  // namespace

Joints Resample::joints() const {
    // A strong reduction writes too little for a formula to gain from joining it.
    return {false, sumsAcrossFirst() ? Joints::SAMPLES
                   : sharesLittle()  ? Joints::PIXELS
                                     : Joints::NONE};
}

void Resample::compute(const Sources<Image>& sources, const Target<Image>& target) const {
    // Only taps with no weight lie outside the image, and this border reads those fastest.
    Source<Image> source = sources.front();
    source.border = BORDER_REPLICATE;
    Target<Image> output = target;
    if (arithmetic_ == Arithmetic::PICKS) {
        source.pixels = asNative(source.pixels);
        output.pixels = asNative(output.pixels);
    }
    splitAt(tiesUp_, output, [&](const Target<Image>& part, bool tiesUp) {
        const Launcher launcher{x_, y_, arithmetic_, tiesUp, source, part};
        if (sumsAcrossFirst()) {
            launcher.enlarge();
        } else if (sharesLittle()) {
            launcher.sumFewTaps();
        } else {
            launcher.sumManyTaps();
        }
    });
}

}  // namespace cv::oclfilters

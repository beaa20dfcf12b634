#include "cpu/prefetch.hpp"
#include "cpu/strips.hpp"
#include "filters/warp/windows.hpp"

namespace cv::oclfilters {

void Warp::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    constexpr int LENGTH = cpu::PositionRun::LENGTH;
    // However it is turned, what a band of this width reads for a few rows stays in cache.
    constexpr int BAND = 4 * LENGTH;
    const Source<Mat> source = sources.front().withBorder(sampler_.border);
    const int stepBits = sampler_.stepBits();
    const size_t pixelBytes = target.pixels.elemSize();
    const auto sourceAt = [&](size_t number, Point pixel) {
        const Source<Mat>& image = sources[std::min(number, sources.size() - 1)];
        return image.pixels.ptr(pixel.y - image.origin.y, pixel.x - image.origin.x);
    };

    cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
        Mat output = strip.pixels;
        cpu::Windows windows(sampler_, source);
        cpu::PositionRun run;
        const auto computeRun = [&](Point first, int count, Point corner,
                                    const BlockMatrix& matrix) {
            // We prefetch the output, or these stores would miss the cache and stall the next run.
            uchar* pixels = output.ptr(first.y - strip.origin.y, first.x - strip.origin.x);
            cpu::prefetch(pixels, 0, count * pixelBytes);
            if (positions_ == Positions::FIXED_POINT_MATRIX) {
                cpu::locateInFixedPoint(matrix, first - corner, count, stepBits, run);
            } else if (positions_ == Positions::FLOAT_MATRIX) {
                cpu::locateInPerspective(matrix, first - corner, count, stepBits, run);
            } else {
                cpu::locateInMaps(positions_, sourceAt(1, first), sourceAt(2, first), count,
                                  stepBits, run);
                for (size_t map = 1; map < std::min<size_t>(sources.size(), 3); ++map) {
                    const Mat& positions = sources[map].pixels;
                    cpu::prefetch(sourceAt(map, first), positions.step,
                                  count * positions.elemSize());
                }
            }
            for (int i = 0; isRelative_ && i < count; ++i) {
                run.pixels[0][i] += first.x + i;
                run.pixels[1][i] += first.y;
            }
            windows.sample(run, count, pixels, output.type());
            for (int i = 0; sampler_.isTransparent && i < count; ++i) {
                if (!Rect(Point(), source_).contains(Point(run.pixels[0][i], run.pixels[1][i]))) {
                    std::copy_n(sourceAt(sources.size() - 1, first + Point(i, 0)), pixelBytes,
                                pixels + i * pixelBytes);
                }
            }
        };
        forEachBlock(strip.area(), [&](Rect part, Point corner, const BlockMatrix& matrix) {
            for (int band = part.x; band < part.br().x; band += BAND) {
                const int end = std::min(band + BAND, part.br().x);
                for (int y = part.y; y < part.br().y; ++y) {
                    for (int x = band; x < end; x += LENGTH) {
                        computeRun({x, y}, std::min(LENGTH, end - x), corner, matrix);
                    }
                }
            }
        });
    });
}

}  // namespace cv::oclfilters

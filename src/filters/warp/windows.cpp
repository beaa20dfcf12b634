#include "filters/warp/windows.hpp"

#include <cstring>

#include "cpu/bordered_line.hpp"
#include "cpu/channels.hpp"
#include "cpu/gather_pixels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/warp/windows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

/// Sets the offsets of the pixels that lie in `area`, and zero for the others. Returns a bit for
/// each group of MOST_LANES pixels, which is set if one of them lies outside.
unsigned offsetsWithin(const cpu::PositionRun& run, size_t count, Rect area, Point stride,
                       int* offsets) {
    const hn::ScalableTag<int32_t> d;
    const hn::RebindToUnsigned<decltype(d)> u;
    static_assert(cpu::PositionRun::LENGTH / cpu::MOST_LANES <= 32);
    unsigned groupsOutside = 0;
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
        const auto x = hn::BitCast(u, hn::Sub(hn::LoadU(d, &run.pixels[0][i]), hn::Set(d, area.x)));
        const auto y = hn::BitCast(u, hn::Sub(hn::LoadU(d, &run.pixels[1][i]), hn::Set(d, area.y)));
        const auto inside =
            hn::And(hn::Lt(x, hn::Set(u, area.width)), hn::Lt(y, hn::Set(u, area.height)));
        const auto offset =
            hn::Add(hn::Mul(x, hn::Set(u, stride.x)), hn::Mul(y, hn::Set(u, stride.y)));
        hn::StoreU(hn::BitCast(d, hn::IfThenElseZero(inside, offset)), d, offsets + i);
        groupsOutside |= static_cast<unsigned>(!hn::AllTrue(u, inside)) << (i / cpu::MOST_LANES);
    }
    return groupsOutside;
}

/// From the first pixel that lies in `area` to the last, and perhaps a few more. It starts at a
/// whole vector.
Range spanWithin(const cpu::PositionRun& run, int count, Rect area) {
    const hn::ScalableTag<int32_t> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    const auto isWithin = [&](size_t axis, int i, int start, int end) HWY_ATTR {
        const auto at = hn::LoadU(d, &run.pixels[axis][i]);
        return hn::AndNot(hn::Lt(at, hn::Set(d, start)), hn::Lt(at, hn::Set(d, end)));
    };
    const auto isOutside = [&](int i) HWY_ATTR {
        return hn::AllFalse(
            d, hn::And(isWithin(0, i, area.x, area.br().x), isWithin(1, i, area.y, area.br().y)));
    };
    Range span(0, roundUp(count, lanes));
    while (!span.empty() && isOutside(span.end - lanes)) {
        span.end -= lanes;
    }
    while (!span.empty() && isOutside(span.start)) {
        span.start += lanes;
    }
    span.end = std::min(span.end, count);
    return span;
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(offsetsWithin);
HWY_EXPORT(spanWithin);

namespace cpu {
namespace {

constexpr size_t LENGTH = PositionRun::LENGTH;

}  // namespace

Windows::Windows(const Sampler& sampler, const Source<Mat>& source)
    : sampler_(sampler),
      source_(source),
      across_(source.wholeAxisX()),
      down_(source.wholeAxisY()),
      blank_(sampler.blankPixel(source.pixels.type())),
      blankRun_(rowOf(blank_, LENGTH)),
      words_(sampler.taps, source.pixels.elemSize()),
      oneRow_(words_.rowWords),
      blankRow_(words_.rowWords),
      values_(source.pixels.channels(), LENGTH) {
    std::memcpy(blankRow_.data(), blankRun_.data, sampler.taps * blank_.elemSize());
    for (int channel = 0; channel < values_.rows; ++channel) {
        channels_.push_back(values_[channel]);
    }
}

const uchar* Windows::pixelAt(int x, int y) const {
    if (source_.border == BORDER_CONSTANT && !(across_.holds(x) && down_.holds(y))) {
        return blank_.data;
    }
    const Mat& image = source_.pixels;
    return image.ptr(std::clamp(down_.index(y) - source_.origin.y, 0, image.rows - 1),
                     std::clamp(across_.index(x) - source_.origin.x, 0, image.cols - 1));
}

Rect Windows::directArea(int middleRow) const {
    const Mat& image = source_.pixels;
    const size_t pixelBytes = image.elemSize();
    // Whole words are read, and they must end inside the row.
    const auto readPixels =
        sampler_.taps == 1 ? 1 : static_cast<int>(divUp(words_.readBytes(), pixelBytes));
    const Size all = larger(image.size() - Size(readPixels - 1, sampler_.taps - 1), {});
    // Offsets are ints, so in a huge image they reach only the rows around the middle one.
    constexpr size_t REACH = 1 << 30;
    const Size size(static_cast<int>(std::min<size_t>(all.width, REACH / pixelBytes)),
                    static_cast<int>(std::min<size_t>(all.height, (REACH - 1) / image.step + 1)));
    const int top =
        std::clamp(middleRow - source_.origin.y - size.height / 2, 0, all.height - size.height);
    return {source_.origin + Point(sampler_.lead(), sampler_.lead() + top), size};
}

void Windows::copyNearEdge(PositionRun& run, int i) {
    const int taps = sampler_.taps;
    const Point first =
        Point(run.pixels[0][i], run.pixels[1][i]) - Point(sampler_.lead(), sampler_.lead());
    const size_t pixelBytes = blank_.elemSize();
    // A window that lies wholly outside the image must give exactly the border value. Zero steps
    // put all the weight on one tap, so only that tap's row is filled.
    if (source_.border == BORDER_CONSTANT &&
        (Rect(first, Size(taps, taps)) & Rect(Point(), source_.whole)).empty()) {
        run.steps[0][i] = run.steps[1][i] = 0;
        words_.set(i, sampler_.lead(), blankRow_.data());
        return;
    }
    for (int row = 0; row < taps; ++row) {
        for (int tap = 0; tap < taps; ++tap) {
            std::memcpy(reinterpret_cast<uchar*>(oneRow_.data()) + tap * pixelBytes,
                        pixelAt(first.x + tap, first.y + row), pixelBytes);
        }
        words_.set(i, row, oneRow_.data());
    }
}

void Windows::weighDoubles(const PositionRun& run, int count, double* pixels) const {
    const int taps = sampler_.taps;
    const int channels = blank_.channels();
    std::fill_n(pixels, count * channels, 0);
    for (int i = 0; i < count; ++i) {
        const auto weightOf = [&](int axis, int tap) -> double {
            const int step = run.steps[axis][i];
            const double share = std::ldexp(step, -sampler_.stepBits());
            return taps > 2   ? sampler_.weights()->at<float>(step, tap)
                   : tap == 0 ? 1 - share
                              : share;
        };
        // Weights that were rounded to floats do not sum to 1, and would not keep a flat image
        // flat.
        double total = 0;
        for (int tap = 0; tap < taps * taps; ++tap) {
            const double weight = weightOf(0, tap % taps) * weightOf(1, tap / taps);
            const auto* pixel = reinterpret_cast<const double*>(
                pixelAt(run.pixels[0][i] - sampler_.lead() + tap % taps,
                        run.pixels[1][i] - sampler_.lead() + tap / taps));
            for (int channel = 0; weight != 0 && channel < channels; ++channel) {
                pixels[i * channels + channel] += weight * pixel[channel];
            }
            total += weight;
        }
        std::for_each(pixels + i * channels, pixels + (i + 1) * channels,
                      [=](double& sum) { sum /= total; });
    }
}

void Windows::copyDirectly(Rect direct, Range range, uchar* pixels) {
    const Point corner = direct.tl() - Point(sampler_.lead(), sampler_.lead()) - source_.origin;
    const uchar* first = source_.pixels.ptr(corner.y, corner.x);
    const size_t step = source_.pixels.step;
    const size_t pixelBytes = blank_.elemSize();
    if (sampler_.taps > 1) {
        return words_.gather(first, step, offsets_.data(), range);
    }
    gatherPixels(first, &offsets_[range.start], range.size(), pixelBytes, (1 + ROWS_AHEAD) * step,
                 pixels + range.start * pixelBytes);
}

void Windows::copyThroughBorder(PositionRun& run, Range range, uchar* pixels) {
    const size_t pixelBytes = blank_.elemSize();
    for (int i = range.start; i < range.end; ++i) {
        // The direct area's first pixel has an offset of zero too. Copying it again does no harm.
        if (offsets_[i] != 0) {
            continue;
        }
        if (sampler_.taps > 1) {
            copyNearEdge(run, i);
        } else {
            std::memcpy(pixels + i * pixelBytes, pixelAt(run.pixels[0][i], run.pixels[1][i]),
                        pixelBytes);
        }
    }
}

void Windows::sample(PositionRun& run, int count, uchar* pixels, int outputType) {
    const int taps = sampler_.taps;
    if (taps > 1 && blank_.depth() == CV_64F) {
        return weighDoubles(run, count, reinterpret_cast<double*>(pixels));
    }
    const size_t pixelBytes = blank_.elemSize();
    const Rect direct = directArea(run.pixels[1][count / 2]);
    const Point stride(static_cast<int>(pixelBytes), static_cast<int>(source_.pixels.step));
    const unsigned groupsOutside =
        HWY_DYNAMIC_DISPATCH(offsetsWithin)(run, count, direct, stride, offsets_.data());

    // The corners of a turned picture are often a third of it, and their windows hold only blanks.
    Range seen(0, count);
    if (groupsOutside != 0 && source_.border == BORDER_CONSTANT && outputType == blank_.type()) {
        const int start = sampler_.lead() - (taps - 1);
        const Rect touching(Point(start, start), source_.whole + Size(taps - 1, taps - 1));
        seen = HWY_DYNAMIC_DISPATCH(spanWithin)(run, count, touching);
    }
    if (!seen.empty()) {
        if (!direct.empty()) {
            copyDirectly(direct, seen, pixels);
        }
        for (unsigned left = groupsOutside; left != 0; left &= left - 1) {
            const int start =
                MOST_LANES * static_cast<int>(hwy::Num0BitsBelowLS1Bit_Nonzero32(left));
            copyThroughBorder(run, Range(start, start + MOST_LANES) & seen, pixels);
        }
        if (taps > 1) {
            words_.weigh(sampler_, blank_.depth(), run, seen, values_);
            narrowChannels(channels_.data(), pixels + seen.start * CV_ELEM_SIZE(outputType),
                           outputType, seen.size());
        }
    }
    if (seen.size() < count) {
        std::copy_n(blankRun_.data, seen.start * pixelBytes, pixels);
        std::copy_n(blankRun_.data, (count - seen.end) * pixelBytes,
                    pixels + seen.end * pixelBytes);
    }
}

}  // namespace cpu
}  // namespace cv::oclfilters
#endif

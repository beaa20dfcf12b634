#include "filters/canny/canny.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/canny/ridges_cpu.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// imgproc's sums wrap around on the largest derivatives, and so do these.
HWY_INLINE int magnitudeOf(int dx, int dy, bool isEuclidean) {
    return isEuclidean ? static_cast<int>(static_cast<unsigned>(dx * dx) + dy * dy)
                       : std::abs(dx) + std::abs(dy);
}

/// The gradient of each pixel's steepest channel, from one pixel left of the target to one right of
/// it. Beyond the image it is zero.
struct Gradients {
    std::vector<int> magnitudes;
    std::vector<int16_t> dx;
    std::vector<int16_t> dy;

    explicit Gradients(size_t pixels) : magnitudes(pixels), dx(pixels), dy(pixels) {}

    /// Fills it from the pixel `first` on.
    template <bool IS_EUCLIDEAN>
    void fill(const int16_t* __restrict across, const int16_t* __restrict down, size_t first,
              size_t count, size_t channels) {
        int* __restrict steepest = &magnitudes[first];
        int16_t* __restrict ownDx = &dx[first];
        int16_t* __restrict ownDy = &dy[first];
        if (channels == 1) {
            for (size_t i = 0; i < count; ++i) {
                steepest[i] = magnitudeOf(ownDx[i] = across[i], ownDy[i] = down[i], IS_EUCLIDEAN);
            }
            return;
        }
        for (size_t i = 0; i < count; ++i) {
            size_t best = i * channels;
            steepest[i] = magnitudeOf(across[best], down[best], IS_EUCLIDEAN);
            for (size_t own = best + 1; own < (i + 1) * channels; ++own) {
                const int magnitude = magnitudeOf(across[own], down[own], IS_EUCLIDEAN);
                best = magnitude > steepest[i] ? own : best;
                steepest[i] = std::max(magnitude, steepest[i]);
            }
            ownDx[i] = across[best];
            ownDy[i] = down[best];
        }
    }
};

/// opencl/canny/ridges.cl has the same arithmetic, and explains it.
void markRow(const Gradients& before, const Gradients& own, const Gradients& after,
             Ridges::Limits limits, uchar* marks, size_t count) {
    const int* above = &before.magnitudes[1];
    const int* middle = &own.magnitudes[1];
    const int* below = &after.magnitudes[1];
    const int16_t* across = &own.dx[1];
    const int16_t* down = &own.dy[1];
    forEachVector<int32_t>(count, [=](auto d, size_t i) HWY_ATTR {
        const hn::Rebind<uint8_t, decltype(d)> bytes;
        const hn::Rebind<int16_t, decltype(d)> shorts;
        const auto at = [&](const int* row, ptrdiff_t x)
                            HWY_ATTR { return hn::LoadU(d, row + i + x); };
        const auto magnitude = at(middle, 0);
        const auto isSteep = hn::Gt(magnitude, hn::Set(d, limits.low));
        if (hn::AllFalse(d, isSteep)) {
            return hn::StoreU(hn::Zero(bytes), bytes, marks + i);
        }
        const auto dx = hn::PromoteTo(d, hn::LoadU(shorts, across + i));
        const auto dy = hn::PromoteTo(d, hn::LoadU(shorts, down + i));
        const auto rise = hn::ShiftLeft<15>(hn::Abs(dy));
        const hn::RebindToUnsigned<decltype(d)> words;
        const auto shallow = hn::Mul(hn::Abs(dx), hn::Set(d, 13573));
        const auto steep =
            hn::BitCast(d, hn::Add(hn::BitCast(words, shallow),
                                   hn::ShiftLeft<16>(hn::BitCast(words, hn::Abs(dx)))));
        const auto isAcross = hn::Lt(rise, shallow);
        const auto isDown = hn::Gt(rise, steep);
        const auto isRising = hn::Lt(hn::Xor(dx, dy), hn::Zero(d));
        const auto first =
            hn::IfThenElse(isAcross, at(middle, -1),
                           hn::IfThenElse(isDown, at(above, 0),
                                          hn::IfThenElse(isRising, at(above, 1), at(above, -1))));
        const auto second =
            hn::IfThenElse(isAcross, at(middle, 1),
                           hn::IfThenElse(isDown, at(below, 0),
                                          hn::IfThenElse(isRising, at(below, -1), at(below, 1))));
        const auto beatsSecond =
            hn::Or(hn::Gt(magnitude, second),
                   hn::And(hn::Eq(magnitude, second), hn::Or(isAcross, isDown)));
        const auto mark = hn::IfThenElse(hn::Gt(magnitude, hn::Set(d, limits.high)),
                                         hn::Set(d, STRONG_EDGE), hn::Set(d, WEAK_EDGE));
        const auto isRidge = hn::And(isSteep, hn::And(hn::Gt(magnitude, first), beatsSecond));
        hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(isRidge, mark)), bytes, marks + i);
    });
}

}  // namespace

void markRidges(const Source<Mat>& dx, const Source<Mat>& dy, bool isEuclidean,
                Ridges::Limits limits, const Target<Mat>& target) {
    Mat marks = target.pixels;
    const Gradients none(marks.cols + 2);
    std::array<Gradients, 3> ring{none, none, none};
    for (int y = -1; y <= marks.rows; ++y) {
        Gradients& newest = ring[(y + 1) % 3];
        if (const int row = target.origin.y + y - dx.origin.y; row < 0 || row >= dx.pixels.rows) {
            newest = none;
        } else {
            (newest.*(isEuclidean ? &Gradients::fill<true> : &Gradients::fill<false>))(
                dx.pixels.ptr<int16_t>(row), dy.pixels.ptr<int16_t>(row),
                dx.origin.x - target.origin.x + 1, dx.pixels.cols, dx.pixels.channels());
        }
        if (y > 0) {
            markRow(ring[(y - 1) % 3], ring[y % 3], newest, limits, marks.ptr(y - 1), marks.cols);
        }
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(markRidges);

void Ridges::mark(const Source<Mat>& dx, const Source<Mat>& dy, const Target<Mat>& target) const {
    HWY_DYNAMIC_DISPATCH(markRidges)(dx, dy, isEuclidean_, limits_, target);
}

}  // namespace cv::oclfilters
#endif

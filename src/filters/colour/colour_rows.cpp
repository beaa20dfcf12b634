#include "filters/colour/colour_rows.hpp"

#include "cpu/depth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/colour/colour_rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/value-inl.hpp"
#include "filters/colour/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {
namespace {

/// The conversion is a copy, so that the compiler knows that no store changes it.
template <Conversion::Kind KIND, class Sample>
void convertRun(Conversion conversion, std::array<const void*, 3> from, std::array<void*, 3> to,
                size_t count) {
    using arithmetic::FLOATS;
    constexpr size_t LANES = hn::MaxLanes(FLOATS);
    // Four vectors of floats narrow to one of bytes.
    constexpr size_t VECTORS = sizeof(Sample) == 1 ? 4 : 1;
    conversion.depth = DataType<Sample>::depth;
    for (size_t at = 0; at < count; at += VECTORS * LANES) {
        std::array<std::array<arithmetic::Floats, VECTORS>, 3> results;
        HWY_UNROLL(4)
        for (size_t v = 0; v < VECTORS; ++v) {
            const auto load = [&](int channel) HWY_ATTR {
                return loadAsFloats(FLOATS,
                                    static_cast<const Sample*>(from[channel]) + at + v * LANES);
            };
            const auto pixel =
                colour::converted<KIND, value::Value>(conversion, {load(0), load(1), load(2)});
            results[0][v] = pixel[0].lanes;
            results[1][v] = pixel[1].lanes;
            results[2][v] = pixel[2].lanes;
        }
        HWY_UNROLL(3)
        for (size_t channel = 0; channel < results.size(); ++channel) {
            storeAsSamples(FLOATS, results[channel], static_cast<Sample*>(to[channel]) + at);
        }
    }
}

}  // namespace

void convertColours(const Conversion& conversion, std::array<const void*, 3> from,
                    std::array<void*, 3> to, size_t count) {
    if (conversion.depth == CV_16U) {
        return convertRun<Conversion::MATRIX, uint16_t>(conversion, from, to, count);
    }
    colour::withKind(conversion.kind, [&](auto kind) HWY_ATTR {
        (conversion.depth == CV_8U ? convertRun<kind(), uint8_t>
                                   : convertRun<kind(), float>)(conversion, from, to, count);
    });
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(convertColours);

cpu::ColourRows::ColourRows(const Conversion& conversion)
    : conversion_(conversion),
      results_(CV_MAKETYPE(conversion.depth, 3), RUN),
      opaque_(1, RUN, conversion.depth, Scalar(conversion.white())) {}

void cpu::ColourRows::convert(const std::array<const void*, 4>& channels, void* pixels, int count) {
    std::array<const void*, 4> given = channels;
    if (conversion_.kind != Conversion::SHUFFLE) {
        const std::array<int, 3>& reads = conversion_.reads;
        HWY_DYNAMIC_DISPATCH(convertColours)
        (conversion_, {channels[reads[0]], channels[reads[1]], channels[reads[2]]},
         {results_[0], results_[1], results_[2]}, count);
        given = {results_[0], results_[1], results_[2]};
    }
    std::array<const void*, 4> picked{};
    std::transform(
        conversion_.picks.begin(), conversion_.picks.end(), picked.begin(),
        [&](int pick) { return pick == Conversion::OPAQUE_ALPHA ? opaque_.data : given[pick]; });
    mergeChannels(picked.data(), pixels, conversion_.outputType(), count);
}

}  // namespace cv::oclfilters
#endif

#include "filters/statistics/summary.hpp"

#include "cpu/strips.hpp"
#include "filters/statistics/kernel_text.hpp"
#include "ocl/launch.hpp"
#include "programs.hpp"
#include "run/tally.hpp"

namespace cv::oclfilters {

Summary::Settings Summary::Settings::ofPercentile(double percent) {
    const double scaled = std::ldexp(percent / 100, 48);
    const double high = std::floor(scaled);
    return {static_cast<uint64_t>(high), static_cast<uint64_t>(std::ldexp(scaled - high, 48))};
}

Summary::Summary(Kind kind, int type) : Summary(kind, type, Settings()) {}

int Summary::outputType() const {
    switch (kind_) {
    case Kind::RANK_HIGH_BITS:
        return Tally::COUNTER_TYPE;
    case Kind::LEVELS:
        return type_;
    case Kind::CLIPPED_LEVELS:
        return CV_MAT_DEPTH(type_);
    case Kind::HISTOGRAM:
        return CV_32S;
    default:
        return CV_32F;
    }
}

Size Summary::outputSize(Size counts) const {
    switch (kind_) {
    case Kind::RANK_HIGH_BITS:
        return {2, counts.height};
    case Kind::LEVELS:
        return {counts.width, 1};
    case Kind::CLIPPED_LEVELS:
        return counts;
    case Kind::HISTOGRAM:
        return {counts.height, settings_.entries};
    default:
        return {counts.height, 1};
    }
}

std::array<uint64_t, 2> Summary::strides(size_t step) const {
    const size_t sampleBytes = CV_ELEM_SIZE1(outputType());
    const size_t pixelBytes = CV_ELEM_SIZE(outputType());
    if (kind_ == Kind::RANK_HIGH_BITS || kind_ == Kind::CLIPPED_LEVELS) {
        return {step, pixelBytes};
    }
    return {sampleBytes, kind_ == Kind::HISTOGRAM ? step : pixelBytes};
}

void Summary::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Mat& counts = sources.front().pixels;
    const std::array<uint64_t, 2> bytes = strides(target.pixels.step[0]);
    cpu::forEachStrip(counts.rows, counts.cols, 1, [&](Range rows) {
        for (int y = rows.start; y < rows.end; ++y) {
            uint64_t total = 0;
            kernel_text::Parting parting{};
            kernel_text::summariseRow(
                {counts.ptr<uint64_t>(y),
                 counts.cols,
                 CV_MAT_DEPTH(type_),
                 sources.back().pixels.ptr<uint64_t>(y),
                 edges_.data(),
                 target.pixels.data + y * bytes[0],
                 bytes[1],
                 &total,
                 &parting,
                 {settings_.fractionHigh, settings_.fractionLow, settings_.clipLimit,
                  settings_.levelsPerSample, settings_.entries}},
                static_cast<int>(kind_));
        }
    });
}

void Summary::compute(const Sources<device::Image>& sources,
                      const Target<device::Image>& target) const {
    const device::Image& counts = sources.front().pixels;
    device::Variant variant(programs::SUMMARISE, "summarise");
    variant.groupSize(CV_MAT_DEPTH(type_) == CV_8U ? 64 : 256)
        .divideExactly()
        .define("KIND", static_cast<int>(kind_))
        .define("SRC_DEPTH", CV_MAT_DEPTH(type_));
    device::Launch(variant)
        .plain(counts)
        .plain(sources.back().pixels)
        .table(edges_)
        .plain(target.pixels)
        .value(strides(target.pixels.step))
        .value(settings_)
        .overGroups({counts.rows, 1});
}

}  // namespace cv::oclfilters

#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "filters/gray/gray.hpp"
#include "filters/gray/gray_rows.hpp"

namespace cv::oclfilters {
namespace {

using cpu::ColourRow;

/// The pixels have at least three channels.
ColourRow packedRow(const void* pixels, int type) {
    const auto* first = static_cast<const uchar*>(pixels);
    const size_t sampleBytes = CV_ELEM_SIZE1(type);
    return {{first, first + sampleBytes, first + 2 * sampleBytes},
            static_cast<size_t>(CV_MAT_CN(type)),
            CV_MAT_DEPTH(type)};
}

template <class Out>
void widenFirstChannel(const void* pixels, int type, Out* gray, size_t count) {
    cpu::withSample(CV_MAT_DEPTH(type), [&](auto sample) {
        const auto* samples = static_cast<const decltype(sample)*>(pixels);
        for (size_t i = 0; i < count; ++i) {
            gray[i] = static_cast<Out>(samples[i * CV_MAT_CN(type)]);
        }
    });
}

void doubleGray(const ColourRow& row, const GrayWeights& weights, double* gray, size_t count) {
    cpu::withSample(row.depth, [&](auto sample) {
        for (size_t i = 0; i < count; ++i) {
            const auto term = [&](int channel) {
                const auto* samples = static_cast<const decltype(sample)*>(row.channels[channel]);
                return weights.exact[channel] * samples[i * row.stride];
            };
            gray[i] = term(0) + term(1) + term(2);
        }
    });
}

}  // namespace

void cpu::widenToGray(const void* pixels, int type, const GrayWeights& weights, float* gray,
                      size_t count) {
    if (CV_MAT_CN(type) < 3) {
        widenFirstChannel(pixels, type, gray, count);
    } else {
        floatGray(packedRow(pixels, type), weights, gray, CV_32F, count);
    }
}

void cpu::widenToGray(const void* pixels, int type, const GrayWeights& weights, double* gray,
                      size_t count) {
    if (CV_MAT_CN(type) < 3) {
        widenFirstChannel(pixels, type, gray, count);
    } else {
        doubleGray(packedRow(pixels, type), weights, gray, count);
    }
}

void Gray::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
        const auto pixelsOf = [&](size_t i) {
            return sources[i].pixels(strip.area() - sources[i].origin);
        };
        const bool planar = sources.size() > 1;
        const std::array<Mat, 3> planes{pixelsOf(0), planar ? pixelsOf(1) : Mat(),
                                        planar ? pixelsOf(2) : Mat()};
        Mat gray = strip.pixels;
        if (!planar && planes[0].channels() < 3) {
            const std::array<int, 2> firstToFirst{0, 0};
            mixChannels(planes.data(), 1, &gray, 1, firstToFirst.data(), 1);
            return;
        }
        const Size size = planar ? gray.size() : cpu::inLongestRows(gray, planes[0]);
        for (int y = 0; y < size.height; ++y) {
            const ColourRow row =
                planar
                    ? ColourRow{{planes[0].ptr(y), planes[1].ptr(y), planes[2].ptr(y)}, 1, depth_}
                    : packedRow(planes[0].ptr(y), planes[0].type());
            if (usesFixedPoint()) {
                cpu::fixedPointGray(row, weights_, gray.ptr(y), size.width);
            } else if (depth_ == CV_64F) {
                doubleGray(row, weights_, gray.ptr<double>(y), size.width);
            } else {
                cpu::floatGray(row, weights_, gray.ptr(y), depth_, size.width);
            }
        }
    });
}

}  // namespace cv::oclfilters

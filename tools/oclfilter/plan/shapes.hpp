#pragma once

#include "plan/steps.hpp"

namespace oclfilter {

/// Tells the type and the size that a value has for these inputs and parameters.
struct Shapes {
    std::vector<cv::Size> sizes;
    std::vector<int> types;
    std::map<std::string, double> parameters;

    [[nodiscard]] cv::oclfilters::Pipeline pipelineOf(const std::vector<Expr>& values) const {
        cv::oclfilters::Pipeline pipeline(values);
        for (const std::string& name : pipeline.parameters()) {
            if (const auto set = parameters.find(name); set != parameters.end()) {
                pipeline.set(name, set->second);
            }
        }
        return pipeline;
    }

    [[nodiscard]] int typeOf(const Expr& value) const {
        return pipelineOf({value}).outputType(types, sizes);
    }
    [[nodiscard]] int depthOf(const Expr& value) const { return CV_MAT_DEPTH(typeOf(value)); }
    [[nodiscard]] int channelsOf(const Expr& value) const { return CV_MAT_CN(typeOf(value)); }
    [[nodiscard]] cv::Size sizeOf(const Expr& value) const {
        return pipelineOf({value}).outputSize(sizes);
    }

    /// One channel that is 1 where all of the mask's channels are 1.
    [[nodiscard]] Expr inEveryChannel(const Expr& mask) const {
        Expr least = mask[0];
        for (int channel = 1, count = channelsOf(mask); channel < count; ++channel) {
            least = min(least, mask[channel]);
        }
        return least;
    }

    /// Each band of a map has holes of its own, until a step mixes the bands.
    [[nodiscard]] Expr maskFor(const Expr& value, const Expr& mask) const {
        const int channels = channelsOf(mask);
        return channels == 1 || channels == channelsOf(value) ? mask : inEveryChannel(mask);
    }

    /// Where a value has the no-data value. A colour must have it in all its bands.
    [[nodiscard]] Expr holesIn(const Expr& value, double noData, bool isRgb) const {
        const Expr isHole = std::isnan(noData) ? isnan(value) : value == noData;
        return isRgb ? inEveryChannel(isHole) : isHole;
    }
};

inline Expr roundedTo(int depth, const Expr& value) {
    return depth == CV_8U    ? u8(value)
           : depth == CV_16U ? u16(value)
           : depth == CV_16S ? s16(value)
                             : f32(value);
}

/// Filters take their speed and accuracy from their argument's depth, which arithmetic loses.
inline Expr inDepth(int depth, const Expr& value) {
    return depth == CV_8U || depth == CV_16U ? roundedTo(depth, value) : value;
}

inline Expr scaled(const Expr& value, double factor) {
    return factor == 1 ? value : value * factor;
}

}  // namespace oclfilter

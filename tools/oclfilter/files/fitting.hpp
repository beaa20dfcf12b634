#pragma once

#include "files/changes.hpp"
#include "files/format.hpp"
#include "pixels/result.hpp"

namespace oclfilter {

/// Pixels on their way into a file.
struct Fitting {
    vips::VImage image;
    Samples samples;
    std::string profile;
    /// Whether the image was converted to sRGB, and so needs no profile.
    bool isConverted = false;

    /// Gives the pixels the channels, the depth and the colours that the format holds. `stored` is
    /// the depth to use in a format that holds any.
    void fitTo(const Format& format, VipsBandFormat stored, Changes& changes);

private:
    void fitBands(const Format& format, Changes& changes);
    void fitDepth(const Format& format, VipsBandFormat stored, Changes& changes);
    void fitProfile(const Format& format, Changes& changes);
    void convertTo16Bits();
    void convertToRgb();

    /// libvips tells gray from RGB, and 16 bits from 8, by the interpretation.
    void label();
};

}  // namespace oclfilter

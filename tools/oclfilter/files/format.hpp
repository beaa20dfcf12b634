#pragma once

#include "files/file_name.hpp"
#include "text.hpp"

namespace oclfilter {

/// The format that an output's name asks for, and what it can hold.
class Format {
public:
    /// Refuses an unknown suffix or option.
    explicit Format(const FileName& name);

    [[nodiscard]] const char* operation() const { return operation_; }

    /// `families` has parts of the names of libvips' savers, separated by |.
    [[nodiscard]] bool isOneOf(const char* families) const { return matches(operation_, families); }

    [[nodiscard]] bool isPng() const { return isOneOf("Png|Spng"); }
    [[nodiscard]] bool isPfm() const { return isPfm_; }
    [[nodiscard]] bool holdsPages() const { return isOneOf("Tiff|gif|Webp|SaveVips"); }
    [[nodiscard]] bool holdsAnySamples() const { return isOneOf("Tiff|Fits|SaveVips"); }
    [[nodiscard]] bool holdsAnyBands() const { return holdsAnySamples() || isOneOf("Raw"); }
    [[nodiscard]] bool holdsAlpha() const { return isOneOf("Png|Spng|Webp|Heif|Jxl|Jp2k"); }
    [[nodiscard]] bool holdsOnlyRgb() const { return isOneOf("Webp|Heif|gif"); }
    [[nodiscard]] bool holdsResolution() const {
        return isOneOf("Jpeg|Png|Spng|Tiff|Webp|Heif|SaveVips");
    }
    [[nodiscard]] bool holdsProfile() const { return holdsResolution() || isOneOf("Jxl"); }

private:
    const char* operation_;
    bool isPfm_;
};

}  // namespace oclfilter

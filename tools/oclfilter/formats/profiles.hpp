#pragma once

#include <array>
#include <optional>
#include <string>

/// ICC profiles, as bytes. They are how nearly every format can say what its colours mean.
namespace oclfilter {

/// The x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;

/// For the two bytes with which H.273 names primaries and a curve. Empty if that is sRGB, or
/// unknown.
std::string profileOfCodes(const std::string& codes, bool isRgb);

/// What is absent is as in sRGB. Empty if all is close to sRGB.
std::string profileOfGamma(std::optional<double> gamma, std::optional<Chromaticities> primaries,
                           bool isRgb);

std::string adobeRgbProfile();

/// One for RGB, or for gray, under which gray levels look as they do under this one. Empty if this
/// one is for neither.
std::string profileFitting(const std::string& profile, bool isRgb);

}  // namespace oclfilter

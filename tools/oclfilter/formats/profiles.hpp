#pragma once

#include <array>
#include <optional>
#include <string>

/// ICC profiles, as bytes. They are how nearly every format can say what its colours mean.
namespace oclfilter {

/// The x and y of white, red, green and blue.
using Chromaticities = std::array<double, 8>;

/// The profile for the two bytes with which H.273 names primaries and a curve. It is empty if they
/// mean sRGB, or are unknown.
std::string profileOfCodes(const std::string& codes, bool isRgb);

/// An absent gamma or absent primaries are those of sRGB. The profile is empty if both are close to
/// sRGB.
std::string profileOfGamma(std::optional<double> gamma, std::optional<Chromaticities> primaries,
                           bool isRgb);

std::string adobeRgbProfile();

/// Returns a profile for RGB, or for gray, under which gray levels look as they do under `profile`.
/// It is empty if `profile` is for neither RGB nor gray.
std::string profileFitting(const std::string& profile, bool isRgb);

}  // namespace oclfilter

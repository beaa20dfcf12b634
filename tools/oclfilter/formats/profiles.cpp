#include "formats/profiles.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include <lcms2.h>

namespace oclfilter {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

/// From a sample to light, each from 0 to 1.
using Curve = std::function<double(double)>;

constexpr Chromaticities SRGB{0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06};

double srgbCurve(double v) {
    return v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4);
}

Curve powerCurve(double gamma) {
    return [gamma](double v) { return std::pow(v, gamma); };
}

/// A profile's curve cannot go above white, which BT.2408 puts at 203 nits. So brighter light is
/// clipped by programs that do not read the profile's own copy of the H.273 codes.
double pqCurve(double v) {
    const double root = std::pow(v, 32.0 / 2523);
    const double share = std::max(root - 107.0 / 128, 0.0) / (2413.0 / 128 - 2392.0 / 128 * root);
    return 10000 * std::pow(share, 8192.0 / 1305) / 203;
}

/// The HLG curve, as a display of 1000 nits shows gray.
double hlgCurve(double v) {
    const double scene =
        v <= 0.5 ? v * v / 3 : (std::exp((v - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * std::pow(scene, 1.2) / 203;
}

Profile makeProfile(const Chromaticities& xy, const Curve& curve, bool isRgb) {
    std::vector<uint16_t> table(1024);
    for (size_t i = 0; i < table.size(); ++i) {
        table[i] = std::lround(65535 * std::clamp(curve(i / (table.size() - 1.0)), 0.0, 1.0));
    }
    cmsToneCurve* tone = cmsBuildTabulatedToneCurve16(nullptr, table.size(), table.data());
    const std::array tones{tone, tone, tone};
    const cmsCIExyY white{xy[0], xy[1], 1};
    const cmsCIExyYTRIPLE primaries{{xy[2], xy[3], 1}, {xy[4], xy[5], 1}, {xy[6], xy[7], 1}};
    Profile profile(isRgb ? cmsCreateRGBProfile(&white, &primaries, tones.data())
                          : cmsCreateGrayProfile(cmsD50_xyY(), tone),
                    cmsCloseProfile);
    cmsFreeToneCurve(tone);
    return profile;
}

std::string bytesOf(const Profile& profile) {
    cmsUInt32Number size = 0;
    if (!profile || cmsSaveProfileToMem(profile.get(), nullptr, &size) == 0) {
        return "";
    }
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(profile.get(), bytes.data(), &size);
    // A fixed date replaces the time of creation, so that the same job gives the same file.
    constexpr size_t DATE_AT = 24;
    return bytes.replace(DATE_AT, 12, std::string("\x07\xd0\0\1\0\1\0\0\0\0\0\0", 12));
}

}  // namespace

std::string profileOfCodes(const std::string& codes, bool isRgb) {
    static const std::map<char, Chromaticities> PRIMARIES{
        {5, {0.3127, 0.329, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06}},
        {6, {0.3127, 0.329, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07}},
        {9, {0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046}},
        {11, {0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}},
        {12, {0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06}}};
    // Viewers show the curves of ordinary video as they show sRGB's.
    static const std::map<char, Curve> CURVES{{4, powerCurve(2.2)},
                                              {5, powerCurve(2.8)},
                                              {8, powerCurve(1)},
                                              {16, pqCurve},
                                              {18, hlgCurve}};
    const auto primaries = PRIMARIES.find(codes[0]);
    const auto curve = CURVES.find(codes[1]);
    if (primaries == PRIMARIES.end() && curve == CURVES.end()) {
        return "";
    }
    const Profile profile = makeProfile(primaries != PRIMARIES.end() ? primaries->second : SRGB,
                                        curve != CURVES.end() ? curve->second : srgbCurve, isRgb);
    if (isRgb) {
        const cmsVideoSignalType signal{static_cast<uint8_t>(codes[0]),
                                        static_cast<uint8_t>(codes[1]), 0, 1};
        cmsWriteTag(profile.get(), cmsSigcicpTag, &signal);
    }
    return bytesOf(profile);
}

std::string profileOfGamma(std::optional<double> gamma, std::optional<Chromaticities> primaries,
                           bool isRgb) {
    const Chromaticities xy = primaries.value_or(SRGB);
    const bool hasOwnCurve = gamma && std::abs(*gamma - 2.2) > 0.05;
    const bool hasOwnPrimaries =
        !std::equal(xy.begin(), xy.end(), SRGB.begin(),
                    [](double a, double b) { return std::abs(a - b) < 0.002; });
    return hasOwnCurve || hasOwnPrimaries
               ? bytesOf(makeProfile(xy, gamma ? powerCurve(*gamma) : srgbCurve, isRgb))
               : "";
}

std::string adobeRgbProfile() {
    return profileOfGamma(563.0 / 256, {{0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06}}, true);
}

std::string profileFitting(const std::string& profile, bool isRgb) {
    const Profile given(cmsOpenProfileFromMem(profile.data(), profile.size()), cmsCloseProfile);
    if (!given) {
        return "";
    }
    const bool wasRgb = cmsGetColorSpace(given.get()) == cmsSigRgbData;
    if (!wasRgb && cmsGetColorSpace(given.get()) != cmsSigGrayData) {
        return "";
    }
    if (wasRgb == isRgb) {
        return profile;
    }
    const Profile xyz(cmsCreateXYZProfile(), cmsCloseProfile);
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> toLight(
        cmsCreateTransform(given.get(), wasRgb ? TYPE_RGB_DBL : TYPE_GRAY_DBL, xyz.get(),
                           TYPE_XYZ_DBL, INTENT_RELATIVE_COLORIMETRIC, 0),
        cmsDeleteTransform);
    const auto curve = [&](double level) {
        const std::array gray{level, level, level};
        cmsCIEXYZ light{};
        cmsDoTransform(toLight.get(), gray.data(), &light, 1);
        return light.Y;
    };
    return toLight ? bytesOf(makeProfile(SRGB, curve, isRgb)) : "";
}

}  // namespace oclfilter

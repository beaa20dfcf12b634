#include "colours.hpp"

#include <opencv2/oclfilters/colour.hpp>

namespace cv::oclfilters::test::reference {
namespace {

double highestOf(const Vec3d& x) {
    return std::max({x[0], x[1], x[2]});
}

double lowestOf(const Vec3d& x) {
    return std::min({x[0], x[1], x[2]});
}

double hueOf(const Vec3d& bgr) {
    const auto [b, g, r] = bgr.val;
    const double top = highestOf(bgr);
    const double chroma = top - lowestOf(bgr);
    const double sixths = chroma == 0 ? 0
                          : top == r  ? (g - b) / chroma
                          : top == g  ? 2 + (b - r) / chroma
                                      : 4 + (r - g) / chroma;
    return 60 * (sixths < 0 ? sixths + 6 : sixths);
}

Vec3d ofHue(double hue, double lowest, double highest) {
    const double sixths = std::fmod(hue / 60, 6);
    const double rising = lowest + (highest - lowest) * (sixths - std::floor(sixths));
    const double falling = lowest + highest - rising;
    const std::array<Vec3d, 6> sectors{{{lowest, rising, highest},
                                        {lowest, highest, falling},
                                        {rising, highest, lowest},
                                        {highest, falling, lowest},
                                        {highest, lowest, rising},
                                        {falling, lowest, highest}}};
    return sectors[static_cast<int>(sixths)];
}

double lumaOf(const Vec3d& bgr) {
    return bgr.dot({0.114, 0.587, 0.299});
}

}  // namespace

Vec3d toHsv(const Vec3d& bgr) {
    const double value = highestOf(bgr);
    return {hueOf(bgr), value == 0 ? 0 : (value - lowestOf(bgr)) / value, value};
}

Vec3d fromHsv(const Vec3d& hsv) {
    return ofHue(hsv[0], hsv[2] * (1 - hsv[1]), hsv[2]);
}

Vec3d toHls(const Vec3d& bgr) {
    const double chroma = highestOf(bgr) - lowestOf(bgr);
    const double sum = highestOf(bgr) + lowestOf(bgr);
    return {hueOf(bgr), sum / 2, chroma == 0 ? 0 : chroma / (sum < 1 ? sum : 2 - sum)};
}

Vec3d fromHls(const Vec3d& hls) {
    const auto [hue, light, saturation] = hls.val;
    const double highest =
        light <= 0.5 ? light * (1 + saturation) : light + saturation - light * saturation;
    return ofHue(hue, 2 * light - highest, highest);
}

Vec3d toLab(const Vec3d& linear) {
    const auto f = [](double t) { return t > 0.008856 ? std::cbrt(t) : 7.787 * t + 16.0 / 116; };
    const Vec3d xyz = toXyz(linear);
    return {xyz[1] > 0.008856 ? 116 * f(xyz[1]) - 16 : 903.3 * xyz[1],
            500 * (f(xyz[0] / 0.950456) - f(xyz[1])), 200 * (f(xyz[1]) - f(xyz[2] / 1.088754))};
}

Vec3d fromLab(const Vec3d& lab) {
    const auto back = [](double f) {
        return f * f * f > 0.008856 ? f * f * f : (f - 16.0 / 116) / 7.787;
    };
    const double y = (lab[0] + 16) / 116;
    Vec3d light =
        fromXyz({0.950456 * back(y + lab[1] / 500), back(y), 1.088754 * back(y - lab[2] / 200)});
    for (double& channel : light.val) {
        channel = std::clamp(channel, 0.0, 1.0);
    }
    return light;
}

Vec3d toYCrCb(const Vec3d& bgr) {
    return {lumaOf(bgr), 0.713 * (bgr[2] - lumaOf(bgr)), 0.564 * (bgr[0] - lumaOf(bgr))};
}

Vec3d fromYCrCb(const Vec3d& ycc) {
    const auto [y, cr, cb] = ycc.val;
    return {y + 1.773 * cb, y - 0.714 * cr - 0.344 * cb, y + 1.403 * cr};
}

Vec3d toYuv(const Vec3d& bgr) {
    return {lumaOf(bgr), 0.492 * (bgr[0] - lumaOf(bgr)), 0.877 * (bgr[2] - lumaOf(bgr))};
}

Vec3d fromYuv(const Vec3d& yuv) {
    const auto [y, u, v] = yuv.val;
    return {y + 2.032 * u, y - 0.395 * u - 0.581 * v, y + 1.140 * v};
}

Vec3d toXyz(const Vec3d& bgr) {
    const Vec3d rgb(bgr[2], bgr[1], bgr[0]);
    return {rgb.dot({0.412453, 0.357580, 0.180423}), rgb.dot({0.212671, 0.715160, 0.072169}),
            rgb.dot({0.019334, 0.119193, 0.950227})};
}

Vec3d fromXyz(const Vec3d& xyz) {
    return {xyz.dot({0.055648, -0.204043, 1.057311}), xyz.dot({-0.969256, 1.875991, 0.041556}),
            xyz.dot({3.240479, -1.53715, -0.498535})};
}

double toLinear(double shown) {
    return shown <= 0.04045 ? shown / 12.92 : std::pow((shown + 0.055) / 1.055, 2.4);
}

double toSrgb(double light) {
    return light <= 0.0031308 ? 12.92 * light : 1.055 * std::pow(light, 1 / 2.4) - 0.055;
}

Vec3d fromVideo(const Vec3d& yuv, int standard) {
    const bool isFull = standard == YUV_BT601_FULL || standard == YUV_BT709_FULL;
    const bool is709 = standard == YUV_BT709 || standard == YUV_BT709_FULL;
    const double kr = is709 ? 0.2126 : standard == YUV_BT2020 ? 0.2627 : 0.299;
    const double kb = is709 ? 0.0722 : standard == YUV_BT2020 ? 0.0593 : 0.114;
    const double y = isFull ? yuv[0] / 255 : std::max(yuv[0] - 16, 0.0) / 219;
    const double b = y + 2 * (1 - kb) * (yuv[1] - 128) / (isFull ? 255 : 224);
    const double r = y + 2 * (1 - kr) * (yuv[2] - 128) / (isFull ? 255 : 224);
    return 255 * Vec3d(b, (y - kr * r - kb * b) / (1 - kr - kb), r);
}

}  // namespace cv::oclfilters::test::reference

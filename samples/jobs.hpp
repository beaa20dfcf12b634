#pragma once

/// The four jobs of docs/jobs.md.
namespace jobs {

constexpr const char* SCANNER = R"(
# The page's corners, clockwise from the top left, as fractions of the photo's sides.
param x0 = 0.14;  param y0 = 0.06;  param x1 = 0.88;  param y1 = 0.10
param x2 = 0.95;  param y2 = 0.95;  param x3 = 0.05;  param y3 = 0.90
w = width(in);  h = height(in)
corners = [[x0 * w, y0 * h], [x1 * w, y1 * h], [x2 * w, y2 * h], [x3 * w, y3 * h]]
page = u8(straighten(u8(gray(in)), corners, w, h))

# At an eighth of the size, a median sees the paper and not the ink.
light = u8(resizeLike(median(u8(scale(page, 1/8, INTER_AREA)), 21), page))
even = clahe(u8(255 * page / max(light, 1)), 2)
median(threshold(even, otsu(even)), 3)
)";

constexpr const char* VIDEO = R"(
frame = fromYuv(in, in1, YUV_BT709)

# The network takes a square of 640, with a plane for each of red, green and blue.
small = scale(frame, 640 / max(width(in), height(in)))
dx = (640 - width(small)) / 2;  dy = (640 - height(small)) / 2
blob = pad(small, floor(dx), floor(dy), ceil(dx), ceil(dy), 114) / 255

preview = u8(resize(frame, 1280, 720, INTER_AREA))
light = gray(preview)
motion = u8(255 * (abs(light - in2) > 25))
blob[2], blob[1], blob[0], preview, motion, mix(in2, light, 0.05)
)";

constexpr const char* EDITOR = R"(
param stops = 0.5;  param saturation = 1.2;  param clarity = 0.6
param radius = 1;  param screen = 1920

exposed = toSrgb(toLinear(in / 65535) * 2^stops)
toned = lut(65535 * exposed, in1)

# Clarity and sharpening change the brightness alone, so they leave no coloured fringes.
light = gray(toned)
clear = light + clarity * (light - guided(light, light, 16, eps = 6000^2))
photo = u16(unsharp(clear, radius, 0.8) + saturation * (toned - light))
photo, u8(scale(photo, screen / width(in), INTER_AREA) / 257)
)";

constexpr const char* MICROSCOPY = R"(
even = u16(in * meanOf(in1) / in1)
spots = u16(morphology(median(even, 3), MORPH_TOPHAT, disc(51)))

low = percentile(spots, 1);  high = percentile(spots, 99.8)
shown = u8(255 * (spots - low) / (high - low))
shown, threshold(shown, otsu(shown))
)";

}  // namespace jobs

#include <numeric>

#include "support/colours.hpp"
#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

/// A sample is `offset + scale * value` of the reference's value, which spans `range`.
struct Units {
    Vec3d scale{1, 1, 1};
    Vec3d offset{};
    Vec3d lowest{};
    Vec3d range{1, 1, 1};
};

struct Space {
    const char* name;
    std::array<int, 4> codes;  ///< From BGR, from RGB, to BGR and to RGB.
    Vec3d (*to)(const Vec3d&);
    Vec3d (*from)(const Vec3d&);
    enum Kind { HUE, FULL_HUE, LAB, LINEAR_LAB, CHROMA, PLAIN } kind;

    [[nodiscard]] Units units(int depth, bool isRead) const {
        const double white = depth == CV_8U ? 255 : depth == CV_16U ? 65535 : 1;
        const double half = depth == CV_32F ? 0.5 : (white + 1) / 2;
        const bool isByte = depth == CV_8U;
        if (kind <= FULL_HUE) {
            const double circle = !isByte ? 360 : kind == HUE ? 180 : isRead ? 255 : 256;
            return {{circle / 360, white, white}, {}, {}, {360, 1, 1}};
        }
        if (kind <= LINEAR_LAB) {
            return {{isByte ? 2.55 : 1, 1, 1},
                    isByte ? Vec3d(0, 128, 128) : Vec3d(),
                    {0, -127, -127},
                    {100, 254, 254}};
        }
        return {Vec3d::all(white), kind == CHROMA ? Vec3d(0, half, half) : Vec3d(),
                kind == CHROMA ? Vec3d(0, -0.5, -0.5) : Vec3d()};
    }

    [[nodiscard]] Vec3d curved(Vec3d bgr, double (*curve)(double)) const {
        return kind == LAB ? Vec3d(curve(bgr[0]), curve(bgr[1]), curve(bgr[2])) : bgr;
    }
};

#define CODES(space, suffix)                                                               \
    {                                                                                      \
        COLOR_BGR2##space##suffix, COLOR_RGB2##space##suffix, COLOR_##space##2BGR##suffix, \
            COLOR_##space##2RGB##suffix                                                    \
    }

const Space RGB{"", {}, nullptr, nullptr, Space::PLAIN};
const std::vector<Space> SPACES{
    {"HSV", CODES(HSV, ), reference::toHsv, reference::fromHsv, Space::HUE},
    {"HSV_FULL", CODES(HSV, _FULL), reference::toHsv, reference::fromHsv, Space::FULL_HUE},
    {"HLS", CODES(HLS, ), reference::toHls, reference::fromHls, Space::HUE},
    {"HLS_FULL", CODES(HLS, _FULL), reference::toHls, reference::fromHls, Space::FULL_HUE},
    {"Lab", CODES(Lab, ), reference::toLab, reference::fromLab, Space::LAB},
    {"LinearLab",
     {COLOR_LBGR2Lab, COLOR_LRGB2Lab, COLOR_Lab2LBGR, COLOR_Lab2LRGB},
     reference::toLab,
     reference::fromLab,
     Space::LINEAR_LAB},
    {"YCrCb", CODES(YCrCb, ), reference::toYCrCb, reference::fromYCrCb, Space::CHROMA},
    {"YUV", CODES(YUV, ), reference::toYuv, reference::fromYuv, Space::CHROMA},
    {"XYZ", CODES(XYZ, ), reference::toXyz, reference::fromXyz, Space::PLAIN}};

/// Noise over the whole range, after a row of grays and one of pure colours.
Mat coloursIn(const Units& units, int depth) {
    Mat_<Vec3d> shares = converted(randomImage({256, 120}, CV_16UC3), CV_64F) / 65535;
    for (int x = 0; x < shares.cols; ++x) {
        shares(0, x) = Vec3d::all(x / 255.0);
        shares(1, x) = Vec3d(x & 1, x >> 1 & 1, x >> 2 & 1) * ((x | 7) / 255.0);
    }
    for (Vec3d& pixel : shares) {
        pixel = units.offset + units.scale.mul(units.lowest + pixel.mul(units.range));
    }
    return converted(shares, depth);
}

Mat swapped(const Mat& image) {
    Mat other;
    cv::cvtColor(image, other, COLOR_BGR2RGB);
    return other;
}

/// The largest error, as a share of what is allowed.
double errorOf(const Space& space, const Mat& image, const Mat& result, bool isBack) {
    const int depth = image.depth();
    const Units from = (isBack ? space : RGB).units(depth, true);
    const Units to = (isBack ? RGB : space).units(depth, false);
    const Mat_<Vec3d> given = converted(image, CV_64F);
    const Mat_<Vec3d> actual = converted(result, CV_64F);
    double worst = 0;
    for (int i = 0; i < static_cast<int>(given.total()); ++i) {
        const Vec3d x((given(i) - from.offset).div(from.scale).val);
        const Vec3d exact = isBack ? space.curved(space.from(x), reference::toSrgb)
                                   : space.to(space.curved(x, reference::toLinear));
        const bool hasHue = !isBack && space.kind <= Space::FULL_HUE;
        // A hue or a saturation of nearly nothing is any.
        const double chroma = std::max({x[0], x[1], x[2]}) - std::min({x[0], x[1], x[2]});
        for (int c = 0; c < 3 && !(hasHue && depth == CV_32F && chroma > 0 && chroma < 0.01); ++c) {
            const double wanted = to.offset[c] + to.scale[c] * exact[c];
            const double span = to.scale[c] * to.range[c];
            const double stored = depth == CV_32F
                                      ? wanted
                                      : std::clamp(wanted, 0.0, depth == CV_8U ? 255.0 : 65535.0);
            const double error = hasHue && c == 0 ? std::remainder(actual(i)[c] - wanted, span)
                                                  : actual(i)[c] - stored;
            worst = std::max(worst, std::abs(error) / (depth == CV_8U ? 0.6 : 1e-4 * span));
        }
    }
    return worst;
}

TEST(Colour, MatchesItsFormulas) {
    for (const Space& space : SPACES) {
        for (const int depth : {CV_8U, CV_16U, CV_32F}) {
            for (const bool isBack : {false, true}) {
                if (depth == CV_16U && space.kind < Space::CHROMA) {
                    continue;
                }
                SCOPED_TRACE(format("%s on %s, %s", space.name, depthToString(depth),
                                    isBack ? "back" : "there"));
                const Mat image = coloursIn((isBack ? space : RGB).units(depth, true), depth);
                const int code = space.codes[isBack ? 2 : 0];
                const int rgbCode = space.codes[isBack ? 3 : 1];
                const Mat result = onCpu(conversionBy(code), image);
                EXPECT_LE(errorOf(space, image, result, isBack), 1);
                EXPECT_TRUE(sameBytes(
                    onCpu(applying(Pipeline(cvtColor(Expr::input(), code))), image), result))
                    << "as a node";
                EXPECT_TRUE(sameBytes(isBack ? swapped(onCpu(conversionBy(rgbCode), image))
                                             : onCpu(conversionBy(rgbCode), swapped(image)),
                                      result));
            }
        }
    }
}

TEST(Colour, HasImgprocsUnits) {
    const Mat photo = onCpu(gaussianOf(0.6), randomImage({64, 48}, CV_8UC3));
    for (const Space& space : SPACES) {
        for (const int depth : {CV_8U, CV_32F}) {
            const Mat image = depth == CV_8U ? photo : Mat(converted(photo, depth) / 255);
            Mat there;
            Mat back;
            cv::cvtColor(image, there, space.codes[0]);
            cv::cvtColor(there, back, space.codes[2], 4);
            // A few hues wrap, so this takes the mean.
            const auto meanError = [](const Mat& a, const Mat& b) {
                return norm(a, b, NORM_L1) / static_cast<double>(a.total());
            };
            EXPECT_LT(meanError(onCpu(conversionBy(space.codes[0]), image), there),
                      depth == CV_8U                                                ? 1.5
                      : space.kind == Space::LAB || space.kind == Space::LINEAR_LAB ? 0.5
                                                                                    : 1e-3)
                << space.name;
            EXPECT_LT(meanError(onCpu(conversionBy(space.codes[2], 4), there), back),
                      depth == CV_8U ? 2 : 1e-3)
                << space.name;
        }
    }
}

TEST(Colour, GivesTheSameBytesOnEveryBackend) {
    for (const Size size : awkwardSizes()) {
        onEveryBackend(conversionBy(COLOR_RGB2HLS_FULL), randomImage(size, CV_8UC4));
        onEveryBackend(conversionBy(COLOR_Lab2RGB, 4), hostileImage(size, CV_32FC3));
    }
}

TEST(Colour, ShufflesAndGraysAsImgprocDoes) {
    for (const int depth : {CV_8U, CV_16U, CV_32F}) {
        for (int code = COLOR_BGR2BGRA; code <= COLOR_RGBA2GRAY; ++code) {
            const bool takesGray = code == COLOR_GRAY2BGR || code == COLOR_GRAY2BGRA;
            for (const int channels : takesGray               ? std::vector{1}
                                      : code < COLOR_BGR2GRAY ? std::vector{1, 3, 4}
                                                              : std::vector{3, 4}) {
                const Mat image = randomImage({531, 3}, CV_MAKETYPE(depth, channels));
                Mat expected;
                cv::cvtColor(image, expected, code);
                const Mat result = onEverySimdTarget(conversionBy(code), image);
                EXPECT_TRUE(within(expected.type() == CV_32FC1 ? 1e-3 : 0, result,
                                   converted(expected, CV_64F)))
                    << code;
                EXPECT_TRUE(sameBytes(
                    onCpu(applying(Pipeline(cvtColor(Expr::input(), code))), image), result))
                    << code;
            }
        }
    }
    const Mat doubles = randomImage({9, 4}, CV_64FC3);
    EXPECT_TRUE(sameBytes(
        onCpu(conversionBy(COLOR_BGR2RGB), onCpu(conversionBy(COLOR_BGR2RGB), doubles)), doubles));
    const Mat gray = randomImage({131, 2}, CV_64FC1);
    Mat spread;
    merge(std::vector(3, gray), spread);
    EXPECT_TRUE(sameBytes(onEverySimdTarget(conversionBy(COLOR_GRAY2BGR), gray), spread));
}

TEST(Colour, LeavesOtherCodesToImgprocAndSaysSo) {
    const Mat mosaic = randomImage({16, 12}, CV_8UC1);
    Mat expected;
    cv::cvtColor(mosaic, expected, COLOR_BayerBG2BGR);
    const AllowFallback allowed;
    UMat result;
    oclfilters::cvtColor(uploaded(mosaic), result, COLOR_BayerBG2BGR, 0, ALGO_HINT_APPROX);
    EXPECT_TRUE(sameBytes(downloaded(result), expected));
    EXPECT_THAT(lastRun().reason, testing::HasSubstr("left to imgproc"));
}

TEST(Colour, RefusesWhatACodeDoesNotTake) {
    const auto converting = [](int code, int type, Size size = {6, 6}, int dstCn = 0) {
        return [=] { onCpu(conversionBy(code, dstCn), Mat(size, type)); };
    };
    EXPECT_THAT(converting(COLOR_BGR2HSV, CV_8UC1),
                refusedWith("cvtColor: src is CV_8UC1; use 3 or 4 channels"));
    EXPECT_THAT(converting(COLOR_HSV2BGR, CV_8UC4), refusedWith("use 3 channels"));
    EXPECT_THAT(converting(COLOR_BGR2Lab, CV_16UC3),
                refusedWith("CV_32F with colours from 0 to 1"));
    EXPECT_THAT(converting(COLOR_GRAY2BGR, CV_8UC3), refusedWith("use 1 channel"));
    EXPECT_THAT(converting(COLOR_HSV2BGR, CV_8UC3, {6, 6}, 2), refusedWith("dstCn is 2"));
    EXPECT_THAT(converting(COLOR_YUV2BGR_NV12, CV_8UC1, {7, 6}),
                refusedWith("src is 7x6; this code takes an even width"));
    EXPECT_THAT(converting(COLOR_YUV2BGR_NV12, CV_8UC1, {6, 7}),
                refusedWith("3/2 of an even height"));
    EXPECT_THAT(converting(COLOR_YUV2BGR_YUY2, CV_8UC1), refusedWith("use CV_8UC2"));
    EXPECT_THAT(converting(-3, CV_8UC3), refusedWith("code -3"));
    EXPECT_THAT([] { Pipeline::parse("cvtColor(in, 46)"); }, refusedWith("code is 46"));
}

TEST(VideoFrames, AreWithinALevelOfImgprocs) {
    for (int code = COLOR_YUV2RGB_NV12; code <= COLOR_YUV2GRAY_YUY2; ++code) {
        // These numbers are not in use.
        if (code == 109 || code == 110 || code == 113 || code == 114) {
            continue;
        }
        for (const Size size : {Size(2, 3), Size(6, 9), Size(1046, 15)}) {
            const Mat frame = randomImage(size, code <= COLOR_YUV2GRAY_420 ? CV_8UC1 : CV_8UC2);
            Mat expected;
            cv::cvtColor(frame, expected, code);
            EXPECT_TRUE(within(1, onCpu(conversionBy(code), frame), converted(expected, CV_64F)))
                << code;
        }
    }
}

TEST(VideoFrames, GiveTheSameBytesOnEveryBackend) {
    for (const Size size : {Size(2, 3), Size(6, 9), Size(1046, 15)}) {
        onEveryBackend(conversionBy(COLOR_YUV2RGB_NV21), randomImage(size, CV_8UC1));
        onEveryBackend(conversionBy(COLOR_YUV2BGRA_YV12), randomImage(size, CV_8UC1));
        onEveryBackend(conversionBy(COLOR_YUV2BGR_UYVY), randomImage(size, CV_8UC2));
    }
}

TEST(VideoFrames, MayBeCutAtOddPixels) {
    for (const int code : {COLOR_YUV2BGR_NV12, COLOR_YUV2BGR_I420, COLOR_YUV2BGR_YUY2}) {
        const Mat frame = randomImage({38, 27}, code == COLOR_YUV2BGR_YUY2 ? CV_8UC2 : CV_8UC1);
        const Pipeline part(crop(cvtColor(Expr::input(), code), 3, 5, 32, 12));
        EXPECT_TRUE(sameBytes(onBothBackends(part, {frame}),
                              onCpu(conversionBy(code), frame)(Rect(3, 5, 32, 12))))
            << code;
    }
}

TEST(VideoFrames, FollowEachStandard) {
    const Mat_<uchar> luma = randomImage({130, 42}, CV_8UC1);
    const Mat_<Vec2b> chroma = randomImage({65, 21}, CV_8UC2);
    for (int standard = YUV_BT601; standard <= YUV_BT709_FULL; ++standard) {
        Mat_<Vec3d> exact(luma.size());
        exact.forEach([&](Vec3d& bgr, const int* at) {
            const Vec2d uv = chroma(at[0] / 2, at[1] / 2);
            bgr = reference::fromVideo({1.0 * luma(at[0], at[1]), uv[0], uv[1]}, standard);
        });
        Mat result;
        oclfilters::cvtColorTwoPlane(luma, chroma, result, COLOR_YUV2BGR_NV12, standard);
        EXPECT_TRUE(within(0.501, result, exact)) << standard;
        EXPECT_TRUE(
            sameBytes(onBothBackends(Pipeline(fromYuv(Expr::input(), Expr::input(1), standard)),
                                     {luma, chroma}),
                      result));
    }
    Mat dst;
    EXPECT_THAT([&] { oclfilters::cvtColorTwoPlane(luma, chroma, dst, COLOR_YUV2BGR_NV12, 9); },
                refusedWith("standard is 9"));
    EXPECT_THAT(
        [&] {
            oclfilters::cvtColorTwoPlane(luma, chroma.rowRange(0, 20), dst, COLOR_YUV2BGR_NV12);
        },
        refusedWith("src2 is 65x20; it must be 65x21 like half of src1"));
    EXPECT_THAT(
        [&] {
            oclfilters::cvtColorTwoPlane(luma.rowRange(0, 41), chroma, dst, COLOR_YUV2BGR_NV12);
        },
        refusedWith("src1 is 130x41; use an even"));
    EXPECT_TRUE(dst.empty());
}

TEST(SrgbCurves, MatchTheirFormulasAndUndoEachOther) {
    Mat_<ushort> levels(256, 256);
    std::iota(levels.begin(), levels.end(), 0);
    EXPECT_TRUE(sameBytes(onEveryBackend(formulaOf("65535 * toSrgb(toLinear(in / 65535))"), levels),
                          levels));

    const Mat_<float> values = converted(levels, CV_32F) / 16384 - 0.25;
    for (const auto& [text, curve] :
         {std::pair("toLinear(in)", &reference::toLinear), {"toSrgb(in)", &reference::toSrgb}}) {
        const Mat_<float> result = onCpu(formulaOf(text), values);
        for (int i = 0; i < static_cast<int>(values.total()); ++i) {
            ASSERT_NEAR(result(i), curve(values(i)), 2e-6 * std::abs(curve(values(i))))
                << text << " of " << values(i);
        }
        EXPECT_GT(onCpu(formulaOf(text), Mat(1, 1, CV_32F, Scalar(INFINITY))).at<float>(0), 1e12);
    }
}

TEST(Lut, GivesImgprocsBytes) {
    for (const int type : {CV_8UC1, CV_8UC3, CV_8SC2}) {
        for (const int tableDepth : {CV_8U, CV_16S, CV_32S, CV_32F, CV_64F}) {
            for (const int channels : {1, CV_MAT_CN(type)}) {
                const Mat image = converted(randomImage({131, 7}, CV_16SC(CV_MAT_CN(type))) / 200,
                                            CV_MAT_DEPTH(type));
                const Mat table = converted(randomImage({16, 16}, CV_32FC(channels)), tableDepth);
                Mat expected;
                cv::LUT(image, table, expected);
                EXPECT_TRUE(sameBytes(onCpu(lookingUpIn(table), image), expected))
                    << nameOfType(type);
            }
        }
    }
    onEveryBackend(lookingUpIn(randomImage({1, 256}, CV_8UC1)), randomImage({1043, 19}, CV_8UC3));
}

TEST(Lut, Takes16Bits) {
    const Mat_<Vec2w> image = randomImage({37, 35}, CV_16UC2);
    const Mat_<Vec2f> table = hostileImage({65536, 1}, CV_32FC2);
    Mat_<Vec2f> expected(image.size());
    std::transform(image.begin(), image.end(), expected.begin(),
                   [&](const Vec2w& x) { return Vec2f(table(x[0])[0], table(x[1])[1]); });
    EXPECT_TRUE(sameBytes(onEveryBackend(lookingUpIn(table), image), expected));
    EXPECT_THAT([&] { onCpu(lookingUpIn(table.colRange(0, 256)), image); },
                refusedWith("LUT: lut is 256x1; with CV_16U it must have 65536"));
    EXPECT_THAT([&] { onCpu(lookingUpIn(table), table); }, refusedWith("src is CV_32FC2"));
}

TEST(Lut, AsANodeTakesTheNearestEntry) {
    const Mat places(Matx<float, 1, 7>(NAN, -5, 0.5F, 0.6F, 1.5F, 2.4F, 1e30F));
    const Mat expected(Matx<float, 1, 7>(10, 10, 10, 20, 40, 40, 40));
    EXPECT_TRUE(sameBytes(onEveryBackend(formulaOf("lut(in, [10, 20, 40])"), places), expected));

    // A table of colours paints a gray image.
    const Mat gray = randomImage({300, 20}, CV_8UC1);
    const Mat colours = randomImage({1, 256}, CV_8UC3);
    const Mat painted = onCpu(lookingUpIn(colours), onCpu(conversionBy(COLOR_GRAY2BGR), gray));
    EXPECT_TRUE(
        sameBytes(onBothBackends(Pipeline::parse("lut(in, in1)"), {gray, colours}), painted));
    EXPECT_TRUE(sameBytes(onCpu(applying(Pipeline(lut(Expr::input(), colours))), gray), painted));
    EXPECT_THAT([&] { onCpu(formulaOf("lut(in, in)"), gray); },
                refusedWith("has a table of 300x20; use one row or one column"));
}

}  // namespace
}  // namespace cv::oclfilters::test

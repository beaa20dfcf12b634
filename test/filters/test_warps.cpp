#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

using Map = Mat_<Point2d>;

double weightOf(int method, double distance) {
    const double x = std::abs(distance);
    const auto sinc = [](double t) { return t == 0 ? 1 : std::sin(CV_PI * t) / (CV_PI * t); };
    if (method == INTER_CUBIC) {
        return x < 1 ? 1.25 * x * x * x - 2.25 * x * x + 1 : -0.75 * (x - 1) * (x - 2) * (x - 2);
    }
    return method == INTER_LINEAR ? 1 - x : sinc(x) * sinc(x / 4);
}

/// The formula in doubles, with no rounding of positions.
Mat sampled(const Mat& image, const Map& map, int method, int border, const Scalar& blank = {}) {
    const Mat values = converted(image, CV_64F);
    const int channels = image.channels();
    const int radius = method == INTER_LINEAR ? 1 : method == INTER_CUBIC ? 2 : 4;
    Mat result = Mat::zeros(map.size(), CV_64FC(channels));
    for (int i = 0; i < static_cast<int>(map.total()); ++i) {
        const Point2d at = map(i);
        auto* out = result.ptr<double>(i / map.cols, i % map.cols);
        double total = 0;
        for (int y = cvFloor(at.y) - radius + 1; y <= cvFloor(at.y) + radius; ++y) {
            for (int x = cvFloor(at.x) - radius + 1; x <= cvFloor(at.x) + radius; ++x) {
                const double weight = weightOf(method, x - at.x) * weightOf(method, y - at.y);
                const Point from(borderInterpolate(x, image.cols, border),
                                 borderInterpolate(y, image.rows, border));
                for (int c = 0; c < channels; ++c) {
                    out[c] +=
                        weight * (from.x < 0 || from.y < 0 ? blank[c % 4]
                                                           : values.ptr<double>(from.y, from.x)[c]);
                }
                total += weight;
            }
        }
        std::for_each(out, out + channels, [=](double& sum) { sum /= total; });
    }
    return result;
}

/// The matrix has two rows or three, and takes the output to the source.
Map mapOf(const Mat_<double>& matrix, Rect area) {
    Matx33d full = Matx33d::eye();
    std::copy(matrix.begin(), matrix.end(), full.val);
    Map map(area.size());
    map.forEach([&](Point2d& position, const int* at) {
        const Vec3d moved = full * Vec3d(area.x + at[1], area.y + at[0], 1);
        position = {moved[0] / moved[2], moved[1] / moved[2]};
    });
    return map;
}

const Mat TURN(Matx23d(0.83, -0.41, 3.3, 0.39, 0.91, -9.7));
const Mat TILT(Matx33d(0.9, 0.21, -7.2, -0.1, 1.3, -3.1, 0.002, 0.007, 1));
const Scalar BLANK(7, 200, 31, 99);

TEST(Warps, MatchTheirFormula) {
    const Size size(71, 50);
    for (const int type : {CV_8UC1, CV_8UC3, CV_16UC4, CV_16SC2, CV_32FC1, CV_32FC(5), CV_64FC2}) {
        for (const Size source : {Size(1, 1), Size(3, 2), Size(53, 37)}) {
            const Mat image = randomImage(source, type);
            const double tolerance =
                image.depth() == CV_8U ? 1 : 0.5 + std::max(largestMagnitude(image), 200.0) / 512;
            for (const int method : {INTER_LINEAR, INTER_CUBIC, INTER_LANCZOS4}) {
                for (const int border : BORDERS) {
                    const Mat& matrix = (border + type) % 2 == 0 ? TURN : TILT;
                    EXPECT_TRUE(
                        within(tolerance,
                               onCpu(warpingBy(matrix, size, method | WARP_INVERSE_MAP, BLANK),
                                     image, border),
                               sampled(image, mapOf(matrix, {{}, size}), method, border, BLANK)))
                        << nameOfType(type) << " " << source << ", method " << method << ", border "
                        << border;
                }
            }
        }
    }
}

TEST(Warps, GiveTheSameBytesOnEveryBackend) {
    const Map map = mapOf(TILT, {0, 0, 71, 50});
    Mat pairs;
    Mat fractions;
    convertMaps(converted(map, CV_32F), noArray(), pairs, fractions, CV_16SC2);
    for (const int border : BORDERS) {
        for (const Size source : {Size(1, 1), Size(53, 37)}) {
            onEveryBackend(warpingBy(TURN, {171, 50}, INTER_LINEAR, BLANK),
                           randomImage(source, CV_8UC3), border);
            onEveryBackend(warpingBy(TILT, {71, 50}, INTER_CUBIC, BLANK),
                           hostileImage(source, CV_32FC1), border);
            onEveryBackend(remappingBy(fractions, pairs, INTER_NEAREST, BLANK),
                           randomImage(source, CV_16SC3), border);
        }
    }
}

// A device takes these in narrow bands, and the three have tiles of different shapes.
TEST(Warps, GiveTheSameBytesInASteepTurn) {
    const Mat turn(Matx23d(0.174, 0.985, -1.2, -0.985, 0.174, 118.5));
    for (const auto& [type, method] :
         {std::pair(CV_8UC3, INTER_LINEAR), {CV_32FC3, INTER_NEAREST}, {CV_8UC1, INTER_CUBIC}}) {
        SCOPED_TRACE(nameOfType(type));
        onEveryBackend(warpingBy(turn, {}, method), randomImage({141, 119}, type));
    }
}

// The CPU takes long runs of pixels, and skips the blanks at both ends of each.
TEST(Warps, PlaceASmallPictureAnywhereInAWideOutput) {
    const Size size(599, 6);
    for (const int type : {CV_8UC1, CV_8UC3}) {
        const Mat image = randomImage({53, 4}, type);
        for (const int left : {0, 15, 16, 100, 230, 256, 546}) {
            SCOPED_TRACE(format("%s at %d", nameOfType(type).c_str(), left));
            const auto warped = [&](const Mat& matrix, int method) {
                return onEverySimdTarget(warpingBy(matrix, size, method | WARP_INVERSE_MAP, BLANK),
                                         image, BORDER_CONSTANT);
            };
            Mat placed(size, type, BLANK);
            image.copyTo(placed(Rect(Point(left, 1), image.size())));
            EXPECT_TRUE(
                sameBytes(warped(Mat(Matx23d(1, 0, -left, 0, 1, -1)), INTER_NEAREST), placed));

            const Mat stretch(Matx23d(0.93, 0, -0.93 * left, 0, 1, -1.3));
            for (const int method : {INTER_LINEAR, INTER_CUBIC}) {
                EXPECT_TRUE(within(
                    1, warped(stretch, method),
                    sampled(image, mapOf(stretch, {{}, size}), method, BORDER_CONSTANT, BLANK)));
            }
        }
    }
}

TEST(Warps, AgreeWithImgprocOnWhichWayTheyGo) {
    const Mat image = onCpu(gaussianOf(3), randomImage({90, 70}, CV_8UC3));
    for (const int flags : {+INTER_NEAREST, +INTER_AREA, INTER_CUBIC | WARP_INVERSE_MAP,
                            INTER_LINEAR | WARP_FILL_OUTLIERS}) {
        Mat expected;
        cv::warpAffine(image, expected, TURN, {}, flags, BORDER_REFLECT);
        EXPECT_LT(norm(onCpu(warpingBy(converted(TURN, CV_32F), {}, flags), image, BORDER_REFLECT),
                       expected, NORM_L1),
                  0.3 * 90 * 70)
            << flags;
        cv::warpPerspective(image, expected, TILT, {}, flags, BORDER_REFLECT);
        EXPECT_LT(
            norm(onCpu(warpingBy(-TILT, {}, flags), image, BORDER_REFLECT), expected, NORM_L1),
            0.3 * 90 * 70)
            << flags;
    }
}

TEST(Warps, MoveWholePixelsExactly) {
    const Mat image = hostileImage({23, 17}, CV_32FC2) + 0.5;
    Mat expected;
    rotate(image, expected, ROTATE_90_CLOCKWISE);
    const Mat quarter(Matx23d(std::cos(CV_PI / 2), -1, 16, 1, std::cos(CV_PI / 2), 0));
    for (const int method : {INTER_NEAREST, INTER_LINEAR, INTER_CUBIC, INTER_LANCZOS4}) {
        EXPECT_TRUE(sameBytes(onCpu(warpingBy(quarter, expected.size(), method, Scalar::all(NAN)),
                                    image, BORDER_CONSTANT),
                              expected))
            << method;
    }
    const Mat labels = converted(randomImage({23, 17}, CV_16SC1), CV_32S) * 1000;
    rotate(labels, expected, ROTATE_90_CLOCKWISE);
    EXPECT_TRUE(
        sameBytes(onCpu(warpingBy(quarter, expected.size(), INTER_NEAREST), labels), expected));
}

TEST(Warps, KeepTheirPositionsOnLargeImages) {
    // Each sample is its own column, within a period that a float holds finely.
    const auto errorOf = [](const Mat& matrix, int width, Size output) {
        Mat_<float> columns(3, width);
        columns.forEach(
            [](float& value, const int* at) { value = static_cast<float>(at[1] % 64); });
        const Filter warp = warpingBy(matrix, output, INTER_LINEAR | WARP_INVERSE_MAP);
        const Mat exact =
            sampled(columns, mapOf(matrix, {{}, output}), INTER_LINEAR, BORDER_REPLICATE);
        // Where a period ends, the slope is 63.
        return norm(converted(onEveryBackend(warp, columns, BORDER_REPLICATE), CV_64F), exact,
                    NORM_INF) /
               63;
    };
    EXPECT_LT(errorOf(Mat(Matx23d(1.0000371, 0.3, -0.7, 0, 1, 0)), 300000, {300000, 1}),
              1.0 / 4096);
    EXPECT_LT(errorOf(Mat(Matx23d(0.3, 0.97, 0.11, 1, 0, 0)), 40000, {2, 40000}), 1.0 / 4096);
    EXPECT_LT(errorOf(Mat(Matx33d(3.1, 0.3, -0.7, 0, 1, 0, 1.3e-4, 1e-5, 1)), 16384, {16384, 3}),
              1.0 / 4096);
}

// The CPU's offsets into the source are ints. Pages that nothing touches cost no memory.
TEST(Warps, ReachRowsPastTwoGibibytes) {
    const Mat compact = randomImage({64, 40}, CV_8UC1);
    const Mat spread = Mat(compact.rows, (1 << 26) + 1, CV_8U).colRange(1, 65);
    compact.copyTo(spread);
    const Mat turn(Matx23d(0.342, 0.94, 2.3, -0.94, 0.342, 43.2));
    for (const int method : {INTER_NEAREST, INTER_LINEAR, INTER_LANCZOS4}) {
        Mat result;
        oclfilters::warpAffine(spread, result, turn, compact.size(), method);
        EXPECT_TRUE(sameBytes(
            result, onCpu(warpingBy(turn, compact.size(), method), compact, BORDER_CONSTANT)));
    }
}

TEST(Remap, TakesEveryKindOfMap) {
    const Mat image = randomImage({53, 37}, CV_8UC3);
    // Such positions are exact in every kind.
    Map map = converted(converted(mapOf(TILT, {0, 0, 131, 50}) * 32, CV_32S), CV_64F) / 32;
    const Mat floats = converted(map, CV_32F);
    const Mat expected = onCpu(remappingBy(floats, {}, INTER_LINEAR), image);
    EXPECT_TRUE(within(0.501, expected, sampled(image, map, INTER_LINEAR, BORDER_DEFAULT)));
    for (const int type : {CV_32FC1, CV_16SC2}) {
        Mat first;
        Mat second;
        convertMaps(floats, noArray(), first, second, type);
        EXPECT_TRUE(sameBytes(onCpu(remappingBy(first, second, INTER_LINEAR), image), expected));
    }
    const Mat whole = converted(floats, CV_16S);
    cv::remap(image, expected, whole, noArray(), INTER_NEAREST, BORDER_DEFAULT);
    EXPECT_TRUE(sameBytes(onCpu(remappingBy(whole, {}, INTER_NEAREST), image), expected));

    constexpr int RELATIVE_MAP = 32;
    const Mat offsets = converted(map - mapOf(Mat::eye(2, 3, CV_64F), {0, 0, 131, 50}), CV_32F);
    EXPECT_TRUE(
        sameBytes(onEveryBackend(remappingBy(offsets, {}, INTER_LINEAR | RELATIVE_MAP), image),
                  onCpu(remappingBy(floats, {}, INTER_LINEAR), image)));
}

TEST(Remap, ReachesPastTheLimitOfImgproc) {
    const Mat image = randomImage({40000, 2}, CV_8UC3);
    const Map map = mapOf(Mat(Matx23d(1, 0, 39000.25, 0, 1, 0.5)), {0, 0, 1100, 1});
    EXPECT_TRUE(within(0.501, onCpu(remappingBy(converted(map, CV_32F), {}, INTER_LINEAR), image),
                       sampled(image, map, INTER_LINEAR, BORDER_DEFAULT)));
}

TEST(Warps, GiveTheBordersValueAtWildPositions) {
    const Mat image = randomImage({53, 37}, CV_8UC3);
    const Mat wild = Mat(Matx<float, 1, 12>(NAN, 3, 3, NAN, INFINITY, 3, 3, -INFINITY, 1e30F, 1e30F,
                                            -0x1p32F, 3))
                         .reshape(2);
    for (const int method : {INTER_NEAREST, INTER_LINEAR, INTER_LANCZOS4}) {
        const Filter remap = remappingBy(wild, {}, method, BLANK);
        const Mat result = method == INTER_LANCZOS4 ? onEveryBackend(remap, image, BORDER_CONSTANT)
                                                    : onCpu(remap, image, BORDER_CONSTANT);
        EXPECT_TRUE(sameBytes(result, Mat(wild.size(), CV_8UC3, BLANK)));
        EXPECT_EQ(onCpu(remap, image, BORDER_REPLICATE).at<Vec3b>(4), image.at<Vec3b>(36, 52));
    }

    // The horizon is row 16, and the rows around it lie far outside.
    const Mat horizon(Matx33d(1, 0, 1, 0, 1, 0, 0, -1.0 / 16, 1));
    const Mat floats = randomImage({53, 37}, CV_32FC1);
    const Mat result = onEveryBackend(warpingBy(horizon, {}, INTER_CUBIC | WARP_INVERSE_MAP, BLANK),
                                      floats, BORDER_CONSTANT);
    EXPECT_EQ(countNonZero(result.rowRange(13, 37) != 7), 0);
    EXPECT_TRUE(within(
        3, result.rowRange(0, 16),
        sampled(floats, mapOf(horizon, {0, 0, 53, 16}), INTER_CUBIC, BORDER_CONSTANT, BLANK)));

    const Mat far = onCpu(warpingBy(Mat(Matx23d(0x1p32, 0, 0, 0, 0x1p32, 0)), {}, WARP_INVERSE_MAP),
                          Mat::ones(9, 9, CV_8U), BORDER_CONSTANT);
    EXPECT_EQ(countNonZero(far), 1);
}

TEST(Warps, LeaveWhatATransparentBorderShows) {
    const Mat image = randomImage({53, 37}, CV_8UC3);
    const Mat canvas = randomImage({71, 50}, CV_8UC3, 1);
    const Map map = mapOf(TURN, {0, 0, 71, 50}) + Scalar::all(1e-9);
    Mat covered;
    inRange(map, Scalar(0, 0), Scalar(53, 37), covered);
    const Filter warp = warpingBy(TURN, canvas.size(), INTER_LINEAR | WARP_INVERSE_MAP);
    const Mat expected = canvas.clone();
    onCpu(warp, image, BORDER_REPLICATE).copyTo(expected, covered);

    const Mat onHost = canvas.clone();
    warp(image, onHost, BORDER_TRANSPARENT);
    EXPECT_TRUE(sameBytes(onHost, expected));
    UMat onTheDevice = uploaded(canvas);
    warp(uploaded(image), onTheDevice, BORDER_TRANSPARENT);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(onTheDevice), expected));
}

TEST(Warps, RefuseBadArguments) {
    const Mat image(8, 8, CV_8UC3);
    Mat dst = patternImage({3, 2});
    const auto warping = [&](const Mat& matrix, int flags = INTER_LINEAR,
                             int border = BORDER_CONSTANT) {
        return [&, matrix, flags, border] { warpingBy(matrix, {}, flags)(image, dst, border); };
    };
    EXPECT_THAT(warping(Mat(Matx23d(0.1, 0.2, 5, 0.3, 0.6, 7))),
                refusedWith("warpAffine: M is singular"));
    EXPECT_THAT(warping(Mat(Matx33d(1, 2, 3, 4, 5, 6, 7, 8, 9))),
                refusedWith("warpPerspective: M is singular"));
    EXPECT_THAT(warping(Mat(Matx23d(1, 0, NAN, 0, 1, 0))), refusedWith("M holds nan"));
    EXPECT_THAT(warping(Mat::eye(2, 2, CV_32F)),
                refusedWith("M has 2 rows, 2 columns and 1 channels; use 2 rows of 3"));
    EXPECT_THAT(warping(TURN, INTER_CUBIC_AA), refusedWith("flags has the method 257"));
    EXPECT_THAT(warping(TURN, INTER_LINEAR, 9), refusedWith("the border is 9"));
    EXPECT_THAT([&] { oclfilters::remap(image, dst, Mat(4, 4, CV_32F), noArray(), INTER_LINEAR); },
                refusedWith("map1 is CV_32FC1 and map2 is empty"));
    EXPECT_THAT(
        [&] { oclfilters::remap(image, dst, Mat(4, 4, CV_32F), Mat(4, 5, CV_32F), INTER_LINEAR); },
        refusedWith("map2 is 5x4; it must be 4x4"));
    EXPECT_TRUE(sameBytes(dst, patternImage({3, 2})));
}

TEST(WarpNodes, EqualTheirFunctions) {
    const Mat image = randomImage({53, 37}, CV_8UC3);
    Pipeline turn = Pipeline::parse(
        "param t = 0;  warpAffine(in, [[0.83, -0.41, t], [0.39, 0.91, -9.7]], 71, 50)");
    turn.set("t", 3.3);
    EXPECT_TRUE(sameBytes(onCpu(applying(turn), image),
                          onCpu(warpingBy(TURN, {71, 50}, INTER_LINEAR), image, BORDER_CONSTANT)));
    const Pipeline tilt(warpPerspective(Expr::input(), entriesOf(TILT), 71, 50,
                                        INTER_CUBIC | WARP_INVERSE_MAP, BORDER_WRAP));
    EXPECT_TRUE(sameBytes(
        onCpu(applying(tilt), image),
        onCpu(warpingBy(TILT, {71, 50}, INTER_CUBIC | WARP_INVERSE_MAP), image, BORDER_WRAP)));
    const Mat map = converted(mapOf(Mat(Matx23d(1, 0.25, -3, 0, 0.5, 0)), {0, 0, 53, 37}), CV_32F);
    EXPECT_TRUE(sameBytes(onCpu(formulaOf("sample(in, col + row / 4 - 3, row / 2)"), image),
                          onCpu(remappingBy(map, {}, INTER_LINEAR), image, BORDER_CONSTANT)));
    EXPECT_THAT([&] { onCpu(formulaOf("sample(in, in, row)"), image); },
                refusedWith("u and v have 4 channels"));
    EXPECT_THAT([&] { onCpu(formulaOf("warpAffine(in, [[1, 2, 0], [2, 4, 0]], 9, 9)"), image); },
                refusedWith("column 1: warpAffine: matrix is singular"));
}

TEST(WarpNodes, RefuseAMatrixOfAnotherShape) {
    EXPECT_THAT([] { Pipeline::parse("warpAffine(in, [[1, 0], [0, 0], [1, 0]], 9, 9)"); },
                refusedWith("expected rows of 3 numbers, but found rows of 2"));
    EXPECT_THAT([] { Pipeline::parse("warpPerspective(in, [[1, 0, 0], [0, 1, 0]], 9, 9)"); },
                refusedWith("matrix has 6 numbers; use 9"));
    EXPECT_THAT([] { entriesOf(Mat()); }, refusedWith("matrix is empty"));
}

TEST(WarpNodes, StraightenBringsTheCornersHome) {
    const Mat_<Vec2f> result = onCpu(
        formulaOf("straighten(merge(col, row), [[9, 4], [60, 8], [55, 44], [3, 40]], 21, 31)"),
        Mat(50, 70, CV_32F));
    EXPECT_LT(norm(result(0, 0), Vec2f(9, 4)) + norm(result(0, 20), Vec2f(60, 8)) +
                  norm(result(30, 20), Vec2f(55, 44)) + norm(result(30, 0), Vec2f(3, 40)),
              1e-3);
    // A perspective takes the centre to where the diagonals cross.
    const Point2f centre = result(15, 10);
    EXPECT_NEAR((centre - Point2f(9, 4)).cross({46, 40}), 0, 0.01);
    EXPECT_NEAR((centre - Point2f(60, 8)).cross({-57, 32}), 0, 0.01);
}

TEST(WarpNodes, AreTheSameInTilesAndStreams) {
    const Mat image = randomImage({700, 500}, CV_8UC1);
    RNG random(1);
    for (int i = 0; i < 20; ++i) {
        const auto any = [&](double most) { return random.uniform(-most, most); };
        const Matx33d matrix(any(1.2), any(1.2), any(700), any(1.2), any(1.2), any(700),
                             i % 2 * any(2e-3), i % 2 * any(2e-3), 1);
        const Expr warped = warpPerspective(u8(255 - Expr::input()), entriesOf(matrix), 900, 400,
                                            i % 3 | WARP_INVERSE_MAP, BORDERS[i % 5]);
        const Pipeline pipeline(warped.at(1, -1));
        const Mat expected = onCpu(applying(pipeline), image, BORDERS[i / 4]);
        const Rect part(random.uniform(0, 800), random.uniform(0, 350), 100, 50);
        EXPECT_TRUE(
            sameBytes(onCpu(applying(Pipeline(crop(warped.at(1, -1), part.x, part.y, 100, 50))),
                            image, BORDERS[i / 4]),
                      expected(part)))
            << i;
        TileOptions options;
        options.backend = BACKEND_CPU;
        options.budget = 3 << 20;
        options.borderType = BORDERS[i / 4];
        if (options.borderType != BORDER_WRAP) {
            EXPECT_TRUE(sameBytes(streamedResultsOf(pipeline, {image}, options).front(), expected))
                << i;
        }
    }
}

TEST(WarpNodes, TurnALargeImageWithinASmallBudget) {
    const Mat image = randomImage({3000, 3000}, CV_8UC3);
    const Pipeline turn =
        Pipeline::parse("warpAffine(in, [[0.7, 0.7, -600], [-0.7, 0.7, 1500]], 3000, 3000)");
    TileOptions options;
    options.budget = 8 << 20;
    Mat result;
    applyTiled(turn, image, result, options);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(result, onCpu(applying(turn), image)));
}

}  // namespace
}  // namespace cv::oclfilters::test

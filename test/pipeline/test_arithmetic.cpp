// Each operation of a formula against C's, on every backend.

#include <cfloat>
#include <cmath>

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

const std::vector<float> AWKWARD{
    0,   -0.0F, 1,       -1,      0.5F,     -0.5F,  0.3F,     -0.3F,     1.5F,        2.5F,  -2.5F,
    2,   -2,    3,       -3,      254.5F,   255.5F, 65535.5F, 8388609,   -8388607.5F, 1e10F, 88.7F,
    -87, -100,  FLT_MIN, FLT_MAX, -FLT_MAX, 1e-42F, INFINITY, -INFINITY, NAN};

/// Every pair of awkward values, and then random pairs, as two channels.
Mat_<Vec2f> operands(const std::function<Vec2f(RNG&)>& random) {
    std::vector<Vec2f> pairs;
    for (const float a : AWKWARD) {
        for (const float b : AWKWARD) {
            pairs.emplace_back(a, b);
        }
    }
    RNG rng(1);
    while (pairs.size() < 100000) {
        pairs.push_back(random(rng));
    }
    return Mat(pairs, true).reshape(2, 100);
}

template <class Result>
Mat formulaOver(const Mat_<Vec2f>& pairs, const std::function<Result(float, float)>& formula) {
    Mat_<Result> values(pairs.size());
    std::transform(pairs.begin(), pairs.end(), values.begin(),
                   [&](Vec2f pair) { return formula(pair[0], pair[1]); });
    return values;
}

/// Four results at a time, since each pipeline is a program to build.
void expectExact(const std::string& results, const std::function<Vec4f(float, float)>& formula) {
    const Mat pairs = operands([](RNG& rng) {
        return Vec2f(rng.uniform(-300.F, 300.F), static_cast<float>(rng.gaussian(3)));
    });
    EXPECT_TRUE(
        sameBytes(onEveryBackend(formulaOf("a = in[0]; b = in[1]; merge(" + results + ")"), pairs),
                  formulaOver(pairs, formula)));
}

void expectClose(const std::string& text, const Mat& pairs,
                 const std::function<double(float, float)>& formula) {
    const Mat_<float> actual = onEveryBackend(formulaOf(text), pairs);
    const Mat_<double> exact = formulaOver(pairs, formula);
    for (int i = 0; i < static_cast<int>(actual.total()); ++i) {
        const auto rounded = static_cast<float>(exact(i));
        const double tolerance = 1e-5 * std::abs(exact(i)) + FLT_TRUE_MIN;
        const bool close = actual(i) == rounded || std::abs(actual(i) - exact(i)) <= tolerance;
        ASSERT_TRUE(std::isnan(rounded) ? std::isnan(actual(i))
                                        : close && std::signbit(actual(i)) == std::signbit(rounded))
            << pairs.at<Vec2f>(i) << " gives " << actual(i) << ", not " << exact(i);
    }
}

float truth(bool condition) {
    return condition ? 1 : 0;
}

float rounded(float x, float highest) {
    return x > 0 ? std::rint(std::min(x, highest)) : 0;
}

TEST(Arithmetic, IsCorrectlyRoundedAndNeverFused) {
    expectExact("a * b + a, a - b, a / b, sqrt(a)", [](float a, float b) {
        const volatile float product = a * b;
        return Vec4f(product + a, a - b, a / b, std::sqrt(a));
    });
}

TEST(Arithmetic, DividesAndTakesRootsExactlyOnAPlainDevice) {
    const auto anyFloat = [](RNG& rng) {
        Cv32suf bits{};
        bits.u = rng.next();
        return bits.f;
    };
    // Few digits make exact quotients and ties, and a tiny dividend makes them denormal.
    const Mat pairs = operands([&](RNG& rng) {
        const auto whole = [&](int bits) { return static_cast<float>(rng.uniform(1, 1 << bits)); };
        switch (rng.uniform(0, 4)) {
        case 0:
            return Vec2f(anyFloat(rng), anyFloat(rng));
        case 1:
            return Vec2f(whole(24), whole(24));
        case 2:
            return Vec2f(std::ldexp(whole(24), -149), whole(4));
        default:
            return Vec2f(std::ldexp(whole(24), -126), whole(24));
        }
    });
    const PlainDevice plain;
    std::string options;
    const Intercept<clBuildProgram_pfn> builds(
        [&](cl_int, cl_program, cl_uint, auto, const char* given, auto...) { options = given; });
    EXPECT_TRUE(sameBytes(
        onDevice(formulaOf("merge(in[0] / in[1], sqrt(in[0]))"), pairs),
        formulaOver<Vec2f>(pairs, [](float a, float b) { return Vec2f(a / b, std::sqrt(a)); })));
    EXPECT_THAT(options, testing::Not(testing::HasSubstr("HAS_EXACT_DIVIDE")));
}

TEST(Arithmetic, RoundsAsC) {
    expectExact("floor(a), round(a), u8(a), u16(a)", [](float a, float) {
        return Vec4f(std::floor(a), std::rint(a), rounded(a, 255), rounded(a, 65535));
    });
}

TEST(Arithmetic, PicksAsTheStandardLibrary) {
    expectExact("min(a, b), max(a, b), clamp(a, -1, b), select(a, -b, abs(b))",
                [](float a, float b) {
                    return Vec4f(std::min(a, b), std::max(a, b), std::min(std::max(a, -1.0F), b),
                                 a != 0 ? -b : std::abs(b));
                });
}

TEST(Arithmetic, ComparesToZeroOrOne) {
    expectExact("(a < b) + 2 * (a <= b), (a > b) + 2 * (a >= b), (a == b) + 2 * (a != b), isnan(a)",
                [](float a, float b) {
                    return Vec4f(truth(a < b) + 2 * truth(a <= b), truth(a > b) + 2 * truth(a >= b),
                                 truth(a == b) + 2 * truth(a != b), truth(std::isnan(a)));
                });
}

TEST(Arithmetic, ExpIsAccurate) {
    expectClose("exp(in[0])",
                operands([](RNG& rng) { return Vec2f(rng.uniform(-105.F, 90.F), 0); }),
                [](double a, double) { return std::exp(a); });
}

/// Of any magnitude, but half of the time near 1.
float positive(RNG& rng) {
    const double spread = rng.uniform(0, 2) == 0 ? 88 : std::pow(10, rng.uniform(-6.0, 0.5));
    return static_cast<float>(std::exp(spread * rng.uniform(-1.0, 1.0)));
}

TEST(Arithmetic, LogIsAccurate) {
    expectClose("log(in[0])", operands([](RNG& rng) { return Vec2f(positive(rng), 0); }),
                [](double a, double) { return std::log(a); });
}

TEST(Arithmetic, PowIsAccurateOverTheWholeRangeOfResults) {
    const Mat pairs = operands([](RNG& rng) {
        const float base = positive(rng);
        return Vec2f(base, rng.uniform(-88.F, 88.F) / std::log(base));
    });
    expectClose("pow(in[0], in[1])", pairs, [](double a, double b) { return std::pow(a, b); });
}

TEST(Arithmetic, AnglesAndRemaindersAreAccurate) {
    const Mat_<Vec2f> pairs = operands([](RNG& rng) {
        const auto any = [&] { return rng.uniform(-1.0, 1.0) * std::pow(10, rng.uniform(-3, 6)); };
        return Vec2f(Vec2d(any(), any()));
    });
    const Mat_<Vec4f> results = onEveryBackend(
        formulaOf("a = in[0]; b = in[1]; merge(sin(a), cos(a), atan2(a, b), a % b)"), pairs);
    for (int i = 0; i < static_cast<int>(pairs.total()); ++i) {
        const double a = pairs(i)[0];
        const double b = pairs(i)[1];
        const auto isNear = [&](int channel, double exact, double tolerance) {
            const float actual = results(i)[channel];
            return std::isnan(exact) ? std::isnan(actual) : std::abs(actual - exact) <= tolerance;
        };
        const double tolerance = std::abs(a) <= 1e5 ? 1e-6 : 2;
        ASSERT_TRUE(isNear(0, std::sin(a), tolerance) && isNear(1, std::cos(a), tolerance) &&
                    isNear(2, std::atan2(a, b), 1e-6))
            << pairs(i) << " gives " << results(i);
        if (std::abs(a / b) < 1e6 && std::abs(b) < 1e10 && std::abs(b) > 1e-30) {
            // A remainder that rounds to b becomes 0.
            const double error = std::remainder(results(i)[3] - a, b);
            ASSERT_TRUE(std::abs(error / b) < 2e-7 && results(i)[3] / b >= 0 &&
                        results(i)[3] / b < 1)
                << pairs(i) << " gives " << results(i);
        }
    }
    EXPECT_EQ(results(0)[0], 0);
    EXPECT_EQ(results(0)[1], 1);
}

}  // namespace
}  // namespace cv::oclfilters::test

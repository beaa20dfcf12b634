#include <cfloat>

#include <gtest/gtest.h>
#include <opencv2/core.hpp>

#include "../../src/core/portable_math.hpp"

namespace cv::oclfilters::test {
namespace {

TEST(PortableMath, IsAsCloseAsTheCLibrarys) {
    RNG rng(1);
    for (int i = 0; i < 100000; ++i) {
        const double power = -std::pow(rng.uniform(0.0, 26.0), 2);
        ASSERT_NEAR(portable::exp(power) / std::exp(power), 1, 2 * DBL_EPSILON) << power;
        const double angle = CV_PI * (i < 8 ? i + 1 : rng.uniform(-8.0, 8.0));
        ASSERT_NEAR(portable::sin(angle) / std::sin(angle), 1, 3 * DBL_EPSILON) << angle;
    }
    EXPECT_EQ(portable::exp(0), 1);
    EXPECT_EQ(portable::exp(-INFINITY), 0);
}

}  // namespace
}  // namespace cv::oclfilters::test

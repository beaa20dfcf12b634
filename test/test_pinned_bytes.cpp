// The hashes stand in tools/self_test, so that users can check them on their own devices.

#include <cstdlib>

#include "self_test/pinned.hpp"
#include "support/driver.hpp"
#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

std::string inHex(uint64_t hash) {
    return format("0x%016llx", static_cast<unsigned long long>(hash));
}

/// A processor's driver takes seconds to build each type's programs.
bool isQuickToBuild() {
    return (ocl::Device::getDefault().type() & ocl::Device::TYPE_CPU) == 0 ||
           std::getenv("OCLFILTERS_TEST_EVERY_TYPE") != nullptr;
}

/// PoCL would take many minutes more, so scripts/test-driver has Intel's compiler do it.
bool triesAPlainDevice() {
    return isQuickToBuild() || ocl::Device::getDefault().isIntel();
}

using PinnedBytes = testing::TestWithParam<PinnedCase>;

TEST_P(PinnedBytes, AreThoseOfEveryBackend) {
    const std::string pinned = inHex(GetParam().hash);
    ASSERT_EQ(inHex(hashOf(GetParam(), 0)), pinned) << "on the CPU";
    if (backendOfUMats() == BACKEND_OPENCL) {
        EXPECT_EQ(inHex(hashOf(GetParam(), isQuickToBuild() ? SIZE_MAX : 1)), pinned);
    }
}

TEST_P(PinnedBytes, AreThoseOfAPlainDevice) {
    if (!triesAPlainDevice()) {
        GTEST_SKIP() << "on PoCL this takes OCLFILTERS_TEST_EVERY_TYPE=1";
    }
    const PlainDevice plain;
    EXPECT_EQ(inHex(hashOf(GetParam(), isQuickToBuild() ? SIZE_MAX : 1)), inHex(GetParam().hash));
}

const auto nameOf = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Function, PinnedBytes, testing::ValuesIn(pinnedFunctions()), nameOf);
INSTANTIATE_TEST_SUITE_P(Formula, PinnedBytes, testing::ValuesIn(pinnedFormulas()), nameOf);

using PinnedJobs = testing::TestWithParam<PinnedJob>;

void expectPinned(const PinnedJob& job, int backend) {
    EXPECT_EQ(inHex(hashOf(job, backend)), inHex(job.hash)) << "on backend " << backend;
    EXPECT_EQ(inHex(hashInTilesOf(job, backend)), inHex(job.hash)) << "on backend " << backend;
}

TEST_P(PinnedJobs, AreThoseOfEveryBackendWholeAndInTiles) {
    expectPinned(GetParam(), BACKEND_CPU);
    expectPinned(GetParam(), backendOfUMats());
}

TEST_P(PinnedJobs, AreThoseOfAPlainDevice) {
    if (!triesAPlainDevice()) {
        GTEST_SKIP() << "on PoCL this takes OCLFILTERS_TEST_EVERY_TYPE=1";
    }
    const PlainDevice plain;
    expectPinned(GetParam(), BACKEND_OPENCL);
}

INSTANTIATE_TEST_SUITE_P(, PinnedJobs, testing::ValuesIn(pinnedJobs()), nameOf);

}  // namespace
}  // namespace cv::oclfilters::test

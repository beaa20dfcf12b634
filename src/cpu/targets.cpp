// Highway may be linked into this library alone, so only code in here can choose its target.

#include <algorithm>

#include "core/arguments.hpp"
#include "opencv2/oclfilters/runtime.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/targets.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

namespace cv::oclfilters::HWY_NAMESPACE {

int64_t targetInUse() {
    return HWY_TARGET;
}

}  // namespace cv::oclfilters::HWY_NAMESPACE

#if HWY_ONCE
namespace cv::oclfilters {
namespace {

HWY_EXPORT(targetInUse);

/// Highway would leave out those that setSimdTarget has disabled, so it is asked only once.
const std::vector<int64_t>& targets() {
    static const std::vector<int64_t> all = [] {
        std::vector<int64_t> bits;
        for (int64_t left = HWY_SUPPORTED_TARGETS & HWY_TARGETS; left != 0; left &= left - 1) {
            bits.push_back(left & -left);
        }
        return bits;
    }();
    return all;
}

}  // namespace

std::vector<String> listSimdTargets() {
    std::vector<String> names(targets().size());
    std::transform(targets().begin(), targets().end(), names.begin(), hwy::TargetName);
    return names;
}

void setSimdTarget(const String& name) {
    const auto chosen = std::find_if(targets().begin(), targets().end(), [&](int64_t target) {
        return name == hwy::TargetName(target);
    });
    if (chosen == targets().end()) {
        Arguments("setSimdTarget").refuse("name is '" + name + "'; use one of listSimdTargets()");
    }
    // A better target has a lower bit.
    hwy::DisableTargets(*chosen - 1);
    CV_Assert(HWY_DYNAMIC_DISPATCH(targetInUse)() == *chosen);
}

}  // namespace cv::oclfilters
#endif

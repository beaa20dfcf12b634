#pragma once

#include "ocl/image.hpp"
#include "run/job.hpp"

/// Cuts work for a device that cannot take it at once.
namespace cv::oclfilters {

/// Computes in launches that are short enough for a display's watchdog, and in work-groups that are
/// small enough for each kernel.
void computeWithinLimits(const Operation& operation, const Sources<device::Image>& sources,
                         const Target<device::Image>& target);

inline void computeWithinLimits(const Operation& operation, const Sources<Mat>& sources,
                                const Target<Mat>& target) {
    operation.compute(sources, target);
}

/// Cuts the results into strips, so that each temporary image fits one of the device's buffers. The
/// list is empty if they fit without cutting, or if strips do not help.
std::vector<Areas> stripsThatFit(const Job& job, const Sources<device::Image>& sources,
                                 const Areas& results);

}  // namespace cv::oclfilters

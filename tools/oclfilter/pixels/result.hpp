#pragma once

#include "pixels/placement.hpp"
#include "pixels/samples.hpp"

namespace oclfilter {

/// What the steps make of a page.
struct Result {
    cv::Size size;
    Samples samples;
    Placement placement;
    double gain = 1;  ///< The factor by which a change of depth has multiplied the samples.
    /// If false, it is saved in the input's depth, provided that the format has that depth.
    bool hasChosenDepth = false;
};

}  // namespace oclfilter

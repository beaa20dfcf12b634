#pragma once

#include "pixels/placement.hpp"
#include "pixels/samples.hpp"

namespace oclfilter {

/// What the steps make of a page.
struct Result {
    cv::Size size;
    Samples samples;
    Placement placement;
    double gain = 1;              ///< By which a change of depth has multiplied the samples.
    bool hasChosenDepth = false;  ///< Otherwise it is saved in the input's, if the format has that.
};

}  // namespace oclfilter

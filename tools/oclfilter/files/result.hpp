#pragma once

#include "files/placement.hpp"
#include "files/samples.hpp"

namespace oclfilter {

/// What the steps make of a page.
struct Result {
    cv::Size size;
    Samples samples;
    Placement placement;
    bool hasChosenDepth = false;  ///< Otherwise it is saved in the input's, if the format has that.
};

}  // namespace oclfilter

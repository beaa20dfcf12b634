#pragma once

#include <deque>

#include "files/picture.hpp"
#include "plan/plan.hpp"

namespace oclfilter {

/// Takes the pictures through the plan page by page, each page as an image of its own. A further
/// picture of one page goes with every page of the first. Returns where the last one ran.
cv::oclfilters::RunInfo streamPages(const std::deque<Picture>& pictures, const Plan& plan,
                                    const std::vector<cv::oclfilters::RowSink>& sinks,
                                    cv::oclfilters::TileOptions options, bool showsProgress);

}  // namespace oclfilter

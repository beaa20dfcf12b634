#pragma once

#include <functional>

#include <opencv2/oclfilters.hpp>

#include "pixels/samples.hpp"

namespace oclfilter {

/// Where one result goes.
struct Outlet {
    cv::Size size;
    Samples samples;

    /// Runs on a thread of its own, and gets an image with the file's order of bands.
    std::function<void(const vips::VImage&)> consume;
};

/// Joins a filter, which pushes rows from the top down, to libvips' savers, which pull them. If
/// several fail, the error is that of the one that failed first.
void relay(const std::function<void(const std::vector<cv::oclfilters::RowSink>&)>& produce,
           const std::vector<Outlet>& outlets);

}  // namespace oclfilter

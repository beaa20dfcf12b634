#pragma once

#include <functional>

#include <opencv2/oclfilters.hpp>
#include <vips/vips8>

namespace oclfilter {

/// Joins a filter, which pushes rows, to a libvips saver, which pulls them.
///
/// `produce` runs on a thread of its own and gives BGR rows from the top down. `consume` gets an
/// RGB image of them. If both fail, the error is that of the one that failed first.
void relay(cv::Size size, int type,
           const std::function<void(const cv::oclfilters::RowSink&)>& produce,
           const std::function<void(const vips::VImage&)>& consume);

}  // namespace oclfilter

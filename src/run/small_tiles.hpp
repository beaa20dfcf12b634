#pragma once

#include <optional>

#include "run/job.hpp"

namespace cv::oclfilters {

/// This is the CPU's counterpart of joints. A run of passes that only feed each other becomes one
/// operation, which computes them tile by tile, so that the images between them stay in the cache.
/// Returns nothing if the job has no such run.
std::optional<Job> withSmallTiles(const Job& job);

}  // namespace cv::oclfilters

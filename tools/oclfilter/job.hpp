#pragma once

#include <opencv2/oclfilters.hpp>

#include "file_name.hpp"
#include "steps.hpp"

namespace oclfilter {

/// What is done to each file.
struct Job {
    Steps steps;
    cv::oclfilters::TileOptions options;
    bool explains = false;
    bool verifies = false;

    /// An error names the file and the cause, and leaves the output as it was.
    void run(const FileName& input, const FileName& output) const;
};

}  // namespace oclfilter

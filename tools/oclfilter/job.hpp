#pragma once

#include <opencv2/oclfilters.hpp>

#include "files/picture.hpp"
#include "plan/steps.hpp"

namespace oclfilter {

/// What is done to each file.
struct Job {
    Steps steps;
    std::vector<FileName> furtherInputs{};
    cv::oclfilters::TileOptions options{};
    int depth = -1;
    decltype(Wishes::noData) noData{};
    bool explains = false;
    bool verifies = false;
    bool isForced = false;  ///< Whether a result may replace an input that held more.
    bool showsProgress = true;

    /// Takes an output for each result. An error names the file and the cause, and leaves the
    /// outputs as they were.
    void run(const FileName& input, const std::vector<FileName>& outputs) const;
};

}  // namespace oclfilter

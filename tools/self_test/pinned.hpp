#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "filters.hpp"

/// A hash of the output of every public function and recipe. An exact result never changes. Any
/// other may change only on purpose, inside its error bound, and with a line in the upgrade notes.
namespace cv::oclfilters::test {

struct PinnedCase {
    const char* name;
    uint64_t hash;
    Filter filter;
    std::vector<int> types{CV_8UC3,  CV_8UC1,  CV_8UC4,  CV_16UC2,
                           CV_16SC3, CV_32FC1, CV_32FC4, CV_64FC1};
};

/// A whole job, with several inputs or results.
struct PinnedJob {
    const char* name;
    uint64_t hash;
    const char* text;
    std::vector<std::pair<Size, int>> inputs;
    size_t budget;  ///< It is small enough that the job takes several tiles.
};

std::vector<PinnedCase> pinnedFunctions();
std::vector<PinnedCase> pinnedFormulas();
std::vector<PinnedJob> pinnedJobs();

/// Noise that depends on no library's generator. Floats are sixteenths from -1024 to 1024.
Mat noise(Size size, int type);

// These throw if a call that was meant for the device runs on the CPU.

/// The device computes the first `deviceTypes` of the case's types, and the CPU the rest.
uint64_t hashOf(const PinnedCase& pinned, size_t deviceTypes);
uint64_t hashOf(const PinnedJob& pinned, int backend);
uint64_t hashInTilesOf(const PinnedJob& pinned, int backend);

}  // namespace cv::oclfilters::test

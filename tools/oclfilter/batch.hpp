#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "job.hpp"

namespace oclfilter {

struct Batch {
    std::vector<std::string> inputs;
    std::vector<std::filesystem::path> folders;  ///< One for each result.

    /// A suffix with any options, such as `jpg[Q=95]`, or empty for each input's own.
    std::string format;
    int filesAtOnce = 1;

    /// Goes on past the inputs that fail. Returns true if none failed.
    [[nodiscard]] bool run(Job job) const;
};

}  // namespace oclfilter

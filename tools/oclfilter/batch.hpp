#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "job.hpp"

namespace oclfilter {

/// Filters each input into the folder, and goes on past those that fail. Returns whether none did.
/// `format` is a suffix with any options, such as `jpg[Q=95]`, or empty for each input's own.
bool runBatch(const Job& job, const std::vector<std::string>& inputs,
              const std::filesystem::path& folder, const std::string& format);

}  // namespace oclfilter

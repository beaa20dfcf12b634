#pragma once

#include <string>
#include <vector>

namespace oclfilter {

/// The end of --help, from the library's table of operations.
std::string helpOnSteps();

std::vector<std::string> namesOfSteps();

}  // namespace oclfilter

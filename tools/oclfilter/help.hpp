#pragma once

#include <string>

namespace oclfilter {

/// The end of --help, from the library's table of operations.
std::string helpOnSteps();

}  // namespace oclfilter

#pragma once

#include "files/file_name.hpp"

/// With two files, `--steps gray *.jpg` looks just like an input and an output. An extended
/// attribute of each output tells a second run from that slip.
namespace oclfilter {

void markAsResultOf(const FileName& input, const FileName& output);

/// Refuses an output beside the input that was not made from it.
void checkForSlip(const FileName& input, const FileName& output);

}  // namespace oclfilter

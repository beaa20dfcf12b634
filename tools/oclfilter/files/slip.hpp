#pragma once

#include "files/file_name.hpp"

/// With just two matching files, `--steps gray *.jpg` looks like an input and an output. That slip
/// would overwrite the second file. So each output gets an extended attribute, which tells a
/// repeated run from the slip.
namespace oclfilter {

void markAsResultOf(const FileName& input, const FileName& output);

/// Refuses to replace a file in the input's folder that was not made from that input.
void checkForSlip(const FileName& input, const FileName& output);

}  // namespace oclfilter

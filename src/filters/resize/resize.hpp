#pragma once

#include "core/arguments.hpp"
#include "core/sequence.hpp"

namespace cv::oclfilters {

void checkInterpolation(const Arguments& arguments, const char* name, int method);

/// Such a method copies pixels, so its output has the source's own type.
bool picksPixels(int method);

/// `factor` is how many output pixels a source pixel makes, or zero to take that from the sizes.
/// The arithmetic follows `accuracyDepth`.
Sequence resizePasses(Size source, Size size, Size2d factor, int method, int accuracyDepth,
                      int outputType);

inline Size halved(Size source) {
    return (source + Size(1, 1)) / 2;
}

/// `border` has no BORDER_ISOLATED. With BORDER_WRAP, the passes must be run under it too.
Sequence pyrDownPasses(Size source, Size size, int border, int outputType);

void checkDoubled(const Arguments& arguments, const char* name, Size source, Size size);
Sequence pyrUpPasses(Size source, Size size, int outputType);

}  // namespace cv::oclfilters

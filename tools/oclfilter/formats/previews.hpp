#pragma once

#include <vips/vips8>

namespace oclfilter {

/// Removes the small copies of the picture from its EXIF, XMP and Photoshop blocks, since they
/// would show what a blur has hidden. Returns whether there were any.
bool removePreviews(vips::VImage& image);

/// Removes what the XMP says of the old pixels, and of data that followed them in the file.
void removeStaleXmp(vips::VImage& image);

}  // namespace oclfilter

#pragma once

#include <vips/vips8>

#include "formats/tiff_pages.hpp"

namespace oclfilter {

/// Whether libvips would refuse or misread these samples, which libtiff can give.
bool needsLibtiff(const TiffPage& page);

/// One page with the fields that libvips would give it, and with alpha that is not premultiplied.
/// Read it from the top down.
vips::VImage readWithLibtiff(const std::filesystem::path& path, const TiffPage& page);

}  // namespace oclfilter

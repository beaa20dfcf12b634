#pragma once

#include <vips/vips8>

#include "formats/tiff_pages.hpp"

namespace oclfilter {

/// Whether libvips would refuse or misread this page, or be very slow on it, while libtiff can read
/// it.
bool needsLibtiff(const TiffPage& page);

class TiffFile;

class TiffReader {
public:
    explicit TiffReader(const std::filesystem::path& path);

    /// A page with the fields that libvips would give it, and with alpha that is not premultiplied.
    /// Read it from the top down, before asking for a later one.
    [[nodiscard]] vips::VImage read(const TiffPage& page) const;

private:
    std::shared_ptr<TiffFile> file_;
};

}  // namespace oclfilter

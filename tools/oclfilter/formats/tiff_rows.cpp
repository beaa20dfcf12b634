#include "formats/tiff_rows.hpp"

#include <cstring>

#include "formats/tiff_file.hpp"
#include "pixels/images.hpp"
#include "pixels/samples.hpp"

namespace oclfilter {
namespace {

using vips::VImage;

bool isWholeBytes(int bits) {
    return bits == 8 || bits == 16 || bits == 32 || bits == 64;
}

bool isPremultiplied(const TiffPage& page) {
    return !page.extraSamples.empty() && page.extraSamples.front() == EXTRASAMPLE_ASSOCALPHA;
}

VipsBandFormat formatOf(const TiffPage& page) {
    const bool isSigned = page.sampleFormat == SAMPLEFORMAT_INT;
    return page.bits > 32                             ? VIPS_FORMAT_DOUBLE
           : page.sampleFormat == SAMPLEFORMAT_IEEEFP ? VIPS_FORMAT_FLOAT
           : page.bits > 16 ? (isSigned ? VIPS_FORMAT_INT : VIPS_FORMAT_UINT)
           : page.bits > 8  ? (isSigned ? VIPS_FORMAT_SHORT : VIPS_FORMAT_USHORT)
                            : (isSigned ? VIPS_FORMAT_CHAR : VIPS_FORMAT_UCHAR);
}

/// libtiff leaves whole bytes in the machine's order, and other widths packed from the top bit.
uint64_t bitsAt(const uint8_t* row, size_t index, int bits) {
    uint64_t value = 0;
    if (bits % 8 == 0) {
        std::memcpy(&value, row + index * bits / 8, bits / 8);
        return GUINT64_FROM_LE(value);
    }
    const size_t end = (index + 1) * bits;
    for (size_t byte = index * bits / 8; 8 * byte < end; ++byte) {
        value = value << 8U | row[byte];
    }
    return value >> (-end % 8) & ((uint64_t{1} << bits) - 1);
}

template <class T>
T withBits(uint64_t bits) {
    T value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

double halfWithBits(uint64_t bits) {
    const auto exponent = static_cast<int>(bits >> 10U & 31U);
    const auto fraction = static_cast<int>(bits & 1023U);
    const double magnitude = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                             : exponent == 0 ? std::ldexp(fraction, -24)
                                             : std::ldexp(1024 + fraction, exponent - 25);
    return bits >> 15U != 0 ? -magnitude : magnitude;
}

double sampleAt(const uint8_t* row, size_t index, const TiffPage& page) {
    const uint64_t bits = bitsAt(row, index, page.bits);
    const int unused = 64 - page.bits;
    switch (page.sampleFormat) {
    case SAMPLEFORMAT_IEEEFP:
        return page.bits == 64   ? withBits<double>(bits)
               : page.bits == 32 ? withBits<float>(bits)
                                 : halfWithBits(bits);
    case SAMPLEFORMAT_INT:
        return static_cast<double>(static_cast<int64_t>(bits << unused) >> unused);
    default:
        return static_cast<double>(bits);
    }
}

/// Holds one strip, or one row of tiles, as libtiff decodes it.
class Rows {
public:
    Rows(std::shared_ptr<TiffFile> file, TiffPage page)
        : owner_(std::move(file)), file_(*owner_), page_(std::move(page)) {
        // Going straight to a page would make libtiff count all the others.
        while (TIFFCurrentDirOffset(file_.get()) != page_.offset) {
            file_.check(TIFFReadDirectory(file_.get()) != 0);
        }
        if (page_.photometric == PHOTOMETRIC_YCBCR) {
            TIFFSetField(file_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        }
        block_ = page_.isTiled ? cv::Size_(file_.field<uint32_t>(TIFFTAG_TILEWIDTH),
                                           file_.field<uint32_t>(TIFFTAG_TILELENGTH))
                               : cv::Size_<uint32_t>(
                                     page_.size.width,
                                     std::min<uint32_t>(file_.field<uint32_t>(TIFFTAG_ROWSPERSTRIP),
                                                        page_.size.height));
        blockBands_ = page_.isPlanar ? 1 : page_.bands;
        rowBytes_ = (size_t{1} * block_.width * blockBands_ * page_.bits + 7) / 8;
    }

    void fill(int y, double* row) {
        size_t next = 0;
        for (int band = 0; band < page_.bands; band += blockBands_) {
            for (int left = 0; left < page_.size.width; left += block_.width, ++next) {
                if (y % block_.height == 0) {
                    decode(next, left, y, band);
                }
                const uint8_t* samples = blocks_[next].ptr(y % block_.height);
                double* to = row + size_t{1} * left * page_.bands + band;
                const size_t count =
                    size_t{1} * std::min(block_.width, page_.size.width - left) * blockBands_;
                for (size_t i = 0; i < count; ++i) {
                    to[i * (page_.bands / blockBands_)] = sampleAt(samples, i, page_);
                }
            }
        }
    }

private:
    void decode(size_t block, int x, int y, int band) {
        if (block == blocks_.size()) {
            blocks_.emplace_back(block_.height, cv::saturate_cast<int>(uint64_t{rowBytes_}), CV_8U);
        }
        TIFF* tiff = file_.get();
        cv::Mat& bytes = blocks_[block];
        const auto size = static_cast<tmsize_t>(bytes.total());
        file_.takeWarning();
        file_.check((page_.isTiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, band),
                                                         bytes.data, size)
                                   : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, band),
                                                          bytes.data, size)) >= 0);
        // Damage in a JPEG is only ever a warning.
        if (const std::string warning = file_.takeWarning();
            !warning.empty() && page_.compression == COMPRESSION_JPEG) {
            throw std::runtime_error(warning);
        }
    }

    std::shared_ptr<TiffFile> owner_;
    TiffFile& file_;
    TiffPage page_;
    cv::Size block_;
    int blockBands_;
    size_t rowBytes_;
    std::vector<cv::Mat> blocks_;
};

VImage unpremultiplied(const VImage& image, int colourBands, double opaque) {
    const VImage alpha = image[colourBands];
    const VImage colours = image.extract_band(0, VImage::option()->set("n", colourBands));
    // In libvips, a division by zero gives zero.
    return (colours * opaque / alpha)
        .bandjoin(image.extract_band(colourBands,
                                     VImage::option()->set("n", image.bands() - colourBands)));
}

}  // namespace

bool needsLibtiff(const TiffPage& page) {
    const bool isFloat = page.sampleFormat == SAMPLEFORMAT_IEEEFP;
    const bool isPlain =
        page.photometric <= PHOTOMETRIC_RGB ||
        (page.photometric == PHOTOMETRIC_YCBCR && page.compression == COMPRESSION_JPEG);
    const bool isKnown =
        page.sampleFormat <= SAMPLEFORMAT_IEEEFP &&
        (isFloat ? page.bits > 8 && isWholeBytes(page.bits) : page.bits <= 32 || page.bits == 64);
    const bool libvipsHasDepth = page.bits == 8 || page.bits == 32 ||
                                 (page.bits == 16 && !isFloat) ||
                                 (page.bands == 1 && 4 % page.bits == 0);
    // From 8.17 on, libvips cannot tell a damaged tile from a tag that libtiff does not know.
    const bool confusesLibvips = page.isTiled && page.drawsWarnings && vips_version(1) >= 17;
    // For each page, libvips walks past all that come before it.
    const bool isSlowInLibvips = page.isInLongStack && page.bits >= 8;
    return isPlain && isKnown &&
           (!libvipsHasDepth || isPremultiplied(page) || (page.isTiled && page.isPlanar) ||
            (confusesLibvips && page.bits >= 8) || isSlowInLibvips);
}

TiffReader::TiffReader(const std::filesystem::path& path)
    : file_(std::make_shared<TiffFile>(path, "rmOC")) {}

VImage TiffReader::read(const TiffPage& page) const {
    if (std::min(page.size.width, page.size.height) < 1 ||
        std::max(page.size.width, page.size.height) > VIPS_MAX_COORD) {
        throw std::runtime_error(
            cv::format("a side must have from 1 to %d pixels", VIPS_MAX_COORD));
    }
    VImage image = imageOfRows(page.size, page.bands, VIPS_FORMAT_DOUBLE,
                               [rows = std::make_shared<Rows>(file_, page)](int y, VipsPel* row) {
                                   rows->fill(y, reinterpret_cast<double*>(row));
                               });
    const bool isRgb = page.photometric >= PHOTOMETRIC_RGB && page.bands >= 3;
    const bool isUnsigned = page.sampleFormat == SAMPLEFORMAT_UINT;
    const double full = page.sampleFormat == SAMPLEFORMAT_IEEEFP
                            ? 1
                            : std::ldexp(1, page.bits - (isUnsigned ? 0 : 1)) - 1;
    if (const int colours = page.bands - static_cast<int>(page.extraSamples.size());
        isPremultiplied(page) && colours > 0) {
        image = unpremultiplied(image, colours, full);
    }
    if (page.photometric == PHOTOMETRIC_MINISWHITE && isUnsigned) {
        image =
            image.bands() == 1
                ? full - image
                : (full - image[0])
                      .bandjoin(image.extract_band(1, VImage::option()->set("n", page.bands - 1)));
    }
    const double millimetres = page.unit == RESUNIT_INCH ? 25.4 : 10;
    const cv::Point2d resolution =
        page.resolution ? *page.resolution / millimetres : cv::Point2d(1, 1);
    image = roundedTo(formatOf(page), image)
                .copy(VImage::option()
                          ->set("interpretation",
                                isRgb ? VIPS_INTERPRETATION_sRGB : VIPS_INTERPRETATION_B_W)
                          ->set("xres", resolution.x)
                          ->set("yres", resolution.y));
    image.set(VIPS_META_LOADER, "tiffload");
    image.set(VIPS_META_ORIENTATION, page.orientation);
    setBlob(image, VIPS_META_ICC_NAME, page.bytesOf(TIFFTAG_ICCPROFILE));
    setBlob(image, VIPS_META_XMP_NAME, page.bytesOf(TIFFTAG_XMLPACKET));
    setBlob(image, VIPS_META_IPTC_NAME, page.bytesOf(TIFFTAG_RICHTIFFIPTC));
    setBlob(image, VIPS_META_PHOTOSHOP_NAME, page.bytesOf(TIFFTAG_PHOTOSHOP));
    return image;
}

}  // namespace oclfilter

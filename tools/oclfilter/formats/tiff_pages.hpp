#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tiff.h>
#include <opencv2/core.hpp>

namespace oclfilter {

struct Survey;

/// Tags of GeoTIFF, GDAL and others, which libtiff does not know.
enum PrivateTag : uint16_t {
    PIXEL_SCALE = 33550,
    TIE_POINTS = 33922,
    TRANSFORMATION = 34264,
    GEO_KEYS = 34735,
    GEO_NUMBERS = 34736,
    GEO_TEXTS = 34737,
    PHOTOSHOP_LAYERS = 37724,
    GDAL_METADATA = 42112,
    NO_DATA = 42113,
    IMAGEJ_COUNTS = 50838,
    IMAGEJ_METADATA = 50839
};

struct TiffTag {
    TIFFDataType type = TIFF_ASCII;
    uint32_t count = 0;
    std::string bytes;  ///< As libtiff keeps the values in memory, but a text has no final zero.
};

/// The tags of one page, which libvips reads only in part.
struct TiffPage {
    uint64_t offset = 0;  ///< Where its tags lie in the file.
    cv::Size size;
    int bands = 1;
    int bits = 8;
    int sampleFormat = SAMPLEFORMAT_UINT;
    int photometric = PHOTOMETRIC_MINISBLACK;
    int compression = COMPRESSION_NONE;
    int orientation = ORIENTATION_TOPLEFT;
    bool isTiled = false;
    bool isPlanar = false;
    bool drawsWarnings = false;
    bool isInLongStack = false;
    std::vector<uint16_t> extraSamples;

    std::optional<cv::Point2d> resolution;  ///< In pixels to the unit.
    std::optional<cv::Point2d> position;    ///< In the same unit as the resolution.
    int unit = RESUNIT_INCH;

    /// The tags that can be written into another file as they are.
    std::map<uint32_t, TiffTag> tags;

    /// Empty if the tag is absent.
    [[nodiscard]] std::string bytesOf(uint32_t tag) const;

    [[nodiscard]] std::optional<double> noData() const;
};

void surveyTiff(const std::filesystem::path& path, Survey& survey);

/// Gives each page of a file that libvips wrote its extra samples, its resolution and its tags.
void amendTiff(const std::filesystem::path& path, const std::vector<TiffPage>& pages,
               bool setsResolution);

}  // namespace oclfilter

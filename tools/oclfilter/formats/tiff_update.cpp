#include "formats/tiff_update.hpp"

#include <cstring>

#include "text.hpp"

namespace oclfilter {
namespace {

template <class T>
std::vector<T> valuesOf(const TiffPage& page, uint32_t tag) {
    const std::string bytes = page.bytesOf(tag);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy_n(bytes.data(), values.size() * sizeof(T), reinterpret_cast<char*>(values.data()));
    return values;
}

void setValues(TiffPage& page, uint32_t tag, const std::vector<double>& values) {
    if (!values.empty()) {
        std::memcpy(page.tags.at(tag).bytes.data(), values.data(), values.size() * sizeof(double));
    }
}

void setText(TiffPage& page, uint32_t tag, const std::string& text) {
    if (text.empty()) {
        page.tags.erase(tag);
    } else {
        page.tags[tag] = {TIFF_ASCII, 0, text};
    }
}

/// Whether a GeoTIFF's whole coordinates are the centres of pixels, and not their corners.
bool countsFromCentres(const TiffPage& page) {
    constexpr uint16_t RASTER_TYPE = 1025;
    constexpr uint16_t PIXEL_IS_POINT = 2;
    const auto keys = valuesOf<uint16_t>(page, GEO_KEYS);
    for (size_t key = 4; key + 3 < keys.size(); key += 4) {
        if (keys[key] == RASTER_TYPE) {
            return keys[key + 3] == PIXEL_IS_POINT;
        }
    }
    return false;
}

void updateMapPosition(TiffPage& page, const Placement& placement) {
    const cv::Point2d step = placement.step;
    const cv::Point2d origin =
        placement.origin +
        (countsFromCentres(page) ? (step - cv::Point2d(1, 1)) / 2 : cv::Point2d());
    auto scale = valuesOf<double>(page, PIXEL_SCALE);
    auto ties = valuesOf<double>(page, TIE_POINTS);
    auto matrix = valuesOf<double>(page, TRANSFORMATION);
    // Each tie is a pixel's three coordinates, and then those of its place on the map.
    for (size_t i = 0; i + 6 <= ties.size(); i += 6) {
        if (scale.size() >= 2) {
            ties[i + 3] += (origin.x + (step.x - 1) * ties[i]) * scale[0];
            ties[i + 4] -= (origin.y + (step.y - 1) * ties[i + 1]) * scale[1];
        } else {
            ties[i] = (ties[i] - origin.x) / step.x;
            ties[i + 1] = (ties[i + 1] - origin.y) / step.y;
        }
    }
    if (scale.size() >= 2) {
        scale[0] *= step.x;
        scale[1] *= step.y;
    }
    for (size_t row = 0; row + 4 <= matrix.size(); row += 4) {
        matrix[row + 3] += matrix[row] * origin.x + matrix[row + 1] * origin.y;
        matrix[row] *= step.x;
        matrix[row + 1] *= step.y;
    }
    setValues(page, PIXEL_SCALE, scale);
    setValues(page, TIE_POINTS, ties);
    setValues(page, TRANSFORMATION, matrix);
}

void updatePlace(TiffPage& page, Placement placement) {
    if (page.orientation != ORIENTATION_TOPLEFT) {
        placement.knowsOrigin = false;
    }
    if (page.orientation >= ORIENTATION_LEFTTOP && page.resolution) {
        std::swap(page.resolution->x, page.resolution->y);
    }
    if (placement.isUnchanged()) {
        return;
    }
    // A private tag may hold a pixel's size too, as those of electron microscopes do.
    constexpr uint32_t FIRST_PRIVATE = 32768;
    for (auto tag = page.tags.lower_bound(FIRST_PRIVATE); tag != page.tags.end();) {
        const uint32_t id = tag->first;
        const bool isPlace = id == PIXEL_SCALE || id == TIE_POINTS || id == TRANSFORMATION ||
                             (id >= GEO_KEYS && id <= GEO_TEXTS);
        const bool stays = isPlace
                               ? placement.knowsOrigin
                               : id == TIFFTAG_COPYRIGHT || id == GDAL_METADATA || id == NO_DATA;
        tag = stays ? std::next(tag) : page.tags.erase(tag);
    }
    updateMapPosition(page, placement);
    if (page.position && page.resolution && placement.knowsOrigin) {
        *page.position += cv::Point2d(placement.origin.x / page.resolution->x,
                                      placement.origin.y / page.resolution->y);
    }
    // The tags cannot hold a negative position.
    if (!placement.knowsOrigin ||
        (page.position && std::min(page.position->x, page.position->y) < 0)) {
        page.position.reset();
    }
    if (page.resolution && placement.knowsStep) {
        page.resolution = {page.resolution->x / placement.step.x,
                           page.resolution->y / placement.step.y};
    } else {
        page.resolution.reset();
    }
}

std::string updatedOme(const std::string& xml, const Result& result, VipsBandFormat format) {
    static const std::array TYPES{"uint8", "int8",  "uint16",  "int16", "uint32",
                                  "int32", "float", "complex", "double"};
    const auto update = [&](const Groups& attribute) {
        const std::string& name = attribute[1];
        const bool isAcross = name.back() == 'X';
        const cv::Point2d step = result.placement.step;
        const std::string value =
            name == "Type" ? TYPES.at(format)
            : startsWith(name, "Size")
                ? std::to_string(isAcross ? result.size.width : result.size.height)
                : cv::format("%.12g", std::strtod(attribute[2].c_str(), nullptr) *
                                          (isAcross ? step.x : step.y));
        return name + "=\"" + value + '"';
    };
    return replaced(xml, R"(<(\w+:)?Pixels\s[^>]*>)", [&](const Groups& pixels) {
        return replaced(replaced(pixels[0], R"(\s(SignificantBits|BigEndian)="\w*")", ""),
                        R"re(\b(Type|(?:Physical)?Size[XY])="([^"]*)")re", update);
    });
}

/// Some programs describe the file's layout in the description, and would misread a file whose
/// layout has changed.
std::string updatedDescription(const TiffPage& page, const Result& result, VipsBandFormat format,
                               bool hasAllPages) {
    std::string text = page.bytesOf(TIFFTAG_IMAGEDESCRIPTION);
    const bool hasSameLayout = hasAllPages && result.samples.bands == page.bands;
    if (startsWith(text, "ImageJ=")) {
        const auto remove = [&](const std::string& keys) {
            text = replaced(text, "(?m)^(" + keys + ")=.*\n?", "");
        };
        if (!hasSameLayout) {
            remove("images|channels|slices|frames|hyperstack|mode");
        }
        if (result.hasChosenDepth) {
            remove(R"(min|max|cf|c\d|vunit)");
        }
        const Placement& place = result.placement;
        if (!place.knowsOrigin) {
            remove("[xy]origin");
        }
        return replaced(text, R"((?m)^([xy])origin=(.*))", [&](const Groups& origin) {
            const auto axis = origin[1] == "x" ? &cv::Point2d::x : &cv::Point2d::y;
            return origin[1] + cv::format("origin=%.12g", (std::strtod(origin[2].c_str(), nullptr) -
                                                           place.origin.*axis) /
                                                              place.step.*axis);
        });
    }
    if (matches(text, R"(<(\w+:)?OME\b)")) {
        return hasSameLayout && result.placement.knowsStep ? updatedOme(text, result, format) : "";
    }
    if (!matches(text, R"(^\{.*"shape":)")) {
        return text;
    }
    // tifffile lists the height and the width last, or before the bands.
    const std::string sides =
        cv::format(R"(\b%d, %d(?=(, %d)?\]))", page.size.height, page.size.width, page.bands);
    return hasSameLayout && !page.isPlanar && matches(text, sides)
               ? replaced(text, sides, cv::format("%d, %d", result.size.height, result.size.width))
               : "";
}

std::string updatedGdalMetadata(const TiffPage& page, const Result& result) {
    // GDAL would take its old statistics for those of the new pixels.
    const std::string stale = result.samples.bands == page.bands
                                  ? R"(name="STATISTICS_)"
                                  : R"((name="STATISTICS_|sample="))";
    const std::string xml = replaced(page.bytesOf(GDAL_METADATA),
                                     R"( *<Item [^>]*)" + stale + R"([^<]*</Item>\n?)", "");
    return replaced(xml, R"((role="scale"[^>]*>)([^<]*))", [&](const Groups& scale) {
        return result.gain == 1
                   ? scale[0]
                   : scale[1] +
                         cv::format("%.17g", std::strtod(scale[2].c_str(), nullptr) / result.gain);
    });
}

}  // namespace

TiffPage updatedFor(const Result& result, VipsBandFormat format, bool hasAllPages, TiffPage page) {
    // The first two tell how the old pixels were encoded, and libvips writes the others.
    for (const uint32_t tag : {TIFFTAG_PREDICTOR, TIFFTAG_YCBCRCOEFFICIENTS, TIFFTAG_ICCPROFILE,
                               TIFFTAG_XMLPACKET, TIFFTAG_RICHTIFFIPTC, TIFFTAG_PHOTOSHOP}) {
        page.tags.erase(tag);
    }
    updatePlace(page, result.placement);
    setText(page, TIFFTAG_IMAGEDESCRIPTION, updatedDescription(page, result, format, hasAllPages));
    const Samples& samples = result.samples;
    setText(page, GDAL_METADATA, updatedGdalMetadata(page, result));
    // ImageJ's display ranges are for the old depth.
    if (result.hasChosenDepth) {
        page.tags.erase(IMAGEJ_COUNTS);
        page.tags.erase(IMAGEJ_METADATA);
    }
    if (!samples.noData) {
        page.tags.erase(NO_DATA);
    } else {
        const double saved = vips_band_format_isint(format) != 0
                                 ? std::min(*samples.noData, vips_image_get_format_max(format))
                                 : *samples.noData;
        if (saved != page.noData()) {
            setText(page, NO_DATA, cv::format("%.17g", saved));
        }
    }
    if (samples.bands != page.bands) {
        page.extraSamples.clear();
    }
    page.extraSamples.resize(samples.bands - samples.colourBands(), EXTRASAMPLE_UNSPECIFIED);
    std::replace(page.extraSamples.begin(), page.extraSamples.end(), EXTRASAMPLE_ASSOCALPHA,
                 EXTRASAMPLE_UNASSALPHA);
    // libvips marks all extra samples as alpha, which is then right.
    if (samples.hasAlpha) {
        page.extraSamples.clear();
    }
    return page;
}

}  // namespace oclfilter

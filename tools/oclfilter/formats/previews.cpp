#include "formats/previews.hpp"

#include "formats/bytes.hpp"
#include "pixels/images.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

/// A maker's note holds offsets into itself, so a JPEG in it is blanked and not cut out.
std::string exifWithoutPreviews(const std::string& exif) {
    return replaced(exif, R"((?s)\xff\xd8\xff[\xc0-\xfe].*?\xff\xda.*?(\xff\xd9|\z))",
                    [](const Groups& jpeg) { return std::string(jpeg[0].size(), '\0'); });
}

/// Removes these XMP properties, each of which may be an element or an attribute.
std::string withoutProperties(const std::string& xmp, const std::string& names) {
    return replaced(xmp,
                    "(?s)<(" + names + R"()(?=[\s>/])([^>]*/>|.*?</\1\s*>)|\s(?:)" + names +
                        R"()\s*=\s*("[^"]*"|'[^']*'))",
                    "");
}

std::string xmpWithoutPreviews(const std::string& xmp) {
    // Under whatever name, this is how a JPEG or a PNG starts in Base64.
    return replaced(withoutProperties(xmp, R"([\w.-]+:Thumbnails)"),
                    R"((?<=[>"'])\s*+(/9j/|iVBORw0KGgo)[^<"']*)", "");
}

/// Photoshop's resources, in which EXIF and XMP may stand again with thumbnails of their own.
std::string resourcesWithoutPreviews(const std::string& block) {
    enum : uint16_t { OLD_THUMBNAIL = 1033, THUMBNAIL = 1036, EXIF = 1058, XMP = 1060 };
    const auto even = [](size_t size) { return size + size % 2; };
    size_t start = block.find("8BIM");
    std::string kept = block.substr(0, start);
    while (start < block.size() && block.compare(start, 4, "8BIM") == 0) {
        const uint32_t id = bigEndianAt(block, start + 4, 2);
        const size_t sizeAt = start + 6 + even(1 + bigEndianAt(block, start + 6, 1));
        const size_t end = sizeAt + 4 + even(bigEndianAt(block, sizeAt, 4));
        const std::string resource = block.substr(start, end - start);
        if (id != OLD_THUMBNAIL && id != THUMBNAIL &&
            (id != XMP || xmpWithoutPreviews(resource) == resource)) {
            kept += id == EXIF ? exifWithoutPreviews(resource) : resource;
        }
        start = end;
    }
    return kept + block.substr(std::min(start, block.size()));
}

}  // namespace

bool removePreviews(vips::VImage& image) {
    bool hadAny = image.remove("jpeg-thumbnail-data");
    const auto clean = [&](const char* field, const auto& withoutPreviews) {
        const std::string before = blobOf(image, field);
        const std::string after = withoutPreviews(before);
        hadAny = hadAny || after != before;
        setBlob(image, field, after);
    };
    clean(VIPS_META_EXIF_NAME, exifWithoutPreviews);
    clean(VIPS_META_XMP_NAME, xmpWithoutPreviews);
    // The last is libvips' old spelling, which it still fills.
    for (const char* field : {VIPS_META_IPTC_NAME, VIPS_META_PHOTOSHOP_NAME, "ipct-data"}) {
        clean(field, resourcesWithoutPreviews);
    }
    return hadAny;
}

void removeStaleXmp(vips::VImage& image) {
    setBlob(image, VIPS_META_XMP_NAME,
            withoutProperties(blobOf(image, VIPS_META_XMP_NAME),
                              R"(tiff:(?:Orientation|ImageWidth|ImageLength|[XY]Resolution)|)"
                              R"(exif:Pixel[XY]Dimension|xmpNote:HasExtendedXMP|hdrgm:\w+|)"
                              R"(G?Container:Directory|G?Camera:(?:MotionPhoto|MicroVideo)\w*)"));
}

}  // namespace oclfilter

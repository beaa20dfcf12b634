#include "formats/tiff_pages.hpp"

#include "formats/survey.hpp"
#include "formats/tiff_file.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

/// What a message calls a tag. Empty for those that tell nothing once the pixels are written anew,
/// and for those that libvips reads.
std::string nameOf(uint32_t tag, const TIFFField* field) {
    switch (tag) {
    case TIFFTAG_SOFTWARE:
    case TIFFTAG_PREDICTOR:
    case TIFFTAG_YCBCRCOEFFICIENTS:
    case TIFFTAG_WHITEPOINT:
    case TIFFTAG_PRIMARYCHROMATICITIES:
    case TIFFTAG_ICCPROFILE:
    case TIFFTAG_XMLPACKET:
    case TIFFTAG_RICHTIFFIPTC:
    case TIFFTAG_PHOTOSHOP:
    case GEO_KEYS:
    case GEO_NUMBERS:
    case GEO_TEXTS:
        return "";
    case PIXEL_SCALE:
    case TIE_POINTS:
    case TRANSFORMATION:
        return "the map position";
    case GDAL_METADATA:
        return "GDAL's metadata";
    case NO_DATA:
        return "the no-data value";
    case TIFFTAG_IMAGEDESCRIPTION:
        return "the description";
    case TIFFTAG_EXIFIFD:
    case TIFFTAG_GPSIFD:
        return EXIF_DATA;
    case PHOTOSHOP_LAYERS:
        return "Photoshop's layers";
    case IMAGEJ_COUNTS:
    case IMAGEJ_METADATA:
        return "ImageJ's labels, overlays and colour tables";
    default:
        return TIFFFieldIsAnonymous(field) != 0 ? cv::format("the private tag %u", tag)
                                                : cv::format("the %s tag", TIFFFieldName(field));
    }
}

/// Private numbers may point into the file, and private bytes may hold the picture again.
bool canBeCopied(uint32_t tag, const TIFFField* field, bool isByteSwapped) {
    const bool isImageJs = tag == IMAGEJ_COUNTS || tag == IMAGEJ_METADATA;
    return TIFFFieldDataType(field) == TIFF_ASCII || TIFFFieldDataType(field) == TIFF_DOUBLE ||
           (isImageJs && !isByteSwapped) || nameOf(tag, field).empty();
}

/// Reads a text or a list, which libtiff gives with a 16-bit count, a 32-bit count or no count.
/// Returns nothing for a single number.
std::optional<TiffTag> readTag(TIFF* tiff, uint32_t tag, const TIFFField* field) {
    const char* values = nullptr;
    uint32_t count = TIFFFieldReadCount(field);
    const TIFFDataType type = TIFFFieldDataType(field);
    if (TIFFFieldPassCount(field) == 0) {
        if (type == TIFF_ASCII || TIFFFieldReadCount(field) > 1) {
            TIFFGetField(tiff, tag, &values);
        }
    } else if (TIFFFieldSetGetCountSize(field) == sizeof count) {
        TIFFGetField(tiff, tag, &count, &values);
    } else if (uint16_t shortCount = 0; TIFFGetField(tiff, tag, &shortCount, &values) != 0) {
        count = shortCount;
    }
    if (values == nullptr) {
        return {};
    }
    return TiffTag{type,
                   count,
                   {values, type == TIFF_ASCII ? strnlen(values, count)
                                               : size_t{count} * TIFFFieldSetGetSize(field)}};
}

void writeTag(const TiffFile& file, uint32_t tag, const TiffTag& value) {
    if (TIFFFindField(file.get(), tag, TIFF_ANY) == nullptr) {
        static std::string name = "private";
        const TIFFFieldInfo info{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, value.type, FIELD_CUSTOM, 1,
                                 1,   name.data()};
        file.check(TIFFMergeFieldInfo(file.get(), &info, 1) == 0);
    }
    const uint32_t count = value.type == TIFF_ASCII ? value.bytes.size() + 1 : value.count;
    file.check((TIFFFieldPassCount(TIFFFieldWithTag(file.get(), tag)) != 0
                    ? TIFFSetField(file.get(), tag, count, value.bytes.c_str())
                    : TIFFSetField(file.get(), tag, value.bytes.c_str())) != 0);
}

std::optional<cv::Point2d> pairOf(const TiffFile& file, uint32_t tagX, uint32_t tagY) {
    const cv::Point2d pair(file.field<float>(tagX), file.field<float>(tagY));
    return pair != cv::Point2d() ? std::optional(pair) : std::nullopt;
}

void writePair(const TiffFile& file, uint32_t tagX, uint32_t tagY,
               std::optional<cv::Point2d> pair) {
    if (pair) {
        TIFFSetField(file.get(), tagX, pair->x);
        TIFFSetField(file.get(), tagY, pair->y);
    } else {
        TIFFUnsetField(file.get(), tagX);
    }
}

TiffPage readPage(TiffFile& file, Survey& survey) {
    TIFF* tiff = file.get();
    TiffPage page;
    page.offset = TIFFCurrentDirOffset(tiff);
    page.size = cv::Size_(file.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
                          file.field<uint32_t>(TIFFTAG_IMAGELENGTH));
    page.bands = file.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    page.bits = file.field<uint16_t>(TIFFTAG_BITSPERSAMPLE);
    page.sampleFormat = file.field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    page.photometric = file.field<uint16_t>(TIFFTAG_PHOTOMETRIC);
    page.compression = file.field<uint16_t>(TIFFTAG_COMPRESSION);
    page.orientation = file.field<uint16_t>(TIFFTAG_ORIENTATION);
    page.isTiled = TIFFIsTiled(tiff) != 0;
    page.isPlanar =
        page.bands > 1 && file.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    page.drawsWarnings = !file.takeWarning().empty();
    page.resolution = pairOf(file, TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION);
    page.position = pairOf(file, TIFFTAG_XPOSITION, TIFFTAG_YPOSITION);
    page.unit = file.field<uint16_t>(TIFFTAG_RESOLUTIONUNIT);
    uint16_t count = 0;
    if (const uint16_t* kinds = nullptr;
        TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds) != 0) {
        page.extraSamples.assign(kinds, kinds + count);
    }
    if (const uint64_t* offsets = nullptr;
        TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) != 0) {
        survey.extras.insert("the smaller or further images under its pages");
    }
    if (page.photometric == PHOTOMETRIC_PALETTE) {
        survey.extras.insert(PALETTE);
    }
    // libvips inverts only unsigned samples.
    if (page.photometric == PHOTOMETRIC_MINISWHITE && page.sampleFormat != SAMPLEFORMAT_UINT) {
        survey.extras.insert("the tag that shows 0 as white");
    }
    if (page.position) {
        survey.extras.insert("the position on the page");
    }
    for (int i = 0; i < TIFFGetTagListCount(tiff); ++i) {
        const uint32_t tag = TIFFGetTagListEntry(tiff, i);
        const TIFFField* field = TIFFFieldWithTag(tiff, tag);
        const std::optional<TiffTag> value = canBeCopied(tag, field, TIFFIsByteSwapped(tiff) != 0)
                                                 ? readTag(tiff, tag, field)
                                                 : std::nullopt;
        if (value) {
            page.tags[tag] = *value;
        }
        // tifffile describes every image by its shape.
        const bool isBlank = value && value->type == TIFF_ASCII &&
                             matches(value->bytes, R"(^(\s*|\{"shape": \[\d+(, \d+){1,2}\]\})$)");
        if (const std::string name = nameOf(tag, field); !name.empty() && !isBlank) {
            survey.extras.insert(name);
        }
    }
    return page;
}

}  // namespace

std::string TiffPage::bytesOf(uint32_t tag) const {
    const auto found = tags.find(tag);
    return found != tags.end() ? found->second.bytes : "";
}

std::optional<double> TiffPage::noData() const {
    const std::string text = bytesOf(NO_DATA);
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    // With a palette the value is an index, which is lost once the pixels are colours.
    return end != text.c_str() && photometric != PHOTOMETRIC_PALETTE ? std::optional(value)
                                                                     : std::nullopt;
}

void surveyTiff(const std::filesystem::path& path, Survey& survey) {
    TiffFile file(path, "rmO");
    survey.tiffPages.push_back(readPage(file, survey));
    while (TIFFLastDirectory(file.get()) == 0) {
        // libvips would count the pages up to here, and say nothing.
        if (TIFFReadDirectory(file.get()) == 0) {
            survey.damage =
                cv::format("page %zu is cut off or damaged", survey.tiffPages.size() + 1);
            break;
        }
        survey.tiffPages.push_back(readPage(file, survey));
    }
    constexpr size_t LONG_STACK = 100;
    for (TiffPage& page : survey.tiffPages) {
        page.isInLongStack = survey.tiffPages.size() > LONG_STACK;
    }
    const TiffPage& first = survey.tiffPages.front();
    survey.isBilevel = first.bits == 1 && first.bands == 1;
    // Above 4 GB, ImageJ lists only a stack's first page.
    const Groups images = groupsOf(first.bytesOf(TIFFTAG_IMAGEDESCRIPTION),
                                   R"((?sm)\AImageJ=.*^images=([1-9]\d{0,8})$)");
    if (!images.empty() && survey.tiffPages.size() == 1 && first.bands == 1) {
        survey.hiddenPages = std::stoi(images[1]) - 1;
    }
}

void amendTiff(const std::filesystem::path& path, const std::vector<TiffPage>& pages,
               bool setsResolution) {
    std::vector<uint64_t> directories;
    const TiffFile listed(path, "rmO");
    do {
        directories.push_back(TIFFCurrentDirOffset(listed.get()));
    } while (TIFFReadDirectory(listed.get()) != 0);

    size_t begun = 0;
    for (const uint64_t directory : directories) {
        // The file is opened anew for each directory. After a page with smaller copies under it,
        // libtiff would take the next page for one of them.
        const TiffFile file(path, "r+h");
        file.check(TIFFSetSubDirectory(file.get(), directory) != 0);
        const bool isSmallerCopy =
            (file.field<uint32_t>(TIFFTAG_SUBFILETYPE) & uint32_t{FILETYPE_REDUCEDIMAGE}) != 0;
        begun += isSmallerCopy ? 0 : 1;
        const TiffPage& page = pages[std::min(begun, pages.size()) - 1];
        const size_t colourBands =
            file.field<uint16_t>(TIFFTAG_PHOTOMETRIC) >= PHOTOMETRIC_RGB ? 3 : 1;
        if (!page.extraSamples.empty() && colourBands + page.extraSamples.size() ==
                                              file.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL)) {
            TIFFSetField(file.get(), TIFFTAG_EXTRASAMPLES, page.extraSamples.size(),
                         page.extraSamples.data());
        }
        if (!isSmallerCopy) {
            if (setsResolution) {
                writePair(file, TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION, page.resolution);
                writePair(file, TIFFTAG_XPOSITION, TIFFTAG_YPOSITION, page.position);
                TIFFSetField(file.get(), TIFFTAG_RESOLUTIONUNIT, page.unit);
            }
            for (const auto& [tag, value] : page.tags) {
                writeTag(file, tag, value);
            }
        }
        file.check(TIFFRewriteDirectory(file.get()) != 0);
    }
}

}  // namespace oclfilter

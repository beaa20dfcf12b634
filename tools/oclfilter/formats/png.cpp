#include "formats/png.hpp"

#include <zlib.h>

#include "formats/bytes.hpp"
#include "formats/profiles.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

constexpr size_t SIGNATURE_BYTES = 8;
constexpr size_t HEADER_END = 33;
/// A chunk's length and type come before its data, and a checksum after it.
constexpr size_t FRAME_BYTES = 12;

const Bytef* bytesOf(std::string_view text) {
    return reinterpret_cast<const Bytef*>(text.data());
}

std::string chunkOf(const std::string& type, const std::string& data) {
    const std::string checked = type + data;
    return bigEndian(data.size(), 4) + checked +
           bigEndian(crc32(0, bytesOf(checked), checked.size()), 4);
}

/// What follows the name in a compressed chunk, up to the size at which libpng gives up too.
std::string inflated(std::string_view data) {
    data.remove_prefix(std::min(data.find('\0') + 2, data.size()));
    uLongf size = std::min<size_t>(8'000'000, 1032 * data.size());
    std::string bytes(size, '\0');
    uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size, bytesOf(data), data.size());
    return bytes.substr(0, size);
}

/// ImageMagick keeps a JPEG's EXIF and Photoshop blocks as hexadecimal text, thumbnails and all.
bool holdsPreview(const std::string& type, std::string_view text) {
    return startsWith(text, "Raw profile type") &&
           matches(replaced(type == "zTXt" ? inflated(text) : std::string(text), "\n", ""),
                   "(?i)ffd8ff|2f396a2f");
}

}  // namespace

void surveyPng(const std::filesystem::path& path, Survey& survey) {
    const FileBytes file(path);
    const std::string_view bytes = file.view();
    const bool isRgb = (bigEndianAt(bytes, 25, 1) & 2U) != 0;
    survey.isBilevel = !isRgb && bigEndianAt(bytes, 24, 1) == 1;
    std::optional<double> gamma;
    std::optional<Chromaticities> primaries;
    bool isSrgb = false;
    for (size_t start = SIGNATURE_BYTES; start + FRAME_BYTES <= bytes.size();) {
        const std::string_view chunk =
            bytes.substr(start, FRAME_BYTES + bigEndianAt(bytes, start, 4));
        const std::string type(chunk.substr(4, 4));
        const std::string_view data = chunk.substr(8, chunk.size() - FRAME_BYTES);
        const auto fixedPoint = [&](size_t place) { return bigEndianAt(data, 4 * place, 4) / 1e5; };
        start += chunk.size();
        if (type == "IDAT") {
            continue;
        }
        if (type == "IEND") {
            if (start < bytes.size()) {
                survey.extras.insert("the data after the picture");
            }
            break;
        }
        if (type == "acTL") {
            survey.hiddenPages =
                static_cast<int>(std::clamp(bigEndianAt(data, 0, 4), 1U, 1U << 30U)) - 1;
        } else if (type == "iCCP") {
            survey.profile = inflated(data);
        } else if (type == "cICP" && data.size() == 4) {
            survey.colourCodes = data.substr(0, 2);
        } else if (type == "gAMA" && fixedPoint(0) > 0) {
            gamma = 1 / fixedPoint(0);
        } else if (type == "cHRM") {
            std::generate(primaries.emplace().begin(), primaries->end(),
                          [&, place = 0]() mutable { return fixedPoint(place++); });
        } else if (matches(type, "tEXt|zTXt|iTXt")) {
            if (holdsPreview(type, data)) {
                survey.extras.insert("the text that held a thumbnail");
            } else if (!startsWith(data, "XML:com.adobe.xmp")) {
                survey.extras.insert("the comments");
                survey.carried += chunk;
            }
        } else if (!matches(type,
                            "IHDR|PLTE|tRNS|pHYs|eXIf|fcTL|fdAT|"
                            "gAMA|sRGB|bKGD|sBIT|hIST|sPLT|tIME|iDOT|orNT|vpAg|caNv")) {
            // The second line holds hints about the old pixels. Of others, nothing is known.
            survey.extras.insert("the " + replaced(type, R"(\W)", "?") + " chunk");
        }
        isSrgb = isSrgb || type == "sRGB";
    }
    if (survey.profile.empty() && !isSrgb) {
        survey.profile = profileOfGamma(gamma, primaries, isRgb);
    }
}

std::string pngChunkOfProfile(const std::string& profile) {
    uLongf size = compressBound(profile.size());
    std::string packed(size, '\0');
    compress(reinterpret_cast<Bytef*>(packed.data()), &size, bytesOf(profile), profile.size());
    return chunkOf("iCCP", std::string("icc\0\0", 5) + packed.substr(0, size));
}

std::string pngChunkOfCodes(const std::string& codes) {
    // The samples are RGB, and use their full range.
    return chunkOf("cICP", codes + std::string("\0\1", 2));
}

void addPngChunks(const std::filesystem::path& path, const std::string& chunks) {
    insertInto(path, HEADER_END, chunks);
}

}  // namespace oclfilter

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

constexpr const char* READ_ELSEWHERE = "IHDR|PLTE|tRNS|pHYs|eXIf|acTL|gAMA|sRGB";
/// These chunks help to show or decode the old pixels, and say nothing of new ones.
constexpr const char* HINTS = "bKGD|sBIT|hIST|sPLT|tIME|iDOT|orNT|vpAg|caNv";

const Bytef* bytesOf(std::string_view text) {
    return reinterpret_cast<const Bytef*>(text.data());
}

std::string chunkOf(const std::string& type, const std::string& data) {
    const std::string checked = type + data;
    return bigEndian(data.size(), 4) + checked +
           bigEndian(crc32(0, bytesOf(checked), checked.size()), 4);
}

/// Decompresses what follows the name in a chunk, up to the size at which libpng gives up too.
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
    FileBytes file(path);
    const std::string header = file.at(0, HEADER_END);
    const uint32_t kind = bigEndianAt(header, 25, 1);
    const bool isRgb = (kind & 2U) != 0;
    survey.isBilevel = !isRgb && bigEndianAt(header, 24, 1) == 1;
    if (kind == 3) {
        survey.extras.insert(PALETTE);
    }
    std::optional<double> gamma;
    std::optional<Chromaticities> primaries;
    bool isSrgb = false;
    uint32_t frames = 1;
    bool hasPassedStill = false;
    // The still picture of an animation may be its first frame, or another picture.
    bool isStillApart = false;
    for (size_t start = SIGNATURE_BYTES, size = 0; start + FRAME_BYTES <= file.size();
         start += size) {
        const std::string head = file.at(start, 8);
        const std::string type = head.substr(4);
        size = FRAME_BYTES + bigEndianAt(head, 0, 4);
        if (type == "IDAT" || type == "fdAT") {
            hasPassedStill = true;
            continue;
        }
        const std::string chunk = file.at(start, size);
        const std::string_view data = std::string_view(chunk).substr(8, chunk.size() - FRAME_BYTES);
        const auto fixedPoint = [&](size_t place) { return bigEndianAt(data, 4 * place, 4) / 1e5; };
        if (type == "IEND") {
            if (start + size < file.size()) {
                survey.extras.insert("the data after the picture");
            }
            break;
        }
        if (type == "acTL") {
            frames = std::min(bigEndianAt(data, 0, 4), 1U << 30U);
        } else if (type == "fcTL") {
            isStillApart = isStillApart || (hasPassedStill && bigEndianAt(data, 0, 4) == 0);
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
        } else if (!matches(type, READ_ELSEWHERE) && !matches(type, HINTS)) {
            survey.extras.insert("the " + replaced(type, R"(\W)", "?") + " chunk");
        }
        isSrgb = isSrgb || type == "sRGB";
    }
    survey.hiddenPages = static_cast<int>(frames) - (isStillApart ? 0 : 1);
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

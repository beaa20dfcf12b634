#include "formats/jpeg.hpp"

#include <csetjmp>
#include <cstdio>

#include <jpeglib.h>
// This header needs the one above.
#include <jerror.h>

#include "formats/bytes.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

/// libvips can only fail on every warning or on none, and reports just the first. This class asks
/// libjpeg which warnings a file draws.
class Inspection {
public:
    explicit Inspection(const std::filesystem::path& path)
        : file_(std::fopen(path.c_str(), "rb"), std::fclose) {
        if (!file_) {
            throw std::system_error(errno, std::generic_category());
        }
        jpeg_.err = jpeg_std_error(&errors_);
        jpeg_.client_data = this;
        errors_.error_exit = stop;
        errors_.emit_message = judge;
        jpeg_create_decompress(&jpeg_);
        read();
    }
    Inspection(const Inspection&) = delete;
    Inspection& operator=(const Inspection&) = delete;
    ~Inspection() { jpeg_destroy_decompress(&jpeg_); }

    [[nodiscard]] const jpeg_marker_struct* segments() const { return jpeg_.marker_list; }
    [[nodiscard]] size_t scanStart() const { return scanStart_; }
    [[nodiscard]] bool hasWarned() const { return errors_.num_warnings > 0; }
    [[nodiscard]] std::string damage() const { return damage_.data(); }

private:
    /// An error jumps back to the start of this function, so nothing here may need a destructor.
    void read() {
        if (setjmp(start_) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp): libjpeg's only way.
            return;
        }
        jpeg_stdio_src(&jpeg_, file_.get());
        for (int marker = JPEG_APP0; marker <= JPEG_COM; ++marker) {
            if (marker < JPEG_APP0 + 16 || marker == JPEG_COM) {
                jpeg_save_markers(&jpeg_, marker, UINT16_MAX);
            }
        }
        jpeg_read_header(&jpeg_, TRUE);
        scanStart_ = std::ftell(file_.get()) - jpeg_.src->bytes_in_buffer;
        jpeg_.scale_denom = 8;
        jpeg_.buffered_image = jpeg_has_multiple_scans(&jpeg_);
        jpeg_start_decompress(&jpeg_);
        isInHeader_ = false;
        // If there was no warning so far, libvips will be told to fail on any, so the rest need not
        // be read.
        if (!hasWarned()) {
            return;
        }
        if (jpeg_.buffered_image != 0) {
            while (jpeg_consume_input(&jpeg_) != JPEG_REACHED_EOI) {
            }
            return;
        }
        JSAMPARRAY row =
            jpeg_.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&jpeg_), JPOOL_IMAGE,
                                    jpeg_.output_width * jpeg_.output_components, 1);
        while (jpeg_.output_scanline < jpeg_.output_height) {
            jpeg_read_scanlines(&jpeg_, row, 1);
        }
    }

    static void stop(j_common_ptr jpeg) {
        auto& self = *static_cast<Inspection*>(jpeg->client_data);
        jpeg->err->format_message(jpeg, self.damage_.data());
        std::longjmp(self.start_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
    }

    static void judge(j_common_ptr jpeg, int level) {
        if (level >= 0) {
            return;
        }
        const jpeg_error_mgr& error = *jpeg->err;
        const bool isInHeader = static_cast<Inspection*>(jpeg->client_data)->isInHeader_;
        const bool isPadding =
            error.msg_code == JWRN_EXTRANEOUS_DATA && error.msg_parm.i[1] == JPEG_EOI;
        if (isInHeader ? error.msg_code == JWRN_JPEG_EOF : !isPadding) {
            stop(jpeg);
        }
        ++jpeg->err->num_warnings;
    }

    std::unique_ptr<FILE, int (*)(FILE*)> file_;
    jpeg_decompress_struct jpeg_{};
    jpeg_error_mgr errors_{};
    std::jmp_buf start_{};
    std::array<char, JMSG_LENGTH_MAX> damage_{};
    size_t scanStart_ = 0;
    bool isInHeader_ = true;
};

/// Whether the index of a multi-picture file lists nothing but the picture and its previews.
bool listsOnlyPreviews(std::string_view index) {
    const auto numberAt = startsWith(index, "II") ? littleEndianAt : bigEndianAt;
    const size_t entry =
        index.find(startsWith(index, "II") ? std::string_view("\x02\xb0\x07\0", 4)
                                           : std::string_view("\xb0\x02\0\x07", 4));
    if (entry == std::string_view::npos) {
        return false;
    }
    constexpr size_t PICTURE_BYTES = 16;
    constexpr uint32_t PREVIEW_CLASS = 1;
    const size_t list = numberAt(index, entry + 8, 4);
    for (size_t at = PICTURE_BYTES; at < numberAt(index, entry + 4, 4); at += PICTURE_BYTES) {
        if ((numberAt(index, list + at, 4) >> 16U & 0xffU) != PREVIEW_CLASS) {
            return false;
        }
    }
    return true;
}

}  // namespace

void surveyJpeg(const std::filesystem::path& path, Survey& survey) {
    const Inspection inspection(path);
    survey.damage = inspection.damage();
    survey.drawsHarmlessWarnings = inspection.hasWarned();
    bool hasIndex = false;
    std::set<std::string> blocks;
    for (const auto* segment = inspection.segments(); segment != nullptr; segment = segment->next) {
        const std::string data(segment->data, segment->data + segment->data_length);
        if (segment->marker == JPEG_COM) {
            survey.extras.insert("the comments");
            survey.carried += "\xff\xfe" + bigEndian(data.size() + 2, 2) + data;
        } else if (matches(data, R"((?s)^(JFXX|JFIF\0.{7}[^\0][^\0]))")) {
            survey.previews.insert(THUMBNAIL);
        } else if (matches(data, R"(^MPF\0)")) {
            hasIndex = true;
            if (listsOnlyPreviews(data.substr(4))) {
                survey.previews.insert(THUMBNAIL);
            } else {
                survey.extras.insert("the further pictures, such as a gain map or a depth map");
            }
        } else if (const Groups block = groupsOf(data, "^(Exif|Photoshop)");
                   !block.empty() && !blocks.insert(block[0]).second) {
            // libvips reads only the first EXIF segment and the first Photoshop segment.
            survey.extras.insert("a part of the " + block[0] + " data");
        } else if (startsWith(data, "http://ns.adobe.com/xmp/extension/")) {
            survey.extras.insert("the extended XMP data");
        } else if (!matches(
                       data,
                       "^(JFIF|Exif|http://ns.adobe.com/xap/|ICC_PROFILE|Photoshop|Adobe|Ducky)")) {
            survey.extras.insert(
                cv::format("the maker's APP%d block", segment->marker - JPEG_APP0));
        }
    }
    FileBytes file(path);
    // The previews of a multi-picture file follow the picture, and the last of them ends the file.
    const size_t start =
        hasIndex ? file.size() - std::min<size_t>(file.size(), 1024) : inspection.scanStart();
    const size_t end = file.find("\xff\xd9", start);
    if (end == std::string::npos ? hasIndex
                                 : matches(file.at(end + 2, 1 << 16), R"([^\0\xff\xd9\s])")) {
        survey.extras.insert("the data after the picture, such as a phone's video");
    }
}

void addJpegSegments(const std::filesystem::path& path, const std::string& segments) {
    FileBytes file(path);
    size_t position = 2;
    while (bigEndianAt(file.at(position, 2), 1, 1) / 16 == JPEG_APP0 / 16) {
        position += 2 + bigEndianAt(file.at(position, 4), 2, 2);
    }
    insertInto(path, position, segments);
}

}  // namespace oclfilter

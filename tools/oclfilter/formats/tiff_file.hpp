#pragma once

#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include <tiffio.h>

namespace oclfilter {

/// A file that libtiff has open. It keeps its errors to itself, since several may be in use at
/// once.
class TiffFile {
public:
    TiffFile(const std::filesystem::path& path, const char* mode) {
        TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
        TIFFOpenOptionsSetErrorHandlerExtR(options, keep, &error_);
        TIFFOpenOptionsSetWarningHandlerExtR(options, keep, &warning_);
        tiff_.reset(TIFFOpenExt(path.c_str(), mode, options));
        TIFFOpenOptionsFree(options);
        check(tiff_ != nullptr);
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }
    [[nodiscard]] const std::string& lastError() const { return error_; }

    /// Returns the last warning since the previous call.
    std::string takeWarning() { return std::exchange(warning_, ""); }

    void check(bool hasSucceeded) const {
        if (!hasSucceeded) {
            throw std::runtime_error(error_);
        }
    }

    /// Reads a tag of one value. An absent tag gives TIFF's default, or else 0.
    template <class T>
    [[nodiscard]] T field(uint32_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

private:
    static int keep(TIFF* /*tiff*/, void* message, const char* /*module*/, const char* format,
                    va_list values) {
        std::array<char, 256> text{};
        std::vsnprintf(text.data(), text.size(), format, values);
        *static_cast<std::string*>(message) = text.data();
        return 1;
    }

    std::string error_;
    std::string warning_;
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace oclfilter

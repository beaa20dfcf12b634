#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include <glib.h>

namespace oclfilter {

/// A file's bytes, of which only those that are looked at are read.
class FileBytes {
public:
    explicit FileBytes(const std::filesystem::path& path);

    [[nodiscard]] std::string_view view() const;

private:
    std::unique_ptr<GMappedFile, decltype(&g_mapped_file_unref)> file_;
};

/// The unsigned number of `size` bytes at a position. Bytes past the end are left out.
uint32_t bigEndianAt(std::string_view bytes, size_t position, size_t size);
uint32_t littleEndianAt(std::string_view bytes, size_t position, size_t size);

std::string bigEndian(uint32_t number, size_t size);

/// Makes a file longer in its middle.
void insertInto(const std::filesystem::path& path, size_t position, std::string_view bytes);

}  // namespace oclfilter

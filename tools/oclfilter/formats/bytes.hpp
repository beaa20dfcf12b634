#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

namespace oclfilter {

class FileBytes {
public:
    explicit FileBytes(const std::filesystem::path& path);

    [[nodiscard]] size_t size() const { return size_; }

    /// Bytes past the end of the file are left out.
    std::string at(size_t position, size_t count);

    /// The first position from `start` on that has these bytes, or npos.
    size_t find(std::string_view bytes, size_t start);

private:
    std::ifstream file_;
    size_t size_;
};

/// The unsigned number of `size` bytes at a position. Bytes past the end are left out.
uint32_t bigEndianAt(std::string_view bytes, size_t position, size_t size);
uint32_t littleEndianAt(std::string_view bytes, size_t position, size_t size);

std::string bigEndian(uint32_t number, size_t size);

/// Makes a file longer in its middle.
void insertInto(const std::filesystem::path& path, size_t position, std::string_view bytes);

}  // namespace oclfilter

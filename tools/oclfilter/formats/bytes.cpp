#include "formats/bytes.hpp"

#include <vector>

namespace oclfilter {

FileBytes::FileBytes(const std::filesystem::path& path)
    : file_(path, std::ios::binary), size_(std::filesystem::file_size(path)) {
    if (!file_) {
        throw std::system_error(errno, std::generic_category());
    }
}

std::string FileBytes::at(size_t position, size_t count) {
    std::string bytes(std::min(count, size_ - std::min(position, size_)), '\0');
    file_.seekg(static_cast<std::streamoff>(position))
        .read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return bytes;
}

size_t FileBytes::find(std::string_view bytes, size_t start) {
    constexpr size_t BLOCK = 1 << 20;
    for (; start < size_; start += BLOCK) {
        if (const size_t found = at(start, BLOCK + bytes.size()).find(bytes);
            found != std::string::npos) {
            return start + found;
        }
    }
    return std::string::npos;
}

uint32_t bigEndianAt(std::string_view bytes, size_t position, size_t size) {
    uint32_t number = 0;
    for (const char byte : bytes.substr(std::min(position, bytes.size()), size)) {
        number = number << 8U | static_cast<uint8_t>(byte);
    }
    return number;
}

uint32_t littleEndianAt(std::string_view bytes, size_t position, size_t size) {
    const std::string_view part = bytes.substr(std::min(position, bytes.size()), size);
    return bigEndianAt(std::string(part.rbegin(), part.rend()), 0, size);
}

std::string bigEndian(uint32_t number, size_t size) {
    std::string bytes;
    while (size-- > 0) {
        bytes += static_cast<char>(number >> (8 * size));
    }
    return bytes;
}

void insertInto(const std::filesystem::path& path, size_t position, std::string_view bytes) {
    if (bytes.empty()) {
        return;
    }
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    std::vector<char> block(size_t{1} << 20);
    // The bytes are moved from the end backwards, so that a large file needs no second copy.
    for (size_t end = std::filesystem::file_size(path); end > position;) {
        const auto size = static_cast<std::streamsize>(std::min(block.size(), end - position));
        end -= size;
        file.seekg(static_cast<std::streamoff>(end)).read(block.data(), size);
        file.seekp(static_cast<std::streamoff>(end + bytes.size())).write(block.data(), size);
    }
    file.seekp(static_cast<std::streamoff>(position)) << bytes;
    file.close();
    if (!file) {
        throw std::system_error(errno, std::generic_category());
    }
}

}  // namespace oclfilter

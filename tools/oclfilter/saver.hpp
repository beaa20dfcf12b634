#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>

#include "file_name.hpp"
#include "picture.hpp"

namespace oclfilter {

/// The format that an output's name asks for.
class Saver {
public:
    explicit Saver(FileName name);

    [[nodiscard]] bool holdsPages() const;

    /// Writes the bare pixels of a filtered picture with its metadata, fitted to the format.
    void save(const vips::VImage& pixels, const Picture& original,
              const std::filesystem::path& path) const;

private:
    [[nodiscard]] bool isOneOf(std::initializer_list<const char*> families) const;
    [[nodiscard]] vips::VImage inFittingDepth(const vips::VImage& image,
                                              const Picture& original) const;

    FileName name_;
    const char* operation_;
};

}  // namespace oclfilter

#pragma once

#include "files/fitting.hpp"
#include "files/picture.hpp"

namespace oclfilter {

/// Saves one result of a picture, and keeps as much of the input's metadata as the format can hold.
class Saver {
public:
    /// It keeps references to its arguments, which must outlive it.
    Saver(const FileName& name, const Picture& input, const Result& result)
        : name_(name),
          format_(name),
          input_(input),
          survey_(input.file().survey()),
          result_(result) {}

    /// Takes the bare pixels of all pages, and returns what the file lacks.
    [[nodiscard]] Changes save(const vips::VImage& pixels, const std::filesystem::path& path) const;

private:
    [[nodiscard]] bool keepsMetadata() const { return !name_.hasOption("strip|keep"); }
    [[nodiscard]] vips::VImage withFields(const Fitting& fitted, Changes& changes) const;
    [[nodiscard]] cv::Point2d resolution(Changes& changes) const;
    [[nodiscard]] std::string defaultOptions(const vips::VImage& image) const;
    [[nodiscard]] std::string tiffOptions(const vips::VImage& image) const;
    void write(const vips::VImage& image, const std::string& options,
               const std::filesystem::path& path) const;
    void repackIfBilevel(const vips::VImage& image, const std::filesystem::path& path) const;
    void addWhatLibvipsOmits(const Fitting& fitted, const std::filesystem::path& path) const;
    void compareWithInput(const Fitting& fitted, const std::filesystem::path& path,
                          Changes& changes) const;

    const FileName& name_;
    Format format_;
    const Picture& input_;
    const Survey& survey_;
    const Result& result_;
};

}  // namespace oclfilter

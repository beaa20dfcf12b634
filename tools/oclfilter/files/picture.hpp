#pragma once

#include "files/loader.hpp"
#include "pixels/result.hpp"

namespace oclfilter {

/// How an input should be read.
struct Wishes {
    bool allPages = false;
    cv::Size fitsInto;  ///< If not empty, the picture is only needed at this size.

    /// Replaces the file's own no-data value, with another or with none.
    std::optional<std::optional<double>> noData;
};

/// An input file as its owner sees it: upright, gray or RGB, in a depth that pipelines take.
class Picture {
public:
    Picture(const FileName& name, const Wishes& wishes);
    Picture(const Picture&) = delete;
    Picture& operator=(const Picture&) = delete;

    [[nodiscard]] const Loader& file() const { return file_; }

    /// What a step that changes nothing would give.
    [[nodiscard]] const Result& asRead() const { return asRead_; }

    /// The first page, for its fields.
    [[nodiscard]] const vips::VImage& header() const { return header_; }
    [[nodiscard]] VipsBandFormat storedFormat() const { return storedFormat_; }

    /// What the samples lose as they are read.
    [[nodiscard]] const std::vector<std::string>& losses() const { return losses_; }

    /// Decodes it anew.
    [[nodiscard]] Pages open() const;

    /// Decodes rows of one of its pages, in OpenCV's order of channels.
    void readRows(const vips::VImage& page, int top, cv::Mat& rows) const;

private:
    [[nodiscard]] Samples samplesOf(const vips::VImage& stored,
                                    const vips::VImage& converted) const;
    void measureRange();

    Loader file_;
    Result asRead_;
    vips::VImage header_;
    VipsBandFormat storedFormat_;
    std::vector<std::string> losses_;
};

}  // namespace oclfilter

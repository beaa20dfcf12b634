#pragma once

#include <functional>

#include "files/file_name.hpp"
#include "formats/survey.hpp"

namespace oclfilter {

/// Gives pages by their number. Ask for them in order, and read each once from the top down.
using Pages = std::function<vips::VImage(int)>;

/// Chooses how a file is decoded and which of its pages are, and decodes them as they are stored.
class Loader {
public:
    /// A JPEG that is only wanted at the size `fitsInto` may be decoded smaller.
    Loader(FileName name, bool wantsAllPages, cv::Size fitsInto);

    [[nodiscard]] Pages open() const;

    [[nodiscard]] const FileName& name() const { return name_; }
    [[nodiscard]] const Survey& survey() const { return survey_; }
    [[nodiscard]] int pageCount() const { return pageCount_; }

    /// The size of a page in the file, before any reduction or rotation.
    [[nodiscard]] cv::Size storedSize() const { return storedSize_; }
    [[nodiscard]] bool hasAllPages() const { return pageCount_ == pagesInFile_; }

    /// Says which pages are left out and why, unless the user chose them.
    [[nodiscard]] const std::string& omission() const { return omission_; }

    /// The tags of one of the chosen pages, or null if this is no TIFF.
    [[nodiscard]] const TiffPage* tiffPage(int page) const;

    /// The cause of a failure to decode, in the user's words and with any advice.
    [[nodiscard]] std::string explained(const std::exception& error) const;

private:
    [[nodiscard]] vips::VImage load(const std::string& options) const;
    [[nodiscard]] int optionOr(const std::string& name, int ifAbsent) const;
    [[nodiscard]] bool usesLibtiff() const;
    void choosePages(const vips::VImage& header, bool wantsAll);

    FileName name_;
    std::string operation_;
    std::string options_;
    Survey survey_;
    cv::Size storedSize_;
    int firstPage_ = 0;
    int pageCount_ = 1;
    int pagesInFile_ = 1;
    std::string omission_;
};

/// The class of libvips that reads the file. Refuses one that is no picture.
std::string loaderFor(const FileName& name);

/// Whether this libvips takes a PFM's first row for the top one, although it is the bottom one.
bool turnsPfmOver();

}  // namespace oclfilter

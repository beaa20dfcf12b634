#include "files/loader.hpp"

#include "formats/bytes.hpp"
#include "formats/tiff_rows.hpp"
#include "messages.hpp"
#include "pixels/images.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

using vips::VImage;

constexpr const char* DAMAGE_ADVICE = "; put [fail_on=none] after the name to use what can be read";

/// The strongest reduction for the JPEG decoder that loses no part of a pixel at the edges. It
/// leaves enough reduction to the antialiased resize that the decoder's coarser filter does not
/// show.
int shrinkFor(cv::Size size, cv::Size fitsInto) {
    constexpr int LEFT_TO_THE_RESIZE = 2;
    const int reduction = std::max(size.width / fitsInto.width, size.height / fitsInto.height);
    int shrink = 8;
    while (shrink > 1 && (reduction < LEFT_TO_THE_RESIZE * shrink || size.width % shrink != 0 ||
                          size.height % shrink != 0)) {
        shrink /= 2;
    }
    return shrink;
}

/// libvips would read digits that have no spaces between them as one number.
VImage loadTextPbm(const std::string& text) {
    const Groups header = groupsOf(text, R"(^P1(?:(?:\s|#.*)++\d+){2})");
    std::string spaced = header.empty() ? text : header[0] + '\n';
    for (const char letter : text.substr(std::min(spaced.size(), text.size()))) {
        spaced += {letter, ' '};
    }
    return VImage::ppmload_source(vips::VSource::new_from_memory(spaced.data(), spaced.size()))
        .copy_memory();
}

bool haveOneLayout(const TiffPage& a, const TiffPage& b) {
    const auto layout = [](const TiffPage& page) {
        return std::tie(page.size, page.bands, page.bits, page.sampleFormat, page.photometric,
                        page.orientation, page.extraSamples);
    };
    // Many programs give a profile only to the first page.
    const std::string profile = a.bytesOf(TIFFTAG_ICCPROFILE);
    return layout(a) == layout(b) && a.bytesOf(NO_DATA) == b.bytesOf(NO_DATA) &&
           (profile.empty() || profile == b.bytesOf(TIFFTAG_ICCPROFILE));
}

}  // namespace

std::string loaderFor(const FileName& name) {
    if (FileBytes(name.path).size() == 0) {
        throw std::runtime_error("it is empty");
    }
    const char* operation = vips_foreign_find_load(name.path.c_str());
    if (operation == nullptr) {
        vips_error_clear();
        throw std::runtime_error("it is not a known file format");
    }
    return operation;
}

Loader::Loader(FileName name, bool wantsAllPages, cv::Size fitsInto)
    : name_(std::move(name)), operation_(loaderFor(name_)), firstPage_(optionOr("page", 0)) {
    name_.checkOptions(operation_.c_str());
    survey_ = Survey::of(name_.path, operation_);
    if (!survey_.damage.empty() && !name_.hasOption("fail.on")) {
        throw std::runtime_error(survey_.damage +
                                 (matches(operation_, "Tiff") ? DAMAGE_ADVICE : ""));
    }
    // With a more lenient setting, a damaged JPEG would load with gray in place of its pixels.
    options_ = survey_.drawsHarmlessWarnings ? "fail_on=truncated" : "fail_on=warning";
    // From 8.17 on, libvips refuses a TIFF strip of over 50 MB. It also takes libtiff's warnings
    // about tags for damage, such as the one on cv::imwrite's alpha. Those can be ignored only in a
    // file of strips: a damaged strip is an error, but a damaged tile is only a warning.
    if (tiffPage(0) != nullptr && vips_version(1) >= 17) {
        options_ += tiffPage(0)->isTiled ? ",unlimited" : ",unlimited,fail_on=error";
    }
    const VImage header =
        usesLibtiff() ? TiffReader(name_.path).read(*tiffPage(0)) : load("access=sequential");
    if (loaderOf(header) == "jp2kload" && (header.xoffset() != 0 || header.yoffset() != 0)) {
        throw std::runtime_error(
            "its origin is not zero, and libvips would misread it; convert it "
            "with opj_decompress");
    }
    survey_.add(header);
    const int orientation = fieldOr(header, VIPS_META_ORIENTATION, 1);
    options_ += orientation > 1 ? ",access=random" : ",access=sequential";
    if (matches(operation_, "Jpeg") && !fitsInto.empty()) {
        const cv::Size stored =
            orientation > 4 ? cv::Size(fitsInto.height, fitsInto.width) : fitsInto;
        options_ +=
            ",shrink=" + std::to_string(shrinkFor({header.width(), header.height()}, stored));
    }
    storedSize_ = {header.width(), vips_image_get_page_height(header.get_image())};
    choosePages(header, wantsAllPages);
}

void Loader::choosePages(const VImage& header, bool wantsAll) {
    const std::vector<TiffPage>& tiff = survey_.tiffPages;
    // JPEG 2000 counts its resolutions as pages.
    const int listed = !tiff.empty()                    ? static_cast<int>(tiff.size())
                       : loaderOf(header) == "jp2kload" ? 1
                                                        : fieldOr(header, VIPS_META_N_PAGES, 1);
    pagesInFile_ = std::max(listed, 1 + survey_.hiddenPages);
    if (name_.hasOption("page|n")) {
        const int chosen = optionOr("n", 1);
        pageCount_ = chosen < 0 ? std::max(listed - firstPage_, 1) : chosen;
        return;
    }
    if (pagesInFile_ == 1) {
        return;
    }
    const auto differs = [&](const TiffPage& page) { return !haveOneLayout(page, tiff.front()); };
    const auto odd = std::find_if(tiff.begin(), tiff.end(), differs);
    std::string reason;
    if (listed < pagesInFile_) {
        reason = "libvips reads only the first";
    } else if (!wantsAll) {
        reason = "the output's format holds one page";
    } else if (odd != tiff.end()) {
        reason =
            cv::format("page %td differs from the first in size or kind", odd - tiff.begin() + 1);
    } else {
        try {
            std::ignore = usesLibtiff() ? header : load("n=-1");
            options_ += ",n=-1";
            pageCount_ = listed;
            return;
        } catch (const vips::VError& error) {
            reason = causeOf(error);
        }
    }
    omission_ =
        (pagesInFile_ == 2 ? "page 2 was" : cv::format("pages 2 to %d were", pagesInFile_)) +
        " not filtered: " + reason;
}

VImage Loader::load(const std::string& options) const {
    if (FileBytes file(name_.path); matches(file.at(0, 3), R"(^P1\s)")) {
        return loadTextPbm(file.at(0, file.size()));
    }
    VImage image;
    VImage::call_option_string(
        operation_.c_str(),
        name_.optionsAfter(options_ + (options.empty() ? "" : ",") + options).c_str(),
        VImage::option()->set("filename", name_.path.c_str())->set("out", &image));
    return image;
}

Pages Loader::open() const {
    if (usesLibtiff()) {
        return [this, reader = TiffReader(name_.path)](int page) {
            const TiffPage* tags = tiffPage(page);
            if (tags == nullptr || !haveOneLayout(*tags, *tiffPage(0))) {
                throw std::runtime_error("the chosen pages are not all there, or not alike");
            }
            const VImage image = reader.read(*tags);
            return tags->orientation > 1 ? image.copy_memory() : image;
        };
    }
    VImage all = load("");
    if (loaderOf(all) == "ppmload" && all.format() == VIPS_FORMAT_FLOAT && turnsPfmOver()) {
        all = all.copy_memory().flipver();
    }
    return [all, height = all.height() / pageCount_](int page) {
        return all.crop(0, page * height, all.width(), height);
    };
}

const TiffPage* Loader::tiffPage(int page) const {
    const size_t index = firstPage_ + page;
    return index < survey_.tiffPages.size() ? &survey_.tiffPages[index] : nullptr;
}

bool Loader::usesLibtiff() const {
    return tiffPage(0) != nullptr && needsLibtiff(*tiffPage(0)) && !name_.hasOption("subifd");
}

int Loader::optionOr(const std::string& name, int ifAbsent) const {
    const Groups option = groupsOf(name_.options, R"((?:^|,)\s*)" + name + R"(\s*=\s*(-?\d{1,9}))");
    return option.empty() ? ifAbsent : std::stoi(option[1]);
}

std::string Loader::explained(const std::exception& error) const {
    const bool mayGoOn = matches(operation_, "Jpeg|Png|Tiff") && !usesLibtiff() &&
                         !name_.hasOption("fail.on") && !name_.isSpooled();
    return replaced(causeOf(error), R"(\s+\z)", "") + (mayGoOn ? DAMAGE_ADVICE : "");
}

bool turnsPfmOver() {
    static const bool TURNS = [] {
        // The bottom row is 0, and the top one is not.
        static const std::string FILE("Pf\n1 2\n-1\n\0\0\0\0\1\1\1\1", 18);
        const VImage image =
            VImage::ppmload_source(vips::VSource::new_from_memory(FILE.data(), FILE.size()));
        return image(0, 0).front() == 0;
    }();
    return TURNS;
}

}  // namespace oclfilter

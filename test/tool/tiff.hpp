#pragma once

#include <tiffio.h>

#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <opencv2/core.hpp>

/// TIFFs as other programs than libvips write and read them.
namespace oclfilter::test {

enum MapTag : uint16_t {
    PIXEL_SCALE = 33550,
    TIE_POINTS = 33922,
    TRANSFORMATION = 34264,
    GEO_KEYS = 34735,
    GDAL_METADATA = 42112,
    NO_DATA = 42113
};

class Tiff {
public:
    Tiff(const char* path, const char* mode) {
        TIFFSetWarningHandler(nullptr);
        file_.reset(TIFFOpen(path, mode));
        if (!file_) {
            throw std::runtime_error(std::string("cannot open ") + path);
        }
    }

    template <class... Values>
    Tiff& set(uint32_t tag, Values... values) {
        EXPECT_EQ(TIFFSetField(file_.get(), tag, values...), 1) << tag;
        return *this;
    }

    template <class T>
    Tiff& setPrivate(uint32_t tag, TIFFDataType type, const T& values) {
        static std::string name = "private";
        const TIFFFieldInfo info{tag, TIFF_VARIABLE2, TIFF_VARIABLE2, type, FIELD_CUSTOM, 1,
                                 1,   name.data()};
        TIFFMergeFieldInfo(file_.get(), &info, 1);
        return set(tag, static_cast<uint32_t>(values.size() + (type == TIFF_ASCII ? 1 : 0)),
                   values.data());
    }

    /// Starts a page whose extra samples are of this kind.
    Tiff& page(cv::Size size, int bands, int bits, int format,
               int photometric = PHOTOMETRIC_MINISBLACK, uint16_t extra = EXTRASAMPLE_UNSPECIFIED) {
        const std::vector<uint16_t> extras(bands - (photometric == PHOTOMETRIC_RGB ? 3 : 1), extra);
        set(TIFFTAG_IMAGEWIDTH, size.width).set(TIFFTAG_IMAGELENGTH, size.height);
        set(TIFFTAG_SAMPLESPERPIXEL, bands)
            .set(TIFFTAG_BITSPERSAMPLE, bits)
            .set(TIFFTAG_SAMPLEFORMAT, format);
        set(TIFFTAG_PHOTOMETRIC, photometric).set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        return set(TIFFTAG_EXTRASAMPLES, extras.size(), extras.data()).set(TIFFTAG_ROWSPERSTRIP, 5);
    }

    Tiff& pageLike(const cv::Mat& pixels, int photometric = PHOTOMETRIC_MINISBLACK,
                   uint16_t extra = EXTRASAMPLE_UNSPECIFIED) {
        const int depth = pixels.depth();
        return page(pixels.size(), pixels.channels(), 8 * CV_ELEM_SIZE1(depth),
                    depth >= CV_32F                      ? SAMPLEFORMAT_IEEEFP
                    : depth == CV_16S || depth == CV_32S ? SAMPLEFORMAT_INT
                                                         : SAMPLEFORMAT_UINT,
                    photometric, extra);
    }

    /// Ends the page with these rows of bytes.
    Tiff& write(const cv::Mat& rows) {
        for (int y = 0; y < rows.rows; ++y) {
            EXPECT_EQ(TIFFWriteScanline(file_.get(), rows.row(y).clone().data, y, 0), 1);
        }
        TIFFWriteDirectory(file_.get());
        return *this;
    }

    template <class T>
    [[nodiscard]] T get(uint32_t tag) const {
        T value{};
        TIFFGetField(file_.get(), tag, &value);
        return value;
    }

    /// Of a private tag, or of the extra samples.
    template <class T, class Count = uint32_t>
    [[nodiscard]] std::vector<T> list(uint32_t tag) const {
        Count count = 0;
        const T* values = nullptr;
        TIFFGetField(file_.get(), tag, &count, &values);
        return {values, values + count};
    }

    [[nodiscard]] std::string text(uint32_t tag) const {
        const TIFFField* field = TIFFFindField(file_.get(), tag, TIFF_ANY);
        if (field != nullptr && TIFFFieldPassCount(field) != 0) {
            const std::vector<char> letters = list<char>(tag);
            return letters.empty() ? "" : letters.data();
        }
        const char* letters = get<const char*>(tag);
        return letters != nullptr ? letters : "";
    }

    /// The stored numbers of a page in strips.
    [[nodiscard]] cv::Mat pixels(int type) const {
        cv::Mat rows(get<int>(TIFFTAG_IMAGELENGTH), get<int>(TIFFTAG_IMAGEWIDTH), type);
        EXPECT_EQ(TIFFScanlineSize(file_.get()), rows.step[0]);
        for (int y = 0; y < rows.rows && !testing::Test::HasFailure(); ++y) {
            TIFFReadScanline(file_.get(), rows.ptr(y), y, 0);
        }
        return rows;
    }

    [[nodiscard]] TIFF* handle() const { return file_.get(); }

private:
    std::unique_ptr<TIFF, decltype(&TIFFClose)> file_{nullptr, TIFFClose};
};

inline cv::Mat randomPixels(int type, double high = 250) {
    cv::Mat pixels(37, 50, type);
    cv::RNG(type).fill(pixels.reshape(1), cv::RNG::UNIFORM, 1, high);
    return pixels;
}

inline double largestError(const cv::Mat& a, const cv::Mat& b) {
    return a.size() == b.size() ? cv::norm(a, b, cv::NORM_INF) : INFINITY;
}

}  // namespace oclfilter::test

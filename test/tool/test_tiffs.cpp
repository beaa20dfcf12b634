// The TIFFs of scientists and map makers keep their numbers, and what those mean.

#include <opencv2/oclfilters.hpp>

#include "tiff.hpp"
#include "tool.hpp"

namespace oclfilter::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Not;

class ToolTiffs : public Tool {
protected:
    /// Takes in.tif through the steps.
    Tiff saved(const std::string& steps) {
        EXPECT_TRUE(succeeds("in.tif out.tif " + steps)) << printed_;
        return {"out.tif", "r"};
    }

    /// Pixels of 30 by 20 metres, whose top left corner lies at 5000 east and 9000 north.
    static Tiff& asMap(Tiff&& tiff, const cv::Mat& pixels, const std::string& noData,
                       uint16_t rasterType = 1) {
        return tiff.pageLike(pixels)
            .setPrivate(PIXEL_SCALE, TIFF_DOUBLE, std::vector<double>{30, 20, 0})
            .setPrivate(TIE_POINTS, TIFF_DOUBLE, std::vector<double>{0, 0, 0, 5000, 9000, 0})
            .setPrivate(GEO_KEYS, TIFF_SHORT,
                        std::vector<uint16_t>{1, 1, 0, 1, 1025, 0, 1, rasterType})
            .setPrivate(
                GDAL_METADATA, TIFF_ASCII,
                std::string(
                    R"(<GDALMetadata><Item name="STATISTICS_MEAN" sample="0">7</Item><Item name="UNITTYPE" sample="0">m</Item></GDALMetadata>)"))
            .setPrivate(NO_DATA, TIFF_ASCII, noData);
    }
};

TEST_F(ToolTiffs, HaveEveryBandFilteredUnlessItIsMarkedAsAlpha) {
    for (const auto& [bands, photometric] : {std::pair(2, PHOTOMETRIC_MINISBLACK),
                                             {3, PHOTOMETRIC_MINISBLACK},
                                             {4, PHOTOMETRIC_MINISBLACK},
                                             {4, PHOTOMETRIC_RGB},
                                             {6, PHOTOMETRIC_RGB},
                                             {70, PHOTOMETRIC_MINISBLACK}}) {
        SCOPED_TRACE(cv::format("%d bands, photometric %d", bands, photometric));
        const cv::Mat pixels = randomPixels(CV_16UC(bands), 60000);
        Tiff("in.tif", "w").pageLike(pixels, photometric).write(pixels);
        cv::Mat expected;
        cv::oclfilters::GaussianBlur(pixels, expected, {}, 2);
        const Tiff result = saved("gaussian:2");
        EXPECT_EQ(largestError(result.pixels(pixels.type()), expected), 0);
        EXPECT_EQ(result.get<uint16_t>(TIFFTAG_PHOTOMETRIC), photometric);
        EXPECT_THAT((result.list<uint16_t, uint16_t>(TIFFTAG_EXTRASAMPLES)),
                    Each(EXTRASAMPLE_UNSPECIFIED));
        EXPECT_EQ(printed_, "");
        // Only red, green and blue are turned round.
        cv::extractChannel(pixels, expected, photometric == PHOTOMETRIC_RGB && bands == 4 ? 2 : 0);
        EXPECT_EQ(largestError(saved("'in[0]'").pixels(CV_16U), expected), 0);
    }
    EXPECT_EQ(filtered("in.tif", "out.png", "in").bands(), 3);
    EXPECT_THAT(printed_, HasSubstr("dropped bands 4 to 70"));
}

TEST_F(ToolTiffs, KeepTheNumbersOfTheirLastBand) {
    const cv::Mat pixels(8, 8, CV_16SC2, cv::Scalar(5000, 250));
    for (const uint16_t kind : {EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_UNASSALPHA}) {
        Tiff("in.tif", "w").pageLike(pixels, PHOTOMETRIC_MINISBLACK, kind).write(pixels);
        const Tiff result = saved("in");
        EXPECT_EQ(largestError(result.pixels(CV_16SC2), pixels), 0);
        EXPECT_THAT((result.list<uint16_t, uint16_t>(TIFFTAG_EXTRASAMPLES)), ElementsAre(kind));
    }
}

TEST_F(ToolTiffs, MayBePremultiplied) {
    for (const auto& [type, white] : {std::pair(CV_32FC4, 1), {CV_16UC4, 60000}, {CV_8UC4, 250}}) {
        const double opaque = type == CV_32FC4 ? 1 : type == CV_8UC4 ? 255 : 65535;
        const cv::Mat pixels(8, 8, type, cv::Scalar(0.04 * white, 0.04 * white, 0, 0.2 * opaque));
        Tiff("in.tif", "w").pageLike(pixels, PHOTOMETRIC_RGB, EXTRASAMPLE_ASSOCALPHA).write(pixels);
        const Tiff result = saved("in");
        EXPECT_LE(largestError(
                      result.pixels(type),
                      cv::Mat(8, 8, type, cv::Scalar(0.2 * white, 0.2 * white, 0, 0.2 * opaque))),
                  1e-7);
        EXPECT_THAT((result.list<uint16_t, uint16_t>(TIFFTAG_EXTRASAMPLES)),
                    ElementsAre(EXTRASAMPLE_UNASSALPHA));
    }
}

TEST_F(ToolTiffs, MayHaveDoublesHalvesOrTwelveBits) {
    const cv::Mat doubles = randomPixels(CV_64FC3) - cv::Scalar::all(100);
    Tiff("in.tif", "wb").pageLike(doubles, PHOTOMETRIC_RGB).write(doubles);
    EXPECT_LE(largestError(saved("in").pixels(CV_64FC3), doubles), 1e-5);
    EXPECT_THAT(printed_, HasSubstr("rounded to 32-bit floats"));
    expectRefusal("oclfilter in.tif in.tif in", "rounded to 32-bit floats");

    cv::Mat halves;
    cv::Mat floats;
    doubles.convertTo(halves, CV_16F);
    halves.convertTo(floats, CV_32F);
    Tiff("in.tif", "w").pageLike(halves, PHOTOMETRIC_RGB).write(halves);
    EXPECT_EQ(largestError(saved("in").pixels(CV_32FC3), floats), 0);

    Tiff("in.tif", "w")
        .page({3, 1}, 1, 12, SAMPLEFORMAT_UINT)
        .write(cv::Mat_<uchar>({1, 5}, {0x12, 0x3f, 0xff, 0x55, 0x50}));
    EXPECT_THAT(cv::Mat_<ushort>(saved("in").pixels(CV_16U)), ElementsAre(0x123, 0xfff, 0x555));
    EXPECT_THAT(printed_, HasSubstr("from 0 to 4095"));
    EXPECT_EQ(filtered("in.tif", "out.png", "in")(2, 0).front(), 65535 / 3);
}

TEST_F(ToolTiffs, MayHaveTilesForEachBand) {
    const cv::Mat pixels = randomPixels(CV_16UC2, 60000);
    {
        Tiff tiff("in.tif", "w");
        tiff.pageLike(pixels)
            .set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_SEPARATE)
            .set(TIFFTAG_TILEWIDTH, 32)
            .set(TIFFTAG_TILELENGTH, 16);
        cv::Mat padded;
        cv::copyMakeBorder(pixels, padded, 0, 11, 0, 14, cv::BORDER_CONSTANT);
        for (int tile = 0; tile < 12; ++tile) {
            cv::Mat part;
            cv::extractChannel(padded(cv::Rect(tile % 2 * 32, tile % 6 / 2 * 16, 32, 16)), part,
                               tile / 6);
            TIFFWriteEncodedTile(tiff.handle(), tile, part.data, 32L * 16 * 2);
        }
    }
    EXPECT_EQ(difference(filtered("in.tif", "out.tif", "in"),
                         VImage::new_from_memory(pixels.data, 4 * pixels.total(), 50, 37, 2,
                                                 VIPS_FORMAT_USHORT)),
              0);
}

TEST_F(ToolTiffs, MayBeLongStacks) {
    const cv::Mat pixels = randomPixels(CV_8UC3, 100);
    {
        Tiff tiff("in.tif", "w");
        for (int page = 0; page < 150; ++page) {
            tiff.pageLike(pixels, PHOTOMETRIC_RGB).write(pixels + cv::Scalar::all(page));
        }
    }
    const Tiff result = saved("'in - minOf(in) + minOf(in) + 1'");
    ASSERT_EQ(TIFFSetDirectory(result.handle(), 149), 1);
    EXPECT_EQ(largestError(result.pixels(CV_8UC3), pixels + cv::Scalar::all(150)), 0);
}

TEST_F(ToolTiffs, KeepTheirPlaceOnTheMap) {
    const cv::Mat heights(40, 60, CV_16S, 700);
    asMap({"in.tif", "wb"}, heights, "-9999").write(heights);
    const Tiff same = saved("gaussian:2");
    EXPECT_EQ(printed_, "");
    EXPECT_THAT(same.list<double>(TIE_POINTS), ElementsAre(0, 0, 0, 5000, 9000, 0));
    EXPECT_THAT(same.list<uint16_t>(GEO_KEYS), ElementsAre(1, 1, 0, 1, 1025, 0, 1, 1));
    EXPECT_EQ(same.text(NO_DATA), "-9999");
    EXPECT_EQ(same.text(GDAL_METADATA),
              R"(<GDALMetadata><Item name="UNITTYPE" sample="0">m</Item></GDALMetadata>)");

    const Tiff moved = saved("crop:10,4,40,32 scale:0.5 pad:1,2,0,0");
    EXPECT_THAT(moved.list<double>(PIXEL_SCALE), ElementsAre(60, 40, 0));
    EXPECT_THAT(moved.list<double>(TIE_POINTS),
                ElementsAre(0, 0, 0, 5000 + 300 - 60, 9000 - 80 + 80, 0));

    EXPECT_THAT(saved("sample:col+row,row").list<double>(TIE_POINTS), testing::IsEmpty());
    EXPECT_THAT(printed_, HasSubstr("dropped the map position"));
    filtered("in.tif", "out.png", "in");
    EXPECT_THAT(printed_, HasSubstr("the map position and the no-data value"));

    // Here the tie is the centre of the first pixel, which a reduction moves.
    asMap({"in.tif", "w"}, heights, "0", 2)
        .setPrivate(TRANSFORMATION, TIFF_DOUBLE, std::vector<double>{3, 1, 0, 50, 1, -3, 0, 90})
        .write(heights);
    const Tiff reduced = saved("fit:30");
    EXPECT_THAT(reduced.list<double>(TIE_POINTS), ElementsAre(0, 0, 0, 5015, 8990, 0));
    EXPECT_THAT(reduced.list<double>(TRANSFORMATION), ElementsAre(6, 2, 0, 52, 2, -6, 0, 89));
}

TEST_F(ToolTiffs, KeepTheirHolesFromBleeding) {
    for (const auto& [type, hole] : {std::pair(CV_16S, "-9999"),
                                     {CV_8U, "0"},
                                     {CV_32F, "nan"},
                                     {CV_32F, "-3.4028234663852886e+38"},
                                     {CV_32S, "2147483647"}}) {
        cv::Mat heights(40, 60, type, 100);
        heights(cv::Rect(20, 10, 20, 20)) = std::stod(hole);
        asMap({"in.tif", "w"}, heights, hole).write(heights);
        for (const std::string steps :
             {"gaussian:3", "median:9 sharpen", "scale:0.5,INTER_AREA blur:5 scale:2,INTER_NEAREST",
              "'0 * in + meanOf(in) + minOf(in) - maxOf(in)'"}) {
            SCOPED_TRACE(steps + " with " + hole);
            const Tiff result = saved(steps);
            cv::Mat expected = heights.clone();
            cv::Mat found = result.pixels(type);
            if (type == CV_32F) {
                cv::patchNaNs(expected, -1);
                cv::patchNaNs(found, -1);
            }
            EXPECT_LE(largestError(found, expected), 1e-3);
            EXPECT_EQ(result.text(NO_DATA), hole);
        }
    }
    EXPECT_EQ(cv::countNonZero(saved("--no-data none 'min(in, 100)'").pixels(CV_32S) != 100), 0);
    const Tiff bytes = saved("--depth 8 'u8(255 + 0 * in)'");
    EXPECT_EQ(bytes.text(NO_DATA), "255");
    EXPECT_EQ(cv::countNonZero(bytes.pixels(CV_8U) == 255), 400);
}

TEST_F(ToolTiffs, KeepHolesApartFromResults) {
    const cv::Mat row = cv::Mat_<ushort>({1, 3}, {0, 5, 900});
    asMap({"in.tif", "w"}, row, "0").write(row);
    EXPECT_THAT(cv::Mat_<ushort>(saved("'in > 100'").pixels(CV_16U)), ElementsAre(65535, 0, 1));
    EXPECT_THAT(printed_, HasSubstr("the no-data value is now 65535"));
    EXPECT_THAT(cv::Mat_<ushort>(saved("'in - 5'").pixels(CV_16U)), ElementsAre(0, 1, 895));
    EXPECT_THAT(cv::Mat_<float>(saved("'in - 5' --depth float").pixels(CV_32F)),
                ElementsAre(0, FLT_MIN, 895));

    const cv::Mat doubles = cv::Mat_<double>({1, 3}, {-DBL_MAX, 5, 5});
    asMap({"in.tif", "w"}, doubles, "-1.7976931348623157e308").write(doubles);
    const Tiff result = saved("dilate:3 erode:3");
    EXPECT_THAT(cv::Mat_<double>(result.pixels(CV_64F)),
                ElementsAre(std::stod(result.text(NO_DATA)), testing::DoubleNear(5, 1e-5),
                            testing::DoubleNear(5, 1e-5)));

    const cv::Mat heights = cv::Mat_<short>({1, 3}, {-9999, -5, 900});
    asMap({"in.tif", "w"}, heights, "-9999").write(heights);
    EXPECT_THAT(cv::Mat_<short>(saved("'select(in > 0, in, -9999)'").pixels(CV_16S)),
                ElementsAre(-9999, -9999, 900));
    EXPECT_EQ(filtered("in.tif", "out.fits", "in")(1, 0).front(), -5);

    // Only a colour whose bands all have the value is a hole.
    const cv::Mat colours = cv::Mat_<cv::Vec3b>({1, 2}, {{0, 0, 0}, {0, 90, 90}});
    Tiff("in.tif", "w")
        .pageLike(colours, PHOTOMETRIC_RGB)
        .setPrivate(NO_DATA, TIFF_ASCII, std::string("0"))
        .write(colours);
    EXPECT_EQ(largestError(saved("blur:3").pixels(CV_8UC3), colours), 0);
}

TEST_F(ToolTiffs, KeepTheSizeOfTheirPixels) {
    const cv::Mat pixels(40, 60, CV_16U, 700);
    const auto writeStack = [&](const char* description) {
        Tiff tiff("in.tif", "w");
        for (int page = 0; page < 3; ++page) {
            tiff.pageLike(pixels)
                .set(TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE)
                .set(TIFFTAG_XRESOLUTION, 4.0)
                .set(TIFFTAG_YRESOLUTION, 2.0);
            tiff.set(TIFFTAG_PAGENAME, std::to_string(page).c_str());
            (page == 0 ? tiff.set(TIFFTAG_IMAGEDESCRIPTION, description) : tiff).write(pixels);
        }
    };
    writeStack("ImageJ=1.54f\nimages=3\nslices=3\nunit=micron\nxorigin=10\n");
    const Tiff half = saved("scale:0.5");
    EXPECT_EQ(printed_, "");
    EXPECT_EQ(half.text(TIFFTAG_IMAGEDESCRIPTION),
              "ImageJ=1.54f\nimages=3\nslices=3\nunit=micron\nxorigin=5\n");
    // Without compression, ImageJ would read the gaps between the pages as pixels.
    EXPECT_NE(half.get<uint16_t>(TIFFTAG_COMPRESSION), COMPRESSION_NONE);
    for (int page = 0; page < 3; ++page) {
        ASSERT_EQ(TIFFSetDirectory(half.handle(), page), 1);
        EXPECT_EQ(half.get<uint16_t>(TIFFTAG_RESOLUTIONUNIT), RESUNIT_NONE);
        EXPECT_EQ(
            cv::Point2f(half.get<float>(TIFFTAG_XRESOLUTION), half.get<float>(TIFFTAG_YRESOLUTION)),
            cv::Point2f(2, 1));
        EXPECT_EQ(half.text(TIFFTAG_PAGENAME), std::to_string(page));
    }
    filtered("in.tif[page=0]", "out.tif", "in");
    EXPECT_THAT(Tiff("out.tif", "r").text(TIFFTAG_IMAGEDESCRIPTION), Not(HasSubstr("images=")));
    expectRefusal("oclfilter 'in.tif[page=0]' in.tif in", "the other pages");

    writeStack(
        R"(<OME><Pixels PhysicalSizeX="0.25" SizeX="60" SizeY="40" SizeZ="3" Type="uint16"/></OME>)");
    EXPECT_EQ(
        saved("scale:0.5 --depth 8").text(TIFFTAG_IMAGEDESCRIPTION),
        R"(<OME><Pixels PhysicalSizeX="0.5" SizeX="30" SizeY="20" SizeZ="3" Type="uint8"/></OME>)");

    photo().copy(VImage::option()->set("xres", 12.0)->set("yres", 6.0)).write_to_file("scan.jpg");
    for (const char* output : {"out.png", "out.tif", "out.jpg"}) {
        const VImage scan = filtered("scan.jpg", output, "scale:0.5");
        EXPECT_NEAR(scan.xres(), 6, 0.03) << output;
        EXPECT_NEAR(scan.yres(), 3, 0.03) << output;
    }
}

TEST_F(ToolTiffs, StayAsCompactAsTheyWere) {
    const VImage xy = VImage::xyz(4000, 3000);
    const VImage fax = (xy[0] % 900 > 20) & (xy[1] % 300 > 20);
    fax.write_to_file("in.tif[bitdepth=1,miniswhite,compression=ccittfax4]");
    EXPECT_EQ(difference(filtered("in.tif", "out.tif", "in"), fax), 0);
    EXPECT_LE(fs::file_size("out.tif"), fs::file_size("in.tif") * 5 / 4);
    const VImage soft = filtered("in.tif", "out.tif", "blur:3");
    EXPECT_EQ(soft(20, 100).front(), 85);
    EXPECT_LE(fs::file_size("out.tif"), 200000);

    photo().write_to_file("in.tif[compression=lzw,tile]");
    const Tiff result = saved("in");
    EXPECT_EQ(result.get<uint16_t>(TIFFTAG_COMPRESSION), COMPRESSION_LZW);
    EXPECT_TRUE(TIFFIsTiled(result.handle()));
}

TEST_F(ToolTiffs, AreNotReplacedWithLess) {
    const cv::Mat first = randomPixels(CV_8U);
    const cv::Mat second = first.rowRange(0, 9);
    Tiff("in.tif", "w").pageLike(first).write(first).pageLike(second).write(second);
    fs::create_hard_link("in.tif", "same.tif");
    expectRefusal("oclfilter in.tif in.tif gaussian:2", "page 2 differs");
    expectRefusal("oclfilter in.tif same.tif gaussian:2", "or give --force");
    EXPECT_TRUE(succeeds("in.tif in.tif gaussian:2 --force"));
    EXPECT_THAT(printed_, HasSubstr("page 2 was not filtered"));

    Tiff("in.tif", "w").pageLike(first).set(TIFFTAG_ARTIST, "Lab 3").write(first);
    EXPECT_TRUE(succeeds("in.tif in.tif gaussian:2")) << printed_;
    EXPECT_EQ(Tiff("in.tif", "r").text(TIFFTAG_ARTIST), "Lab 3");
    Tiff("in.tif", "w")
        .pageLike(first)
        .setPrivate(37724, TIFF_UNDEFINED, std::string("sharp"))
        .write(first);
    expectRefusal("oclfilter in.tif in.tif gaussian:2", "Photoshop's layers");
}

}  // namespace
}  // namespace oclfilter::test

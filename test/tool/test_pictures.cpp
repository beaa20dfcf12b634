// Files as people save them give the picture that their owner sees.

#include "tool.hpp"

namespace oclfilter::test {
namespace {

using ToolPictures = Tool;

constexpr double JPEG_ERROR = 8;

TEST_F(ToolPictures, KeepTheirColoursInEveryFormat) {
    for (const std::string suffix : {".png", ".tif", ".ppm", ".JPG", ".webp"}) {
        const std::string name = "caf\u00e9 [1]" + suffix;
        photo().write_to_file(name.c_str());
        EXPECT_LE(difference(filtered(name, "out" + suffix, "in"), photo()), 2 * JPEG_ERROR)
            << suffix;
    }
    fs::copy_file("in.png", "misnamed.jpg");
    EXPECT_EQ(difference(filtered("misnamed.jpg", "out.png", "in"), photo()), 0);
    photo().colourspace(VIPS_INTERPRETATION_CMYK).write_to_file("cmyk.tif");
    const VImage seen = VImage::new_from_file("cmyk.tif").colourspace(VIPS_INTERPRETATION_sRGB);
    const VImage converted = filtered("cmyk.tif", "out.tif", "in");
    EXPECT_EQ(difference(converted, seen), 0);
    EXPECT_EQ(converted.get_typeof(VIPS_META_ICC_NAME), 0);
}

TEST_F(ToolPictures, AreUprightAndSayItOnce) {
    VImage sideways = photo().rot(VIPS_ANGLE_D270).copy();
    sideways.set(VIPS_META_ORIENTATION, 6);
    sideways.write_to_file("sideways.jpg");
    for (const char* output : {"out.png", "out.tif", "out.jpg[Q=100]"}) {
        const VImage result = filtered("sideways.jpg", output, "in");
        EXPECT_LE(difference(result, photo()), JPEG_ERROR) << output;
        EXPECT_EQ(difference(result.autorot(), result), 0) << output;
    }
}

TEST_F(ToolPictures, KeepTheirDepthOrAreScaledToFit) {
    const std::vector<std::pair<VipsBandFormat, double>> depths{{VIPS_FORMAT_USHORT, 65535},
                                                                {VIPS_FORMAT_FLOAT, 1},
                                                                {VIPS_FORMAT_FLOAT, 255},
                                                                {VIPS_FORMAT_SHORT, 255},
                                                                {VIPS_FORMAT_UINT, 65535}};
    for (const auto& [format, white] : depths) {
        for (const VImage& picture : {photo(), photo()[0]}) {
            SCOPED_TRACE(
                cv::format("format %d, white %g, %d bands", format, white, picture.bands()));
            const VImage deep = (picture * (white / 255)).cast(format);
            labelled(deep, VIPS_INTERPRETATION_MULTIBAND).write_to_file("deep.tif");
            const VImage kept = filtered("deep.tif", "out.tif", "in");
            EXPECT_EQ(kept.format(), format);
            EXPECT_LE(difference(kept, deep), 1e-6);
            EXPECT_LE(difference(filtered("deep.tif", "out.png", "in"), picture * 257), 1);
            EXPECT_LE(difference(filtered("deep.tif", "out.jpg", "in"), picture), JPEG_ERROR);
        }
    }
}

TEST_F(ToolPictures, OfTenBitsFillTheirRange) {
    std::ofstream("ten.pgm") << "P2\n3 1\n1023\n0 341 1023\n";
    const VImage result = filtered("ten.pgm", "out.png", "in");
    EXPECT_EQ(result(1, 0).front(), 65535 / 3);
    EXPECT_EQ(result(2, 0).front(), 65535);
}

TEST_F(ToolPictures, OfLinearLightGetTheirGamma) {
    photo().colourspace(VIPS_INTERPRETATION_scRGB).float2rad().write_to_file("light.hdr");
    EXPECT_LE(difference(filtered("light.hdr", "out.jpg", "in"), photo()), JPEG_ERROR);
    (photo() / 255).write_to_file("float.tif");
    for (const char* input : {"light.hdr", "float.tif", "in.png"}) {
        const VImage light = filtered(input, "out.hdr", "in").rad2float();
        EXPECT_LE(difference(light.colourspace(VIPS_INTERPRETATION_sRGB), photo()), JPEG_ERROR)
            << input;
    }
}

TEST_F(ToolPictures, OfFloatsMayHaveAlphaInAnotherRange) {
    (photo() / 255).bandjoin(204).write_to_file("float.tif");
    EXPECT_LE(difference(filtered("float.tif", "out.png", "in"), photo().bandjoin(204) * 257), 1);
}

TEST_F(ToolPictures, ShowNoFringeFromFaintPixels) {
    const VImage isLeft = VImage::xyz(96, 64)[0] < 48;
    const std::vector<double> red{200, 0, 0, 255};
    labelled(isLeft.ifthenelse(red, std::vector<double>{0, 255, 0, 1}).cast(VIPS_FORMAT_UCHAR),
             VIPS_INTERPRETATION_sRGB)
        .write_to_file("faint.png");
    EXPECT_LT(filtered("faint.png", "out.png", "gaussian:3")(47, 9)[1], 20);
}

TEST_F(ToolPictures, CarryAlphaThroughAChangeOfSize) {
    const VImage isLeft = VImage::xyz(96, 64)[0] < 49;
    labelled(
        isLeft.ifthenelse(std::vector<double>{200, 0, 0, 200}, std::vector<double>{0, 255, 0, 0})
            .cast(VIPS_FORMAT_UCHAR),
        VIPS_INTERPRETATION_sRGB)
        .write_to_file("half.png");
    using Pixel = std::vector<double>;
    EXPECT_EQ(filtered("half.png", "out.png", "scale:0.5,INTER_AREA")(24, 9),
              Pixel({200, 0, 0, 100}));
    const VImage framed =
        filtered("half.png", "out.png", "crop:40,0,20,20 pad:2,2,2,2,white 'white - in'");
    EXPECT_EQ(framed(0, 0), Pixel({0, 0, 0, 255}));
    EXPECT_EQ(framed(2, 2), Pixel({55, 255, 255, 200}));
    EXPECT_EQ(framed(20, 2)[3], 0);
    EXPECT_FALSE(succeeds("half.png out.png '2 * pyrDown(in)'"));
    EXPECT_THAT(printed_, testing::HasSubstr("use a step such as scale:0.5"));
    const VImage shifted = filtered("half.png", "out.png", "sample:col+10,row");
    EXPECT_EQ(shifted(38, 9), Pixel({200, 0, 0, 200}));
    EXPECT_EQ(shifted(39, 9)[3], 0);
    EXPECT_FALSE(succeeds("half.png out.png '2 * sample(in, col + 10, row)'"));
    EXPECT_THAT(printed_, testing::HasSubstr("warps the colours but not the alpha"));
}

TEST_F(ToolPictures, HideTheirColoursAfterAResizeAndFromStatistics) {
    using Pixel = std::vector<double>;
    labelled((VImage::xyz(96, 64)[0] < 48)
                 .ifthenelse(Pixel{200, 90, 30, 255}, Pixel{0, 255, 0, 0})
                 .cast(VIPS_FORMAT_UCHAR),
             VIPS_INTERPRETATION_sRGB)
        .write_to_file("half.png");
    for (const char* steps : {"scale:0.5,INTER_AREA gaussian:3", "'0 * in + meanOf(in)' scale:0.5",
                              "'gaussian(in, 3) - minOf(in) + maxOf(in)' scale:0.5"}) {
        EXPECT_EQ(filtered("half.png", "out.png", steps)(23, 9), Pixel({200, 90, 30, 255}))
            << steps;
    }
}

TEST_F(ToolPictures, AreReadRightOrRefused) {
    std::ofstream("tight.pbm") << "P1\n4 2\n0101\n1100\n";
    EXPECT_EQ(difference(filtered("tight.pbm", "out.png", "in")[0] / 255,
                         VImage::new_matrixv(4, 2, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0)),
              0);
    // A PFM starts with its bottom row.
    const std::string pfm("Pf\n1 2\n-1.0\n\0\0\0\0\0\0\x80\x3f", 20);
    std::ofstream("rows.pfm") << pfm;
    EXPECT_EQ(filtered("rows.pfm", "out.png", "in")(0, 0).front(), 65535);

    std::ofstream("gray.tga") << std::string("\0\0\3\0\0\0\0\0\0\0\0\0\1\0\1\0\x10\x08\x64\xc8",
                                             20);
    expectRefusal("oclfilter gray.tga old.png in", "gray TGA with alpha");

    photo().write_to_file("moved.jp2[lossless]");
    std::string bytes = contentsOf("moved.jp2");
    // The low byte of XOsiz, in the segment that follows the start of the code stream.
    bytes[bytes.find("\xff\x4f\xff\x51") + 19] = 5;
    bytes[bytes.find("ihdr") + 11] -= 5;
    std::ofstream("moved.jp2") << bytes;
    expectRefusal("oclfilter moved.jp2 old.png in", "its origin is not zero");
}

TEST_F(ToolPictures, MayDrawAHarmlessWarningButNotHideDamageBehindIt) {
    photo(200, 400).write_to_file("clean.jpg");
    const VImage expected = filtered("clean.jpg", "clean.png", "in");
    const std::string clean = contentsOf("clean.jpg");
    const size_t scan = clean.rfind("\xff\xda");
    std::string padded = clean;
    padded.insert(scan, 3, '\0');
    // Some phones write 0 for the last coefficient of a sequential scan.
    std::string phone = clean;
    phone[scan + 12] = 0;
    for (std::string bytes : {padded, phone}) {
        std::ofstream("odd.jpg") << bytes;
        EXPECT_EQ(difference(filtered("odd.jpg", "out.png", "in"), expected), 0);
        EXPECT_EQ(printed_, "");
        std::ofstream("odd.jpg") << bytes.erase(scan + 200, 600);
        expectRefusal("oclfilter odd.jpg old.png in", "Corrupt JPEG data");
    }
    EXPECT_EQ(filtered("in.png", "out.jfif", "in").get_string("vips-loader"),
              std::string("jpegload"));
}

TEST_F(ToolPictures, KeepAlphaAndShowNoHiddenColour) {
    const VImage xy = VImage::xyz(96, 64);
    const VImage alpha = (xy[0] * 20 + xy[1] * 10 - 1200).cast(VIPS_FORMAT_UCHAR);
    const std::vector<double> orange{200, 100, 20};
    const VImage plain = photo().new_from_image(orange);
    alpha.ifthenelse(plain, std::vector<double>{0, 255, 255})
        .bandjoin(alpha)
        .write_to_file("junk.png");
    for (const char* steps :
         {"gaussian:0.6", "gaussian:12", "sharpen", "median:9", "dilate:21", "blur:41"}) {
        const VImage result = filtered("junk.png", "out.png", steps);
        EXPECT_EQ(difference(result[3], alpha), 0) << steps;
        const VImage colours = result.extract_band(0, VImage::option()->set("n", 3));
        EXPECT_LE(difference(alpha.ifthenelse(colours, plain), plain), 1) << steps;
    }
    EXPECT_EQ(difference(filtered("junk.png", "out.png", "gray")[1], alpha), 0);
    EXPECT_EQ(
        difference(filtered("junk.png", "out.png", "'merge(in, white - alpha)'")[3], 255 - alpha),
        0);
    EXPECT_THAT(filtered("junk.png", "out.jpg", "in")(0, 0), testing::Each(255));
    EXPECT_THAT(filtered("junk.png", "out.jpg[background=0]", "in")(0, 0), testing::Each(0));
}

TEST_F(ToolPictures, HaveEachPageFilteredAloneOrNamed) {
    photo()
        .join(photo().invert(), VIPS_DIRECTION_VERTICAL)
        .join(photo().fliphor(), VIPS_DIRECTION_VERTICAL)
        .write_to_file("pages.tif[page_height=64]");
    filtered("pages.tif", "out.tif", "gaussian:3");
    EXPECT_EQ(printed_, "");
    for (int page = 0; page < 3; ++page) {
        const std::string choice = cv::format("[page=%d]", page);
        EXPECT_EQ(difference(VImage::new_from_file(("out.tif" + choice).c_str()),
                             filtered("pages.tif" + choice, "one.png", "gaussian:3")),
                  0);
        EXPECT_EQ(printed_, "");
    }
    EXPECT_EQ(difference(filtered("pages.tif", "out.png", "in"), photo()), 0);
    EXPECT_THAT(printed_, HasSubstr("pages 2 to 3 were not filtered"));

    photo(600, 300).write_to_file("unequal.tif[pyramid,tile]");
    EXPECT_EQ(difference(filtered("unequal.tif", "out.tif", "in"), photo(600, 300)), 0);
    EXPECT_THAT(printed_, testing::AllOf(HasSubstr("not filtered"), HasSubstr("differs")));
}

TEST_F(ToolPictures, SurviveAPfm) {
    ASSERT_TRUE(succeeds("in.png colour.pfm in") && succeeds("in.png gray.pfm 'in[1]'"));
    EXPECT_EQ(difference(filtered("colour.pfm", "out.tif", "'round(in * 255)'"), photo()), 0);
    EXPECT_EQ(difference(filtered("gray.pfm", "out.tif", "'round(in * 255)'")[0], photo()[1]), 0);
    EXPECT_LE(difference(filtered("colour.pfm", "out.png", "in") / 257, photo()), 0.01);
}

TEST_F(ToolPictures, MayBeTiffsThatDoNotNameTheirAlpha) {
    const VImage rgba = photo().bandjoin(255);
    rgba.write_to_file("named.tif");
    // This turns the entry for ExtraSamples into one for a private tag, as if it were not there.
    std::string bytes = contentsOf("named.tif");
    const std::string entry("\x52\x01\x03\x00\x01\x00\x00\x00", 8);
    std::ofstream("unnamed.tif") << bytes.replace(bytes.rfind(entry), 2, "\xe8\xfd");
    EXPECT_EQ(difference(filtered("unnamed.tif", "out.png", "in"), rgba), 0);
}

TEST_F(ToolPictures, MayBeTiffsOfOneLargeStrip) {
    const VImage noise = VImage::gaussnoise(8000, 7000).cast(VIPS_FORMAT_UCHAR).copy_memory();
    noise.write_to_file("strip.tif[compression=packbits,tile_height=7008]");
    EXPECT_EQ(difference(filtered("strip.tif", "out.v", "in"), noise), 0);
}

TEST_F(ToolPictures, LoseTheirGainMap) {
    VImage hdr = photo();
    vips_image_set_blob_copy(hdr.get_image(), "gainmap-data", "sharp", 5);
    hdr.set("maker", "kept");
    hdr.write_to_file("hdr.v");
    const VImage blurred = filtered("hdr.v", "out.v", "gaussian:9");
    EXPECT_EQ(blurred.get_typeof("gainmap-data"), 0);
    EXPECT_STREQ(blurred.get_string("maker"), "kept");
}

TEST_F(ToolPictures, AreTheSameInManyStrips) {
    photo(700, 5000).write_to_file("tall.jpg");
    const std::string steps = "gaussian:10 'in + row / 100'";
    const VImage whole = filtered("tall.jpg", "whole.tif", steps);
    for (const char* output : {"out.png", "out.png[interlace]", "out.tif[tile,pyramid]"}) {
        EXPECT_EQ(difference(filtered("tall.jpg", output, steps + " --memory 4MB"), whole), 0)
            << output;
    }
}

}  // namespace
}  // namespace oclfilter::test

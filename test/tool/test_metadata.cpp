// What a file holds beside its pixels is kept, brought up to date, or named as dropped.

#include <lcms2.h>
#include <zlib.h>

#include "tool.hpp"

namespace oclfilter::test {
namespace {

using namespace std::string_literals;
using testing::Not;

std::string bigEndian(size_t number, int size) {
    std::string bytes;
    while (size-- > 0) {
        bytes += static_cast<char>(number >> (8 * size));
    }
    return bytes;
}

std::string segment(char marker, const std::string& data) {
    return "\xff"s + marker + bigEndian(data.size() + 2, 2) + data;
}

std::string chunk(const std::string& typeAndData) {
    return bigEndian(typeAndData.size() - 4, 4) + typeAndData +
           bigEndian(
               crc32(0, reinterpret_cast<const Bytef*>(typeAndData.data()), typeAndData.size()), 4);
}

/// As in Kodak's own, the illuminant is a little off D50, for which libpng will not write it.
std::string proPhotoProfile() {
    const cmsCIExyYTRIPLE primaries{{0.7347, 0.2653, 1}, {0.1596, 0.8404, 1}, {0.0366, 0.0001, 1}};
    cmsToneCurve* curve = cmsBuildGamma(nullptr, 1.8);
    const std::array curves{curve, curve, curve};
    cmsHPROFILE profile = cmsCreateRGBProfile(cmsD50_xyY(), &primaries, curves.data());
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile, nullptr, &size);
    std::string bytes(size, '\0');
    cmsSaveProfileToMem(profile, bytes.data(), &size);
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    --bytes[79];
    return bytes;
}

class ToolMetadata : public Tool {
protected:
    static void writeJpeg(const std::string& segments, const std::string& trailer = "") {
        photo().write_to_file("in.jpg[strip]");
        const std::string bare = contentsOf("in.jpg");
        std::ofstream("in.jpg") << bare.substr(0, 2) + segments + bare.substr(2) + trailer;
    }

    static void writePng(const std::string& chunks) {
        photo().write_to_file("in.png[strip]");
        std::string bytes = contentsOf("in.png");
        std::ofstream("in.png") << bytes.insert(33, chunks);
    }

    /// As a viewer shows it, which reads its profile.
    static VImage seen(const VImage& image) {
        return image.icc_transform("srgb",
                                   VImage::option()->set("embedded", true)->set("depth", 8));
    }
};

TEST_F(ToolMetadata, LeavesNoSharpCopy) {
    photo(16, 8).write_to_file("small.jpg[strip]");
    const std::string small = contentsOf("small.jpg");
    char* encoded = g_base64_encode(reinterpret_cast<const guchar*>(small.data()), small.size());
    const std::string base64 = encoded;
    g_free(encoded);
    const auto resource = [](int id, const std::string& data) {
        return "8BIM" + bigEndian(id, 2) + "\0\0"s + bigEndian(data.size(), 4) + data +
               std::string(data.size() % 2, '\0');
    };
    const auto xmp = [](const std::string& description) {
        return segment(
            '\xe1',
            "http://ns.adobe.com/xap/1.0/\0<x:xmpmeta><rdf:Description dc:rights='kept' tiff:Orientation='6' "s +
                description + "</rdf:Description></x:xmpmeta>");
    };
    // An EXIF block whose only tag is a maker's note.
    const std::string exif =
        "Exif\0\0MM\0*\0\0\0\x08\0\1\x87\x69\0\4\0\0\0\1\0\0\0\x1a\0\0\0\0\0\1\x92\x7c\0\7"s +
        bigEndian(small.size() + 4, 4) + "\0\0\0\x2c\0\0\0\0kept"s + small;
    for (const std::string& segments :
         {segment('\xed', "Photoshop 3.0\0"s + resource(1036, std::string(28, '\0') + small) +
                              resource(1028, "\x1c\2\x74\0\4kept"s)),
          xmp("><xap:Thumbnails><rdf:li><xapGImg:image>" + base64 +
              "</xapGImg:image></rdf:li></xap:Thumbnails>"),
          xmp("GImage:Data=\"" + base64 + "\">"), segment('\xe1', exif)}) {
        writeJpeg(segments);
        for (const char* output : {"out.tif", "out.png", "out.webp", "in.jpg"}) {
            filtered("in.jpg", output, "gaussian:20");
            EXPECT_THAT(printed_, HasSubstr("the thumbnail"));
            const std::string bytes = contentsOf(output);
            for (const std::string& gone : {small, base64, "tiff:Orientation"s}) {
                EXPECT_EQ(bytes.find(gone), std::string::npos) << output;
            }
        }
        EXPECT_THAT(contentsOf("in.jpg"), HasSubstr("kept"));
    }
}

TEST_F(ToolMetadata, ThatWouldBeLostKeepsAnInputFromBeingReplaced) {
    const auto index = [](const std::string& kind) {
        return segment('\xe2', "MPF\0MM\0*\0\0\0\x08\0\1\xb0\x02\0\7\0\0\0\x20\0\0\0\x1a\0\0\0\0"s +
                                   std::string(16, '\0') + kind + std::string(12, '\0'));
    };
    writeJpeg(index("\0\0\0\0"s));
    expectRefusal("oclfilter in.jpg in.jpg gray", "a gain map or a depth map");
    writeJpeg("", "ftypmp42");
    expectRefusal("oclfilter in.jpg in.jpg gray", "a phone's video");
    writeJpeg("", contentsOf("in.jpg").substr(0, fs::file_size("in.jpg") - 8));
    expectRefusal("oclfilter in.jpg in.jpg gray", "the data after the picture");
    writeJpeg(segment('\xed', "Photoshop 3.0\0"s) + segment('\xed', "Photoshop 3.0\0"s));
    expectRefusal("oclfilter in.jpg in.jpg gray", "a part of the Photoshop data");
    std::ofstream("labels.png") << "\x89PNG\r\n\x1a\n" +
                                       chunk("IHDR\0\0\0\1\0\0\0\1\x08\3\0\0\0"s) +
                                       chunk("PLTErgb") +
                                       chunk("IDAT\x78\x9c\x63\x60\0\0\0\2\0\1"s) + chunk("IEND");
    expectRefusal("oclfilter labels.png labels.png in", "the palette");
    std::ofstream("two.pgm") << "P5 1 1 255\naP5 1 1 255\nb";
    expectRefusal("oclfilter two.pgm two.pgm in", "the further pictures");
    std::ofstream("two.pgm") << "P5 1 1 255\na";
    std::ofstream("two.pmw") << "1\n0\n0\n-1\n0\n0\n";
    expectRefusal("oclfilter two.pgm two.pgm scale:2", "the world file");
    writeJpeg(segment('\xe1', "FLIR\0"s));
    expectRefusal("oclfilter in.jpg in.jpg gray", "APP1 block");
    writePng(chunk("acTL\0\0\0\3\0\0\0\0"s));
    expectRefusal("oclfilter in.png in.png gray", "pages 2 to 3 were not filtered");
    photo().colourspace(VIPS_INTERPRETATION_CMYK).write_to_file("print.tif");
    expectRefusal("oclfilter print.tif print.tif sharpen", "CMYK");
    photo().write_to_file("flat.png");
    expectRefusal("oclfilter print.tif flat.png --with flat.png 'in / in1'",
                  "it is a further input");

    writeJpeg(index("\0\1\0\2"s) + segment('\xfe', "a comment"));
    EXPECT_TRUE(succeeds("in.jpg in.jpg gray")) << printed_;
    EXPECT_THAT(contentsOf("in.jpg"), HasSubstr(segment('\xfe', "a comment")));
    for (const char* name : {"light.hdr", "plain.bmp"}) {
        filtered("flat.png", name, "in");
        filtered(name, name, "sharpen");
    }
    photo().write_to_file("exact.webp[lossless]");
    EXPECT_EQ(difference(filtered("exact.webp", "exact.webp", "in"), photo()), 0);
}

TEST_F(ToolMetadata, ThatAFormatCannotHoldIsNamedInOneLine) {
    const std::string text = chunk("tEXtCreation Time\0today"s);
    writePng(text);
    filtered("in.png", "out.png", "sharpen");
    EXPECT_EQ(printed_, "");
    EXPECT_THAT(contentsOf("out.png"), HasSubstr(text));
    filtered("in.png", "out.jpg", "'merge(in, white / 2)' --depth 16");
    EXPECT_EQ(printed_,
              "oclfilter: in.png to out.jpg: dropped the alpha and the comments; its samples were "
              "scaled from 0..65535 to 8 bits\n");
    filtered("in.png", "out.png[strip]", "sharpen");
    EXPECT_EQ(printed_, "");
    EXPECT_THAT(contentsOf("out.png"), Not(HasSubstr("today")));
}

TEST_F(ToolMetadata, KeepsAProfileOrConvertsFromIt) {
    const std::string profile = proPhotoProfile();
    writeJpeg(segment('\xe2', "ICC_PROFILE\0\1\1"s + profile));
    const VImage original = VImage::new_from_file("in.jpg");
    for (const char* output : {"out.png", "out.tif", "out.webp", "out.jpg"}) {
        EXPECT_TRUE(blobOf(filtered("in.jpg", output, "sharpen"), VIPS_META_ICC_NAME) == profile)
            << output;
        EXPECT_EQ(printed_, "");
    }
    EXPECT_LE(difference(filtered("in.jpg", "out.ppm", "in"), seen(original)), 1);
    EXPECT_THAT(printed_, HasSubstr("converted to sRGB"));
    EXPECT_THAT(printed_, Not(HasSubstr("dropped")));

    const VImage three = seen(filtered("in.jpg", "three.png", "gray 'merge(in, in, in)'"));
    for (const char* output : {"one.png", "one.tif"}) {
        const VImage one = filtered("in.jpg", output, "gray");
        EXPECT_EQ(one.bands(), 1);
        EXPECT_LE(difference(seen(one), three), 1);
    }
    EXPECT_LE(difference(filtered("in.jpg", "one.pgm", "gray"), three[0]), 1);
    EXPECT_LE(difference(seen(filtered("one.png", "back.png", "'merge(in, in, in)'")), three), 1);
}

TEST_F(ToolMetadata, TurnsTagsForColoursIntoAProfile) {
    const VImage light = labelled(photo() / 255, VIPS_INTERPRETATION_scRGB);
    writePng(chunk("gAMA" + bigEndian(100000, 4)));
    EXPECT_LE(difference(seen(filtered("in.png", "out.tif", "in")),
                         light.colourspace(VIPS_INTERPRETATION_sRGB)),
              1);

    // In the PQ curve, 0.58 is the white of a page and 0.43 is a quarter of its light.
    labelled(
        (VImage::black(16, 16, VImage::option()->set("bands", 3)) + 112).cast(VIPS_FORMAT_UCHAR),
        VIPS_INTERPRETATION_sRGB)
        .write_to_file("hdr.avif[lossless,strip]");
    std::string bytes = contentsOf("hdr.avif");
    const size_t box = bytes.find("colrnclx");
    ASSERT_NE(box, std::string::npos);
    std::ofstream("hdr.avif") << bytes.replace(box + 8, 4, "\0\x09\0\x10"s);
    EXPECT_NEAR(seen(filtered("hdr.avif", "out.png", "in")).avg(), 136, 3);
    EXPECT_EQ(printed_, "");
    EXPECT_THAT(contentsOf("out.png"), HasSubstr(chunk("cICP\x09\x10\0\1"s)));
    EXPECT_NEAR(seen(filtered("hdr.avif", "out.jpg", "in")).avg(), 136, 3);
    EXPECT_THAT(printed_, HasSubstr("dropped the HDR tags"));
}

}  // namespace
}  // namespace oclfilter::test

// Whole jobs from the shell.

#include <regex>

#include <opencv2/imgproc.hpp>
#include <opencv2/oclfilters.hpp>

#include "samples/jobs.hpp"
#include "tiff.hpp"
#include "tool.hpp"

namespace oclfilter::test {
namespace {

using cv::oclfilters::Pipeline;
using testing::ElementsAre;

class ToolJobs : public Tool {
protected:
    /// The command of docs/tool.md that names this file of steps, which is put where it expects it.
    bool succeedsAsInTheManual(const std::string& stepsFile) {
        fs::create_directory("samples");
        fs::copy(SOURCE_DIR "/samples/steps", "samples/steps");
        const std::string manual =
            std::regex_replace(contentsOf(SOURCE_DIR "/docs/tool.md"), std::regex(R"(\\\n)"), "");
        std::smatch command;
        return std::regex_search(manual, command,
                                 std::regex("\n    oclfilter (.*" + stepsFile + ".*)")) &&
               succeeds(command.str(1));
    }

    static cv::Mat matOf(const VImage& image, int type) {
        const VImage whole = image.copy_memory();
        return cv::Mat(whole.height(), whole.width(), type, const_cast<void*>(whole.data()))
            .clone();
    }
};

TEST_F(ToolJobs, ScanAPage) {
    const VImage xy = VImage::xyz(480, 320);
    (xy[1] % 16 < 3).ifthenelse(photo(480, 320) >> 2, photo(480, 320)).write_to_file("photo.jpg");
    ASSERT_TRUE(succeedsAsInTheManual("scanner.txt")) << printed_;
    cv::Mat input;
    cv::cvtColor(matOf(VImage::new_from_file("photo.jpg"), CV_8UC3), input, cv::COLOR_RGB2BGR);
    Pipeline scanner = Pipeline::parse(jobs::SCANNER);
    scanner.set("x0", 0.1);
    scanner.set("y0", 0.08);
    cv::Mat expected;
    scanner.apply(input, expected);
    EXPECT_EQ(largestError(matOf(VImage::new_from_file("scan.png"), CV_8U), expected), 0);
}

TEST_F(ToolJobs, FindSpotsOnASlide) {
    const cv::Mat slide = randomPixels(CV_16UC2, 9000);
    const cv::Mat flat = randomPixels(CV_16UC2, 900) + cv::Scalar::all(20000);
    Tiff("slide.tif", "w").pageLike(slide).write(slide);
    Tiff("flat.tif", "w").pageLike(flat).write(flat);
    ASSERT_TRUE(succeedsAsInTheManual("microscopy.txt")) << printed_;
    std::vector<cv::Mat> expected;
    Pipeline::parse(jobs::MICROSCOPY).apply(std::vector{slide, flat}, expected);
    EXPECT_EQ(largestError(Tiff("spots.tif", "r").pixels(CV_8UC2), expected[0]), 0);
    EXPECT_EQ(largestError(Tiff("mask.tif", "r").pixels(CV_8UC2), expected[1]), 0);
}

TEST_F(ToolJobs, GiveOneFlatFieldToEachPageOrOneToEach) {
    const VImage stack = photo().join(photo().invert(), VIPS_DIRECTION_VERTICAL);
    stack.write_to_file("stack.tif[page_height=64]");
    for (const char* further : {"in.png", "stack.tif"}) {
        filtered("stack.tif", "out.tif",
                 "'max(in, in1 + 0 * meanOf(in1))' --with " + std::string(further));
        const VImage brighter = (photo() > 127).ifthenelse(photo(), photo().invert());
        EXPECT_EQ(difference(VImage::new_from_file("out.tif[page=1]"),
                             further[0] == 'i' ? brighter : photo().invert()),
                  0);
    }
    expectRefusal("oclfilter in.png out.tif 'in - in1' --with stack.tif", "it has several pages");
}

TEST_F(ToolJobs, ReadStepsFromFilesAsPeopleSaveThem) {
    const VImage expected = filtered("in.png", "out.png", "gray gaussian:2,1 '(in - 100) * 3' abs");
    const std::string lines =
        "# Soft\ngray\n\ngaussian:s, 1  # It's wide.\nparam k = 7\nabs = (in - 100) *\n  k\nabs\n";
    for (const std::string& text :
         {lines,
          "\ufeff" +
              std::regex_replace(lines.substr(0, lines.size() - 1), std::regex("\n"), " \r\n"),
          std::string("param s = 9; param k = 1\ngray gaussian:s,1 '(in - 100) * k'"),
          "\xff\xfe" + std::regex_replace("(gaussian(gray(in), s, 1) - 100) * k", std::regex("."),
                                          std::string("$&\0", 3))}) {
        std::ofstream("steps.txt") << text;
        EXPECT_EQ(difference(filtered("in.png", "out.png",
                                      "--steps-file steps.txt --set k=3 --set 's = 2' abs"),
                             expected),
                  0)
            << text;
    }
    std::ofstream("steps.txt") << "gray\n\na = in\na + gausian(a, 2)\n";
    expectRefusal("oclfilter in.png new.png --steps-file steps.txt", "steps.txt: line 4");
}

TEST_F(ToolJobs, ChooseADepthAndABorder) {
    EXPECT_EQ(difference(filtered("in.png", "deep.png", "in --depth 16"), photo() * 257), 0);
    EXPECT_EQ(difference(filtered("deep.png", "out.png", "in --depth 8"), photo()), 0);
    EXPECT_EQ(difference(filtered("deep.png", "out.png", "'u8(in / 257)' --depth 8"), photo()), 0);
    EXPECT_EQ(
        difference(filtered("in.png", "out.tif", "'in - 99.5' --depth float"), photo() - 99.5), 0);
    EXPECT_EQ(difference(filtered("deep.png", "out.png", "'u8(in / 257)'"), photo()), 0);
    EXPECT_EQ(filtered("deep.png", "out.png", "gray 'threshold:otsu(in)'").max(), 65535);
    EXPECT_EQ(
        difference(
            filtered("in.png", "out.png", "fit:48 cvtColor:COLOR_BGR2HSV gray clahe:2"),
            filtered("in.png", "out.png", "fit:48 u8 cvtColor:COLOR_BGR2HSV gray u8 clahe:2")),
        0);
    photo().bandjoin(51).write_to_file("faint.png");
    EXPECT_EQ(filtered("faint.png", "out.png", "in --depth 16")(0, 0)[3], 51 * 257);
    EXPECT_FLOAT_EQ(filtered("faint.png", "out.tif", "in --depth float")(0, 0)[3], 0.2);

    for (const auto& [border, column] :
         {std::pair("replicate", 0), {"reflect", 8}, {"BORDER_REFLECT_101", 9}}) {
        EXPECT_EQ(
            filtered("in.png", "out.png", "'in.at(-9, 0)' --border " + std::string(border))(0, 0),
            photo()(column, 0));
    }
    EXPECT_THAT(filtered("in.png", "out.png", "'in.at(-9, 0)' --border constant")(0, 0),
                testing::Each(0));
}

TEST_F(ToolJobs, GoThroughPipesAndLeaveNothingBehind) {
    const VImage expected = filtered("in.png", "out.png", "'maxOf(in) - in'");
    fs::create_directory("tmp");
    ASSERT_TRUE(
        shellSucceeds("export TMPDIR=tmp; cat in.png | oclfilter - - in --format tif --explain | "
                      "oclfilter - - 'maxOf(in) - in' >piped"))
        << printed_;
    EXPECT_EQ(difference(VImage::tiffload("piped"), expected), 0);
    ASSERT_TRUE(
        shellSucceeds("TMPDIR=tmp bash -c 'oclfilter <(cat in.png) out.png --with <(cat in.png) "
                      "\"maxOf(in) - in1\"'"))
        << printed_;
    EXPECT_EQ(difference(VImage::new_from_file("out.png"), expected), 0);
    expectRefusal("TMPDIR=tmp oclfilter in.png - gray >/dev/full",
                  "cannot write standard output: No space");
    EXPECT_THAT(filesIn("tmp"), ElementsAre());
}

TEST_F(ToolJobs, FitAPicture) {
    for (const auto& [step, size] : {std::pair("fit:48", cv::Size(48, 32)),
                                     {"fit:48x16", {24, 16}},
                                     {"fit:500", {96, 64}},
                                     {"crop:0,0,96,1 fit:9", {9, 1}}}) {
        const VImage result = filtered("in.png", "out.png", step);
        EXPECT_EQ(cv::Size(result.width(), result.height()), size) << step;
    }
    (VImage::xyz(730, 73)[0] % 2 == 0).bandjoin(100).write_to_file("stripes.png");
    const VImage flat = filtered("stripes.png", "out.png", "fit:100").crop(3, 0, 94, 10);
    EXPECT_LE((flat - std::vector<double>{127.5, 100}).abs().max(), 1.5);

    VImage sideways = photo(1600, 800).copy();
    sideways.set(VIPS_META_ORIENTATION, 6);
    sideways.write_to_file("large.jpg");
    const VImage quick = filtered("large.jpg", "out.png", "fit:50x200 --explain");
    EXPECT_THAT(printed_, HasSubstr("large.jpg: 100x200,"));
    EXPECT_LE(difference(quick, filtered("large.jpg[shrink=1]", "out.png", "fit:50x200")), 2);
}

TEST_F(ToolJobs, RunABatchOnSeveralCoresWithAFolderForEachResult) {
    for (int i = 0; i < 12; ++i) {
        photo(40 + i, 30).write_to_file(cv::format("%d.tif", i).c_str());
    }
    fs::resize_file("5.tif", 100);
    EXPECT_FALSE(
        succeeds("--jobs 4 --out-dir a --also b --format .png --steps 'white - in, in[1]' *.tif"));
    EXPECT_THAT(printed_, testing::MatchesRegex("oclfilter: cannot read 5.tif: [^\n]*\n"));
    for (const int i : {0, 4, 6, 11}) {
        EXPECT_EQ(difference(VImage::new_from_file(cv::format("a/%d.png", i).c_str()),
                             photo(40 + i, 30).invert()),
                  0);
        EXPECT_EQ(difference(VImage::new_from_file(cv::format("b/%d.png", i).c_str()),
                             photo(40 + i, 30)[1]),
                  0);
    }
    EXPECT_EQ(filesIn("b").size(), 11);
    EXPECT_TRUE(succeeds("--out-dir a --force --steps 'white - in' a/*.png")) << printed_;
    EXPECT_EQ(difference(VImage::new_from_file("a/0.png"), photo(40, 30)), 0);
}

TEST_F(ToolJobs, HaveEachOptionInTheManualsAndTheCompletions) {
    ASSERT_TRUE(shellSucceeds(
        R"(bash -c '. "$0"; _oclfilter oclfilter -- x; echo "${COMPREPLY[@]}"' )" SOURCE_DIR
        "/tools/oclfilter/shell/oclfilter.bash"));
    std::istringstream options(printed_);
    const std::string page = std::regex_replace(
        contentsOf(SOURCE_DIR "/tools/oclfilter/shell/oclfilter.1"), std::regex(R"(\\-)"), "-");
    int count = 0;
    for (std::string option; options >> option; ++count) {
        EXPECT_THAT(page, HasSubstr(option));
        EXPECT_THAT(contentsOf(SOURCE_DIR "/docs/tool.md"), HasSubstr(option));
    }
    EXPECT_GE(count, 20);
    ASSERT_TRUE(shellSucceeds("oclfilter --complete-after=--depth"));
    EXPECT_EQ(printed_, "8\n16\nfloat\n");
}

}  // namespace
}  // namespace oclfilter::test

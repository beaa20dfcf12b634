// Steps and options.

#include <regex>

#include <opencv2/oclfilters.hpp>

#include "tool.hpp"

namespace oclfilter::test {
namespace {

using ToolSteps = Tool;

TEST_F(ToolSteps, AreOnePipelineOnBgr) {
    const VImage bgr = VImage::bandjoin({photo()[2], photo()[1], photo()[0]}).copy_memory();
    cv::Mat result;
    cv::oclfilters::Pipeline::parse("g = gaussian(gray(in), 2, 1);  (g - 100) * 3")
        .apply(cv::Mat(64, 96, CV_8UC3, const_cast<void*>(bgr.data())), result);
    const VImage expected =
        VImage::new_from_memory(result.data, result.total(), 96, 64, 1, VIPS_FORMAT_UCHAR);
    for (const char* steps :
         {"gray gaussian:2,1 'in - 100' 'in * 3'",
          "'gray(in)' 'gaussian(in, 2, 1)' 'param k = 100; in - k' 'param k = 3; in * k'",
          "' gray\u00a0gaussian : 2, 1 ' '(in \u2212 100) * 3'",
          "--steps \"gray:GRAY_BT601 gaussian:2,1 '(in - 100) * 3'\"",
          "gray gaussian:2,1 -- '-3 * (100 - in)'",
          "--steps gray --steps gaussian:2,1 --steps '(in - 100) * 3'"}) {
        EXPECT_EQ(difference(filtered("in.png", "out.png", steps), expected), 0) << steps;
    }
    EXPECT_EQ(difference(filtered("in.png", "out.png", "'in[0]'"), photo()[2]), 0);
}

TEST_F(ToolSteps, InTheHelpAllRun) {
    ASSERT_TRUE(succeeds("--help"));
    const std::string help = printed_.substr(printed_.find("For example:"));
    const std::regex example(R"(\n  \S.*\S   +(\S.*))");
    int count = 0;
    for (std::sregex_iterator found(help.begin(), help.end(), example), end; found != end;
         ++found, ++count) {
        EXPECT_TRUE(succeeds("in.png out.png " + found->str(1))) << printed_;
    }
    EXPECT_GE(count, 16);
}

TEST_F(Tool, TestsItselfAndPrintsAReport) {
    EXPECT_TRUE(succeeds("--self-test")) << printed_;
    EXPECT_THAT(printed_, testing::ContainsRegex("Device: none.*: all [0-9]+ are right.*"
                                                 "toGray +[0-9.]+\n.*PASSED on the CPU alone\n$"));
    EXPECT_FALSE(shellSucceeds("oclfilter --self-test --device 0,1"));
    EXPECT_THAT(printed_, HasSubstr("one device at a time"));
    EXPECT_FALSE(shellSucceeds("oclfilter --self-test 0"));
    EXPECT_THAT(printed_, HasSubstr("--self-test"));
}

TEST_F(ToolSteps, MayChangeTheSize) {
    EXPECT_EQ(
        difference(filtered("in.png", "out.png", "crop:3,2,20,10"), photo().crop(3, 2, 20, 10)), 0);
}

TEST_F(ToolSteps, MayMeasureThePicture) {
    for (const char* file : {"in.png", "in.jpg"}) {
        photo().write_to_file(file);
        const VImage red = VImage::new_from_file(file).copy_memory()[0];
        EXPECT_EQ(difference(filtered(file, "out.png", "'maxOf(in[2]) - in[2]'"), red.max() - red),
                  0);
    }
}

TEST_F(ToolSteps, TakeSaveOptions) {
    filtered("in.png", "fine.jpg[Q=95]", "sharpen");
    filtered("in.png", "coarse.jpg[Q=20]", "sharpen");
    EXPECT_GT(fs::file_size("fine.jpg"), fs::file_size("coarse.jpg"));
}

TEST_F(ToolSteps, RunOnAListedDeviceWithTheCpusBytes) {
    ASSERT_TRUE(shellSucceeds("oclfilter --list-devices"));
    std::smatch first;
    ASSERT_TRUE(std::regex_search(printed_, first, std::regex("\n0 +([^,]+),"))) << printed_;
    const std::string device = first.str(1);
    ASSERT_TRUE(
        shellSucceeds("oclfilter --device 0 --explain --verify in.png device.png 'in * in / 255'"))
        << printed_;
    EXPECT_THAT(printed_, HasSubstr("CV_8UC3 to CV_8UC3, reach 0x0"));
    EXPECT_THAT(printed_, HasSubstr("ran on " + device));
    EXPECT_THAT(printed_, HasSubstr("the same bytes on " + device));
    EXPECT_EQ(difference(VImage::new_from_file("device.png"),
                         filtered("in.png", "cpu.png", "'in * in / 255'")),
              0);
}

TEST_F(ToolSteps, FailVerificationIfTheDeviceIsWrong) {
    const auto verifiesWith = [&](const std::string& option) {
        return shellSucceeds("OPENCV_OPENCL_DEVICE=:CPU: OPENCV_OPENCL_BUILD_EXTRA_OPTIONS=" +
                             option + " oclfilter --verify in.png out.png 'floor(in / 2)'");
    };
    EXPECT_FALSE(verifiesWith("-cl-fast-relaxed-math"));
    EXPECT_THAT(printed_, HasSubstr("would not give the CPU's bytes"));
    // This makes PoCL round the other way, which the check on a device's first use does not try.
    EXPECT_FALSE(verifiesWith("-D_cl_floor=_cl_ceil"));
    EXPECT_THAT(printed_, HasSubstr("and the CPU differ from row 0"));
    EXPECT_FALSE(fs::exists("out.png"));
}

TEST_F(ToolSteps, RunWithNoOpenCl) {
    ASSERT_TRUE(
        shellSucceeds("export OPENCV_OPENCL_RUNTIME=disabled; oclfilter --list-devices && "
                      "oclfilter --explain in.png out.png gray"))
        << printed_;
    EXPECT_THAT(printed_, HasSubstr("ran on CPU"));
}

}  // namespace
}  // namespace oclfilter::test

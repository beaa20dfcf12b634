// Runs the sample programs as a user would, on a machine with no OpenCL.

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Samples : public testing::Test {
protected:
    void SetUp() override { fs::create_directories(folder_); }
    void TearDown() override { fs::remove_all(folder_); }

    /// Runs in the test's folder, and keeps what the program printed.
    bool succeeds(const std::string& sampleAndArguments) {
        const std::string command = "cd '" + folder_.string() +
                                    "' && OPENCV_OPENCL_RUNTIME=disabled '" SAMPLE_DIR
                                    "'/example_oclfilters_" +
                                    sampleAndArguments + " >log 2>&1";
        const int status = std::system(command.c_str());
        printed_ = (std::ostringstream() << std::ifstream(folder_ / "log").rdbuf()).str();
        return status == 0;
    }

    const fs::path folder_ = cv::tempfile();
    std::string printed_;
};

TEST_F(Samples, SaveAnyDepthAtItsBrightness) {
    const std::array<std::tuple<const char*, int, double>, 5> files{{{"in.png", CV_8UC3, 255},
                                                                     {"in.png", CV_16UC3, 65535},
                                                                     {"in.pgm", CV_16UC1, 1023},
                                                                     {"in.tif", CV_32FC1, 1},
                                                                     {"in.tif", CV_32FC1, 255}}};
    for (const auto& [name, type, white] : files) {
        ASSERT_TRUE(
            cv::imwrite(folder_ / name, cv::Mat(20, 30, type, cv::Scalar::all(0.6 * white))));
        for (const std::string sample : {"gray", "blur", "sharpen"}) {
            ASSERT_TRUE(succeeds(sample + " " + name + " out.jpg")) << printed_;
            EXPECT_NEAR(cv::mean(cv::imread(folder_ / "out.jpg"))[0], 0.6 * 255, 1)
                << sample << ", white " << white;
        }
    }
}

TEST_F(Samples, NameWhatWentWrong) {
    cv::imwrite(folder_ / "in.png", cv::Mat::zeros(4, 4, CV_8U));
    for (const auto& [command, message] :
         {std::pair{"gray missing.png out.png", "cannot read missing.png"},
          {"gray in.png no/folder.png", "cannot write no/folder.png: No such file"},
          {"gray in.png out.xyz", "cannot write out.xyz: end the name"},
          {"blur in.png out.png 1,5", "'1,5' is not a number"},
          {"blur in.png out.png -1", "sigmaX is -1"},
          {"demo results missing.png", "cannot read missing.png"}}) {
        EXPECT_FALSE(succeeds(command)) << command;
        EXPECT_THAT(printed_, HasSubstr(message));
    }
}

TEST_F(Samples, CustomSketchesEdgesOnWhite) {
    cv::Mat image(80, 80, CV_8UC3, cv::Scalar::all(200));
    image.row(40) = cv::Scalar::all(0);
    cv::imwrite(folder_ / "in.png", image);
    ASSERT_TRUE(succeeds("custom in.png out.png")) << printed_;
    const cv::Mat_<uchar> sketch = cv::imread(folder_ / "out.png", cv::IMREAD_GRAYSCALE);
    EXPECT_EQ(sketch(40, 40), 0);
    EXPECT_EQ(sketch(2, 40), 255);
}

TEST_F(Samples, RunTheWholeJobs) {
    cv::Mat slide(90, 120, CV_16UC3, cv::Scalar::all(9000));
    cv::imwrite(folder_ / "flat.png", slide);
    slide(cv::Rect(50, 40, 16, 16)) = cv::Scalar::all(30000);
    cv::imwrite(folder_ / "slide.png", slide);
    const auto saved = [&](const char* name) {
        return cv::imread(folder_ / name, cv::IMREAD_GRAYSCALE);
    };

    ASSERT_TRUE(succeeds("microscopy slide.png flat.png spots.png mask.png")) << printed_;
    EXPECT_NEAR(cv::countNonZero(saved("mask.png")), 16 * 16, 4);
    ASSERT_TRUE(succeeds("scanner slide.png scan.png 0 0 1 0 1 1 0 1")) << printed_;
    EXPECT_EQ(saved("scan.png").size(), slide.size());
    ASSERT_TRUE(succeeds("editor flat.png preview.png stops=0 screen=60")) << printed_;
    // The samples take a picture this dark to have 14 bits.
    EXPECT_EQ(cv::countNonZero(saved("preview.png") == 140), 60 * 45);
    EXPECT_FALSE(succeeds("scanner slide.png scan.png 0 0 119 0 119 89 0 89"));
    EXPECT_THAT(printed_, HasSubstr("x1 is 119"));
    ASSERT_TRUE(succeeds("video")) << printed_;
    EXPECT_THAT(printed_, HasSubstr("pixels moved"));
}

TEST_F(Samples, DemoDrawsItsSheet) {
    ASSERT_TRUE(succeeds("demo results")) << printed_;
    EXPECT_THAT(printed_, HasSubstr("Device: none"));
    EXPECT_EQ(cv::imread(folder_ / "results/blur.png").size(), cv::Size(1920, 1080));
    EXPECT_GT(cv::imread(folder_ / "results/sheet.png").cols, 4 * 480);
}

}  // namespace

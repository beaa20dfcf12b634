#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <sstream>

#include <gmock/gmock.h>
#include <opencv2/core.hpp>
#include <vips/vips8>

namespace oclfilter::test {

namespace fs = std::filesystem;
using testing::HasSubstr;
using vips::VImage;

/// Runs the tool as a user would, in a folder of the test's own.
class Tool : public testing::Test {
protected:
    void SetUp() override {
        ASSERT_EQ(VIPS_INIT("test"), 0);
        vips_cache_set_max(0);
        fs::create_directories(folder_);
        fs::current_path(folder_);
        photo().write_to_file("in.png");
    }

    void TearDown() override {
        fs::current_path(folder_.parent_path());
        fs::remove_all(folder_);
    }

    /// In the script, `oclfilter` is the tool. Keeps what it printed.
    bool shellSucceeds(const std::string& script) {
        const std::string command = "PATH='" + fs::path(TOOL).parent_path().string() +
                                    "':$PATH; (" + script + ") >log 2>&1";
        const int status = std::system(command.c_str());
        printed_ = contentsOf("log");
        fs::remove("log");
        return status == 0;
    }

    /// On the CPU, which has no programs to build.
    bool succeeds(const std::string& arguments) {
        return shellSucceeds("oclfilter --device cpu " + arguments);
    }

    /// Fails the test unless the tool saves `output`, and returns that.
    VImage filtered(const std::string& input, const std::string& output, const std::string& steps) {
        EXPECT_TRUE(succeeds("'" + input + "' '" + output + "' " + steps)) << printed_;
        return VImage::new_from_file(output.substr(0, output.find('[')).c_str()).copy_memory();
    }

    /// Fails the test unless the script fails with one line, and changes no file.
    void expectRefusal(const std::string& script, const std::string& cause) {
        SCOPED_TRACE(script);
        std::ofstream("old.png") << "precious";
        const auto before = fingerprintsOfFiles();
        EXPECT_FALSE(shellSucceeds(script));
        EXPECT_THAT(printed_, HasSubstr(cause));
        EXPECT_EQ(std::count(printed_.begin(), printed_.end(), '\n'), 1) << printed_;
        EXPECT_EQ(fingerprintsOfFiles(), before);
    }

    static std::map<std::string, size_t> fingerprintsOfFiles() {
        std::map<std::string, size_t> fingerprints;
        for (const std::string& name : filesIn(".")) {
            fingerprints[name] = std::hash<std::string>()(contentsOf(name));
        }
        return fingerprints;
    }

    /// Smooth, so that it survives JPEG, with no symmetry and no two channels alike.
    static VImage photo(int width = 96, int height = 64) {
        const VImage xy = VImage::xyz(width, height);
        const VImage x = xy[0] / width;
        const VImage y = xy[1] / height;
        return labelled(VImage::bandjoin({60 + 180 * x, 40 + 120 * y, 200 - 150 * x * y})
                            .cast(VIPS_FORMAT_UCHAR),
                        VIPS_INTERPRETATION_sRGB);
    }

    static VImage labelled(const VImage& image, VipsInterpretation interpretation) {
        return image.copy(VImage::option()->set("interpretation", interpretation));
    }

    static double difference(const VImage& a, const VImage& b) {
        const bool areAlike =
            a.width() == b.width() && a.height() == b.height() && a.bands() == b.bands();
        return areAlike ? (a - b).abs().max() : INFINITY;
    }

    static std::string blobOf(const VImage& image, const char* field) {
        size_t size = 0;
        const void* bytes = image.get_typeof(field) != 0 ? image.get_blob(field, &size) : "";
        return {static_cast<const char*>(bytes), size};
    }

    static std::string contentsOf(const fs::path& path) {
        return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
    }

    static std::set<std::string> filesIn(const fs::path& folder) {
        std::set<std::string> names;
        for (const auto& entry : fs::directory_iterator(folder)) {
            names.insert(entry.path().filename());
        }
        return names;
    }

    const fs::path folder_ = cv::tempfile();
    std::string printed_;
};

}  // namespace oclfilter::test

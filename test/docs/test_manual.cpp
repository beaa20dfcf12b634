// Runs the examples of the README and docs/, and follows their links. docs/architecture.md says
// which blocks are run. python/test/test_manual.py has those in Python.

#include <cstdlib>
#include <regex>
#include <set>

#include <gmock/gmock.h>
#include <opencv2/imgcodecs.hpp>

#include "given.hpp"
#include "pages.hpp"
#include "samples/jobs.hpp"
#include "samples/recipes.hpp"
#include "samples/scenes.hpp"

namespace manual {
namespace {

using cv::oclfilters::Pipeline;
using testing::Contains;
using testing::IsEmpty;
using testing::Not;

class Manual : public testing::Test {
protected:
    /// Switching OpenCL off holds for an example's own threads only once OpenCV has started it.
    void SetUp() override {
        cv::ocl::useOpenCL();
        cv::ocl::setUseOpenCL(false);
    }

    void TearDown() override {
        fs::current_path(folder_.parent_path());
        fs::remove_all(folder_);
    }

    /// Leaves the working folder with just the files that the manual tells its reader to have.
    void startAfresh() {
        TearDown();
        fs::create_directories(folder_ / "samples");
        fs::current_path(folder_);
        fs::copy(SOURCE_DIR "/samples/steps", "samples/steps");
        fs::copy("samples/steps/scanner.txt", "scanner.txt");
        fs::copy(SOURCE_DIR "/docs/recipes/page.jpg", "page.jpg");
    }

    /// Makes up the inputs of a command: its first picture, and a flat field.
    static void makeInputsOf(const std::string& command) {
        const cv::Size size(96, 64);
        cv::imwrite("flat.tif", scenes::slide(size)[1]);
        std::smatch name;
        if (!std::regex_search(command, name, std::regex(R"([\w-]+\.(jpg|png|tif))"))) {
            cv::imwrite("photo.jpg", noise(size, CV_8UC3));
        } else if (name[1] == "tif") {
            cv::imwrite(name[0], scenes::slide(size)[0]);
        } else if (!fs::exists(name.str())) {
            cv::imwrite(name[0], noise(size, name[1] == "png" ? CV_8UC4 : CV_8UC3));
        }
    }

    /// Runs each line of shell that matches, as a reader would after building.
    void expectCommandsToSucceed(const std::regex& pattern) {
        int count = 0;
        for (const Block& block : blocksOf("sh")) {
            std::istringstream lines(std::regex_replace(block.text, std::regex(R"(\\\n)"), ""));
            for (std::string command; std::getline(lines, command);) {
                if (!std::regex_search(command, pattern)) {
                    continue;
                }
                startAfresh();
                makeInputsOf(command);
                fs::create_directory("build");
                fs::create_directory_symlink(BIN_DIR, "build/bin");
                // A device would take seconds to build its programs.
                const bool needsDevice = command.find("--verify") != std::string::npos;
                const std::string script =
                    std::string(needsDevice ? "" : "export OPENCV_OPENCL_RUNTIME=disabled; ") +
                    "PATH='" BIN_DIR "':$PATH; (" + command + "\n) >log 2>&1";
                const int status = std::system(script.c_str());
                EXPECT_EQ(status, 0) << block.place << ": " << command << '\n' << contentsOf("log");
                ++count;
            }
        }
        EXPECT_GT(count, 0);
    }

    const fs::path folder_ = cv::tempfile();
};

TEST_F(Manual, HasNoBlockThatTheTestsWouldOverlook) {
    const std::set<std::string> known{"", "cpp", "python", "sh", "cmake", "text"};
    for (const Page& page : allPages()) {
        for (const Block& block : page.blocks) {
            EXPECT_THAT(known, Contains(block.language)) << block.place;
        }
        for (const std::string& line : page.prose) {
            EXPECT_EQ(line.find("```"), std::string::npos) << page.path << " has an indented fence";
        }
    }
}

TEST_F(Manual, CppExamplesRun) {
    Given given;
    const Given::Pages pages = given.examples();
    EXPECT_THAT(pages, Not(IsEmpty()));
    for (const auto& [name, run] : pages) {
        startAfresh();
        EXPECT_NO_THROW(run()) << name;
    }
}

/// Empty if the formula gives a result for one of these sets of inputs.
std::string refusalsOf(const std::string& formula,
                       const std::vector<std::vector<cv::Mat>>& choices) {
    std::string refusals;
    for (const std::vector<cv::Mat>& inputs : choices) {
        try {
            std::vector<cv::Mat> results;
            Pipeline::parse(formula).apply(inputs, results);
            return results.at(0).empty() ? "the result is empty" : "";
        } catch (const cv::oclfilters::ArgumentError& error) {
            refusals += error.err + '\n';
        }
    }
    return refusals;
}

TEST_F(Manual, FormulasRun) {
    const Given given;
    const cv::Size size = given.photo.size();
    const std::vector<std::vector<cv::Mat>> choices{{given.photo, given.photo, given.mask},
                                                    {noise(size, CV_8UC4)},
                                                    scenes::frame(size),
                                                    scenes::photo(size)};
    const std::vector<Block> formulas = blocksOf("");
    EXPECT_THAT(formulas, Not(IsEmpty()));
    for (const Block& formula : formulas) {
        EXPECT_EQ(refusalsOf(formula.text, choices), "") << formula.place;
    }
}

TEST_F(Manual, ShowsTheFormulasThatTheSamplesRun) {
    const auto expectIn = [](const char* page, std::initializer_list<const char*> formulas) {
        const std::string text = contentsOf(fs::path(SOURCE_DIR "/docs") / page);
        for (const std::string formula : formulas) {
            EXPECT_NE(text.find("```" + formula + "```"), std::string::npos) << page << formula;
        }
    };
    using namespace recipes;
    expectIn("tutorial.md", {jobs::SCANNER});
    expectIn("jobs.md", {jobs::SCANNER, jobs::VIDEO, jobs::EDITOR, jobs::MICROSCOPY});
    expectIn("recipes.md",
             {EMBOSS, SEPIA, DIFFERENCE_OF_GAUSSIANS, LOCAL_CONTRAST, BLUR_INSIDE_MASK,
              BLUR_SKIPPING_NANS, BLUR_WITH_ALPHA, PYRAMID_BLEND, LETTERBOX});
}

TEST_F(Manual, SampleCommandsRun) {
    expectCommandsToSucceed(std::regex("^build/bin/example_"));
}

TEST_F(Manual, ToolCommandsRun) {
    if (HAS_TOOL == 0) {
        GTEST_SKIP() << "The tool is not built";
    }
    // The self-test takes minutes, and test/tool runs it.
    expectCommandsToSucceed(std::regex(R"((^|[|;&] )oclfilter (?!.*--self-test))"));
}

/// What GitHub makes of each heading.
std::set<std::string> anchorsOf(const Page& page) {
    std::set<std::string> anchors;
    for (const std::string& line : page.prose) {
        if (startsWith(line, "#")) {
            std::string anchor;
            for (const unsigned char letter : line.substr(line.find(' ') + 1)) {
                if (std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == ' ') {
                    anchor += static_cast<char>(letter == ' ' ? '-' : std::tolower(letter));
                }
            }
            anchors.insert(anchor);
        }
    }
    return anchors;
}

TEST_F(Manual, LinksLeadSomewhere) {
    const std::regex link(R"(\]\(([^):#]*)#?([^):]*)\))");
    for (const Page& page : allPages()) {
        for (const std::string& line : page.prose) {
            const std::string words = std::regex_replace(line, std::regex("`[^`]*`"), "");
            for (std::sregex_iterator found(words.begin(), words.end(), link), end; found != end;
                 ++found) {
                SCOPED_TRACE(page.path.string() + ": " + found->str());
                const std::string file = found->str(1);
                const fs::path target = file.empty() ? page.path : page.path.parent_path() / file;
                EXPECT_TRUE(fs::exists(target));
                if (found->length(2) > 0) {
                    EXPECT_THAT(anchorsOf(Page(target)), Contains(found->str(2)));
                }
            }
        }
    }
}

TEST_F(Manual, ListsEveryPageInTheReadme) {
    const std::string readme = contentsOf(SOURCE_DIR "/README.md");
    for (const Page& page : allPages()) {
        const std::string name = page.path.filename();
        EXPECT_TRUE(name == "README.md" || readme.find("(docs/" + name) != std::string::npos)
            << name;
    }
}

}  // namespace
}  // namespace manual

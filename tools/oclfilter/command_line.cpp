#include "command_line.hpp"

#include <CLI/CLI.hpp>

#include "help.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

const char* const USAGE = R"(Filters images of any size, on a GPU if there is one.

  oclfilter photo.jpg out.png gray sharpen
  oclfilter gigapixel.jpg 'out.jpg[Q=95]' gaussian:10
  oclfilter scan.tif out.tif median:15 'in + 2 * (in - gaussian(in, 3))'
  oclfilter slide.tif even.tif --with flat.tif 'in * meanOf(in1) / in1'
  oclfilter --out-dir web/ --steps 'fit:1600 sharpen:0.3' *.jpg
)";

/// An option that takes one value each time that it is given.
CLI::Option* addList(CLI::App& app, const char* name, const char* type,
                     std::vector<std::string>& values, const char* help) {
    return app.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

/// An option that takes one of some words, in any letter case.
void addChoice(CLI::App& app, const std::string& name, int& chosen,
               const std::vector<std::pair<std::string, int>>& choices, const char* help) {
    std::string words;
    for (const auto& choice : choices) {
        words += (words.empty() ? "" : "|") + choice.first;
    }
    const auto choose = [=, &chosen](const std::string& typed) {
        // OpenCV's own spelling, such as BORDER_REFLECT_101, works too.
        const std::string word = replaced(cv::toLowerCase(typed), "^border_|[-_]", "");
        const auto found = std::find_if(choices.begin(), choices.end(),
                                        [&](const auto& choice) { return choice.first == word; });
        if (found == choices.end()) {
            throw std::runtime_error(name + " is '" + typed + "'; expected " + words);
        }
        chosen = found->second;
    };
    app.add_option_function<std::string>(name, choose, help)->type_name(words);
}

void declareJob(CLI::App& app, CommandLine& line) {
    app.add_option("words", line.words,
                   "INPUT OUTPUT STEP..., or with --out-dir the inputs; - is a pipe")
        ->type_name("");
    addList(app, "--steps", "STEPS", line.steps,
            "Steps between spaces, or one formula; may be repeated");
    app.add_option("--steps-file", line.stepsFile,
                   "A formula, or steps on lines of their own; they come first")
        ->type_name("FILE");
    addList(app, "--set", "NAME=NUMBER", line.settings,
            "Give a parameter of the steps a value; may be repeated");
    addList(app, "--with", "FILE", line.furtherInputs,
            "A further input, which steps call in1; the next is in2");
    addList(app, "--also", "FILE", line.furtherOutputs,
            "The file, or in a batch the folder, for a further result");
    app.add_option("--out-dir", line.outDir, "Filter every input into this folder")
        ->type_name("DIR");
    app.add_option("--format", line.format,
                   "The format of a pipe or of a batch's outputs, such as png or jpg[Q=95]")
        ->type_name("SUFFIX");
    addChoice(app, "--depth", line.depth, {{"8", CV_8U}, {"16", CV_16U}, {"float", CV_32F}},
              "The depth of the outputs; by default the input's");
    addChoice(app, "--border", line.border,
              {{"reflect101", cv::BORDER_REFLECT_101},
               {"reflect", cv::BORDER_REFLECT},
               {"replicate", cv::BORDER_REPLICATE},
               {"constant", cv::BORDER_CONSTANT}},
              "What filters see past the edge; by default the first");
    app.add_option("--no-data", line.noData,
                   "The value of a map's holes, or none; by default the file's own")
        ->type_name("NUMBER");
    app.add_flag("--force", line.isForced, "Replace a file even where that loses something");
}

void declareRunning(CLI::App& app, CommandLine& line) {
    addList(app, "--device", "DEVICE", line.devices,
            "auto, cpu, gpu, or numbers from --list-devices such as 0,1")
        ->delimiter(',');
    app.add_option("--memory", line.memory,
                   "Working memory for the filters of each file; 512MB by default")
        ->transform(CLI::AsSizeValue(false).description(""))
        ->type_name("SIZE");
    app.add_option(
           "--jobs", line.filesAtOnce,
           "How many files of a batch are in work at once; by default one for each core, up to 8")
        ->check(CLI::Range(1, 256).description(""))
        ->type_name("COUNT");
    app.add_flag("--list-devices", line.listsDevices, "Print the devices and exit");
    app.add_flag("--explain", line.explains, "Print the passes, their kernels and where they ran");
    app.add_flag("--verify", line.verifies,
                 "Run on a device and on the CPU, and fail unless the bytes are equal");
    auto* test =
        app.add_flag("--self-test", line.testsItself,
                     "Check every filter on the device and the CPU, and print a report for a bug");
    test->excludes("words", "--out-dir", "--steps", "--steps-file", "--explain", "--verify");
    app.add_flag("--every-type", line.testsEveryType, "Check all pixel types on the device, slowly")
        ->needs(test);
}

/// What the shells' completion scripts offer after a word, besides the names of files.
std::vector<std::string> completionsAfter(const CLI::App& app, const std::string& previous) {
    std::vector<std::string> words;
    const CLI::Option* before =
        startsWith(previous, "--") ? app.get_option_no_throw(previous) : nullptr;
    if (before != nullptr && before->get_items_expected_max() > 0 && previous != "--steps") {
        const std::string choices = previous == "--device"   ? "auto|cpu|gpu"
                                    : previous == "--format" ? "jpg|png|tif|webp"
                                                             : before->get_type_name();
        return matches(choices, R"(\|)") ? CLI::detail::split(choices, '|') : words;
    }
    words = namesOfSteps();
    for (const CLI::Option* option : app.get_options()) {
        if (option->nonpositional() && !option->get_group().empty()) {
            words.push_back(option->get_name());
        }
    }
    return words;
}

}  // namespace

bool CommandLine::parse(int argc, char** argv) {
    CLI::App app(USAGE, "oclfilter");
    app.footer(helpOnSteps);
    app.set_version_flag("--version", OCLFILTERS_VERSION);
    declareJob(app, *this);
    declareRunning(app, *this);
    std::string previous;
    const CLI::Option* completes = app.add_option("--complete-after", previous)->group("");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return false;
    }
    if (*completes) {
        for (const std::string& word : completionsAfter(app, previous)) {
            std::cout << word << '\n';
        }
    }
    return !*completes;
}

}  // namespace oclfilter

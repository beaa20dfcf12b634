// oclfilter: filters image files of any size. The manual is docs/tool.md.

#include <iostream>
#include <set>

#include "batch.hpp"
#include "command_line.hpp"
#include "devices.hpp"
#include "files/scratch_folder.hpp"
#include "files/slip.hpp"
#include "messages.hpp"
#include "self_test/self_test.hpp"
#include "text.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

Job jobOf(const CommandLine& line) {
    Job job{Steps(line.stepsFile, line.steps, line.settings, 1 + line.furtherInputs.size())};
    if (const size_t named = 1 + line.furtherOutputs.size(); named != job.steps.resultCount) {
        throw std::runtime_error(
            job.steps.resultCount == 1
                ? "the steps have one result, so --also has none to take"
                : cv::format("the steps have %zu results, but there are outputs for %zu; name each "
                             "further one with --also",
                             job.steps.resultCount, named));
    }
    if (!line.noData.empty()) {
        job.noData = numberIn(line.noData);
        if (!*job.noData && cv::toLowerCase(line.noData) != "none") {
            throw std::runtime_error("--no-data is '" + line.noData +
                                     "'; expected a number, nan or none");
        }
    }
    job.depth = line.depth;
    job.explains = line.explains;
    job.verifies = line.verifies;
    job.isForced = line.isForced;
    job.options.budget = line.memory;
    job.options.borderType = line.border;
    chooseDevices(line.devices, job.options);
    if (line.verifies) {
        requireDevice(job.options);
    }
    for (const std::string& typed : line.furtherInputs) {
        job.furtherInputs.push_back(FileName::ofInput(typed));
    }
    return job;
}

/// Refuses a name that appears twice, since the second use would undo the first or find a pipe
/// empty.
void checkApart(const std::vector<std::string>& typed, const char* role) {
    std::set<fs::path> seen;
    for (const std::string& name : typed) {
        const FileName file = FileName::ofOutput(name, "");
        std::error_code ignored;
        if (!seen.insert(file.isPipe()
                             ? file.path
                             : fs::weakly_canonical(fs::absolute(file.path) / "", ignored))
                 .second) {
            throw std::runtime_error(name + " is named twice as " + role);
        }
    }
}

void filterOne(const Job& job, const CommandLine& line, bool mayBeASlip) {
    const FileName input = FileName::ofInput(line.words[0]);
    std::vector<std::string> typed = line.furtherOutputs;
    typed.insert(typed.begin(), line.words[1]);
    checkApart(typed, "an output");
    std::vector<FileName> outputs;
    for (const std::string& name : typed) {
        FileName& output = outputs.emplace_back(FileName::ofOutput(name, ""));
        if (!line.format.empty() && (output.isPipe() || output.suffix.empty())) {
            output = FileName::ofOutput(name, line.format);
        } else if (output.isPipe()) {
            output.suffix = input.suffix;
        }
    }
    if (!line.format.empty() &&
        std::all_of(typed.begin(), typed.end(), [](const std::string& name) {
            return !FileName::ofOutput(name, "").suffix.empty();
        })) {
        throw std::runtime_error("--format is for a pipe or a batch; the name " + outputs[0].label +
                                 " says its format");
    }
    if (mayBeASlip && !line.isForced) {
        checkForSlip(input, outputs.front());
    }
    job.run(input, outputs);
    markAsResultOf(input, outputs.front());
}

bool run(CommandLine line) {
    if (line.listsDevices) {
        listDevices();
        return true;
    }
    if (line.testsItself) {
        namespace test = cv::oclfilters::test;
        bindOneDevice(line.devices);
        return test::selfTest(std::cout,
                              line.testsEveryType ? test::Types::ALL : test::Types::FIRST);
    }
    const bool isBatch = !line.outDir.empty();
    const bool hasStepsAsWords = !isBatch && line.words.size() > 2;
    if (hasStepsAsWords) {
        if (!line.steps.empty()) {
            throw std::runtime_error(
                "--steps goes with INPUT OUTPUT alone; put several steps in one pair of quotes, "
                "and for several inputs add --out-dir DIR");
        }
        line.steps.assign(line.words.begin() + 2, line.words.end());
    }
    if (isBatch && line.steps.empty() && line.stepsFile.empty()) {
        throw std::runtime_error(
            "with --out-dir, put --steps before the steps, as in --steps 'fit:1600 sharpen'");
    }
    if ((line.steps.empty() && line.stepsFile.empty()) || line.words.size() < (isBatch ? 1 : 2)) {
        throw std::runtime_error(
            "expected INPUT OUTPUT STEP..., or --out-dir DIR --steps STEPS INPUT...; see --help");
    }
    if (std::count(line.furtherInputs.begin(), line.furtherInputs.end(), "-") +
            (line.words[0] == "-" ? 1 : 0) >
        1) {
        throw std::runtime_error("standard input can be only one of the inputs");
    }
    const Job job = jobOf(line);
    if (!isBatch) {
        filterOne(job, line, !hasStepsAsWords);
        return true;
    }
    std::vector<std::string> folders = line.furtherOutputs;
    folders.insert(folders.begin(), line.outDir);
    checkApart(folders, "a folder");
    return Batch{line.words, {folders.begin(), folders.end()}, line.format, line.filesAtOnce}.run(
        job);
}

void startLibvips(const char* program) {
    // libvips' warnings repeat the errors that we print, or remark on harmless tags.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const char*, GLogLevelFlags, const char*, void*) {},
        nullptr);
    if (VIPS_INIT(program) != 0) {
        throw vips::VError();
    }
    // A file that is opened again must be decoded again, from its top.
    vips_cache_set_max(0);
    // libvips' buffers grow with its threads, which have little to do here but copy rows.
    vips_concurrency_set(std::min(vips_concurrency_get(), 4));
    // libvips caches ten times its tile height in rows of each file. That height is 128 by default,
    // and only a command-line option sets it.
    GOptionContext* options = g_option_context_new("");
    g_option_context_set_main_group(options, g_option_group_new("", "", "", nullptr, nullptr));
    vips_add_option_entries(g_option_context_get_main_group(options));
    char** words = g_strsplit("oclfilter --vips-tile-height=16", " ", 0);
    g_option_context_parse_strv(options, &words, nullptr);
    g_strfreev(words);
    g_option_context_free(options);
}

}  // namespace
}  // namespace oclfilter

int main(int argc, char** argv) {
    using namespace oclfilter;
    ScratchFolder::cleanUpOnSignals();
    try {
        CommandLine line;
        if (!line.parse(argc, argv)) {
            return 0;
        }
        startLibvips(argv[0]);
        return run(line) ? 0 : 1;
    } catch (const std::exception& error) {
        tell(causeOf(error));
        return 1;
    }
}

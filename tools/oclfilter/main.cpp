// oclfilter: filters image files of any size. The manual is docs/tool.md.

#include <CLI/CLI.hpp>
#include <vips/vips8>

#include "batch.hpp"
#include "devices.hpp"
#include "help.hpp"
#include "messages.hpp"
#include "self_test/self_test.hpp"
#include "staged_file.hpp"

namespace oclfilter {
namespace {

const char* const USAGE = R"(Filters images of any size, on a GPU if there is one.

  oclfilter photo.jpg out.png gray sharpen
  oclfilter gigapixel.jpg 'out.jpg[Q=95]' gaussian:10
  oclfilter scan.tif out.tif median:15 'in + 2 * (in - gaussian(in, 3))'
  oclfilter --out-dir soft/ --steps 'gray gaussian:2' *.jpg
)";

struct CommandLine {
    std::vector<std::string> words;
    std::vector<std::string> steps;
    std::vector<std::string> devices{"auto"};
    std::string outDir;
    std::string format;
    size_t memory = size_t{512} << 20;
    bool listsDevices = false;
    bool explains = false;
    bool verifies = false;
    bool testsItself = false;
    bool testsEveryType = false;

    void declare(CLI::App& app) {
        app.footer(helpOnSteps);
        app.set_version_flag("--version", OCLFILTERS_VERSION);
        app.add_option("words", words, "INPUT OUTPUT STEP..., or with --out-dir the inputs")
            ->type_name("");
        auto* batch = app.add_option("--out-dir", outDir, "Filter every input into this folder")
                          ->type_name("DIR");
        app.add_option("--steps", steps, "Steps between spaces, or one formula; may be repeated")
            ->type_name("STEPS")
            ->allow_extra_args(false);
        app.add_option("--format", format,
                       "The suffix of a batch's outputs, such as png or jpg[Q=95]")
            ->type_name("SUFFIX")
            ->needs(batch);
        app.add_option("--device", devices,
                       "auto, cpu, gpu, or numbers from --list-devices such as 0,1")
            ->type_name("DEVICE")
            ->delimiter(',')
            ->allow_extra_args(false);
        app.add_option("--memory", memory, "Working memory for the filters; 512MB by default")
            ->transform(CLI::AsSizeValue(false).description(""))
            ->type_name("SIZE");
        app.add_flag("--list-devices", listsDevices, "Print the devices and exit");
        app.add_flag("--explain", explains, "Print the passes, their kernels and where they ran");
        app.add_flag("--verify", verifies,
                     "Run on a device and on the CPU, and fail unless the bytes are equal");
        auto* test = app.add_flag(
            "--self-test", testsItself,
            "Check every filter on the device and the CPU, and print a report for a bug");
        test->excludes("words", "--out-dir", "--steps", "--explain", "--verify");
        app.add_flag("--every-type", testsEveryType, "Check all pixel types on the device, slowly")
            ->needs(test);
    }
};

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
    if (!isBatch && line.words.size() > 2) {
        if (!line.steps.empty()) {
            throw std::runtime_error("--steps goes with INPUT OUTPUT alone, or with --out-dir");
        }
        line.steps.assign(line.words.begin() + 2, line.words.end());
    }
    if (line.steps.empty() || line.words.size() < (isBatch ? 1 : 2)) {
        throw std::runtime_error(
            "expected INPUT OUTPUT STEP..., or --out-dir DIR --steps STEPS INPUT...; see --help");
    }
    Job job{Steps(line.steps), {}, line.explains, line.verifies};
    job.options.budget = line.memory;
    chooseDevices(line.devices, job.options);
    if (line.verifies) {
        requireDevice(job.options);
    }
    if (isBatch) {
        return runBatch(job, line.words, line.outDir, line.format);
    }
    job.run(FileName(line.words[0]), FileName(line.words[1]));
    return true;
}

void startLibvips(const char* program) {
    // Its warnings repeat the errors that we print, or remark on harmless tags.
    g_log_set_handler(
        "VIPS", G_LOG_LEVEL_WARNING, [](const char*, GLogLevelFlags, const char*, void*) {},
        nullptr);
    if (VIPS_INIT(program) != 0) {
        throw vips::VError();
    }
    // A file that is opened again must be decoded again, from its top.
    vips_cache_set_max(0);
    // Its buffers grow with its threads, which have little to do here but copy rows.
    vips_concurrency_set(std::min(vips_concurrency_get(), 4));
}

}  // namespace
}  // namespace oclfilter

int main(int argc, char** argv) {
    using namespace oclfilter;
    StagedFile::cleanUpOnSignals();
    CLI::App app(USAGE, "oclfilter");
    CommandLine line;
    line.declare(app);
    try {
        app.parse(argc, argv);
        startLibvips(argv[0]);
        return run(line) ? 0 : 1;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const std::exception& error) {
        tell(causeOf(error));
        return 1;
    }
}

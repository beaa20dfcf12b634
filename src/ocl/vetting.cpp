#include "ocl/vetting.hpp"

#include <array>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <map>
#include <mutex>
#include <string_view>

#include "ocl/launch.hpp"
#include "ocl/transfer.hpp"
#include "programs.hpp"

namespace cv::oclfilters::device {
namespace {

struct BadDriver {
    std::string_view platform;
    std::string_view versionStart;
    std::string_view deviceStart;
    const char* fault;
};

constexpr std::array BAD_DRIVERS{
    BadDriver{"rusticl", "22.", "",
              "crashes as it builds some kernels, and loses the work of others"},
    // This driver loses results of its software fma, which the small kernel below does not show.
    BadDriver{"rusticl", "", "llvmpipe (LLVM 19",
              "miscompiles some kernels for llvmpipe with LLVM 19"}};

void checkKnownFaults(const ocl::Device& device) {
    const String platform = platformOf(device);
    const String version = device.driverVersion();
    for (const BadDriver& bad : BAD_DRIVERS) {
        if (platform == bad.platform && version.rfind(bad.versionStart, 0) == 0 &&
            device.name().rfind(bad.deviceStart, 0) == 0) {
            CV_Error(Error::OpenCLApiCallError,
                     format("the driver %s %s %s; update it, or set "
                            "OPENCV_OCLFILTERS_ALLOW_ANY_DRIVER=1 to "
                            "use it anyway",
                            platform.c_str(), version.c_str(), bad.fault));
        }
    }
}

struct Question {
    const char* topic;
    float (*answer)(float a, float b, float c);
};

template <class Sample>
float rounded(float a, float /*b*/, float /*c*/) {
    return std::isnan(a) ? 0 : saturate_cast<Sample>(std::clamp(a, -1e6F, 1e6F));
}

/// opencl/vetting/known_answers.cl answers these questions, in the same order.
const std::array<Question, 10> QUESTIONS{{
    {"fused multiply-add", [](float a, float b, float c) { return std::fma(a, b, c); }},
    {"a product and then a sum", [](float a, float b, float c) { return a * b + c; }},
    {"a sum", [](float a, float b, float) { return a + b; }},
    {"a quotient", [](float a, float b, float) { return a / b; }},
    {"a square root", [](float a, float, float) { return std::sqrt(a); }},
    {"rounding to 8 bits", rounded<uint8_t>},
    {"rounding to 16 bits", rounded<uint16_t>},
    {"rounding to 16 signed bits", rounded<int16_t>},
    {"rounding an integer to a float",
     [](float, float b, float) {
         Cv32suf bits{};
         bits.f = b;
         return static_cast<float>(bits.i);
     }},
    {"an exchange through local memory", [](float, float, float c) { return c; }},
}};

/// Returns a row for each operand. The third operand nearly cancels the product of the first two,
/// and so shows how that product was rounded. None gives a denormal, which a device may flush.
Mat_<float> operands() {
    Mat_<float> rows(3, 256);
    RNG(1).fill(rows, RNG::UNIFORM, -300, 300);
    const std::array edges{0.5F,     1.5F,     2.5F,      -0.5F,     254.5F,      255.5F,
                           32767.5F, 65534.5F, 65535.5F,  -32768.5F, 0.49999997F, 3e9F,
                           -3e9F,    INFINITY, -INFINITY, NAN};
    std::copy(edges.begin(), edges.end(), rows[0]);
    for (int i = 0; i < rows.cols; ++i) {
        rows(2, i) = -rows(0, i) * rows(1, i);
    }
    return rows;
}

/// This uses a queue of its own, so that a driver that fails here leaves the application's queue
/// working.
Mat_<float> answersOf(const ocl::OpenCLExecutionContext& context, const Mat_<float>& given) {
    Mat_<float> answers = Mat::zeros(QUESTIONS.size(), given.cols, CV_32F);
    Stream stream(context.cloneWithNewQueue());
    const Stream::Pin pin(stream);
    const Scratch in(given.size(), CV_32F);
    const Scratch out(answers.size(), CV_32F);
    send(given.data, in.image());
    clear(out.image());
    Variant variant(programs::KNOWN_ANSWERS, "answer");
    variant.groupSize(16).divideExactly();
    Launch(variant)
        .plain(in.image())
        .plain(out.image())
        .overGroups({given.cols / 4 / variant.groupSize(), 1});
    receive(out.image(), answers.data);
    stream.inFlight().finish();
    return answers;
}

void checkAnswers(const ocl::Device& device, const Mat_<float>& given, const Mat_<float>& answers) {
    for (int row = 0; row < answers.rows; ++row) {
        for (int i = 0; i < answers.cols; ++i) {
            const float right = QUESTIONS[row].answer(given(0, i), given(1, i), given(2, i));
            if (const float its = answers(row, i);
                its != right && !(std::isnan(its) && std::isnan(right))) {
                CV_Error(
                    Error::OpenCLApiCallError,
                    format("%s is wrong in %s, and would not give the CPU's bytes (%.9g for %.9g)",
                           device.name().c_str(), QUESTIONS[row].topic, its, right));
            }
        }
    }
}

struct Verdict {
    std::exception_ptr objection;
    bool isFinal = false;  ///< A device that could not answer may be able to later.
    uint64_t calls = 0;
};

}  // namespace

void checkTrust(const ocl::OpenCLExecutionContext& context) {
    if (const char* setting = std::getenv("OPENCV_OCLFILTERS_ALLOW_ANY_DRIVER");
        setting != nullptr && std::string_view(setting) == "1") {
        return;
    }
    static std::mutex mutex;
    // This is never destroyed, because a static FrameQueue's threads may still use it at exit.
    static auto& verdicts = *new std::map<std::pair<void*, String>, Verdict>();
    const std::lock_guard lock(mutex);
    const ocl::Device& device = context.getDevice();
    Verdict& verdict = verdicts[{device.ptr(), device.driverVersion()}];
    if (!verdict.isFinal && isWorthATry(verdict.calls++)) {
        try {
            checkKnownFaults(device);
            const Mat_<float> given = operands();
            const Mat_<float> answers = answersOf(context, given);
            verdict = {nullptr, true};
            checkAnswers(device, given, answers);
        } catch (const Exception&) {
            verdict.objection = std::current_exception();
        }
    }
    if (verdict.objection) {
        std::rethrow_exception(verdict.objection);
    }
}

}  // namespace cv::oclfilters::device

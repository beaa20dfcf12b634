// A device is examined once for each version of its driver, so each test makes one up.

#include <cstdlib>

#include "support/driver.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

using testing::HasSubstr;

Pretence driver(const std::string& platform, const std::string& version) {
    Pretence pretence;
    pretence.platform = platform;
    pretence.driver = version;
    return pretence;
}

class Vetting : public testing::Test {
protected:
    void expectTheCpuFor(const std::string& reason) const {
        UMat dst;
        Mat tiled;
        EXPECT_THAT([&] { sharp_.apply(uploaded(image_), dst); }, refusedWith(reason));
        EXPECT_THAT([&] { applyTiled(sharp_, image_, tiled); }, refusedWith(reason));
        const AllowFallback lenient;
        sharp_.apply(uploaded(image_), dst);
        EXPECT_THAT(lastRun().reason, HasSubstr(reason));
        EXPECT_EQ(applyTiled(sharp_, image_, tiled).cpuTiles, 1);
        EXPECT_TRUE(sameBytes({downloaded(dst), tiled}, Mats(2, expected_)));
    }

    void expectTheDevice() const {
        EXPECT_TRUE(sameBytes(onDevice(applying(sharp_), image_), expected_));
    }

private:
    const Pipeline sharp_ = Pipeline::parse("sharpen(in)");
    const Mat image_ = randomImage({301, 9}, CV_8UC1);
    const Mat expected_ = onCpu(applying(sharp_), image_);
};

/// While it lives, each program that is built has this line before its own.
class Miscompiler {
public:
    explicit Miscompiler(const char* line) {
        line_ = line;
        // On its first call, OpenCV's entry replaces itself with the driver's function.
        clCreateProgramWithSource(nullptr, 0, nullptr, nullptr, nullptr);
        original_ = std::exchange(clCreateProgramWithSource_pfn, create);
    }
    Miscompiler(const Miscompiler&) = delete;
    Miscompiler& operator=(const Miscompiler&) = delete;
    ~Miscompiler() { clCreateProgramWithSource_pfn = original_; }

private:
    static cl_program create(cl_context context, cl_uint /*count*/, const char** texts,
                             const size_t* /*lengths*/, cl_int* status) {
        std::array both{line_, texts[0]};
        return original_(context, both.size(), both.data(), nullptr, status);
    }

    static inline const char* line_;
    static inline decltype(clCreateProgramWithSource_pfn) original_;
    /// OpenCV's disk cache must neither answer for such a program nor keep it.
    const Intercept<clCreateProgramWithBinary_pfn> loads_{0};
    const Intercept<clGetProgramInfo_pfn> saves_{0};
};

TEST_F(Vetting, FindsWrongArithmetic) {
    for (const auto& [topic, line] :
         {std::pair("fused multiply-add", "#undef fma\n#define fma(a, b, c) ((a) * (b) + (c))\n"),
          {"rounding to 8 bits",
           "#undef convert_uchar4_sat_rte\n#define convert_uchar4_sat_rte "
           "convert_uchar4_sat_rtz\n"}}) {
        const PlainDevice plain(driver("", topic));
        const Miscompiler wrong(line);
        expectTheCpuFor(std::string("is wrong in ") + topic);
    }
}

TEST_F(Vetting, DeclinesADriverThatIsKnownToBeFaulty) {
    {
        const PlainDevice plain(driver("rusticl", "22.3.6"));
        expectTheCpuFor("the driver rusticl 22.3.6 crashes");
        EXPECT_EQ(plain.launches(), 0);
    }
    {
        Pretence software = driver("rusticl", "26.1.6");
        software.name = "llvmpipe (LLVM 19.1.7, 256 bits)";
        const PlainDevice plain(software);
        expectTheCpuFor("the driver rusticl 26.1.6 miscompiles");
    }
    const PlainDevice plain(driver("rusticl", "25.0.7"));
    expectTheDevice();
}

TEST_F(Vetting, CanBeWaived) {
    const PlainDevice plain(driver("rusticl", "22.3.5"));
    // The pipeline stores no such samples, so it still gives the right bytes.
    const Miscompiler wrong(
        "#undef convert_short_sat_rte\n#define convert_short_sat_rte convert_short_sat_rtz\n");
    setenv("OPENCV_OCLFILTERS_ALLOW_ANY_DRIVER", "1", 1);
    expectTheDevice();
    unsetenv("OPENCV_OCLFILTERS_ALLOW_ANY_DRIVER");
}

TEST_F(Vetting, TriesAgainIfTheCheckCouldNotRun) {
    const PlainDevice plain(driver("", "busy"));
    {
        const Intercept<clCreateKernel_pfn> fault(0);
        expectTheCpuFor("could not build");
    }
    expectTheDevice();
}

}  // namespace
}  // namespace cv::oclfilters::test

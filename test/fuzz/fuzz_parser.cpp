// A libFuzzer target, which scripts/fuzz builds: any text is refused or runs.

#include <opencv2/oclfilters.hpp>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using cv::oclfilters::Pipeline;
    static const cv::Mat image(3, 5, CV_8UC3, cv::Scalar(1, 20, 255));
    try {
        const Pipeline pipeline = Pipeline::parse({reinterpret_cast<const char*>(data), size});
        pipeline.describe(image.type());
        // Wide filters would spend the time on their borders.
        const cv::Size reach = pipeline.reach(image.type());
        if (std::max(reach.width, reach.height) < 50) {
            cv::Mat result;
            pipeline.apply(std::vector(2, image), result, -1, static_cast<int>(size % 5));
        }
    } catch (const cv::Exception& error) {
        // Any other code is an assertion of ours or of OpenCV's.
        if (error.code != cv::Error::StsBadArg) {
            throw;
        }
    }
    return 0;
}

// A libFuzzer target, which scripts/fuzz builds: any text is refused or runs.

#include <opencv2/oclfilters.hpp>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
    using cv::oclfilters::Pipeline;
    static const cv::Mat image(3, 5, CV_8UC3, cv::Scalar(1, 20, 255));
    try {
        const std::string text(reinterpret_cast<const char*>(data), size);
        const Pipeline pipeline = Pipeline::parse(text);
        pipeline.describe(image.type());
        // Wide filters would spend the time on their borders, and a change of size on its pixels.
        const cv::Size reach = pipeline.reach(image.type());
        const cv::Size result = pipeline.outputSize(image.size());
        if (std::max({reach.width, reach.height, result.width, result.height}) < 50) {
            std::vector<cv::Mat> results;
            pipeline.apply(std::vector(2, image), results, -1, static_cast<int>(text.size() % 5));
        }
    } catch (const cv::Exception& error) {
        // Any other code is an assertion of ours or of OpenCV's.
        if (error.code != cv::Error::StsBadArg) {
            throw;
        }
    }
    return 0;
}

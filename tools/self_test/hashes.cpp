#include <algorithm>
#include <cfloat>
#include <stdexcept>

#include "pinned.hpp"

namespace cv::oclfilters::test {
namespace {

constexpr uint64_t EMPTY_HASH = 0xcbf29ce484222325U;

/// FNV-1a over the shape and the values, with every NaN alike.
void addToHash(const Mat& image, uint64_t& hash) {
    const auto add = [&](double value) {
        Cv64suf word{};
        word.f = std::isnan(value) ? DBL_MAX : value;
        for (int shift = 0; shift < 64; shift += 8) {
            hash = (hash ^ (word.u >> shift & 0xff)) * 0x100000001b3U;
        }
    };
    for (const int number : {image.cols, image.rows, image.depth(), image.channels()}) {
        add(number);
    }
    Mat_<double> samples;
    image.reshape(1).convertTo(samples, CV_64F);
    std::for_each(samples.begin(), samples.end(), add);
}

uint64_t hashOfAll(const std::vector<Mat>& images) {
    uint64_t hash = EMPTY_HASH;
    for (const Mat& image : images) {
        addToHash(image, hash);
    }
    return hash;
}

void checkThatTheDeviceRan() {
    if (lastRun().backend != BACKEND_OPENCL) {
        throw std::runtime_error(lastRun().reason);
    }
    finish();
}

UMat onTheDevice(const Mat& image) {
    UMat copy;
    image.copyTo(copy);
    return copy;
}

Mat resultOf(const Filter& filter, const Mat& image, int border, bool takesDevice) {
    Mat result;
    if (takesDevice) {
        UMat computed;
        filter(onTheDevice(image), computed, border);
        checkThatTheDeviceRan();
        computed.copyTo(result);
    } else {
        filter(image, result, border);
    }
    return result;
}

std::vector<Mat> inputsOf(const PinnedJob& pinned) {
    std::vector<Mat> inputs;
    inputs.reserve(pinned.inputs.size());
    for (const auto& [size, type] : pinned.inputs) {
        inputs.push_back(noise(size, type));
    }
    // The flat field must differ from the slide.
    flip(inputs.back(), inputs.back(), -1);
    return inputs;
}

}  // namespace

Mat noise(Size size, int type) {
    const int depth = CV_MAT_DEPTH(type);
    const int levels = depth == CV_8U ? 1 << 8 : depth < CV_32F ? 1 << 16 : 1 << 15;
    const int lowest = depth == CV_8U || depth == CV_16U ? 0 : -levels / 2;
    Mat_<double> samples(size.height, size.width * CV_MAT_CN(type));
    uint64_t state = samples.total();
    for (double& sample : samples) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        sample = (lowest + static_cast<int>(state >> 40) % levels) / (depth < CV_32F ? 1.0 : 16.0);
    }
    Mat image;
    samples.convertTo(image, depth);
    return image.reshape(CV_MAT_CN(type));
}

uint64_t hashOf(const PinnedCase& pinned, size_t deviceTypes) {
    uint64_t hash = EMPTY_HASH;
    for (size_t i = 0; i < pinned.types.size(); ++i) {
        const int type = pinned.types[i];
        const bool takesDevice = i < deviceTypes && CV_MAT_DEPTH(type) != CV_64F;
        // Odd widths are all unaligned, so they share their programs.
        for (const Size size : {Size(1, 1), Size(7, 12), Size(203, 45)}) {
            const Mat image = noise(size, type);
            for (const int border : {BORDER_CONSTANT, BORDER_REPLICATE, BORDER_REFLECT, BORDER_WRAP,
                                     BORDER_REFLECT_101}) {
                addToHash(resultOf(pinned.filter, image, border, takesDevice), hash);
            }
        }
    }
    return hash;
}

uint64_t hashOf(const PinnedJob& pinned, int backend) {
    const Pipeline job = Pipeline::parse(pinned.text);
    const std::vector<Mat> inputs = inputsOf(pinned);
    std::vector<Mat> results(job.resultCount());
    if (backend == BACKEND_CPU) {
        job.apply(inputs, results);
        return hashOfAll(results);
    }
    std::vector<UMat> sources(inputs.size());
    std::transform(inputs.begin(), inputs.end(), sources.begin(), onTheDevice);
    std::vector<UMat> computed;
    job.apply(sources, computed);
    checkThatTheDeviceRan();
    for (size_t i = 0; i < results.size(); ++i) {
        computed[i].copyTo(results[i]);
    }
    return hashOfAll(results);
}

uint64_t hashInTilesOf(const PinnedJob& pinned, int backend) {
    TileOptions options;
    options.budget = pinned.budget;
    options.backend = backend;
    std::vector<Mat> results;
    const TileReport report =
        applyTiled(Pipeline::parse(pinned.text), inputsOf(pinned), results, options);
    if (backend == BACKEND_OPENCL) {
        checkThatTheDeviceRan();
    }
    CV_Assert((backend == BACKEND_CPU ? report.cpuTiles : report.deviceTiles.at(0)) > 2);
    return hashOfAll(results);
}

}  // namespace cv::oclfilters::test

#pragma once

#include <cstdlib>

#include "backends.hpp"

namespace cv::oclfilters::test {

/// Applies a pipeline to regions of several images on the CPU, and fails the test unless the device
/// gives the same bytes.
inline Mat onBothBackends(const Pipeline& pipeline, const std::vector<Mat>& images, int ddepth = -1,
                          int border = BORDER_DEFAULT, Rect region = {}) {
    std::vector<Mat> host;
    std::vector<UMat> device;
    for (const Mat& image : images) {
        host.push_back(region.empty() ? image : image(region));
        device.push_back(region.empty() ? uploaded(image) : uploaded(image)(region));
    }
    Mat expected;
    pipeline.apply(host, expected, ddepth, border);
    UMat actual;
    pipeline.apply(device, actual, ddepth, border);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(actual), expected)) << "on the device";
    return expected;
}

using Mats = std::vector<Mat>;

/// Every result, on the CPU or with BACKEND_OPENCL on the device.
inline Mats resultsOf(const Pipeline& pipeline, const Mats& images, int backend = BACKEND_CPU,
                      int border = BORDER_DEFAULT) {
    Mats results;
    if (backend == BACKEND_CPU) {
        pipeline.apply(images, results, -1, border);
        return results;
    }
    std::vector<UMat> sources;
    std::vector<UMat> outputs;
    std::transform(images.begin(), images.end(), std::back_inserter(sources), uploaded);
    pipeline.apply(sources, outputs, -1, border);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    std::transform(outputs.begin(), outputs.end(), std::back_inserter(results), downloaded);
    return results;
}

/// Fails the test unless each row is read once and written once, in order.
inline Mats streamedResultsOf(const Pipeline& pipeline, const Mats& images,
                              const TileOptions& options) {
    std::vector<Size> sizes;
    std::vector<int> types;
    std::vector<RowSource> sources;
    std::vector<int> read(images.size());
    for (size_t i = 0; i < images.size(); ++i) {
        sizes.push_back(images[i].size());
        types.push_back(images[i].type());
        sources.emplace_back([&, i](int top, Mat& rows) {
            EXPECT_EQ(top, std::exchange(read[i], top + rows.rows));
            images[i].rowRange(top, read[i]).copyTo(rows);
        });
    }
    Mats results(pipeline.resultCount());
    std::vector<RowSink> sinks;
    for (Mat& result : results) {
        sinks.emplace_back([&](int top, const Mat& rows) {
            EXPECT_EQ(top, result.rows);
            result.push_back(rows);
        });
    }
    applyToRows(pipeline, sizes, types, sources, sinks, options);
    for (int i = 0; i < pipeline.inputCount(); ++i) {
        EXPECT_EQ(read[i], images[i].rows);
    }
    return results;
}

inline testing::AssertionResult sameBytes(const Mats& actual, const Mats& expected) {
    if (actual.size() != expected.size()) {
        return testing::AssertionFailure() << actual.size() << " results for " << expected.size();
    }
    for (size_t i = 0; i < actual.size(); ++i) {
        if (testing::AssertionResult same = sameBytes(actual[i], expected[i]); !same) {
            return same << " in result " << i;
        }
    }
    return testing::AssertionSuccess();
}

/// OCLFILTERS_TEST_GRAPHS=1000 tries more random graphs than usual.
inline int graphCount(int usual) {
    const char* given = std::getenv("OCLFILTERS_TEST_GRAPHS");
    return given != nullptr ? std::stoi(given) : usual;
}

inline int countOf(const std::string& part, const std::string& text) {
    int count = 0;
    for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

inline int passesOf(const Pipeline& pipeline, int type) {
    return countOf("\npass ", pipeline.describe(type));
}

}  // namespace cv::oclfilters::test

#pragma once

#include <cstddef>
#include <vector>

#include <opencv2/core.hpp>

/// Between packed pixels and a row of samples for each channel.
namespace cv::oclfilters::cpu {

/// These two move bits, so they take any depth.
void splitChannels(const void* pixels, int type, void* const* channels, size_t count);
void mergeChannels(const void* const* channels, void* pixels, int type, size_t count);

/// Rounds and interleaves, to 8U, 16U, 16S or 32F.
void narrowChannels(const float* const* channels, void* pixels, int type, size_t count);

/// Room for a run of pixels, with a row for each channel.
class ChannelRows {
public:
    ChannelRows(int type, int pixels)
        : type_(type), samples_(CV_MAT_CN(type), pixels, CV_MAT_DEPTH(type)) {
        for (int channel = 0; channel < samples_.rows; ++channel) {
            rows_.push_back(samples_.ptr(channel));
        }
    }

    void* operator[](int channel) const { return rows_[channel]; }

    [[nodiscard]] void* const* all() const { return rows_.data(); }

    void split(const void* pixels, size_t count) {
        splitChannels(pixels, type_, rows_.data(), count);
    }

private:
    int type_;
    Mat samples_;
    std::vector<void*> rows_;
};

}  // namespace cv::oclfilters::cpu

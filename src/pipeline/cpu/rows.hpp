#pragma once

#include <optional>

#include "cpu/bordered_line.hpp"
#include "cpu/channels.hpp"
#include "cpu/convert.hpp"
#include "pipeline/cpu/loops.hpp"

/// The rows that a stage reads, with their borders applied.
namespace cv::oclfilters::cpu {

/// A row is computed in chunks of this many pixels, whose values stay in the first-level cache.
/// With 512, the calls add a tenth to the time of pipeline_gray_sharpen.
constexpr int CHUNK = 1024;

/// The newest rows of a plane, at whole-image coordinates.
class RollingPlane {
public:
    /// `computed` is the part of `wanted` that the border rule does not supply.
    RollingPlane(const Source<Mat>& frame, Rect wanted, Rect computed, int rows)
        : border_(frame.border),
          axisY_(Axis::make(computed.y, computed.height, frame.whole.height, border_)),
          line_(Axis::make(computed.x, computed.width, frame.whole.width, border_), border_,
                wanted.x, wanted.width),
          left_(wanted.x),
          rows_(rows),
          values_(rows + 1, cacheFriendlyPitch(wanted.width + BLOCK_FLOATS), 0.0F) {}

    float* at(Point pixel) {
        const bool blank = border_ == BORDER_CONSTANT && !axisY_.holds(pixel.y);
        return values_[blank ? rows_ : axisY_.index(pixel.y) % rows_] + (pixel.x - left_);
    }

    void extendRow(int y) { line_.complete(at({left_, y}), 1); }

private:
    int border_;
    Axis axisY_;
    BorderedLine line_;
    int left_;
    int rows_;
    Mat_<float> values_;  ///< The last row stays blank.
};

/// Hands out the channels of a source for a fixed range of columns, which may run past its edges.
class SourceRows {
public:
    SourceRows(const Source<Mat>& source, int left, int width)
        : rows_(source),
          type_(source.pixels.type()),
          column_(left - source.origin.x),
          pixelBytes_(source.pixels.elemSize()),
          channels_(type_, CV_MAT_CN(type_) > 1 ? cacheFriendlyPitch(CHUNK) : 1) {
        if (column_ < 0 || column_ + width > source.pixels.cols) {
            line_.emplace(source, left, width);
            extended_.resize(width * pixelBytes_);
        }
    }

    void startRow(int y) {
        row_ = line_ ? extended_.data() : rows_.at(y, column_);
        if (line_) {
            line_->fill(extended_.data(), pixelBytes_, [&](int column, size_t count, uchar* out) {
                std::copy_n(rows_.at(y, column), count * pixelBytes_, out);
            });
        }
    }

    void startChunk(int x, int count) {
        chunk_ = row_ + x * pixelBytes_;
        if (CV_MAT_CN(type_) > 1) {
            channels_.split(chunk_, count);
        }
    }

    /// The chunk's values, in `room` unless they are floats already.
    const float* channel(int number, float* room, int count) const {
        const bool isSplit = CV_MAT_CN(type_) > 1;
        const void* samples = isSplit ? channels_[number] : chunk_;
        if (CV_MAT_DEPTH(type_) == CV_32F && (isSplit || count % BLOCK_FLOATS == 0)) {
            return static_cast<const float*>(samples);
        }
        widen(samples, CV_MAT_DEPTH(type_), room, count);
        return room;
    }

private:
    BorderedRows rows_;
    int type_;
    int column_;
    size_t pixelBytes_;
    ChannelRows channels_;
    std::optional<BorderedLine> line_;
    std::vector<uchar> extended_;
    const uchar* row_ = nullptr;
    const uchar* chunk_ = nullptr;
};

}  // namespace cv::oclfilters::cpu

#include "cpu/bordered_line.hpp"

namespace cv::oclfilters::cpu {

BorderedLine::BorderedLine(Axis axis, int border, int left, int width) {
    const int insideBegin = std::clamp(axis.origin, left, left + width);
    const int insideEnd = std::clamp(axis.origin + axis.count, left, left + width);
    if (insideBegin < insideEnd) {
        produced_.push_back(
            {insideBegin - axis.origin, insideBegin - left, insideEnd - insideBegin});
    }
    for (const Range outside : {Range(left, insideBegin), Range(insideEnd, left + width)}) {
        if (border == BORDER_CONSTANT) {
            blank_.push_back({0, outside.start - left, outside.size()});
            continue;
        }
        for (int x = outside.start; x < outside.end; ++x) {
            const int column = axis.index(x);
            const int shown = axis.origin + column;
            if (shown >= insideBegin && shown < insideEnd) {
                append(copied_, shown - left, x - left);
            } else {
                append(produced_, column, x - left);
            }
        }
    }
}

void BorderedLine::append(std::vector<Run>& runs, int from, int to) {
    if (!runs.empty()) {
        Run& last = runs.back();
        if (last.from + last.count == from && last.to + last.count == to) {
            ++last.count;
            return;
        }
    }
    runs.push_back({from, to, 1});
}

BorderedRows::BorderedRows(const Source<Mat>& source)
    : pixels_(source.pixels),
      axis_(source.axisY()),
      zeros_(source.border == BORDER_CONSTANT ? pixels_.cols * pixels_.elemSize() : 0) {}

Mat rowOf(const Mat& pixel, int count) {
    Mat row(1, count, pixel.type());
    const size_t bytes = count * pixel.elemSize();
    std::copy_n(pixel.data, pixel.elemSize(), row.data);
    // cv::repeat would copy one pixel at a time.
    for (size_t done = pixel.elemSize(); done < bytes; done *= 2) {
        std::copy_n(row.data, std::min(done, bytes - done), row.data + done);
    }
    return row;
}

void copyExtended(const Source<Mat>& source, Point origin, Mat tile) {
    const size_t pixelBytes = tile.elemSize();
    const BorderedLine line(source, origin.x, tile.cols);
    const Axis axis = source.axisY();
    for (int y = 0; y < tile.rows; ++y) {
        if (source.border == BORDER_CONSTANT && !axis.holds(origin.y + y)) {
            std::fill_n(tile.ptr(y), tile.cols * pixelBytes, 0);
            continue;
        }
        const uchar* row = source.pixels.ptr(axis.index(origin.y + y));
        line.fill(tile.ptr(y), pixelBytes, [&](int column, size_t count, uchar* out) {
            std::copy_n(row + column * pixelBytes, count * pixelBytes, out);
        });
    }
}

}  // namespace cv::oclfilters::cpu

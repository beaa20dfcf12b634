#pragma once

#include <vector>

#include "run/tally.hpp"

/// What can be counted in an image. Each table has a row for each channel, and NaN counts nowhere.
namespace cv::oclfilters {

/// How many samples fall in each bin.
class Counts final : public Tally {
public:
    /// opencl/statistics/count.cl has the same numbers.
    enum class Binning {
        VALUES,     ///< A bin for each value of an integer depth, from the lowest.
        HIGH_BITS,  ///< The high 16 bits of a float's key.
        LOW_BITS,   ///< The low 16 bits, if the high 16 equal the second source's first counter.
        EDGES       ///< Bin i holds what is at least edge i and below edge i + 1.
    };

    struct Options {
        Binning binning = Binning::VALUES;
        std::vector<double> edges{};
        bool isMasked = false;  ///< If set, only pixels where the second source is not zero count.
        /// Each cell of a grid has its own rows in the table, cell after cell. Cells may run past
        /// the image, which is then extended by BORDER_REFLECT_101. An empty cell size means the
        /// image's size.
        Size grid{1, 1};
        Size cell{};
    };

    static int valuesOf(int depth) { return depth == CV_8U ? 1 << 8 : 1 << 16; }

    Counts(int type, Options options) : type_(type), options_(std::move(options)) {}

    [[nodiscard]] Size outputSize(Size /*source*/) const override {
        return {bins(), options_.grid.area() * CV_MAT_CN(type_)};
    }

    void count(const Sources<Mat>& sources, Rect area, Mat table) const override;
    void count(const Sources<device::Image>& sources, Rect area,
               const device::Image& table) const override;

private:
    [[nodiscard]] int bins() const {
        return options_.binning == Binning::EDGES ? static_cast<int>(options_.edges.size()) - 1
                                                  : valuesOf(CV_MAT_DEPTH(type_));
    }

    [[nodiscard]] Size cellIn(Size whole) const {
        return options_.cell.empty() ? whole : options_.cell;
    }

    /// The area, extended to the grid's end where pixels past the image's edge may reflect it.
    [[nodiscard]] Rect withReflections(Rect area, Size whole) const {
        const Size cell = cellIn(whole);
        const Point end(cell.width * options_.grid.width, cell.height * options_.grid.height);
        // The grid's last coordinate shows the pixel 2 * (side - 1) - (gridEnd - 1), and those
        // before it show later ones.
        const auto along = [](int areaEnd, int side, int gridEnd) {
            return areaEnd + gridEnd >= 2 * side ? gridEnd : areaEnd;
        };
        return {area.tl(), Point(along(area.br().x, whole.width, end.x),
                                 along(area.br().y, whole.height, end.y))};
    }

    int type_;
    Options options_;
};

/// The counters that opencl/statistics/counters.cl lists for extremes or for sums. Sums of floats
/// take the extremes as their second source.
class Moments final : public Tally {
public:
    enum class Kind { EXTREMES, SUMS };

    Moments(Kind kind, int channels) : kind_(kind), channels_(channels) {}

    [[nodiscard]] Size outputSize(Size /*source*/) const override {
        return {kind_ == Kind::EXTREMES ? 2 : 4, channels_};
    }

    void count(const Sources<Mat>& sources, Rect area, Mat table) const override;
    void count(const Sources<device::Image>& sources, Rect area,
               const device::Image& table) const override;
    void merge(const Mat& part, Mat total) const override;

private:
    Kind kind_;
    int channels_;
};

}  // namespace cv::oclfilters

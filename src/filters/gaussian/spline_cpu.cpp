#include "core/geometry.hpp"
#include "cpu/bordered_line.hpp"
#include "cpu/depth.hpp"
#include "cpu/strips.hpp"
#include "cpu/weighted_sum.hpp"
#include "filters/gaussian/spline.hpp"
#include "filters/gaussian/spline_rows.hpp"

namespace cv::oclfilters {
namespace {

/// The interpolated rows of cells should stay in the first-level cache.
constexpr int INTERPOLATED_BAND_SAMPLES = 1536;

using Weight = double (Spline::*)(int, int) const;

std::vector<double> weightsOf(const Spline& spline, Weight weight, Range phases) {
    std::vector<double> weights;
    for (int phase = phases.start; phase < phases.end; ++phase) {
        for (int block = 0; block < spline.span(); ++block) {
            weights.push_back((spline.*weight)(phase, block));
        }
    }
    return weights;
}

template <class Sum>
cpu::RowSpline<Sum> rowSplineOf(const Spline& spline, Weight weight, size_t channels) {
    const std::vector<double> weights = weightsOf(spline, weight, {0, spline.factor()});
    return {channels, static_cast<size_t>(spline.factor()), {weights.begin(), weights.end()}};
}

template <class Sum>
cpu::WeightedSum<Sum> chainOf(const std::vector<double>& weights) {
    return cpu::WeightedSum<Sum>::inBlocks(weights, weights.size());
}

template <class Sum>
void decimateStrip(const Grid& grid, const Source<Mat>& source, const Target<Mat>& strip) {
    constexpr int SPARE = cpu::RowSpline<Sum>::SPARE;
    Mat cells = strip.pixels;
    const int channels = cells.channels();
    const int blocks = cells.cols + grid.x.span() - 1;
    const auto across = rowSplineOf<Sum>(grid.x, &Spline::toCell, channels);
    auto down = chainOf<Sum>(weightsOf(grid.y, &Spline::toCell, {0, grid.y.factor()}));

    const cpu::BorderedLine line(source, strip.origin.x * grid.x.factor(),
                                 blocks * grid.x.factor());
    const cpu::BorderedRows rows(source);
    Mat_<Sum> columns(1, (blocks + SPARE) * grid.x.factor() * channels, Sum{});
    Mat_<Sum> shrunk(1, (cells.cols + SPARE) * channels);

    for (int y = 0; y < cells.rows; ++y) {
        const bool shrinksAcross = grid.x.factor() > 1;
        line.fill(shrinksAcross ? columns[0] : cells.ptr<Sum>(y), channels,
                  [&](int column, size_t count, Sum* out) {
                      for (int tap = 0; tap < static_cast<int>(down.rows.size()); ++tap) {
                          const int block = strip.origin.y + y + tap % grid.y.span();
                          down.rows[tap] =
                              rows.at(block * grid.y.factor() + tap / grid.y.span(), column);
                      }
                      cpu::evaluate(down, source.pixels.depth(), out, DataType<Sum>::depth,
                                    count * channels);
                  });
        if (shrinksAcross) {
            cpu::decimateRow(across, columns[0], shrunk[0], cells.cols);
            std::copy_n(shrunk[0], cells.cols * channels, cells.ptr<Sum>(y));
        }
    }
}

/// `cells` is grid.cellsOver(band.area()).
template <class Sum>
void interpolateBand(const Grid& grid, const Mat& cells, const Target<Mat>& band) {
    constexpr int SPARE = cpu::RowSpline<Sum>::SPARE;
    Mat output = band.pixels;
    const int channels = output.channels();
    const int blocks = cells.cols - grid.x.span() + 1;
    const Point firstPhase = band.origin - Point(roundDown(band.origin.x, grid.x.factor()),
                                                 roundDown(band.origin.y, grid.y.factor()));
    const auto across = rowSplineOf<Sum>(grid.x, &Spline::toPixel, channels);
    std::vector<cpu::WeightedSum<Sum>> down;
    down.reserve(grid.y.factor());
    for (int phase = 0; phase < grid.y.factor(); ++phase) {
        down.push_back(chainOf<Sum>(weightsOf(grid.y, &Spline::toPixel, {phase, phase + 1})));
    }

    const int span = grid.y.span();
    Mat_<Sum> padded(1, (cells.cols + SPARE) * channels, Sum{});
    Mat_<Sum> ring(span, cpu::cacheFriendlyPitch((blocks + SPARE) * grid.x.factor() * channels));
    for (int row = 0; row < cells.rows; ++row) {
        const bool stretchesAcross = grid.x.factor() > 1;
        std::copy_n(cells.ptr<Sum>(row), cells.cols * channels,
                    stretchesAcross ? padded[0] : ring[row % span]);
        if (stretchesAcross) {
            cpu::interpolateRow(across, padded[0], ring[row % span], blocks);
        }
        const int top = (row - span + 1) * grid.y.factor() - firstPhase.y;
        for (int y = std::max(top, 0); y < std::min(top + grid.y.factor(), output.rows); ++y) {
            cpu::WeightedSum<Sum>& sum = down[y - top];
            for (int back = 0; back < span; ++back) {
                sum.rows[back] = ring[(row - back) % span] + firstPhase.x * channels;
            }
            cpu::evaluate(sum, DataType<Sum>::depth, output.ptr(y), output.depth(),
                          output.cols * channels);
        }
    }
}

}  // namespace

void Grid::decimate(const Source<Mat>& source, const Target<Mat>& cells) const {
    cpu::withSum(source.pixels.depth(), cells.pixels.depth(), [&](auto sum) {
        cpu::forEachStrip(cells, 1, [&](const Target<Mat>& strip) {
            decimateStrip<decltype(sum)>(*this, source, strip);
        });
    });
}

void Grid::interpolate(const Mat& cells, const Target<Mat>& target) const {
    const Point firstCell = cellsOver(target.area()).tl();
    cpu::withSum(cells.depth(), target.pixels.depth(), [&](auto sum) {
        cpu::forEachStrip(target, y.span() * y.factor(), [&](const Target<Mat>& strip) {
            cpu::forEachBand(strip, INTERPOLATED_BAND_SAMPLES / cells.channels(),
                             [&](const Target<Mat>& band) {
                                 interpolateBand<decltype(sum)>(
                                     *this, cells(cellsOver(band.area()) - firstCell), band);
                             });
        });
    });
}

}  // namespace cv::oclfilters

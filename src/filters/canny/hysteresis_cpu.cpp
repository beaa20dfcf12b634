#include <cstring>
#include <mutex>

#include "cpu/strips.hpp"
#include "filters/canny/canny.hpp"

namespace cv::oclfilters {
namespace {

/// Calls `visit(x)` for each weak edge of a row. It may change the row.
template <class Visit>
void forEachWeak(const uchar* row, int cols, const Visit& visit) {
    for (int x = 0; x < cols; ++x) {
        const void* weak =
            row[x] == WEAK_EDGE ? row + x : std::memchr(row + x, WEAK_EDGE, cols - x);
        if (weak == nullptr) {
            return;
        }
        x = static_cast<int>(static_cast<const uchar*>(weak) - row);
        visit(x);
    }
}

/// Makes weak edges strong, within some rows of an image.
class Flood {
public:
    Flood(Mat edges, Range rows)
        : edges_(std::move(edges)), area_(0, rows.start, edges_.cols, rows.size()) {}

    /// Starts from each weak edge of the row that has a strong neighbour.
    void fromRow(int y) {
        forEachWeak(edges_.ptr(y), edges_.cols, [&](int x) {
            int strongest = 0;
            forEachNeighbour({x, y}, [&](Point /*pixel*/, uchar mark) { strongest |= mark; });
            if (strongest == STRONG_EDGE) {
                from({x, y});
            }
        });
    }

private:
    template <class Visit>
    void forEachNeighbour(Point pixel, const Visit& visit) {
        const int left = std::max(pixel.x - 1, 0);
        const int right = std::min(pixel.x + 1, area_.width - 1);
        // At an edge this visits some pixels twice, which does no harm.
        for (const int y :
             {std::max(pixel.y - 1, area_.y), pixel.y, std::min(pixel.y + 1, area_.br().y - 1)}) {
            uchar* row = edges_.ptr(y);
            visit({left, y}, row[left]);
            visit({pixel.x, y}, row[pixel.x]);
            visit({right, y}, row[right]);
        }
    }

    void from(Point start) {
        edges_.at<uchar>(start) = STRONG_EDGE;
        for (pending_.push_back(start); !pending_.empty();) {
            const Point pixel = pending_.back();
            pending_.pop_back();
            forEachNeighbour(pixel, [&](Point neighbour, uchar& mark) {
                if (mark == WEAK_EDGE) {
                    mark = STRONG_EDGE;
                    pending_.push_back(neighbour);
                }
            });
        }
    }

    Mat edges_;
    Rect area_;
    std::vector<Point> pending_;
};

}  // namespace

void Hysteresis::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const Mat& marks = sources.front().pixels;
    Mat edges = target.pixels.size() == size_ ? target.pixels : Mat(size_, CV_8U);

    // Each strip follows its own edges first. A weak edge that is left can be connected only across
    // the seam between two strips.
    std::mutex mutex;
    std::vector<int> seams;
    cpu::forEachStrip(edges.rows, edges.cols, 1, [&](Range strip) {
        marks.rowRange(strip).copyTo(edges.rowRange(strip));
        Flood flood(edges, strip);
        for (int y = strip.start; y < strip.end; ++y) {
            flood.fromRow(y);
        }
        const std::lock_guard lock(mutex);
        seams.insert(seams.end(), {strip.start, strip.end - 1});
    });
    Flood flood(edges, {0, edges.rows});
    for (const int y : seams) {
        flood.fromRow(y);
    }

    cpu::forEachStrip(target, 1, [&](const Target<Mat>& strip) {
        compare(edges(strip.area()), STRONG_EDGE, strip.pixels, CMP_EQ);
    });
}

}  // namespace cv::oclfilters

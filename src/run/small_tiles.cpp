#include "run/small_tiles.hpp"

#include <atomic>
#include <numeric>

#include "run/temporary.hpp"

namespace cv::oclfilters {
namespace {

using Pass = Sequence::Pass;

const Size SMALLEST_TILE(4096, 16);
/// With fewer rows of the result, starting each pass would take longer than running it.
constexpr int FEWEST_ROWS = 12;

bool fitsTheCache(Size image) {
    return Size2d(image).area() <= SMALLEST_TILE.area();
}

/// Wraps a job as one operation that computes it in small tiles. The job's results must have one
/// size.
class InTiles final : public Operation {
public:
    explicit InTiles(Job job) : job_(std::move(job)) {}

    [[nodiscard]] int outputType() const override { return job_.result(0).type; }
    [[nodiscard]] std::vector<int> furtherTypes() const override {
        return job_.sequence().passes.back().operation->furtherTypes();
    }
    [[nodiscard]] Size outputSize(Size /*source*/) const override { return job_.result(0).size; }

    [[nodiscard]] Rect needs(int source, Rect area) const override {
        const Rect region = job_.needs(Areas(job_.resultCount(), area))[source];
        return region == Rect(Point(), job_.input(source).size) ? EVERYTHING : region;
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        // Each tile computes its own halo, so tiles must be large against the reach. If that leaves
        // too few tiles, the threads compute each pass together instead.
        constexpr int TILE_PER_REACH = 12;
        const Rect area = target.area();
        const Job::Grain cost = job_.grain(Areas(job_.resultCount(), area));
        const Size inCache = cost.covering(SMALLEST_TILE);
        const Size least = larger(cost.reach * TILE_PER_REACH, inCache);
        // Whole blocks of pixels leave the vector loops no remainder.
        const int cols = roundUp(ceilDiv(area.width, ceilDiv(area.width, least.width)), 128);
        // A narrow image has room in the cache for taller tiles, which start each pass less often.
        // They grow only while every thread still gets several.
        const int roomyRows =
            std::min(inCache.height * (inCache.width / cols), area.height / (4 * getNumThreads()));
        const int rows = std::max({least.height, roomyRows, FEWEST_ROWS});
        const Size tile(cols, ceilDiv(area.height, std::max(area.height / rows, 1)));
        const int across = ceilDiv(area.width, tile.width);
        const int tiles = across * ceilDiv(area.height, tile.height);
        if (tiles < 2 * getNumThreads()) {
            return job_.computeInTurn(sources, targetsOf(target));
        }
        std::atomic<int> next = 0;
        const bool keeps = HostPool::isKeeping();
        parallel_for_({0, getNumThreads()}, [&](const Range& /*threads*/) {
            const HostPool pool(keeps);
            for (int i = next++; i < tiles; i = next++) {
                const Point corner(i % across * tile.width, i / across * tile.height);
                job_.computeInTurn(sources,
                                   targetsOf(target.partAt(Rect(area.tl() + corner, tile) & area)));
            }
        });
    }

    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override {
        job_.compute(sources, targetsOf(target));
    }

private:
    Job job_;
};

/// Wraps an operation so that it computes only the rows that its one reader uses. A linear resize
/// to a much smaller size skips most rows, for example.
class OnReadRows final : public Operation {
public:
    OnReadRows(std::shared_ptr<const Operation> whole, std::vector<bool> isRead)
        : whole_(std::move(whole)), isRead_(std::move(isRead)) {}

    [[nodiscard]] int outputType() const override { return whole_->outputType(); }
    [[nodiscard]] Size outputSize(Size source) const override { return whole_->outputSize(source); }
    [[nodiscard]] Rect needs(int source, Rect area) const override {
        return whole_->needs(source, area);
    }
    [[nodiscard]] Access access(int source) const override { return whole_->access(source); }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        const Rect area = target.area();
        const auto end = isRead_.begin() + area.br().y;
        for (auto top = std::find(isRead_.begin() + area.y, end, true); top != end;
             top = std::find(top, end, true)) {
            const auto bottom = std::find(top, end, false);
            whole_->compute(sources, target.partAt({area.x, static_cast<int>(top - isRead_.begin()),
                                                    area.width, static_cast<int>(bottom - top)}));
            top = bottom;
        }
    }

    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override {
        whole_->compute(sources, target);
    }

private:
    std::shared_ptr<const Operation> whole_;
    std::vector<bool> isRead_;
};

/// Finds the runs of passes that only feed each other, from the last pass backwards.
class Runs {
public:
    explicit Runs(const Job& job)
        : job_(job), all_(job.sequence()), readers_(all_.lastImage() + 1) {
        for (int image = all_.inputs; image <= all_.lastImage(); ++image) {
            const Pass& pass = passOf(image);
            for (int i = 0; pass.output == 0 && i < static_cast<int>(pass.sources.size()); ++i) {
                readers_[pass.sources[i]].push_back({image, i});
            }
        }
    }

    /// The first image of the run that ends with this one.
    [[nodiscard]] int firstOfRun(int last) const {
        int first = last - passOf(last).output;
        while (first > all_.inputs && !readsAWholeImage(passOf(first))) {
            const int earlier = first - 1 - passOf(first - 1).output;
            bool staysInside = !readsAWholeImage(passOf(earlier));
            for (int image = earlier; image < first; ++image) {
                staysInside = staysInside && mayLiveInTiles(image, last);
            }
            if (!staysInside) {
                break;
            }
            first = earlier;
        }
        return first;
    }

    /// The run as one pass, whose sources have their numbers in the whole job.
    [[nodiscard]] Pass inTiles(int first, int last) const {
        std::vector<int> sources;
        std::vector<Shape> shapes;
        std::vector<int> renumbered(last + 1, -1);
        for (int image = first; image <= last; ++image) {
            for (const int source : passOf(image).sources) {
                if (source < first && renumbered[source] < 0) {
                    renumbered[source] = static_cast<int>(sources.size());
                    sources.push_back(source);
                    shapes.push_back(job_.image(source));
                }
            }
        }
        Sequence run{static_cast<int>(sources.size())};
        for (int image = first; image <= last; ++image) {
            Pass pass = passOf(image);
            if (image < last - passOf(last).output && skipsRows(image)) {
                pass.operation = std::make_shared<OnReadRows>(pass.operation, rowsReadOf(image));
            }
            renumbered[image] = run.add(std::move(pass), renumbered);
        }
        run.results.assign(renumbered.end() - 1 - passOf(last).output, renumbered.end());
        return {std::make_shared<InTiles>(Job(std::move(run), std::move(shapes), job_.border())),
                std::move(sources)};
    }

    [[nodiscard]] const Pass& passOf(int image) const { return all_.passes[image - all_.inputs]; }

private:
    struct Reader {
        int image;
        int source;
    };

    static bool readsAWholeImage(const Pass& pass) {
        return Sequence{static_cast<int>(pass.sources.size()), {pass}}.has(Access::WHOLE);
    }

    [[nodiscard]] double pixelsOf(int image) const { return Size2d(job_.image(image).size).area(); }

    /// What a reader needs for one pixel in the middle of its result.
    [[nodiscard]] Size windowOf(Reader reader) const {
        return passOf(reader.image)
            .operation->needs(reader.source, {Point(job_.image(reader.image).size / 2), Size(1, 1)})
            .size();
    }

    /// Whether an image can exist one tile at a time, and gains by it. Under a wide window, tiles
    /// would compute much of it twice, and a small image fits the cache as it is.
    [[nodiscard]] bool mayLiveInTiles(int image, int last) const {
        constexpr int WIDEST_WINDOW = 49;
        const auto isNear = [&](Reader reader) {
            return reader.image <= last &&
                   passOf(reader.image).operation->access(reader.source) == Access::ALONG_AXES &&
                   windowOf(reader).height <= WIDEST_WINDOW &&
                   4 * pixelsOf(image) >= pixelsOf(reader.image);
        };
        return !fitsTheCache(job_.image(image).size) && !readers_[image].empty() &&
               std::count(all_.results.begin(), all_.results.end(), image) == 0 &&
               std::all_of(readers_[image].begin(), readers_[image].end(), isNear);
    }

    /// Whether to compute only the rows of an image that are read. That does not pay if the image's
    /// own operation reads neighbouring rows, since each restart would cost more than it saves.
    [[nodiscard]] bool skipsRows(int image) const {
        const Reader reader = readers_[image].front();
        return readers_[image].size() == 1 && passOf(image).operation->furtherTypes().empty() &&
               windowOf({image, 0}).height == 1 && job_.border() != BORDER_WRAP &&
               2.0 * windowOf(reader).height * job_.image(reader.image).size.height <=
                   job_.image(image).size.height;
    }

    [[nodiscard]] std::vector<bool> rowsReadOf(int image) const {
        const Reader reader = readers_[image].front();
        const Size size = job_.image(reader.image).size;
        const Size whole = job_.image(image).size;
        std::vector<bool> isRead(whole.height);
        for (int y = 0; y < size.height; ++y) {
            const Rect read = withHalo(
                passOf(reader.image).operation->needs(reader.source, {0, y, size.width, 1}), whole,
                job_.border());
            std::fill_n(isRead.begin() + read.y, read.height, true);
        }
        return isRead;
    }

    const Job& job_;
    const Sequence& all_;
    std::vector<std::vector<Reader>> readers_;
};

}  // namespace

std::optional<Job> withSmallTiles(const Job& job) {
    const Sequence& all = job.sequence();
    bool isLarge = false;
    for (int image = all.inputs; image < all.lastImage(); ++image) {
        isLarge = isLarge || !fitsTheCache(job.image(image).size);
    }
    if (!isLarge) {
        return std::nullopt;
    }
    const Runs runs(job);
    std::vector<Range> ranges;
    for (int last = all.lastImage(); last >= all.inputs; last = ranges.back().start - 1) {
        ranges.emplace_back(runs.firstOfRun(last), last + 1);
    }

    Sequence sequence{all.inputs};
    std::vector<int> renumbered(all.lastImage() + 1);
    std::iota(renumbered.begin(), renumbered.end(), 0);
    for (auto range = ranges.rbegin(); range != ranges.rend(); ++range) {
        const int head = range->end - 1 - runs.passOf(range->end - 1).output;
        Pass pass =
            head == range->start ? runs.passOf(head) : runs.inTiles(range->start, range->end - 1);
        for (int image = head; image < range->end; ++image, ++pass.output) {
            renumbered[image] = sequence.add(pass, renumbered);
        }
    }
    if (sequence.passes.size() == all.passes.size()) {
        return std::nullopt;
    }
    for (const int result : all.results) {
        sequence.results.push_back(renumbered[result]);
    }
    std::vector<Shape> inputs(all.inputs);
    for (int i = 0; i < all.inputs; ++i) {
        inputs[i] = job.input(i);
    }
    return Job(std::move(sequence), std::move(inputs), job.border());
}

}  // namespace cv::oclfilters

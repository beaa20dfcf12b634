// Tiles of images whose rows come and go through callbacks.

#include "pipeline/bound.hpp"
#include "tiles/dispatcher.hpp"

namespace cv::oclfilters {
namespace {

using StripRing = std::vector<Mat>;

/// Reads one input from the top down, each row once.
class RowReader {
public:
    RowReader(const Arguments& arguments, const RowSource& source, Shape shape, int mostRows,
              int strips)
        : arguments_(arguments),
          source_(source),
          shape_(shape),
          mostRows_(mostRows),
          ring_(strips) {}

    /// The rows of the next strip. Those that the strip before also had are copied from it.
    Mat next(Range rows) {
        Mat& storage = ring_[strips_++ % ring_.size()];
        mostRows_ = std::max(mostRows_, rows.size());
        storage.create(mostRows_, shape_.size.width, shape_.type);
        while (read_ < rows.start) {
            read(storage.rowRange(0, std::min(mostRows_, rows.start - read_)));
        }
        const int known = read_ - rows.start;
        if (known > 0) {
            before_.rowRange(before_.rows - known, before_.rows).copyTo(storage.rowRange(0, known));
        }
        if (known < rows.size()) {
            read(storage.rowRange(known, rows.size()));
        }
        before_ = storage.rowRange(0, rows.size());
        return before_;
    }

    /// Reads the rows that no strip needed, since a decoder may check its file at the end.
    void finish() {
        if (read_ < shape_.size.height) {
            next({shape_.size.height, shape_.size.height});
        }
    }

private:
    void read(const Mat& wanted) {
        Mat given = wanted;
        source_(read_, given);
        if (given.size() != wanted.size() || given.type() != wanted.type()) {
            arguments_.refuse(
                format("a source gave %dx%d %s; it must fill the %dx%d %s that it is given",
                       given.cols, given.rows, typeToString(given.type()).c_str(), wanted.cols,
                       wanted.rows, typeToString(wanted.type()).c_str()));
        }
        // This copies only if the callback assigned another Mat to its argument.
        given.copyTo(wanted);
        read_ += wanted.rows;
    }

    const Arguments& arguments_;
    const RowSource& source_;
    Shape shape_;
    int mostRows_;
    StripRing ring_;
    Mat before_;
    size_t strips_ = 0;
    int read_ = 0;
};

/// A phase that only measures has no sinks.
void streamPhase(const Arguments& arguments, Schedule& schedule, const TiledJob& tiled,
                 const Tiling& tiling, const std::vector<RowSource>& sources,
                 const std::vector<RowSink>& sinks) {
    const Job& job = tiled.job;
    const int pictures = tiled.phases.pictureCount();
    const auto results = static_cast<int>(sinks.size());
    std::vector<RowReader> readers;
    readers.reserve(pictures);
    for (int i = 0; i < pictures; ++i) {
        readers.emplace_back(arguments, sources[i], job.input(i), tiling.streamedRows[i],
                             tiled.strips());
    }
    std::vector<StripRing> storage(results, StripRing(tiled.strips()));
    Dispatcher dispatcher = schedule.dispatcher(tiled, tiling);

    const auto sourcesOf = [&](int number) {
        const Rect strip = dispatcher.strip(number);
        const std::vector<Range> rows = tiled.streamedRows({strip.y, strip.br().y});
        Sources<Mat> held;
        for (int i = 0; i < pictures; ++i) {
            held.push_back(
                {readers[i].next(rows[i]), {0, rows[i].start}, job.input(i).size, job.border()});
        }
        return held;
    };
    const auto targetsOf = [&](int number) {
        const Areas parts = partsOf(tiled.results, dispatcher.strip(number));
        Targets<Mat> targets;
        for (int i = 0; i < results; ++i) {
            Mat& rows = storage[i][number % tiled.strips()];
            rows.create(std::max(parts[i].height, tiling.room.results[i].height),
                        job.result(i).size.width, job.result(i).type);
            targets.push_back({rows.rowRange(0, parts[i].height), parts[i].tl()});
        }
        return targets;
    };
    const int count = dispatcher.stripCount();
    for (int next = 0, written = 0; written < count && !dispatcher.isCancelled();) {
        if (next < count && next < written + tiled.strips()) {
            dispatcher.submit(sourcesOf(next), targetsOf(next));
            ++next;
        } else if (dispatcher.awaitStrips(written + 1)) {
            const Targets<Mat> done = targetsOf(written++);
            for (int i = 0; i < results; ++i) {
                if (!done[i].pixels.empty()) {
                    sinks[i](done[i].origin.y, done[i].pixels);
                }
            }
        }
    }
    for (int i = 0; i < pictures && !dispatcher.isCancelled(); ++i) {
        readers[i].finish();
    }
}

TileReport stream(const Arguments& arguments, const Job& job, const std::vector<RowSource>& sources,
                  const std::vector<RowSink>& sinks, const TileOptions& options) {
    Areas results;
    for (int i = 0; i < job.resultCount(); ++i) {
        results.emplace_back(Point(), job.result(i).size);
    }
    const std::vector<RowSink> none;
    Schedule schedule(arguments, job, std::move(results), options, true);
    return schedule.run([&](const TiledJob& tiled, const Tiling& tiling) {
        streamPhase(arguments, schedule, tiled, tiling, sources, tiled.isLast() ? sinks : none);
    });
}

}  // namespace

TileReport applyToRows(const Pipeline& pipeline, const std::vector<Size>& sizes,
                       const std::vector<int>& types, const std::vector<RowSource>& sources,
                       const std::vector<RowSink>& sinks, const TileOptions& options) {
    const Arguments arguments("applyToRows");
    if (sources.size() != types.size() || sources.size() != sizes.size()) {
        arguments.refuse(format(
            "there are %zu sources, %zu sizes and %zu types; pass a size and a type for each",
            sources.size(), sizes.size(), types.size()));
    }
    const auto isEmpty = [](const auto& callback) { return !callback; };
    if (std::any_of(sources.begin(), sources.end(), isEmpty) ||
        std::any_of(sinks.begin(), sinks.end(), isEmpty)) {
        arguments.refuse("a source or the sink is empty; pass functions");
    }
    std::vector<Shape> shapes;
    for (size_t i = 0; i < sources.size(); ++i) {
        arguments.checkSize("the image", sizes[i], CV_MAT_CN(types[i]));
        shapes.push_back({sizes[i], types[i]});
    }
    arguments.checkBorder(options.borderType);
    BoundPipeline bound =
        BoundPipeline::of(arguments, pipeline, shapes, options.ddepth,
                          backendOf(devicesToUse(arguments, options.backend, options.devices)));
    shapes.resize(bound.sequence.inputs);
    const Job job(std::move(bound.sequence), shapes, options.borderType & ~BORDER_ISOLATED);
    if (static_cast<int>(sinks.size()) != job.resultCount()) {
        arguments.refuse(
            format("there are %d results and %zu sinks; pass a vector with a sink for each",
                   job.resultCount(), sinks.size()));
    }
    if (job.border() == BORDER_WRAP && job.sequence().reach().height > 0) {
        arguments.refuse(
            "BORDER_WRAP needs the last rows before the first; use another border, or applyTiled");
    }
    return stream(arguments, job, {sources.begin(), sources.end()}, sinks, options);
}

TileReport applyToRows(const Pipeline& pipeline, Size size, const std::vector<int>& types,
                       const std::vector<RowSource>& sources, const RowSink& sink,
                       const TileOptions& options) {
    // The sink may keep its state in itself, so the caller's own is called and not a copy.
    return applyToRows(pipeline, std::vector(sources.size(), size), types, sources,
                       std::vector{sink ? RowSink(std::cref(sink)) : sink}, options);
}

TileReport applyToRows(const Pipeline& pipeline, Size size, int type, const RowSource& source,
                       const RowSink& sink, const TileOptions& options) {
    return applyToRows(pipeline, size, std::vector{type}, std::vector{source}, sink, options);
}

}  // namespace cv::oclfilters

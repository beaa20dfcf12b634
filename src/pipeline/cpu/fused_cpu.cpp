// Evaluates a Formula row by row. Each plane keeps only the rows that later stages still read, and
// a row is computed in chunks whose values stay in the first-level cache.

#include <map>
#include <numeric>

#include "cpu/look_up.hpp"
#include "cpu/strips.hpp"
#include "pipeline/cpu/rows.hpp"
#include "pipeline/plan/fused.hpp"
#include "pipeline/plan/partition.hpp"

namespace cv::oclfilters {
namespace {

using cpu::CHUNK;
using cpu::RollingPlane;

/// The rows of all planes should stay in the second-level cache.
constexpr int PLANE_BYTES = 256 << 10;

/// One stage over one band.
class StageRows {
public:
    StageRows(const FusedProgram& program, size_t stage, const Sources<Mat>& sources,
              const std::vector<double>& parameters, Rect area)
        : formula_(program.formula),
          stage_(formula_.stages[stage]),
          routine_(program.routines[stage]),
          sources_(sources),
          area_(area),
          chunks_(routine_.chunks + static_cast<int>(stage_.results.size()),
                  cpu::cacheFriendlyPitch(CHUNK)),
          blocks_(routine_.blocks, cpu::BLOCK_FLOATS),
          places_(stage_.code.size()),
          rowsOfFloats_(stage_.code.size()),
          readers_(stage_.code.size()),
          entries_(stage_.code.size()) {
        for (size_t i = 0; i < stage_.code.size(); ++i) {
            preparePlace(i, parameters);
        }
        cpu::runSteps(routine_.once, places_.data(), entries_.data(), cpu::BLOCK_FLOATS);
        for (size_t i = 0; i < stage_.results.size(); ++i) {
            if (const int result = stage_.results[i]; routine_.isUniform[result]) {
                float* chunk = chunks_[routine_.chunks + static_cast<int>(i)];
                std::fill_n(chunk, CHUNK, *places_[result]);
                places_[result] = chunk;
            }
        }
    }

    [[nodiscard]] Rect area() const { return area_; }

    void computePlanes(int y, std::vector<RollingPlane>& planes) {
        for (size_t i = 0; i < stage_.results.size(); ++i) {
            rowsOfFloats_[stage_.results[i]] = planes[stage_.firstPlane + i].at({area_.x, y});
        }
        computeRow(y, planes, [&](int x, int count) {
            for (const int result : stage_.results) {
                // A result that was only fetched, and not computed, may still lie in its source.
                if (float* to = rowsOfFloats_[result] + x; places_[result] != to) {
                    std::copy_n(places_[result], count, to);
                }
            }
        });
        for (size_t i = 0; i < stage_.results.size(); ++i) {
            planes[stage_.firstPlane + i].extendRow(y);
        }
    }

    void computeOutputs(int y, std::vector<RollingPlane>& planes, const Target<Mat>& band) {
        const auto forEachOutput = [&](const auto& visit) {
            const int* results = stage_.results.data();
            for (size_t i = 0; i <= band.further.size(); ++i) {
                const Mat& output = i == 0 ? band.pixels : band.further[i - 1];
                visit(output.data + (y - band.origin.y) * output.step[0], output.type(), results);
                results += output.channels();
            }
        };
        forEachOutput([&](uchar* row, int type, const int* results) {
            if (type == CV_32FC1) {
                rowsOfFloats_[*results] = reinterpret_cast<float*>(row);
            }
        });
        AutoBuffer<const float*, 16> channels(stage_.results.size());
        computeRow(y, planes, [&](int x, int count) {
            forEachOutput([&](uchar* row, int type, const int* results) {
                std::transform(results, results + CV_MAT_CN(type), channels.data(),
                               [&](int result) { return places_[result]; });
                if (uchar* pixels = row + size_t{1} * x * CV_ELEM_SIZE(type);
                    static_cast<const void*>(channels[0]) != pixels || type != CV_32FC1) {
                    cpu::storeChannels(channels.data(), pixels, type, count);
                }
            });
        });
    }

private:
    /// Where a fetched instruction reads the current row.
    struct Reader {
        const cpu::SourceRows* source = nullptr;
        float* planeRow = nullptr;
    };

    void preparePlace(size_t i, const std::vector<double>& parameters) {
        const Instruction& instruction = stage_.code[i];
        const Op op = instruction.op;
        const int room = routine_.rooms[i];
        if (routine_.isUniform[i]) {
            places_[i] = blocks_[room];
            std::fill_n(places_[i], cpu::BLOCK_FLOATS,
                        op == Op::PARAMETER   ? parameters[instruction.index]
                        : op == Op::STATISTIC ? sources_.back().pixels.at<float>(instruction.index)
                                              : instruction.number);
        } else if (room != cpu::Routine::NO_ROOM) {
            places_[i] = chunks_[room];
        }
        if (op == Op::LOOK_UP || op == Op::LOOK_UP_CONSTANT) {
            entries_[i] = entriesOf(instruction);
        } else if (op == Op::INPUT) {
            const Point offset = instruction.offset;
            readers_[i].source =
                &reads_
                     .try_emplace({instruction.index, offset.x, offset.y},
                                  sources_[instruction.index], area_.x + offset.x, area_.width)
                     .first->second;
        }
    }

    template <class Deliver>
    void computeRow(int y, std::vector<RollingPlane>& planes, const Deliver& deliver) {
        for (auto& [read, rows] : reads_) {
            rows.startRow(y + read[2]);
        }
        for (const int value : routine_.fetched) {
            if (const Instruction& at = stage_.code[value]; at.op == Op::AT) {
                readers_[value].planeRow = planes[at.index].at(Point(area_.x, y) + at.offset);
            }
        }
        for (int x = 0, count = 0; x < area_.width; x += count) {
            // Only whole blocks of floats can be read and written where they lie.
            count = std::min(CHUNK, area_.width - x);
            count = count > cpu::BLOCK_FLOATS ? roundDown(count, cpu::BLOCK_FLOATS) : count;
            for (auto& [read, rows] : reads_) {
                rows.startChunk(x, count);
            }
            for (const int result : stage_.results) {
                if (!routine_.isUniform[result]) {
                    places_[result] = roomOf(result, x, count);
                }
            }
            for (const int value : routine_.fetched) {
                places_[value] = fetch(value, x, y, count);
            }
            cpu::runSteps(routine_.eachBlock, places_.data(), entries_.data(), count);
            deliver(x, count);
        }
    }

    /// Where to put a value's chunk. A plane has room past its end for a partial block, and an
    /// output does not.
    float* roomOf(int value, int x, int count) {
        const bool isPlane = &stage_ != &formula_.stages.back();
        return rowsOfFloats_[value] != nullptr && (isPlane || count % cpu::BLOCK_FLOATS == 0)
                   ? rowsOfFloats_[value] + x
                   : chunks_[std::max(routine_.rooms[value], 0)];
    }

    float* fetch(int value, int x, int y, int count) {
        const Instruction& instruction = stage_.code[value];
        if (instruction.op == Op::AT) {
            return readers_[value].planeRow + x;
        }
        float* room = roomOf(value, x, count);
        if (instruction.op == Op::INPUT) {
            // No step stores to a place that is fetched.
            return const_cast<float*>(
                readers_[value].source->channel(instruction.channel, room, count));
        }
        if (instruction.op == Op::ROW) {
            std::fill_n(room, count, static_cast<float>(sources_.front().wholeAxisY().index(y)));
            return room;
        }
        const Axis axis = sources_.front().wholeAxisX();
        for (int n = 0; n < count; ++n) {
            room[n] = static_cast<float>(axis.index(area_.x + x + n));
        }
        return room;
    }

    [[nodiscard]] cpu::Entries entriesOf(const Instruction& lookUp) const {
        if (lookUp.op == Op::LOOK_UP_CONSTANT) {
            return {reinterpret_cast<const uchar*>(&formula_.constants[lookUp.index]),
                    sizeof(float), lookUp.channel - lookUp.index + 1, CV_32F};
        }
        const Mat& table = sources_[formula_.firstTable() + lookUp.index].pixels;
        return {table.data + lookUp.channel * table.elemSize1(),
                table.rows == 1 ? table.elemSize() : table.step[0], table.rows * table.cols,
                table.depth()};
    }

    const Formula& formula_;
    const Stage& stage_;
    const cpu::Routine& routine_;
    const Sources<Mat>& sources_;
    Rect area_;
    Mat_<float> chunks_;  ///< The last chunks are for results that are the same everywhere.
    Mat_<float> blocks_;
    std::vector<float*> places_;
    /// Where each result goes in the current row, if that row holds floats.
    std::vector<float*> rowsOfFloats_;
    std::vector<Reader> readers_;
    std::vector<cpu::Entries> entries_;
    /// The key is the source's number and the offset.
    std::map<std::array<int, 3>, cpu::SourceRows> reads_;
};

void computeBand(const FusedProgram& program, const std::vector<double>& parameters,
                 const Sources<Mat>& sources, const Target<Mat>& band) {
    const Formula& formula = program.formula;
    const Source<Mat>& frame = sources.front();
    std::vector<StageRows> stages;
    std::vector<RollingPlane> planes;
    stages.reserve(formula.stages.size());
    for (const Stage& stage : formula.stages) {
        // A Formula of wrapped sources wraps too, so its planes need no border of their own.
        const Rect wanted = expanded(band.area(), stage.margin);
        const Rect computed =
            frame.border == BORDER_WRAP ? wanted : wanted & Rect(Point(), frame.whole);
        stages.emplace_back(program, stages.size(), sources, parameters, computed);
        for (size_t i = 0; &stage != &formula.stages.back() && i < stage.results.size(); ++i) {
            planes.emplace_back(frame, wanted, computed, 2 * stage.margin.height + 1);
        }
    }

    // Each stage runs ahead of the output by the height of its halo.
    for (int row = -2 * formula.stages.front().margin.height; row < band.pixels.rows; ++row) {
        for (size_t i = 0; i + 1 < stages.size(); ++i) {
            const Rect area = stages[i].area();
            const int y = band.origin.y + row + formula.stages[i].margin.height;
            if (y >= area.y && y < area.br().y) {
                stages[i].computePlanes(y, planes);
            }
        }
        if (row >= 0) {
            stages.back().computeOutputs(band.origin.y + row, planes, band);
        }
    }
}

/// A Formula of one integer sample may be computed once for each value, and then looked up. Returns
/// how many values there are if that pays, and otherwise 0.
int valuesToTabulate(const FusedProgram& program, const Source<Mat>& source) {
    const Formula& formula = program.formula;
    const std::vector<cpu::Step>& steps = program.routines.front().eachBlock;
    if (!formula.isPerSample || formula.sources.size() != 1 || formula.outputTypes.size() != 1 ||
        steps.empty()) {
        return 0;
    }
    const bool isLong =
        steps.size() > Fusion::LOOK_UP_WORK ||
        std::any_of(steps.begin(), steps.end(), [](const cpu::Step& step) { return step.isCall; });
    const int depth = source.pixels.depth();
    const int values = depth == CV_8U ? 1 << 8 : depth == CV_16U && isLong ? 1 << 16 : 0;
    return Size2d(source.whole).area() > 2.0 * values ? values : 0;
}

}  // namespace

void Fused::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    if (const int values = valuesToTabulate(*program_, sources.front())) {
        // An Operation lasts for one call, so its tables and statistics are the same for every
        // tile.
        std::call_once(tabulated_, [&] {
            Mat_<int> every(1, values);
            std::iota(every.begin(), every.end(), 0);
            Sources<Mat> samples = sources;
            samples.front() = {Mat(), {}, every.size(), BORDER_REPLICATE};
            every.convertTo(samples.front().pixels, sources.front().pixels.depth());
            table_.create(every.size(), target.pixels.depth());
            computeBand(*program_, parameters_, samples, {table_, {}});
        });
        cpu::lookUp(sources.front().part(target.area()), table_, target.pixels);
        return;
    }
    const int planeRows = formula_.planes() * (2 * formula_.stages.front().margin.height + 1);
    const int bandCols =
        std::max(PLANE_BYTES / static_cast<int>(sizeof(float)) / (planeRows + 1), CHUNK);
    withPerSampleView(formula_, sources, target, [&](const auto& from, const auto& to) {
        cpu::forEachStrip(to, 1, [&](const Target<Mat>& strip) {
            cpu::forEachBand(strip, bandCols, [&](const Target<Mat>& band) {
                computeBand(*program_, parameters_, from, to.partAt(band.area()));
            });
        });
    });
}

}  // namespace cv::oclfilters

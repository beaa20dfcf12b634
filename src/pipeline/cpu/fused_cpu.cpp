// Evaluates a formula row by row. Each plane keeps only the rows that later stages still read, and
// a row is computed in chunks whose values stay in the first-level cache.

#include <map>
#include <numeric>
#include <optional>

#include "cpu/bordered_line.hpp"
#include "cpu/channels.hpp"
#include "cpu/convert.hpp"
#include "cpu/look_up.hpp"
#include "cpu/strips.hpp"
#include "pipeline/cpu/loops.hpp"
#include "pipeline/plan/fused.hpp"

namespace cv::oclfilters {
namespace {

/// At 512 the calls add a tenth to the time of pipeline_gray_sharpen.
constexpr int CHUNK = 1024;
constexpr int BYTE_VALUES = 256;
/// The rows of all planes should stay in the second-level cache.
constexpr int PLANE_BYTES = 256 << 10;

bool isConstant(const Instruction& instruction) {
    return instruction.op == Op::NUMBER || instruction.op == Op::PARAMETER ||
           instruction.op == Op::STATISTIC;
}

/// The chunk of scratch that each instruction writes. A chunk is reused after its last reader.
std::vector<int> assignChunks(const Stage& stage) {
    std::vector<size_t> lastReader(stage.code.size());
    for (size_t i = 0; i < stage.code.size(); ++i) {
        for (const int operand : stage.code[i].operands) {
            lastReader[operand] = i;
        }
    }
    for (const int result : stage.results) {
        lastReader[result] = stage.code.size();
    }
    std::vector<int> chunks(stage.code.size());
    std::vector<int> idle;
    int count = 0;
    for (size_t i = 0; i < stage.code.size(); ++i) {
        const Instruction& instruction = stage.code[i];
        for (const int operand : instruction.operands) {
            const Instruction& value = stage.code[operand];
            if (lastReader[operand] == i && !isConstant(value) && value.op != Op::AT) {
                idle.push_back(chunks[operand]);
                lastReader[operand] = stage.code.size();
            }
        }
        if (instruction.op == Op::AT) {
            continue;
        }
        if (idle.empty() || isConstant(instruction)) {
            chunks[i] = count++;
        } else {
            chunks[i] = idle.back();
            idle.pop_back();
        }
    }
    return chunks;
}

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
          values_(rows + 1, cpu::cacheFriendlyPitch(wanted.width + cpu::LOOP_FLOATS), 0.0F) {}

    float* at(Point pixel) {
        const bool blank = border_ == BORDER_CONSTANT && !axisY_.holds(pixel.y);
        return values_[blank ? rows_ : axisY_.index(pixel.y) % rows_] + (pixel.x - left_);
    }

    void extendRow(int y) { line_.complete(at({left_, y}), 1); }

private:
    int border_;
    Axis axisY_;
    cpu::BorderedLine line_;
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
          channels_(type_, CV_MAT_CN(type_) > 1 ? cpu::cacheFriendlyPitch(CHUNK) : 1) {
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
        if (CV_MAT_DEPTH(type_) == CV_32F && (isSplit || count % cpu::LOOP_FLOATS == 0)) {
            return static_cast<const float*>(samples);
        }
        cpu::widen(samples, CV_MAT_DEPTH(type_), room, count);
        return room;
    }

private:
    cpu::BorderedRows rows_;
    int type_;
    int column_;
    size_t pixelBytes_;
    cpu::ChannelRows channels_;
    std::optional<cpu::BorderedLine> line_;
    std::vector<uchar> extended_;
    const uchar* row_ = nullptr;
    const uchar* chunk_ = nullptr;
};

/// One stage over one band.
class StageRows {
public:
    StageRows(const Formula& formula, const Stage& stage, const Sources<Mat>& sources,
              const std::vector<double>& parameters, Rect area)
        : formula_(formula),
          stage_(stage),
          sources_(sources),
          area_(area),
          chunks_(assignChunks(stage)),
          scratch_(*std::max_element(chunks_.begin(), chunks_.end()) + 1,
                   cpu::cacheFriendlyPitch(CHUNK), 0.0F),
          steps_(stage.code.size()),
          values_(stage.code.size()) {
        for (size_t i = 0; i < stage.code.size(); ++i) {
            const Instruction& instruction = stage.code[i];
            if (isConstant(instruction)) {
                const Op op = instruction.op;
                std::fill_n(scratch_[chunks_[i]], CHUNK,
                            op == Op::NUMBER ? instruction.number
                            : op == Op::PARAMETER
                                ? parameters[instruction.index]
                                : sources.back().pixels.at<float>(instruction.index));
            } else if (instruction.op == Op::INPUT) {
                const Point offset = instruction.offset;
                steps_[i].source =
                    &reads_
                         .try_emplace({instruction.index, offset.x, offset.y},
                                      sources[instruction.index], area.x + offset.x, area.width)
                         .first->second;
            }
        }
    }

    [[nodiscard]] Rect area() const { return area_; }

    void computePlanes(int y, std::vector<RollingPlane>& planes) {
        for (size_t i = 0; i < stage_.results.size(); ++i) {
            steps_[stage_.results[i]].planeRow = planes[stage_.firstPlane + i].at({area_.x, y});
        }
        computeRow(y, planes, [&](int x, int count) {
            for (const int result : stage_.results) {
                // What was only fetched is not in place yet.
                if (float* to = steps_[result].planeRow + x; values_[result] != to) {
                    std::copy_n(values_[result], count, to);
                }
            }
        });
        for (size_t i = 0; i < stage_.results.size(); ++i) {
            planes[stage_.firstPlane + i].extendRow(y);
        }
    }

    void computeOutput(int y, std::vector<RollingPlane>& planes, uchar* row, int type) {
        AutoBuffer<const float*, 4> channels(stage_.results.size());
        computeRow(y, planes, [&](int x, int count) {
            for (size_t i = 0; i < channels.size(); ++i) {
                channels[i] = values_[stage_.results[i]];
            }
            cpu::storeChannels(channels.data(), row + x * size_t{1} * CV_ELEM_SIZE(type), type,
                               count);
        });
    }

private:
    /// Where one instruction reads and writes in the current row.
    struct Step {
        const SourceRows* source = nullptr;
        const float* readRow = nullptr;
        float* planeRow = nullptr;
    };

    template <class Deliver>
    void computeRow(int y, std::vector<RollingPlane>& planes, const Deliver& deliver) {
        for (auto& [read, rows] : reads_) {
            rows.startRow(y + read[2]);
        }
        for (size_t i = 0; i < steps_.size(); ++i) {
            const Instruction& instruction = stage_.code[i];
            if (instruction.op == Op::AT) {
                steps_[i].readRow =
                    planes[instruction.index].at(Point(area_.x, y) + instruction.offset);
            }
        }
        for (int x = 0; x < area_.width; x += CHUNK) {
            const int count = std::min(CHUNK, area_.width - x);
            for (auto& [read, rows] : reads_) {
                rows.startChunk(x, count);
            }
            for (size_t i = 0; i < steps_.size(); ++i) {
                values_[i] = computeChunk(i, x, y, count);
            }
            deliver(x, count);
        }
    }

    const float* computeChunk(size_t i, int x, int y, int count) {
        const Instruction& instruction = stage_.code[i];
        const Step& step = steps_[i];
        float* out = step.planeRow != nullptr ? step.planeRow + x : scratch_[chunks_[i]];
        switch (instruction.op) {
        case Op::NUMBER:
        case Op::PARAMETER:
        case Op::STATISTIC:
            return scratch_[chunks_[i]];
        case Op::AT:
            return step.readRow + x;
        case Op::INPUT:
            return step.source->channel(instruction.channel, out, count);
        case Op::COLUMN: {
            const Axis axis = sources_.front().wholeAxisX();
            for (int n = 0; n < count; ++n) {
                out[n] = static_cast<float>(axis.index(area_.x + x + n));
            }
            return out;
        }
        case Op::ROW:
            std::fill_n(out, count, static_cast<float>(sources_.front().wholeAxisY().index(y)));
            return out;
        case Op::LOOK_UP:
        case Op::LOOK_UP_CONSTANT:
            cpu::lookUpNearest(values_[instruction.operands[0]], entriesOf(instruction), out,
                               count);
            return out;
        default:
            cpu::applyInstruction(instruction, values_.data(), out, count);
            return out;
        }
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
    const Sources<Mat>& sources_;
    Rect area_;
    std::vector<int> chunks_;
    Mat_<float> scratch_;
    std::map<std::array<int, 3>, SourceRows> reads_;  ///< By the source and the offset.
    std::vector<Step> steps_;
    std::vector<const float*> values_;
};

void computeBand(const Formula& formula, const std::vector<double>& parameters,
                 const Sources<Mat>& sources, const Target<Mat>& band) {
    const Source<Mat>& frame = sources.front();
    std::vector<StageRows> stages;
    std::vector<RollingPlane> planes;
    stages.reserve(formula.stages.size());
    for (const Stage& stage : formula.stages) {
        // A formula of periodic sources is periodic itself, so it needs no border of its own.
        const Rect wanted = expanded(band.area(), stage.margin);
        const Rect computed =
            frame.border == BORDER_WRAP ? wanted : wanted & Rect(Point(), frame.whole);
        stages.emplace_back(formula, stage, sources, parameters, computed);
        for (size_t i = 0; &stage != &formula.stages.back() && i < stage.results.size(); ++i) {
            planes.emplace_back(frame, wanted, computed, 2 * stage.margin.height + 1);
        }
    }

    // Each stage runs ahead of the output by its margin.
    Mat output = band.pixels;
    for (int row = -2 * formula.stages.front().margin.height; row < output.rows; ++row) {
        for (size_t i = 0; i + 1 < stages.size(); ++i) {
            const Rect area = stages[i].area();
            const int y = band.origin.y + row + formula.stages[i].margin.height;
            if (y >= area.y && y < area.br().y) {
                stages[i].computePlanes(y, planes);
            }
        }
        if (row >= 0) {
            stages.back().computeOutput(band.origin.y + row, planes, output.ptr(row),
                                        output.type());
        }
    }
}

/// Such a formula is computed once for each byte. A lookup costs about as much as one operation.
bool isFunctionOfAByte(const Formula& formula) {
    const std::vector<Instruction>& code = formula.stages.front().code;
    return formula.isPerSample && formula.sources.size() == 1 &&
           CV_MAT_DEPTH(formula.sources.front().type) == CV_8U &&
           std::any_of(code.begin(), code.end(),
                       [](const Instruction& i) { return !i.operands.empty(); });
}

}  // namespace

void Fused::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    if (isFunctionOfAByte(formula_) && target.pixels.total() > BYTE_VALUES) {
        Mat_<uchar> bytes(1, BYTE_VALUES);
        std::iota(bytes.begin(), bytes.end(), 0);
        const Mat table(bytes.size(), target.pixels.depth());
        Sources<Mat> everyByte = sources;
        everyByte.front() = {bytes, {}, bytes.size(), BORDER_REPLICATE};
        computeBand(formula_, *parameters_, everyByte, {table, {}});
        cpu::lookUp(sources.front().part(target.area()), table, target.pixels);
        return;
    }
    const int planeRows = formula_.planes() * (2 * formula_.stages.front().margin.height + 1);
    const int bandCols =
        std::max(PLANE_BYTES / static_cast<int>(sizeof(float)) / (planeRows + 1), CHUNK);
    withPerSampleView(formula_, sources, target, [&](const auto& from, const auto& to) {
        cpu::forEachStrip(to, 1, [&](const Target<Mat>& strip) {
            cpu::forEachBand(strip, bandCols, [&](const Target<Mat>& band) {
                computeBand(formula_, *parameters_, from, band);
            });
        });
    });
}

}  // namespace cv::oclfilters

#include "filters/resize/picker.hpp"

#include <numeric>

#include "cpu/gather_pixels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "filters/resize/picker.cpp"
#include <hwy/foreach_target.h>

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace cv::oclfilters::HWY_NAMESPACE {

void moveBytes(const std::vector<cpu::Picker::Move>& moves, [[maybe_unused]] size_t wholeMoves,
               const uchar* row, uchar* out) {
    const auto* move = moves.data();
#if HWY_TARGET != HWY_SCALAR
    const hn::CappedTag<uint8_t, cpu::Picker::Move::BYTES> d;
    const auto* end = move + wholeMoves;
    HWY_UNROLL(4)
    for (; move < end; ++move) {
        const auto order = hn::LoadU(d, move->order.data());
        hn::StoreU(hn::TableLookupBytes(hn::LoadU(d, row + move->from), order), d, out + move->to);
    }
#endif
    for (; move < &moves.back(); ++move) {
        std::transform(move->order.begin(), move->order.begin() + (move[1].to - move->to),
                       out + move->to, [from = row + move->from](uint8_t i) { return from[i]; });
    }
}

}  // namespace cv::oclfilters::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cv::oclfilters {

HWY_EXPORT(moveBytes);

cpu::Picker::Picker(const TapTable& table, Range outputs, int pixelBytes)
    : runBytes_(table.taps() * pixelBytes) {
    const Range span = table.span(outputs);
    const int64_t leastSpacing =
        std::max<int64_t>(int64_t{table.leastStep()} * pixelBytes, runBytes_);
    if (leastSpacing + runBytes_ > Move::BYTES && isQuickToGather(runBytes_)) {
        for (int output = outputs.start; output < outputs.end; ++output) {
            offsets_.push_back((table.first()[output] - span.start) * pixelBytes);
        }
        return;
    }
    moves_.reserve(outputs.size() + 1);
    int written = 0;
    for (int output = outputs.start; output < outputs.end; ++output) {
        for (int done = 0; done < runBytes_; done += Move::BYTES) {
            const int from = (table.first()[output] - span.start) * pixelBytes + done;
            const int bytes = std::min(Move::BYTES, runBytes_ - done);
            const auto fits = [&](const Move& move) {
                return from >= move.from &&
                       std::max(from - move.from, written - move.to) + bytes <= Move::BYTES;
            };
            if (moves_.empty() || !fits(moves_.back())) {
                moves_.push_back({from, written, {}});
            }
            Move& move = moves_.back();
            uint8_t* order = &move.order[written - move.to];
            std::iota(order, order + bytes, static_cast<uint8_t>(from - move.from));
            written += bytes;
        }
    }
    const auto runsOver = [&](const Move& move) {
        return move.from > int64_t{span.size()} * pixelBytes - Move::BYTES ||
               move.to + Move::BYTES > written;
    };
    wholeMoves_ = std::find_if(moves_.begin(), moves_.end(), runsOver) - moves_.begin();
    moves_.push_back({0, written, {}});
}

void cpu::Picker::pick(const uchar* row, size_t ahead, uchar* out) const {
    if (!offsets_.empty()) {
        return gatherPixels(row, offsets_.data(), offsets_.size(), runBytes_, ahead, out);
    }
    HWY_DYNAMIC_DISPATCH(moveBytes)(moves_, wholeMoves_, row, out);
}

}  // namespace cv::oclfilters
#endif

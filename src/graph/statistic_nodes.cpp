// The statistics, and the changes of tone that follow from them, as nodes.

#include "filters/clahe/clahe.hpp"
#include "filters/statistics/summary.hpp"
#include "filters/statistics/tallies.hpp"
#include "graph/composite.hpp"
#include "graph/node.hpp"

namespace cv::oclfilters {
namespace {

using Kind = Summary::Kind;
using MakeOperation = std::function<std::shared_ptr<const Operation>(const Scalars&)>;

/// One pass that gives a table. Statistics that count the same thing share its node.
Expr tableOf(Builtin::Call call, const std::vector<Expr>& sources, const MakeOperation& make,
             std::vector<Scalar> scalars = {}) {
    const auto any = make(Scalars(scalars.size()));
    const auto size = [any, name = call.name](Size argument, const Scalars& /*scalars*/) {
        if (Size2d(argument).area() > Tally::MAX_PIXELS) {
            Arguments(name.c_str())
                .refuse(format("the image is %dx%d; the limit is %.0f pixels", argument.width,
                               argument.height, Tally::MAX_PIXELS));
        }
        return any->outputSize(argument);
    };
    const auto passes = [make, count = static_cast<int>(sources.size())](const Builtin::Use& use) {
        return Sequence::of(make(use.scalars), count);
    };
    return sized(sources, std::move(call), std::move(scalars),
                 {{}, size, passes, any->outputType(), Builtin::Scope::WHOLE_IMAGE});
}

Expr countsOf(const std::vector<Expr>& sources, int type,
              Counts::Binning binning = Counts::Binning::VALUES) {
    return tableOf({"counts", {static_cast<double>(binning)}}, sources,
                   [=](const Scalars& /*none*/) {
                       return std::make_shared<Counts>(type, Counts::Options{binning});
                   });
}

Expr momentsOf(const std::vector<Expr>& sources, int type, Moments::Kind kind) {
    return tableOf(
        {kind == Moments::Kind::SUMS ? "sums" : "extremes"}, sources,
        [=](const Scalars& /*none*/) { return std::make_shared<Moments>(kind, CV_MAT_CN(type)); });
}

/// `name` is the operation that the summary is for.
Expr summaryOf(const std::string& name, Kind kind, const std::vector<Expr>& tables, int type,
               std::vector<Scalar> percent = {}) {
    const auto make = [=](const Scalars& scalars) {
        return std::make_shared<Summary>(
            kind, type, Summary::Settings::ofPercentile(scalars.empty() ? 0 : scalars[0]));
    };
    return tableOf({name + " from", {static_cast<double>(kind)}}, tables, make, std::move(percent));
}

/// `summary` gives the row of numbers, from the image, its type and the scalars.
template <class MakeSummary>
Expr statistic(const char* name, const Expr& x, const std::vector<Scalar>& scalars,
               const MakeSummary& summary) {
    const auto rewrite = [=](const std::vector<Expr>& operands, const std::vector<int>& types) {
        return statisticIn(summary(operands, types[0]), CV_MAT_CN(types[0]));
    };
    return composite({name}, {x}, scalars, rewrite, Composite::STATISTIC);
}

Expr ofMoments(const char* name, const Expr& x, Kind kind) {
    return statistic(name, x, {}, [=](const std::vector<Expr>& image, int type) {
        const Expr extremes = momentsOf(image, type, Moments::Kind::EXTREMES);
        if (kind == Kind::MINIMUM || kind == Kind::MAXIMUM) {
            return summaryOf(name, kind, {extremes}, type);
        }
        if (CV_MAT_DEPTH(type) != CV_32F) {
            return summaryOf(name, kind, {momentsOf(image, type, Moments::Kind::SUMS)}, type);
        }
        return summaryOf(name, kind,
                         {momentsOf({image[0], extremes}, type, Moments::Kind::SUMS), extremes},
                         type);
    });
}

Expr thresholdOf(const char* name, const Expr& x, Kind kind) {
    return statistic(name, x, {}, [=](const std::vector<Expr>& image, int type) {
        checkUnsigned(name, type, kind == Kind::OTSU);
        return summaryOf(name, kind, {countsOf(image, type)}, type);
    });
}

}  // namespace

Expr minOf(const Expr& x) {
    return ofMoments("minOf", x, Kind::MINIMUM);
}

Expr maxOf(const Expr& x) {
    return ofMoments("maxOf", x, Kind::MAXIMUM);
}

Expr meanOf(const Expr& x) {
    return ofMoments("meanOf", x, Kind::MEAN);
}

Expr stdOf(const Expr& x) {
    return ofMoments("stdOf", x, Kind::DEVIATION);
}

Expr percentile(const Expr& x, const Expr& p) {
    const char* const name = "percentile";
    return statistic(
        name, x, {{"p", Scalar::PERCENT, p}}, [=](const std::vector<Expr>& operands, int type) {
            const Expr& image = operands[0];
            const Scalar percent{"p", Scalar::PERCENT, operands[1]};
            if (CV_MAT_DEPTH(type) != CV_32F) {
                return summaryOf(name, Kind::RANK, {countsOf({image}, type)}, type, {percent});
            }
            // One count finds the high half of the float's bits, and another the low half.
            const Expr high =
                summaryOf(name, Kind::RANK_HIGH_BITS,
                          {countsOf({image}, type, Counts::Binning::HIGH_BITS)}, type, {percent});
            return summaryOf(name, Kind::RANK_LOW_BITS,
                             {countsOf({image, high}, type, Counts::Binning::LOW_BITS), high},
                             type);
        });
}

Expr otsu(const Expr& x) {
    return thresholdOf("otsu", x, Kind::OTSU);
}

Expr triangle(const Expr& x) {
    return thresholdOf("triangle", x, Kind::TRIANGLE);
}

Expr equalize(const Expr& x) {
    return composite({"equalize"}, {x}, {}, [](const auto& image, const auto& types) {
        checkUnsigned("equalize", types[0], false);
        return u8(lut(image[0],
                      summaryOf("equalize", Kind::LEVELS, {countsOf(image, types[0])}, types[0])));
    });
}

Expr clahe(const Expr& x, const Expr& clipLimit, int across, int down) {
    const Size grid(across, down == 0 ? across : down);
    checkGrid(Arguments("clahe"), "the grid", grid, CV_8U);
    const Builtin::Call call{"clahe", {1.0 * grid.width, 1.0 * grid.height}};
    const auto rewrite = [=](const std::vector<Expr>& operands, const std::vector<int>& types) {
        const int type = types[0];
        checkUnsigned("clahe", type, true);
        checkGrid(Arguments("clahe"), "the grid", grid, type);
        const auto passes = [=](const Builtin::Use& use) {
            return clahePasses(use.size, type, use.scalars[0], grid);
        };
        return sized({operands[0]}, call, {{"clipLimit", Scalar::FINITE, operands[1]}},
                     {{}, sameSize, passes, type, Builtin::Scope::WHOLE_IMAGE});
    };
    return composite(call, {x}, {{"clipLimit", Scalar::FINITE, clipLimit}}, rewrite);
}

}  // namespace cv::oclfilters

// The guided filter of He, Sun and Tang, as a formula of box filters.
//
// In each window, a least-squares fit gives the source as a weighted sum of the guide's channels
// and an offset. A pixel then takes the mean of the fits of all the windows that hold it.

#include "graph/composite.hpp"
#include "graph/formulas.hpp"

namespace cv::oclfilters {
namespace {

using Values = std::vector<Expr>;

/// The mean of each value over a window. The values are packed four to an image, which is the most
/// that kernels take.
Values meansOf(const Values& values, int side) {
    constexpr size_t PACKED = 4;
    Values means;
    for (size_t first = 0; first < values.size(); first += PACKED) {
        const size_t count = std::min(PACKED, values.size() - first);
        const Expr packed = blur(merge({&values[first], &values[first] + count}), side);
        for (size_t i = 0; i < count; ++i) {
            means.push_back(packed[static_cast<int>(i)]);
        }
    }
    return means;
}

/// Solves equations with a symmetric matrix by its factors L D L^T. Cofactors would lose every
/// digit on a guide that is nearly gray.
class Solver {
public:
    /// `lower` has the rows up to the diagonal. No pivot is below `eps`, unless by rounding.
    Solver(std::vector<Values> lower, const Expr& eps) : lower_(std::move(lower)) {
        for (size_t column = 0; column < lower_.size(); ++column) {
            // With no eps, a flat window has no pivot, and takes its mean.
            const Expr pivot = max(lower_[column][column] + eps, eps);
            reciprocals_.push_back(select(pivot > 0, 1 / pivot, 0));
            for (size_t row = lower_.size(); row-- > column + 1;) {
                const Expr factor = lower_[row][column] * reciprocals_.back();
                for (size_t later = column + 1; later <= row; ++later) {
                    lower_[row][later] = mulAdd(-factor, lower_[later][column], lower_[row][later]);
                }
                lower_[row][column] = factor;
            }
        }
    }

    [[nodiscard]] Values solved(Values x) const {
        for (size_t row = 0; row < x.size(); ++row) {
            for (size_t column = 0; column < row; ++column) {
                x[row] = mulAdd(-lower_[row][column], x[column], x[row]);
            }
        }
        for (size_t row = x.size(); row-- > 0;) {
            x[row] *= reciprocals_[row];
            for (size_t later = row + 1; later < x.size(); ++later) {
                x[row] = mulAdd(-lower_[later][row], x[later], x[row]);
            }
        }
        return x;
    }

private:
    std::vector<Values> lower_;
    Values reciprocals_;
};

/// A variance is a small difference of large means, so bytes are centred to keep those small.
double centreOf(int type) {
    return CV_MAT_DEPTH(type) == CV_8U ? 128 : 0;
}

Values centredChannels(const Expr& x, int type) {
    Values channels;
    for (int channel = 0; channel < CV_MAT_CN(type); ++channel) {
        channels.push_back(centreOf(type) == 0 ? x[channel] : x[channel] - centreOf(type));
    }
    return channels;
}

Expr guidedBy(const Values& guide, const Values& source, bool isOwnGuide, int side,
              const Expr& eps) {
    // The guide's channels come first. Each channel is followed by its products with the guide's
    // channels.
    Values channels = guide;
    if (!isOwnGuide) {
        channels.insert(channels.end(), source.begin(), source.end());
    }
    Values terms;
    for (size_t i = 0; i < channels.size(); ++i) {
        terms.push_back(channels[i]);
        for (size_t j = 0; j <= i && j < guide.size(); ++j) {
            terms.push_back(channels[i] * guide[j]);
        }
    }
    const Values termMeans = meansOf(terms, side);
    auto next = termMeans.begin();
    Values means;
    std::vector<Values> covariances(channels.size());
    for (size_t i = 0; i < channels.size(); ++i) {
        means.push_back(*next++);
        for (size_t j = 0; j <= i && j < guide.size(); ++j) {
            covariances[i].push_back(mulAdd(-means[i], means[j], *next++));
        }
    }

    const Solver solver({covariances.data(), covariances.data() + guide.size()}, eps);
    Values fits;
    for (size_t i = channels.size() - source.size(); i < channels.size(); ++i) {
        Values withGuide = covariances[i];
        for (size_t j = withGuide.size(); j < guide.size(); ++j) {
            withGuide.push_back(covariances[j][i]);
        }
        Expr offset = means[i];
        const Values weights = solver.solved(withGuide);
        for (size_t j = 0; j < guide.size(); ++j) {
            offset = mulAdd(-weights[j], means[j], offset);
        }
        fits.push_back(offset);
        fits.insert(fits.end(), weights.begin(), weights.end());
    }

    const Values fitMeans = meansOf(fits, side);
    next = fitMeans.begin();
    Values results;
    while (next != fitMeans.end()) {
        Expr& result = results.emplace_back(*next++);
        for (const Expr& channel : guide) {
            result = mulAdd(*next++, channel, result);
        }
    }
    return merge(results);
}

}  // namespace

void checkGuidedRadius(const Arguments& arguments, int radius) {
    // The filter applies two windows, one after the other, and together they must stay within the
    // limit on a formula's reach.
    constexpr int MAX_RADIUS = limits::REACH / 2;
    if (radius < 0 || radius > MAX_RADIUS) {
        arguments.refuse(format("radius is %d; use 0 to %d", radius, MAX_RADIUS));
    }
}

void checkGuidedEps(const Arguments& arguments, double eps) {
    if (!(eps >= 0 && eps <= FLT_MAX)) {
        arguments.refuse(format("eps is %g; use a finite number from 0 up", eps));
    }
}

Expr guided(const Expr& guide, const Expr& x, int radius, const Expr& eps) {
    const Arguments arguments("guided");
    checkGuidedRadius(arguments, radius);
    if (const Action& given = ExprNode::of(eps).action; given.op == Op::NUMBER) {
        checkGuidedEps(arguments, given.number);
    }
    const auto rewrite = [=](const Values& operands, const std::vector<int>& types) {
        arguments.checkType("guide", types[0], CV_MAT_CN(types[0]) <= 4, "1 to 4 channels");
        arguments.checkType("eps", types[2], CV_MAT_CN(types[2]) == 1, "one channel");
        const bool isOwnGuide = &ExprNode::of(operands[0]) == &ExprNode::of(operands[1]);
        return guidedBy(centredChannels(operands[0], types[0]),
                        centredChannels(operands[1], types[1]), isOwnGuide, 2 * radius + 1,
                        operands[2]) +
               centreOf(types[1]);
    };
    return composite({"guided", {1.0 * radius}}, {guide, x, eps}, {}, rewrite);
}

}  // namespace cv::oclfilters

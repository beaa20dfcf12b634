#pragma once

#include "pixels/result.hpp"
#include "plan/shapes.hpp"

namespace oclfilter {

/// Turns what the last step gives into the samples that are saved.
struct Finishing {
    const Steps& steps;
    const Shapes& shapes;
    Samples input;

    /// Converts the value to the depth `chosen`, and records that in the result. With -1, the depth
    /// is the value's own or the input's.
    void convert(Expr& value, int chosen, bool isAlone, Result& result) const;

    /// Puts the no-data value wherever the mask is 0, and nowhere else.
    void addHoles(Expr& value, const Expr& mask, Samples& samples) const;

private:
    [[nodiscard]] int ownDepthOf(const Expr& value) const;
};

}  // namespace oclfilter

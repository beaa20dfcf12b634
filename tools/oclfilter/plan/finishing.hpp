#pragma once

#include "pixels/result.hpp"
#include "plan/shapes.hpp"

namespace oclfilter {

/// Turns what the last step gives into the samples that are saved.
struct Finishing {
    const Steps& steps;
    const Shapes& shapes;
    Samples input;

    /// Gives the value the depth `chosen`, or with -1 its own or the input's, and says so in the
    /// result.
    void convert(Expr& value, int chosen, bool isAlone, Result& result) const;

    /// Gives the value the no-data value where the mask is 0, and nowhere else.
    void addHoles(Expr& value, const Expr& mask, Samples& samples) const;

private:
    [[nodiscard]] int ownDepthOf(const Expr& value) const;
};

}  // namespace oclfilter

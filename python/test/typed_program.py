"""What a user's mypy must make of the stubs. scripts/test-wheel checks it, and nothing runs it."""

import numpy as np
import oclfilters
from oclfilters import Expr, Pipeline, UMat, expr
from oclfilters.typing import Array
from typing_extensions import assert_type

image = np.zeros((9, 9, 3), np.uint8)
assert_type(oclfilters.GaussianBlur(image, (0, 0), 10), Array)
assert_type(oclfilters.GaussianBlur(UMat(image), (0, 0), 10), UMat)
assert_type(oclfilters.blur(image, (3, 3), UMat()).get(), Array)
assert_type(oclfilters.threshold(image, 9, 255, oclfilters.THRESH_BINARY), tuple[float, Array])
assert_type(oclfilters.resize(image, None, fx=2, fy=2), Array)
assert_type(oclfilters.filter2D(image, oclfilters.CV_32F, [[1, 2], [3, 4]]), Array)
assert_type(oclfilters.erode(image, None, borderValue=(1, 2, 3)), Array)
assert_type(oclfilters.createCLAHE(2).apply(UMat(image)), UMat)
assert_type(oclfilters.lastRun().device, str)
assert_type(oclfilters.getDevice(), oclfilters.Device | None)

x = Expr.input()
assert_type(2 * expr.gaussian(x, 3) - (x > 9), Expr)
assert_type(Pipeline([x, -x]).reach(image), tuple[int, int])

# mypy reports an ignore that it does not need, so each of these must be an error.
oclfilters.blur("photo.jpg", (3, 3))  # type: ignore[call-overload]
oclfilters.blur(image, (3, 3), border=0)  # type: ignore[call-overload]
oclfilters.imread("photo.jpg")  # type: ignore[attr-defined]

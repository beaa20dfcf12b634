"""Fast image filters that give the same bytes on every device.

A function that cv2 also has takes the same arguments. A NumPy array is filtered on the CPU, and a
UMat on an OpenCL device:

    soft = oclfilters.GaussianBlur(image, (0, 0), 10)
    soft = oclfilters.GaussianBlur(oclfilters.UMat(image), (0, 0), 10).get()

A filter of your own is one formula:

    edges = oclfilters.Pipeline("g = gray(in); abs(g - g.at(1, 0))")(image)
"""

import copyreg as _copyreg
from typing import TYPE_CHECKING

from . import _native
from . import expr as expr
from ._clahe import CLAHE as CLAHE
from ._clahe import createCLAHE as createCLAHE
from ._errors import ArgumentError as ArgumentError
from ._errors import ArgumentTypeError as ArgumentTypeError
from ._errors import error as error
from ._expr import Expr as Expr
from ._frames import FrameQueue as FrameQueue
from ._native import *  # noqa: F403
from ._native import __version__ as __version__
from ._pipeline import Pipeline as Pipeline
from ._tiles import applyTiled as applyTiled
from ._tiles import applyToRows as applyToRows

if not TYPE_CHECKING:
    # Like a Python function, a function of the extension is pickled by its name.
    _copyreg.pickle(type(_native.blur), lambda function: function.__qualname__)

    def __getattr__(name: str) -> object:
        raise AttributeError(f"oclfilters has no {name!r}; if cv2 has it, keep cv2.{name}")

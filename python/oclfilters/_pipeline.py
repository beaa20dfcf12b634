"""A filter made from a formula."""

from __future__ import annotations

import numbers
from collections.abc import Sequence
from typing import Any

import numpy as np

from . import _expr
from ._arrays import described, number, size_of
from ._errors import ArgumentError, ArgumentTypeError
from ._expr import Expr, Operand
from ._native import BORDER_DEFAULT, _Inputs, _Pipeline
from .typing import Image, Size, Type


def listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def inputs_like(images: Sequence[Image]) -> _Inputs:
    known = [described(image) for image in images]
    return _Inputs([size_of(image) for image in known], known)


class Pipeline:
    """A filter made from a formula: from text, from an Expr, or from a list of them.

        unsharp = Pipeline("param amount = 1; in + amount * (in - gaussian(in, 3))")
        sharp = unsharp(image, amount=1.5)

    Threads may share it, and it can be pickled and copied.
    """

    __module__ = "oclfilters"

    def __init__(self, formula: str | Operand | Sequence[Operand] = "in") -> None:
        self._formula: str | Expr | list[Expr]
        if isinstance(formula, str):
            self._formula, self._native = formula, _Pipeline.parse(formula)
        elif isinstance(formula, list | tuple):
            self._formula = [Expr.of(result) for result in formula]
            self._native = _Pipeline([result._native for result in self._formula])
        else:
            self._formula = Expr.of(formula)  # type: ignore[arg-type]
            self._native = _Pipeline(self._formula._native)
        self._inputs = self._native.inputCount()
        self._no_dsts = (None,) * self._native.resultCount()

    @staticmethod
    def parse(text: str) -> Pipeline:
        """The same as Pipeline(text)."""
        return Pipeline(text)

    def __call__(
        self,
        /,
        *images: Image | Sequence[Image],
        dst: Image | Sequence[Image | None] | None = None,
        ddepth: int = -1,
        borderType: int = BORDER_DEFAULT,
        **parameters: float,
    ) -> Any:
        """Computes the formula of these images, which it calls in, in1 and so on.

        Other keywords set its parameters for this call alone. It returns an array, or a UMat if an
        image is one, and a tuple of them if the formula has several results. With a ddepth of -1,
        a single result has the first image's dtype, and each of several is float32 unless it is
        rounded, as by u8().
        """
        native = self._native
        for name, value in parameters.items():
            native = native.withParameter(name, number(name, value))
        if len(images) == 1 and isinstance(images[0], list | tuple):
            images = tuple(images[0])
        self._check_count(images)
        if not hasattr(ddepth, "__index__") or isinstance(ddepth, type):
            raise ArgumentTypeError(f"ddepth is {ddepth!r}; pass a depth such as CV_32F, or -1")
        results = native.apply(images, self._dsts(dst), ddepth, borderType)
        return results if len(results) > 1 else results[0]

    def apply(
        self,
        src: Image | Sequence[Image],
        dst: Image | Sequence[Image | None] | None = None,
        ddepth: int = -1,
        borderType: int = BORDER_DEFAULT,
    ) -> Any:
        """The same as calling it, with the arguments that C++ and cv2.oclfilters have."""
        return self(src, dst=dst, ddepth=ddepth, borderType=borderType)

    def set(self, parameter: str, value: float) -> None:
        """Changes a parameter for all later calls."""
        self._native = self._native.withParameter(parameter, number(parameter, value))

    def get(self, parameter: str) -> float:
        """A parameter's value."""
        return self._native.get(parameter)

    def parameters(self) -> list[str]:
        """The names of the parameters, in the order in which they were declared."""
        return self._native.parameters()

    def inputCount(self) -> int:
        """How many images the formula reads, counting any that it skips."""
        return self._inputs

    def resultCount(self) -> int:
        """How many images the formula gives."""
        return len(self._no_dsts)

    def prepare(
        self,
        size: Size | Sequence[Size],
        type: Type | Sequence[Type],
        ddepth: int = -1,
        borderType: int = BORDER_DEFAULT,
    ) -> None:
        """Builds the OpenCL programs for such inputs, so that no call waits for the compiler."""
        self._native.prepare(self._described(size, type), ddepth, borderType)

    def outputLayout(
        self, src: Image | Sequence[Image], ddepth: int = -1, result: int = 0
    ) -> tuple[tuple[int, ...], np.dtype[Any]]:
        """The shape and the dtype of a result for these images, as for a numpy.memmap to fill."""
        return self._native.outputLayout(inputs_like(listed(src)), ddepth, result)

    def outputSize(self, size: Size | Sequence[Size], result: int = 0) -> tuple[int, int]:
        """A result's (width, height), when the inputs have this size, or these sizes."""
        return self._native.outputSize(self._described(size, []), result)

    def outputType(self, type: Type | Sequence[Type], ddepth: int = -1, result: int = 0) -> int:
        """A result's type, such as CV_8UC3, when the inputs have this type, or these types."""
        return self._native.outputType(self._described([], type), ddepth, result)

    def reach(self, type: Type | Sequence[Type]) -> tuple[int, int]:
        """How far a pixel of the result reads, across and down.

        If the formula changes size, warps or takes a statistic, this exceeds any image.
        """
        return self._native.reach(self._described([], type))

    def alignment(self, type: Type | Sequence[Type]) -> tuple[int, int]:
        """A tile cut at multiples of this, with reach() more on each side, gives the same bytes."""
        return self._native.alignment(self._described([], type))

    def describe(self, type: Type | Sequence[Type], size: Size | Sequence[Size] = ()) -> str:
        """The passes and the generated OpenCL source, for people to read."""
        return self._native.describe(self._described(size, type))

    def _described(self, size: Any, type: Any) -> _Inputs:
        """One size or one type stands for every input."""
        is_one_size = len(size) > 0 and isinstance(size[0], numbers.Real)
        return _Inputs(
            [size] * self._inputs if is_one_size else list(size),
            list(type) if isinstance(type, list | tuple) else [type] * self._inputs,
        )

    def _check_count(self, images: Sequence[object]) -> None:
        if len(images) != self._inputs:
            raise ArgumentError(
                f"the formula reads {self._inputs} image{'s' * (self._inputs > 1)}, but the call "
                f"has {len(images)}; pass one array for each, and all else by keyword"
            )

    def _dsts(self, dst: Any) -> tuple[Any, ...]:
        if dst is None:
            return self._no_dsts
        dsts = tuple(listed(dst))
        if len(dsts) != len(self._no_dsts):
            raise ArgumentError(
                f"dst has {len(dsts)} images; pass a list with one for each of the "
                f"{len(self._no_dsts)} results"
            )
        return dsts

    def __getstate__(self) -> tuple[Any, dict[str, float]]:
        formula = self._formula
        # Flattened together, the results still share their common work.
        source = _expr.flattened(formula) if isinstance(formula, list) else formula
        return source, {name: self.get(name) for name in self.parameters()}

    def __setstate__(self, state: tuple[Any, dict[str, float]]) -> None:
        source, values = state
        Pipeline.__init__(self, _expr.rebuilt(*source) if isinstance(source, tuple) else source)
        for name, value in values.items():
            self.set(name, value)

    def __repr__(self) -> str:
        formula = repr(self._formula) if isinstance(self._formula, str) else "..."
        return f"Pipeline({formula})"

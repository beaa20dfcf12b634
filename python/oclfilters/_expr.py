"""Formulas as Python expressions."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn, TypeAlias

import numpy as np

from ._arrays import as_matrix, number
from ._errors import ArgumentTypeError
from ._native import _Expr
from .typing import Matrix

Operand: TypeAlias = "Expr | float"
Argument: TypeAlias = "Operand | Matrix | Sequence[Operand] | Sequence[Sequence[Operand]]"


def _infix(name: str) -> Callable[[Expr, Operand], Expr]:
    return lambda a, b: Expr._made(name, a, Expr.of(b))


def _reflected(name: str) -> Callable[[Expr, Operand], Expr]:
    return lambda b, a: Expr._made(name, Expr.of(a), b)


class Expr:
    """A formula for an image, to be run by a Pipeline. Its functions are in oclfilters.expr.

        image = Expr.input()
        detail = image - expr.gaussian(image, 3)
        sharp = Pipeline(image + Expr.param("amount", 1.5) * detail)

    Comparisons give 0 or 1. As in NumPy, write &, | and ~ for and, or and not.
    """

    __module__ = "oclfilters"
    # Without this, NumPy would handle `np.float32(2) * x` itself.
    __array_ufunc__ = None

    _native: _Expr
    _recipe: tuple[str, tuple[Any, ...]]
    """The function of _Expr that made it, and its arguments. This is what a pickle holds."""

    def __init__(self, value: float = 0) -> None:
        """The same number at every pixel."""
        if not isinstance(value, numbers.Real):
            raise ArgumentTypeError(
                f"a formula takes numbers and other formulas, but got a {type(value).__name__}; "
                "images come in as Expr.input(i), and expr.merge has a number for each channel"
            )
        self._become("number", float(value))

    def _become(self, function: str, *arguments: Any) -> None:
        self._recipe = function, arguments
        self._native = getattr(_Expr, function)(*_replaced(arguments, Expr, lambda x: x._native))

    @staticmethod
    def _made(function: str, *arguments: Any) -> Expr:
        formula = Expr.__new__(Expr)
        formula._become(function, *arguments)
        return formula

    @staticmethod
    def of(value: Operand) -> Expr:
        """The formula itself, or that of a number."""
        return value if isinstance(value, Expr) else Expr(value)

    @staticmethod
    def input(index: int = 0) -> Expr:
        """One of the images that the pipeline is called with."""
        return Expr._made("input", index)

    @staticmethod
    def param(name: str, value: float) -> Expr:
        """A number that a call of the pipeline can change by this keyword."""
        return Expr._made("param", name, number(name, value))

    @staticmethod
    def col() -> Expr:
        """The pixel's column."""
        return Expr._made("col")

    @staticmethod
    def row() -> Expr:
        """The pixel's row."""
        return Expr._made("row")

    @staticmethod
    def parse(text: str, names: Mapping[str, Operand] | None = None) -> Expr:
        """Reads text that may use these names. Its params are fixed at their values."""
        return Expr._made("parse", text, _named(names))

    @staticmethod
    def parseAll(text: str, names: Mapping[str, Operand] | None = None) -> list[Expr]:
        """Parses text that may have several results. Its params stay parameters."""
        given = _named(names)
        results = []
        for index, native in enumerate(
            _Expr.parseAll(text, {name: x._native for name, x in given.items()})
        ):
            result = Expr.__new__(Expr)
            result._native, result._recipe = native, ("parseOne", (text, given, index))
            results.append(result)
        return results

    def at(self, dx: int, dy: int) -> Expr:
        """This value dx pixels to the right and dy below."""
        return Expr._made("at", self, dx, dy)

    def width(self) -> Expr:
        """How many columns this value has."""
        return call("width", self)

    def height(self) -> Expr:
        """How many rows this value has."""
        return call("height", self)

    def __getitem__(self, channel: int) -> Expr:
        """One channel."""
        if not isinstance(channel, numbers.Integral):
            raise ArgumentTypeError("a formula's index is one channel; use at(dx, dy) or expr.crop")
        return Expr._made("channel", self, int(channel))

    __add__, __radd__ = _infix("add"), _reflected("add")
    __sub__, __rsub__ = _infix("sub"), _reflected("sub")
    __mul__, __rmul__ = _infix("mul"), _reflected("mul")
    __truediv__, __rtruediv__ = _infix("div"), _reflected("div")
    __mod__, __rmod__ = _infix("mod"), _reflected("mod")
    __and__, __rand__ = _infix("both"), _reflected("both")
    __or__, __ror__ = _infix("either"), _reflected("either")
    __lt__, __le__, __gt__, __ge__ = _infix("lt"), _infix("le"), _infix("gt"), _infix("ge")

    def __eq__(self, other: Operand) -> Expr:  # type: ignore[override]
        return Expr._made("eq", self, Expr.of(other))

    def __ne__(self, other: Operand) -> Expr:  # type: ignore[override]
        return Expr._made("ne", self, Expr.of(other))

    def __floordiv__(self, other: Operand) -> Expr:
        return call("floor", self / other)

    def __rfloordiv__(self, other: Operand) -> Expr:
        return call("floor", other / self)

    def __pow__(self, exponent: Operand) -> Expr:
        return call("pow", self, Expr.of(exponent))

    def __rpow__(self, base: Operand) -> Expr:
        return call("pow", Expr.of(base), self)

    def __pos__(self) -> Expr:
        return self

    def __neg__(self) -> Expr:
        return Expr._made("neg", self)

    def __invert__(self) -> Expr:
        return Expr._made("invert", self)

    def __abs__(self) -> Expr:
        return call("abs", self)

    def __round__(self) -> Expr:
        return call("round", self)

    def __floor__(self) -> Expr:
        return call("floor", self)

    def __ceil__(self) -> Expr:
        return call("ceil", self)

    def __bool__(self) -> NoReturn:
        raise ArgumentTypeError(
            "a formula has a truth value at each pixel, and none as a whole; use &, | and ~, or "
            "expr.select, expr.min and expr.max"
        )

    def __iter__(self) -> NoReturn:
        raise ArgumentTypeError("a formula's channels are not known yet; write x[0], x[1], x[2]")

    def __reduce__(self) -> tuple[Any, ...]:
        return _first_of_rebuilt, flattened([self])


def _named(names: Mapping[str, Operand] | None) -> dict[str, Expr]:
    return {name: Expr.of(value) for name, value in (names or {}).items()}


def _argument_of(given: Argument) -> Any:
    if isinstance(given, Expr):
        return given
    if isinstance(given, numbers.Real):
        return float(given)
    if isinstance(given, list | tuple) and given:
        rows: Any = given if isinstance(given[0], list | tuple) else [given]
        if any(isinstance(entry, Expr) for row in rows for entry in row):
            return [[Expr.of(entry) for entry in row] for row in rows]
        given = rows
    matrix = None if given is None else as_matrix("a matrix", given)
    if matrix is None:
        raise ArgumentTypeError(f"an argument is {given!r}; pass a formula, a number or a matrix")
    # The caller may go on to change the array, and a pickle must hold what the formula does.
    return np.array(matrix)


def call(name: str, *arguments: Argument) -> Expr:
    """Calls a function of listOperations()."""
    return Expr._made("call", name, tuple(map(_argument_of, arguments)))


def _replaced(value: Any, kind: type, replace: Callable[[Any], Any]) -> Any:
    """A copy of nested tuples, lists and dicts, with each object of that kind replaced."""
    if isinstance(value, kind):
        return replace(value)
    if isinstance(value, dict):
        return {key: _replaced(item, kind, replace) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_replaced(item, kind, replace) for item in value)
    return value


class _Step(int):
    """In a pickle, the formula that an earlier step made."""


Steps: TypeAlias = list[tuple[str, tuple[Any, ...]]]


def flattened(results: Sequence[Expr]) -> tuple[Steps, list[_Step]]:
    """Lists the recipes, operands first. Pickle would recurse, and a sum may be thousands deep."""
    steps: Steps = []
    places: dict[int, _Step] = {}
    waiting = list(results)
    while waiting:
        formula = waiting[-1]
        function, arguments = formula._recipe
        operands: list[Expr] = []
        _replaced(arguments, Expr, operands.append)
        if missing := [operand for operand in operands if id(operand) not in places]:
            waiting += missing
        elif id(waiting.pop()) not in places:
            places[id(formula)] = _Step(len(steps))
            steps.append((function, _replaced(arguments, Expr, lambda x: places[id(x)])))
    return steps, [places[id(result)] for result in results]


def rebuilt(steps: Steps, results: list[_Step]) -> list[Expr]:
    made: list[Expr] = []
    for function, arguments in steps:
        made.append(Expr._made(function, *_replaced(arguments, _Step, made.__getitem__)))
    return [made[result] for result in results]


def _first_of_rebuilt(steps: Steps, results: list[_Step]) -> Expr:
    return rebuilt(steps, results)[0]

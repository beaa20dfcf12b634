"""Images that need not fit a device, or the memory."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arrays import as_output, checked, has_layout, on_host, packed
from ._errors import ArgumentError
from ._native import BACKEND_OPENCL, BORDER_DEFAULT, BORDER_ISOLATED, BORDER_WRAP, TileReport
from ._pipeline import Pipeline, inputs_like, listed
from .typing import Array, HostImage, Size, Type

DeviceChoice: TypeAlias = _native.Device | int | str
Progress: TypeAlias = Callable[[float], object]
RowSource: TypeAlias = Callable[[int, int], HostImage]
RowSink: TypeAlias = Callable[[int, Array], object]


def goes_on(answer: object) -> bool:
    """A callback that returns nothing has not cancelled, and nor has one that returns a count."""
    return answer is not False and answer is not np.False_


class _Options:
    """The extension reads its TileOptions from this."""

    def __init__(
        self,
        ddepth: int,
        borderType: int,
        budget: float,
        backend: int,
        devices: DeviceChoice | Sequence[DeviceChoice],
        progress: Progress | None,
    ) -> None:
        self.ddepth, self.borderType, self.backend = map(
            operator.index, (ddepth, borderType, backend)
        )
        self.budget = int(min(max(budget, 0), 2**62))
        self.devices = listed(devices)
        self._progress = progress

    def goes_on(self, done: float) -> bool:
        return self._progress is None or goes_on(self._progress(done))


def _target(dst: Any, shape: tuple[int, ...], dtype: np.dtype[Any]) -> Array:
    target = None if dst is None else as_output(dst)
    if target is None:
        return np.empty(shape, dtype)
    # Replacing a mapped file by a new array would be a surprise, and may not fit the memory.
    if not has_layout(target, shape, dtype):
        raise ArgumentError(
            f"dst has shape {target.shape} and dtype {target.dtype}; the result needs {shape} and "
            f"{dtype}, as Pipeline.outputLayout tells"
        )
    return target


def _reader(image: Array) -> RowSource:
    return lambda top, count: np.atleast_2d(image)[top : top + count]


def _writer(target: Array) -> RowSink:
    def write(top: int, rows: Array) -> None:
        part = np.atleast_2d(target)[top : top + len(rows)]
        part[...] = rows.reshape(part.shape)

    return write


def applyTiled(
    pipeline: Pipeline,
    src: HostImage | Sequence[HostImage],
    dst: HostImage | Sequence[HostImage | None] | None = None,
    *,
    ddepth: int = -1,
    borderType: int = BORDER_DEFAULT,
    budget: float = 2**30,
    backend: int = BACKEND_OPENCL,
    devices: DeviceChoice | Sequence[DeviceChoice] = (),
    progress: Progress | None = None,
) -> tuple[TileReport, Any]:
    """Applies a pipeline in tiles, on the GPU if there is one. src and dst may be numpy.memmaps.

    It returns a report, and what calling the pipeline would. The budget is the most bytes of
    working memory. progress gets the fraction done, and cancels by returning False.
    """
    options = _Options(ddepth, borderType, budget, backend, devices, progress)
    native = pipeline._native
    images = [checked("src", on_host(image)) for image in listed(src)]
    pipeline._check_count(images)
    inputs = inputs_like(images)
    targets = [
        _target(given, *native.outputLayout(inputs, ddepth, result))
        for result, given in enumerate(pipeline._dsts(dst))
    ]
    if all(map(_native._isPacked, images + targets)):
        report = _native._applyTiled(native, images, targets, options)
    elif borderType & ~BORDER_ISOLATED != BORDER_WRAP and not any(
        np.may_share_memory(image, target) for image in images for target in targets
    ):
        # A flipped or big-endian file may be larger than the memory, so it is copied in strips.
        readers, writers = list(map(_reader, images)), list(map(_writer, targets))
        report = _native._applyToRows(native, inputs, readers, writers, options)
    else:
        apart = [np.empty(target.shape, target.dtype.name) for target in targets]
        report = _native._applyTiled(native, list(map(packed, images)), apart, options)
        if not report.cancelled:
            for target, result in zip(targets, apart, strict=True):
                target[...] = result
    return report, tuple(targets) if len(targets) > 1 else targets[0]


def applyToRows(
    pipeline: Pipeline,
    size: Size | Sequence[Size],
    type: Type | Sequence[Type],
    source: RowSource | Sequence[RowSource],
    sink: RowSink | Sequence[RowSink],
    *,
    ddepth: int = -1,
    borderType: int = BORDER_DEFAULT,
    budget: float = 2**30,
    backend: int = BACKEND_OPENCL,
    devices: DeviceChoice | Sequence[DeviceChoice] = (),
    progress: Progress | None = None,
) -> TileReport:
    """Applies a pipeline to an image that is read and written from the top down.

    source(top, count) returns that many rows, and sink(top, rows) takes those of the result. Pass
    lists for several inputs or results. A formula with statistics reads its sources more than once.
    The keywords are those of applyTiled.
    """
    options = _Options(ddepth, borderType, budget, backend, devices, progress)
    inputs = pipeline._described(size, type)
    return _native._applyToRows(pipeline._native, inputs, listed(source), listed(sink), options)

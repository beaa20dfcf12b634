"""Video frames through a device."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from ._arrays import number
from ._errors import ArgumentError, error
from ._native import BORDER_DEFAULT, _FrameQueue
from ._pipeline import Pipeline, listed
from ._tiles import DeviceChoice, goes_on
from .typing import HostImage


class FrameQueue:
    """Keeps a few frames in flight on the GPU, and returns their results in order.

        for result in FrameQueue(pipeline).map(frames):
            show(result)

    With no GPU, the CPU does the work.
    """

    __module__ = "oclfilters"

    def __init__(
        self,
        pipeline: Pipeline,
        capacity: int = 4,
        ddepth: int = -1,
        borderType: int = BORDER_DEFAULT,
        devices: DeviceChoice | Sequence[DeviceChoice] = (),
    ) -> None:
        self._native = _FrameQueue(pipeline._native, capacity, ddepth, borderType, listed(devices))

    def map(
        self,
        frames: Iterable[HostImage | Sequence[HostImage | None]],
        progress: Callable[[int], object] | None = None,
    ) -> Iterator[Any]:
        """Yields each frame's result. A frame of several inputs is a tuple.

        progress gets the number of frames done, and cancels by returning False. However the loop
        ends, the queue is left empty.
        """
        if not self.empty():
            raise ArgumentError("frames are in flight; pop them before map")
        try:
            for done, result in enumerate(self._results(frames), 1):
                yield result
                if progress is not None and not goes_on(progress(done)):
                    return
        finally:
            while not self.empty():
                with suppress(error):
                    self.pop()

    def _results(self, frames: Iterable[Any]) -> Iterator[Any]:
        for frame in frames:
            self.push(frame)
            if self.full():
                yield self.pop()
        while not self.empty():
            yield self.pop()

    def push(self, *images: HostImage | Sequence[HostImage | None] | None) -> None:
        """Starts on a frame, unless the queue is full. The arrays are free again at once."""
        self._native.push(listed(images[0] if len(images) == 1 else images))

    def pop(self) -> Any:
        """Waits for the oldest frame, and returns its result, or a tuple of several."""
        results = self._native.pop()
        return results if len(results) > 1 else results[0]

    def popAll(self) -> tuple[Any, ...]:
        """Works like pop, but a single result is in a tuple too."""
        return self._native.pop()

    def set(self, parameter: str, value: float) -> None:
        """Changes a parameter for the frames that are pushed from now on."""
        self._native.set(parameter, number(parameter, value))

    def feedBack(self, result: int, input: int) -> None:
        """Makes a result of each frame an input of the next, without a trip through the host.

        Pass that input with the first frame, and None or nothing after that. Do not write to the
        result until the next frame's is popped too.
        """
        self._native.feedBack(result, input)

    def empty(self) -> bool:
        """Whether every frame has been popped."""
        return self._native.empty()

    def full(self) -> bool:
        """Whether a frame must be popped before the next is pushed."""
        return self._native.full()

"""CLAHE as an object, which is how cv2 has it."""

from typing import overload

from ._native import UMat, clahe, releaseScratch
from .typing import Array, HostImage, Image, Size


class CLAHE:
    """What createCLAHE returns. It holds nothing but its settings, so threads may share it."""

    def __init__(self, clipLimit: float = 40.0, tileGridSize: Size = (8, 8)) -> None:
        self._clip_limit = clipLimit
        self._grid = tuple(tileGridSize)

    @overload
    def apply(self, src: HostImage, dst: HostImage | None = None) -> Array: ...  # type: ignore[overload-overlap]
    @overload
    def apply(self, src: Image, dst: Image | None = None) -> UMat: ...
    def apply(self, src: Image, dst: Image | None = None) -> Array | UMat:
        """Equalises the contrast of each cell of the grid. It takes uint8 and uint16."""
        return clahe(src, dst, self._clip_limit, self._grid)

    def getClipLimit(self) -> float:
        return self._clip_limit

    def setClipLimit(self, clipLimit: float) -> None:
        self._clip_limit = clipLimit

    def getTilesGridSize(self) -> tuple[int, ...]:
        return self._grid

    def setTilesGridSize(self, tileGridSize: Size) -> None:
        self._grid = tuple(tileGridSize)

    def collectGarbage(self) -> None:
        """Frees the buffers that are kept for reuse, as releaseScratch does."""
        releaseScratch()


def createCLAHE(clipLimit: float = 40.0, tileGridSize: Size = (8, 8)) -> CLAHE:
    """As cv2.createCLAHE."""
    return CLAHE(clipLimit, tileGridSize)

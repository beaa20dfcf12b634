"""The types of arguments, for annotations."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np


class Tensor(Protocol):
    """A tensor on the CPU, of PyTorch, JAX or any other library with DLPack."""

    def __dlpack_device__(self) -> Any: ...


class HasArrayInterface(Protocol):
    """Such as an image of Pillow."""

    @property
    def __array_interface__(self) -> Any: ...


class AnyUMat(Protocol):
    """Our UMat, or that of cv2."""

    def get(self) -> Any: ...


Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
HostImage: TypeAlias = Array | Tensor | HasArrayInterface
Image: TypeAlias = HostImage | AnyUMat
Matrix: TypeAlias = Image | Sequence[float] | Sequence[Sequence[float]]
Size: TypeAlias = Sequence[int]
"""(width, height), which is the reverse of an array's shape."""
Point: TypeAlias = Sequence[int]
Scalar: TypeAlias = float | Sequence[float]
Type: TypeAlias = int | Image
"""A constant such as CV_8UC3, or an image that has the type."""

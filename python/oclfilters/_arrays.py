"""Turns what people pass into arrays that the extension can read where they lie, or says why not.

The extension comes here only for what it cannot take as it is.
"""

import numbers
import warnings
from typing import Any

import numpy as np

from ._errors import ArgumentError, ArgumentTypeError
from ._native import UMat, _isPacked
from .typing import Array

# In the order of their depths, from CV_8U to CV_16F.
_DTYPES = ("uint8", "int8", "uint16", "int16", "int32", "float32", "float64", "float16")
_MOST_CHANNELS = 512
_LONGEST_SIDE = 2**31 - 1


def _is_umat(given: object) -> bool:
    """Whether it is ours or that of cv2, which need not be installed."""
    return type(given).__name__ == "UMat" and hasattr(given, "get")


def on_host(given: Any) -> Any:
    return given.get() if _is_umat(given) else given


def _array_of(name: str, given: Any) -> Array:
    """Shares the memory of an array, a tensor or any other object that lends it."""
    if isinstance(given, np.ndarray):
        return given
    if hasattr(given, "__dlpack__"):
        try:
            return np.from_dlpack(given)
        except (BufferError, RuntimeError, TypeError, ValueError) as cause:
            raise ArgumentTypeError(
                f"{name} is a tensor that NumPy cannot read ({cause}); pass one on the CPU and "
                "with no gradient, as from tensor.detach().cpu()"
            ) from cause
    if hasattr(given, "__array_interface__") or isinstance(given, memoryview):
        return np.asarray(given)
    if given is None:
        raise ArgumentTypeError(f"{name} is None, as from a cv2.imread that failed; pass an image")
    raise ArgumentTypeError(
        f"{name} is of type {type(given).__name__}; pass a NumPy array, a tensor or a UMat"
    )


def checked(name: str, given: Any) -> Array:
    """An array with the dtype and the shape of an image, in whatever layout it has."""
    array = _array_of(name, given)
    if array.dtype.name not in _DTYPES:
        remedy = "astype(np.uint8)" if array.dtype == bool else "astype(np.float32)"
        labels = ", or astype(np.int32) for labels" if array.dtype.kind in "iu" else ""
        raise ArgumentTypeError(
            f"{name} has dtype {array.dtype}; use uint8, uint16, int16, float32 or float64, as "
            f"from {remedy}{labels}"
        )
    if array.size == 0:
        raise ArgumentError(f"{name} has shape {array.shape}; pass an image of at least 1x1")
    if not 1 <= array.ndim <= 3:
        raise ArgumentError(
            f"{name} has shape {array.shape}; pass one image, as (rows, columns) or "
            "(rows, columns, channels)"
        )
    if array.ndim == 3 and array.shape[2] > _MOST_CHANNELS:
        raise ArgumentError(
            f"{name} has shape {array.shape}, which means {array.shape[2]} channels; put the "
            f"channels last, as with np.moveaxis(image, 0, -1), and have at most {_MOST_CHANNELS}"
        )
    if max(array.shape) > _LONGEST_SIDE:
        raise ArgumentError(f"{name} has shape {array.shape}; the limit is {_LONGEST_SIDE} a side")
    return array


def packed(array: Array) -> Array:
    return array if _isPacked(array) else np.array(array, array.dtype.name, order="C")


def as_image(name: str, given: Any) -> Array | UMat:
    # Whoever passes a cv2.UMat wants the device, and calls get() on the result.
    return UMat(given) if _is_umat(given) else packed(checked(name, given))


def number(name: str, given: Any) -> float:
    if not hasattr(given, "__float__") or getattr(given, "ndim", 0) > 0:
        raise ArgumentTypeError(f"{name} is of type {type(given).__name__}; pass a number")
    return float(given)


def _numbers_of(name: str, given: Any) -> Array:
    given = on_host(given)
    if isinstance(given, list | tuple | range | numbers.Real):
        try:
            array = np.array(given, ndmin=1)
        except ValueError as cause:
            raise ArgumentError(f"{name} has rows of different lengths; even them out") from cause
    else:
        array = _array_of(name, given)
    if array.dtype.kind not in "biuf":
        raise ArgumentTypeError(f"{name} has dtype {array.dtype}; pass real numbers")
    return array


def as_matrix(name: str, given: Any) -> Array | None:
    array = _numbers_of(name, given)
    if array.size == 0:
        return None
    # cv2 reads a tuple of numbers as a column.
    if isinstance(given, tuple) and array.ndim == 1:
        array = array[:, None]
    return packed(checked(name, array if array.dtype.name in _DTYPES else array.astype(np.float64)))


def as_table(given: Any) -> Array | UMat:
    """The result has the table's dtype, and as in cv2 a table of Python's ints gives int32."""
    if isinstance(given, UMat):
        return given
    array = _numbers_of("lut", given)
    if array.dtype == np.int64 and np.array_equal(array, narrow := array.astype(np.int32)):
        return narrow
    return array


def as_mask(given: Any) -> Any:
    if given is None or _is_umat(given):
        return given
    array = _array_of("mask", given)
    return array.view(np.uint8) if array.dtype == bool else array


def as_output(given: Any) -> Array | None:
    if isinstance(given, numbers.Real | tuple):
        # Many programs make this mistake, as in resize(image, size, INTER_AREA), and cv2 accepts
        # it.
        warnings.warn(
            f"{given!r} is in the place of dst and is ignored, as in cv2; pass it by name",
            stacklevel=2,
        )
        return None
    if _is_umat(given):
        raise ArgumentTypeError("dst is a cv2.UMat, which we cannot fill; use an oclfilters.UMat")
    array = _array_of("dst", given)
    if not array.flags.writeable:
        raise ArgumentError("dst is read-only; leave it out, or pass an array that can be written")
    return array


def stand_in_for(dst: Array | None) -> Array | None:
    """It starts with the pixels of dst, since BORDER_TRANSPARENT keeps some of them."""
    return packed(dst) if dst is not None and dst.dtype.name in _DTYPES else None


def copy_back(stand_in: Array, dst: Array) -> None:
    dst[...] = stand_in


def has_layout(array: Array, shape: tuple[int, ...], dtype: np.dtype[Any]) -> bool:
    """One channel may have an axis of its own, and one row of it may lack one."""
    same_shape = np.atleast_2d(array).shape in (shape, (*shape, 1))
    return same_shape and array.dtype.name == dtype.name


def size_of(image: Array | UMat) -> tuple[int, int]:
    shape = image.shape
    return (shape[1], shape[0]) if len(shape) > 1 else (shape[0], 1)


def described(given: Any) -> Array | UMat:
    """Has the image's shape and dtype, and copies nothing that it need not."""
    return given if isinstance(given, UMat) else checked("an image", on_host(given))


def depth_and_channels(given: Any) -> tuple[int, int]:
    image = described(given)
    return _DTYPES.index(image.dtype.name), image.shape[2] if len(image.shape) == 3 else 1

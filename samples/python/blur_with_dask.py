"""Blurs an array in pieces on a local Dask cluster: blur_with_dask.py INPUT.npy OUTPUT.npy"""

import sys
from functools import cache
from typing import Any

import cv2
import dask.array as da
import numpy as np
from dask.distributed import Client
from numpy.typing import NDArray

FORMULA = "gaussian(in, 10)"
DEPTHS = {"uint8": cv2.CV_8U, "uint16": cv2.CV_16U, "int16": cv2.CV_16S, "float32": cv2.CV_32F}


@cache
def pipeline_of(formula: str) -> Any:
    """A Pipeline cannot be pickled, so each worker parses the text."""
    return cv2.oclfilters.Pipeline.parse(formula)


def filter_piece(piece: NDArray[Any], formula: str) -> NDArray[Any]:
    # Wrap the piece in cv2.UMat, and call get() on the result, to use the worker's GPU.
    return np.reshape(pipeline_of(formula).apply(piece), piece.shape)


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def cut(length: int, piece: int) -> tuple[int, ...]:
    """The last piece takes the remainder, since Dask would move the cuts around a short one."""
    count = max(length // piece, 1)
    return (piece,) * (count - 1) + (length - piece * (count - 1),)


def filter_in_pieces(image: NDArray[Any], formula: str, side: int = 2048) -> Any:
    """A Dask array with the whole image's bytes, for a formula that keeps the channel count."""
    channels = image.shape[2] if image.ndim == 3 else 1
    # This is CV_MAKETYPE, which OpenCV 4.6 does not wrap.
    kind = DEPTHS[image.dtype.name] + (channels - 1) * (cv2.CV_8UC2 - cv2.CV_8UC1)
    pipeline = pipeline_of(formula)
    margins, chunks = [], []
    # OpenCV's sizes are (width, height), and NumPy's axes the other way round.
    for length, reach, step in zip(
        image.shape, pipeline.reach(kind)[::-1], pipeline.alignment(kind)[::-1], strict=False
    ):
        margin = round_up(reach, step)
        chunks.append(cut(length, round_up(max(side, margin), step)))
        margins.append(margin if len(chunks[-1]) > 1 else 0)
    pieces = da.from_array(image, chunks=(*chunks, *image.shape[2:]))
    # With no boundary, the pipeline applies its own border at the image's edge.
    return pieces.map_overlap(
        filter_piece,
        depth=dict(enumerate(margins)),
        boundary="none",
        meta=np.empty((0,) * image.ndim, image.dtype),
        formula=formula,
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with Client(n_workers=2, dashboard_address=None):
        np.save(sys.argv[2], filter_in_pieces(np.load(sys.argv[1]), FORMULA).compute())

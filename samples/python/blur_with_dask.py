"""Blurs an array in pieces on a local Dask cluster: blur_with_dask.py INPUT.npy OUTPUT.npy"""

import sys
from typing import Any

import dask.array as da
import numpy as np
from dask.distributed import Client
from numpy.typing import NDArray
from oclfilters import Pipeline


def filter_piece(piece: NDArray[Any], pipeline: Pipeline) -> NDArray[Any]:
    # Wrap the piece in oclfilters.UMat, and call get() on the result, to use the worker's GPU.
    return np.reshape(pipeline(piece), piece.shape)


def round_up(value: int, step: int) -> int:
    return -(-value // step) * step


def cut(length: int, piece: int) -> tuple[int, ...]:
    """The last piece takes the remainder, since Dask would move the cuts around a short one."""
    count = max(length // piece, 1)
    return (piece,) * (count - 1) + (length - piece * (count - 1),)


def filter_in_pieces(image: NDArray[Any], pipeline: Pipeline, side: int = 2048) -> Any:
    """A Dask array with the whole image's bytes, for a formula that keeps the channel count."""
    margins, chunks = [], []
    # OpenCV's sizes are (width, height), and NumPy's axes the other way round.
    for length, reach, step in zip(
        image.shape, pipeline.reach(image)[::-1], pipeline.alignment(image)[::-1], strict=False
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
        pipeline=pipeline,
    )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with Client(n_workers=2, dashboard_address=None):
        blurred = filter_in_pieces(np.load(sys.argv[1]), Pipeline("gaussian(in, 10)"))
        np.save(sys.argv[2], blurred.compute())

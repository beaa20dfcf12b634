"""The Python samples, run as a user would run them."""

import runpy
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import oclfilters
import pytest
from numpy.testing import assert_array_equal

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "samples" / "python"


def run(sample, *arguments):
    command = [sys.executable, SAMPLES / sample, *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def noise(shape, dtype=np.uint8):
    return np.random.default_rng(2).integers(0, 256, shape).astype(dtype)


@pytest.mark.device
def test_gray_runs_on_the_device(tmp_path):
    photo = noise((3000, 4001, 3))
    cv2.imwrite(str(tmp_path / "in.ppm"), photo)
    result = run("gray.py", tmp_path / "in.ppm", tmp_path / "out.png")
    assert oclfilters.getDevice().name in result.stdout, result.stderr
    saved = cv2.imread(str(tmp_path / "out.png"), cv2.IMREAD_UNCHANGED)
    assert_array_equal(saved, cv2.cvtColor(photo, cv2.COLOR_BGR2GRAY))


def test_gray_names_a_missing_file(tmp_path):
    result = run("gray.py", tmp_path / "missing.png", tmp_path / "out.png")
    assert result.returncode == 1
    assert "cannot read" in result.stderr


def test_a_dask_cluster_gives_the_whole_images_bytes(tmp_path):
    image = noise((4100, 4203, 3))
    np.save(tmp_path / "in.npy", image)
    result = run("blur_with_dask.py", tmp_path / "in.npy", tmp_path / "out.npy")
    assert result.returncode == 0, result.stderr
    whole = oclfilters.GaussianBlur(image, (0, 0), 10)
    assert_array_equal(np.load(tmp_path / "out.npy"), whole)


@pytest.mark.parametrize("formula", ["gaussian(in, 20, 7)", "median(in, 9) + row", "in.at(300, 0)"])
@pytest.mark.parametrize(
    "image", [noise((515, 777, 3)), noise((30, 901), np.float32)], ids=["colour", "flat"]
)
def test_small_pieces_give_the_whole_images_bytes(formula, image):
    filter_in_pieces = runpy.run_path(str(SAMPLES / "blur_with_dask.py"))["filter_in_pieces"]
    pieces = filter_in_pieces(image, oclfilters.Pipeline(formula), side=128)
    assert pieces.npartitions > 1
    assert_array_equal(pieces.compute(), oclfilters.Pipeline(formula)(image))

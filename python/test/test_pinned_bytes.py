"""The hashes that the C++ tests pin, from Python. Their file says how each is made."""

import re
import sys
from functools import cache
from pathlib import Path

import numpy as np
import oclfilters as cv
import pytest
from numpy.testing import assert_array_equal
from oclfilters import Expr, Pipeline, expr

ROOT = Path(__file__).parents[2]
SOURCE = (ROOT / "tools/self_test/pinned_cases.cpp").read_text()
PINNED = {name: int(digits, 16) for name, digits in re.findall(r'"(\w+)",\s+(0x\w{16})', SOURCE)}
SAMPLES = (ROOT / "samples/recipes.hpp").read_text() + (ROOT / "samples/jobs.hpp").read_text()
TEXTS = {name.lower(): text for name, text in re.findall(r'(\w+) = R"\((.*?)\)";', SAMPLES, re.S)}

DEPTHS = {"8U": 0, "16U": 2, "16S": 3, "32S": 4, "32F": 5, "64F": 6}
DTYPES = {0: "uint8", 2: "uint16", 3: "int16", 4: "int32", 5: "float32", 6: "float64"}
NATIVE = "8UC3 8UC1 8UC4 16UC2 16SC3 32FC1 32FC4"
COLOURS = "8UC3 32FC3"


@cache
def noise(width, height, kind):
    name, channels = kind.split("C")
    depth = DEPTHS[name]
    levels = 1 << 8 if name == "8U" else 1 << 16 if depth < cv.CV_32F else 1 << 15
    lowest = 0 if "U" in name else -levels // 2
    # The generator's n-th state, for every n at once.
    count = width * height * int(channels)
    powers = np.cumprod(np.full(count, 6364136223846793005, np.uint64))
    sums = np.cumsum(powers) - powers + np.uint64(1)
    states = powers * np.uint64(count) + sums * np.uint64(1442695040888963407)
    samples = (lowest + (states >> np.uint64(40)).astype(int) % levels) / (16 if "F" in name else 1)
    return samples.astype(DTYPES[depth]).reshape(height, width, -1)


def hash_of(images):
    value = 0xCBF29CE484222325
    for image in map(np.atleast_3d, images):
        depth = next(depth for depth, dtype in DTYPES.items() if dtype == image.dtype)
        numbers = np.concatenate([[*image.shape[1::-1], depth, image.shape[2]], image.ravel()])
        numbers = np.where(np.isnan(numbers), sys.float_info.max, numbers.astype("<f8"))
        for byte in numbers.tobytes():
            value = (value ^ byte) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return value


def weights(width, height):
    return noise(width, height, "32FC1") / 4096


def mask_of(image):
    return 255 * (noise(image.shape[1], image.shape[0], "8UC1") > 99).astype(np.uint8)


def kuwahara(image):
    best, calmest = Expr(), Expr(np.inf)
    for x, y in (-1, -1), (1, -1), (-1, 1), (1, 1):
        offsets = [(0, 0), (x, 0), (0, y), (x, y)]
        lights = [expr.gray(image).at(*offset) for offset in offsets]
        spread = sum(light * light for light in lights) - sum(lights) * sum(lights) / 4
        best = expr.select(spread < calmest, sum(image.at(*at) for at in offsets), best)
        calmest = expr.min(calmest, spread)
    return best / 4


def formula(text, *others, ddepth=-1, **parameters):
    pipeline = Pipeline(text)
    return lambda s, d, b: pipeline(
        s, *(other(s) for other in others), dst=d, ddepth=ddepth, borderType=b, **parameters
    )


def resizing(size, method):
    return lambda s, d, b: cv.resize(s, size, d, interpolation=method)


def conversion(code):
    return lambda s, d, b: cv.cvtColor(s, code, d)


DISC = cv.getStructuringElement(cv.MORPH_ELLIPSE, (5, 5))
TURN = [[0.83, -0.41, 3.3], [0.39, 0.91, -9.7]]
TILT = [[0.9, 0.21, -7.2], [-0.1, 1.3, -3.1], [0.002, 0.007, 1]]
CENTRE = (-1, -1)

# Each takes a source, a destination and a border, and may come with its own types.
CASES = {
    "toGray": lambda s, d, b: cv.toGray(s, d),
    "toGray_bt709": lambda s, d, b: cv.toGray(s, d, cv.GRAY_BT709, cv.ORDER_RGB),
    "toGrayPlanar": lambda s, d, b: cv.toGrayPlanar(np.moveaxis(s, 2, 0), d),
    "filter2D_3x3": lambda s, d, b: cv.filter2D(s, -1, weights(3, 3), d, borderType=b),
    "filter2D_17x6": lambda s, d, b: cv.filter2D(s, cv.CV_32F, weights(17, 6), d, (2, 5), 0.25, b),
    "sepFilter2D_5x3": lambda s, d, b: cv.sepFilter2D(
        s, -1, weights(5, 1), weights(3, 1), d, CENTRE, 3, b
    ),
    "sepFilter2D_99x3": lambda s, d, b: cv.sepFilter2D(
        s, -1, weights(99, 1), weights(3, 1), d, CENTRE, 3, b
    ),
    "grayFilter2D": lambda s, d, b: cv.grayFilter2D(s, -1, weights(3, 3), d, borderType=b),
    "sharpen": lambda s, d, b: cv.sharpen(s, d, 0.7, b),
    "GaussianBlur_1": lambda s, d, b: cv.GaussianBlur(s, (0, 0), 1, d, 0, b),
    "GaussianBlur_10": lambda s, d, b: cv.GaussianBlur(s, (0, 0), 10, d, 0, b),
    "GaussianBlur_50x2": lambda s, d, b: cv.GaussianBlur(s, (0, 0), 50, d, 2, b),
    "GaussianBlur_ksize": lambda s, d, b: cv.GaussianBlur(s, (7, 7), 0, d, 0, b),
    "unsharpMask": lambda s, d, b: cv.unsharpMask(s, 1, d, 1.5, 4, b),
    "blur": lambda s, d, b: cv.blur(s, (4, 9), d, CENTRE, b),
    "boxFilter": lambda s, d, b: cv.boxFilter(s, cv.CV_32F, (130, 2), d, (3, 0), False, b),
    "Sobel_3": lambda s, d, b: cv.Sobel(s, cv.CV_16S, 1, 0, d, borderType=b),
    "Sobel_13": lambda s, d, b: cv.Sobel(s, cv.CV_32F, 1, 0, d, 13, borderType=b),
    "Scharr": lambda s, d, b: cv.Scharr(s, cv.CV_32F, 0, 1, d, 0.3, 1, b),
    "Laplacian_1": lambda s, d, b: cv.Laplacian(s, -1, d, borderType=b),
    "Laplacian_7": lambda s, d, b: cv.Laplacian(s, -1, d, 7, borderType=b),
    "medianBlur_3": lambda s, d, b: cv.medianBlur(s, 3, d, b),
    "medianBlur_5": lambda s, d, b: cv.medianBlur(s, 5, d, b),
    "medianBlur_9": lambda s, d, b: cv.medianBlur(s, 9, d, b),
    "medianBlur_17": lambda s, d, b: cv.medianBlur(s, 17, d, b),
    "erode": lambda s, d, b: cv.erode(s, np.ones((19, 11)), d, borderType=b),
    "dilate": lambda s, d, b: cv.dilate(s, DISC, d, CENTRE, 2, b),
    "morphologyEx": lambda s, d, b: cv.morphologyEx(s, cv.MORPH_TOPHAT, DISC, d, borderType=b),
    "resize_nearest": resizing((29, 50), cv.INTER_NEAREST),
    "resize_nearest_exact": resizing((29, 50), cv.INTER_NEAREST_EXACT),
    "resize_linear": resizing((50, 11), cv.INTER_LINEAR),
    "resize_linear_exact": resizing((29, 50), cv.INTER_LINEAR_EXACT),
    "resize_cubic": resizing((301, 97), cv.INTER_CUBIC),
    "resize_area": resizing((68, 15), cv.INTER_AREA),
    "resize_lanczos4": resizing((150, 40), cv.INTER_LANCZOS4),
    "resize_linear_aa": resizing((50, 11), cv.INTER_LINEAR_AA),
    "resize_cubic_aa": resizing((3, 2), cv.INTER_CUBIC_AA),
    "resize_lanczos3_aa": resizing((50, 11), cv.INTER_LANCZOS3_AA),
    "pyrDown": lambda s, d, b: cv.pyrDown(s, d, borderType=b or cv.BORDER_REPLICATE),
    "pyrUp": lambda s, d, b: cv.pyrUp(s, d),
    "bilateralFilter": lambda s, d, b: cv.bilateralFilter(s, 5, 90, 2, d, b),
    "blur_wide": (lambda s, d, b: cv.blur(s, (41, 17), d, CENTRE, b), "32FC1 32FC4"),
    "cvtColor_swap": (conversion(cv.COLOR_BGR2RGBA), "8UC3 16UC4 32FC3"),
    "cvtColor_to_hsv": (conversion(cv.COLOR_BGR2HSV), COLOURS),
    "cvtColor_from_hsv": (conversion(cv.COLOR_HSV2BGR), COLOURS),
    "cvtColor_to_hls": (conversion(cv.COLOR_BGR2HLS), COLOURS),
    "cvtColor_from_hls": (conversion(cv.COLOR_HLS2BGR), COLOURS),
    "cvtColor_to_lab": (conversion(cv.COLOR_BGR2Lab), COLOURS),
    "cvtColor_from_lab": (conversion(cv.COLOR_LAB2BGR), COLOURS),
    "cvtColor_to_ycrcb": (conversion(cv.COLOR_BGR2YCR_CB), "8UC3 16UC3 32FC4"),
    "cvtColor_nv12": (
        lambda s, d, b: cv.cvtColor(np.tile(s, (3, 2, 1)), cv.COLOR_YUV2BGR_NV12, d),
        "8UC1",
    ),
    "cvtColor_yuy2": (
        lambda s, d, b: cv.cvtColor(np.tile(s, (3, 2, 1)), cv.COLOR_YUV2BGR_YUY2, d),
        "8UC2",
    ),
    "cvtColorTwoPlane": (
        lambda s, d, b: cv.cvtColorTwoPlane(
            noise(2 * s.shape[1], 2 * len(s), "8UC1"),
            s,
            cv.COLOR_YUV2BGR_NV12,
            d,
            standard=cv.YUV_BT709,
        ),
        "8UC2",
    ),
    "LUT": (lambda s, d, b: cv.LUT(s, noise(256, 1, "8UC1"), d), "8UC3 8UC1"),
    "warpAffine_nearest": lambda s, d, b: cv.warpAffine(
        s, TURN, (77, 31), d, cv.INTER_NEAREST, b, [9] * 4
    ),
    "warpAffine_linear": lambda s, d, b: cv.warpAffine(
        s, TURN, (77, 31), d, cv.INTER_LINEAR, b, [9] * 4
    ),
    "warpPerspective_cubic": lambda s, d, b: cv.warpPerspective(
        s, TILT, (77, 31), d, cv.INTER_CUBIC, b
    ),
    "remap_lanczos4": lambda s, d, b: cv.remap(
        s, noise(33, 9, "32FC2") / 16, None, cv.INTER_LANCZOS4, d, b
    ),
    "histogram": lambda s, d, b: cv.histogram(s, 37, -20, 999, d),
    "threshold": lambda s, d, b: cv.threshold(s, 99.5, 200, cv.THRESH_TOZERO, d)[1],
    "threshold_otsu": (lambda s, d, b: cv.threshold(s, 0, 255, cv.THRESH_OTSU, d)[1], "8UC1 16UC1"),
    "threshold_triangle": (
        lambda s, d, b: cv.threshold(s, 0, 255, cv.THRESH_TRIANGLE, d)[1],
        "8UC1",
    ),
    "adaptiveThreshold": lambda s, d, b: cv.adaptiveThreshold(
        s, 200, cv.ADAPTIVE_THRESH_GAUSSIAN_C, cv.THRESH_BINARY, 7, 2, d
    ),
    "equalizeHist": (lambda s, d, b: cv.equalizeHist(s, d), "8UC1 8UC3"),
    "clahe": (lambda s, d, b: cv.clahe(s, d, 3, (4, 3)), "8UC1 8UC3 16UC2"),
    "Canny": (lambda s, d, b: cv.Canny(s, 200, 700, d), "8UC1 8UC3 8UC4"),
    "guidedFilter": (lambda s, d, b: cv.guidedFilter(s, s, 9, 400, d), "8UC1 8UC3 16UC2 32FC1"),
    "emboss": (formula(TEXTS["emboss"]), NATIVE),
    "sepia": (formula(TEXTS["sepia"]), "8UC3 16SC3 32FC4"),
    "difference_of_gaussians": (formula(TEXTS["difference_of_gaussians"]), NATIVE),
    "local_contrast": (formula(TEXTS["local_contrast"]), NATIVE),
    "kuwahara": (formula(kuwahara(Expr.input())), NATIVE),
    "blur_inside_mask": (formula(TEXTS["blur_inside_mask"], mask_of), NATIVE),
    "blur_skipping_nans": (formula(TEXTS["blur_skipping_nans"]), NATIVE),
    "blur_with_alpha": (formula(TEXTS["blur_with_alpha"]), "8UC4 32FC4"),
    "pyramid_blend": (formula(TEXTS["pyramid_blend"], lambda s: s[::-1, ::-1], mask_of), NATIVE),
    "letterbox": (formula(TEXTS["letterbox"], side=63), NATIVE),
}
for name, kinds in {"statistics": "32FC3 8UC3 8UC1 16UC2 16SC4"}.items() | {
    (name, NATIVE) for name in ("curves", "arithmetic", "angles")
}:
    text = re.search(rf'"{name}",\s+0x\w+,\s+formulaOf\("(.*)"', SOURCE)[1]
    CASES[name] = formula(text, ddepth=cv.CV_32F), kinds

JOBS = {
    "scanner": [(1024, 768, "8UC3")],
    "video": [(1920, 1080, "8UC1"), (960, 540, "8UC2"), (1280, 720, "32FC1")],
    "editor": [(2048, 320, "16UC3"), (65536, 1, "16UC1")],
    "microscopy": [(768, 512, "16UC3")] * 2,
}
pytestmark = pytest.mark.pinned


def test_no_hash_is_left_out():
    assert PINNED.keys() == CASES.keys() | JOBS.keys()


def on_a_gpu():
    """A processor's driver takes seconds to build each program, so it gets only some cases."""
    return cv.getDevice() is not None and cv.getDevice().isGpu


@pytest.mark.parametrize("name", sorted(CASES))
def test_a_function_gives_its_pinned_bytes(name):
    case = CASES[name]
    call, kinds = case if isinstance(case, tuple) else (case, NATIVE + " 64FC1")
    calls = [
        (noise(*size, kind), border)
        for kind in kinds.split()
        for size in ((1, 1), (7, 12), (203, 45))
        for border in range(5)
    ]
    results = [call(image, None, border) for image, border in calls]
    assert hex(hash_of(results)) == hex(PINNED[name])
    if on_a_gpu() or (cv.getDevice() and name in {"GaussianBlur_10", "resize_cubic", "emboss"}):
        for (image, border), expected in list(zip(calls, results, strict=True))[:15]:
            assert_array_equal(call(image, cv.UMat(), border).get(), expected, strict=True)
            assert cv.lastRun().backend == cv.BACKEND_OPENCL


@pytest.mark.parametrize("name", JOBS)
def test_a_job_gives_its_pinned_bytes(name):
    job = Pipeline(TEXTS[name])
    *images, last = (noise(*layout) for layout in JOBS[name])
    images.append(last[::-1, ::-1])

    def listed(results):
        return results if isinstance(results, tuple) else [results]

    results = listed(job(images))
    assert hex(hash_of(results)) == hex(PINNED[name])
    if on_a_gpu():
        for result, expected in zip(listed(job(*map(cv.UMat, images))), results, strict=True):
            assert_array_equal(result.get(), expected, strict=True)
        assert cv.lastRun().backend == cv.BACKEND_OPENCL

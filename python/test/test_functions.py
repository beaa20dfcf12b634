"""A port is changing `cv2.` to `oclfilters.`."""

import pickle
import re
from pathlib import Path

import cv2
import numpy as np
import oclfilters
import pytest
from numpy.testing import assert_allclose, assert_array_equal

FUNCTIONS = [
    name
    for name, value in vars(oclfilters).items()
    if type(value).__name__ == "nb_func" and name[0] != "_"
]
TWINS = [name for name in FUNCTIONS if hasattr(cv2, name) and not name.startswith("CV_")]
NOISE = np.random.default_rng(3).integers(0, 256, (48, 66, 3), np.uint8)
SMOOTH = cv2.GaussianBlur(NOISE, (0, 0), 2)
NAMES = {
    "np": np,
    "bgr": SMOOTH,
    "gray": NOISE[:, :, 0].copy(),
    "ring": np.array([[-1, -1, -1], [-1, 9, -1], [-1, -1, -1]]),
    "corners": np.float32([[1, 2], [60, 3], [58, 40], [4, 44]]),
    "map_x": np.tile(np.arange(66, dtype=np.float32) / 2, (48, 1)),
}


def test_every_function_of_the_headers_is_there():
    headers = Path(__file__).parents[2].glob("include/opencv2/oclfilters/*.hpp")
    wrapped = re.findall(r"CV_EXPORTS_W \w+ (\w+)\(", "".join(map(Path.read_text, headers)))
    assert len(wrapped) > 30
    assert set(wrapped) <= set(FUNCTIONS)


@pytest.mark.parametrize("name", TWINS)
def test_arguments_have_cv2s_names_and_order(name):
    theirs = re.findall(rf"^{name}\((.*)\) ->", getattr(cv2, name).__doc__, re.MULTILINE)
    ours = [signature for signature, *_ in getattr(oclfilters, name).__nb_signature__]
    for their_text, our_text in zip(theirs, ours, strict=True):
        names = re.findall(r"\w+", their_text)
        assert re.findall(r"(\w+):", our_text)[: len(names)] == names
        required = re.findall(r"\w+", their_text.partition("[")[0])
        assert len(re.findall(r"\w+:", our_text)) - our_text.count(" = ") == len(required)


def test_constants_have_cv2s_values():
    families = (
        r"(ADAPTIVE|ALGO|BORDER|COLOR|INTER|MORPH|THRESH|WARP)_|CV_(8U|16[USF]|32[SF]|64F)(C\d)?$"
    )
    theirs = {name: value for name, value in vars(cv2).items() if re.match(families, name)}
    # These came with OpenCV 5.1, and the package has 4.14 inside.
    theirs = {name: theirs[name] for name in theirs if not re.search("(?i)oklab|cvt_max", name)}
    assert len(theirs) > 400
    assert {name: getattr(oclfilters, name, None) for name in theirs} == theirs
    assert oclfilters.CV_MAKETYPE(cv2.CV_32F, 7) == cv2.CV_MAKETYPE(cv2.CV_32F, 7)


@pytest.mark.parametrize(
    ("call", "tolerance"),
    [
        ("GaussianBlur(bgr, (5, 5), 0)", 1),
        ("GaussianBlur(bgr, None, 2, sigmaY=1, borderType=cv.BORDER_REFLECT)", 1),
        ("filter2D(bgr, -1, ring)", 0),
        ("filter2D(gray, cv.CV_32FC3, np.ones(3), None, (0, 0), 5)", 0),
        ("sepFilter2D(bgr, cv.CV_16S, ring[0], ring[1])", 0),
        ("blur(bgr, [7, 3])", 1),
        ("boxFilter(bgr, cv.CV_32F, np.array([3, 2]), normalize=0)", 0),
        ("Sobel(gray, cv.CV_64F, 1, 0, ksize=5)", 0),
        ("Scharr(gray, cv.CV_16S, 0, 1)", 0),
        ("Laplacian(gray, cv.CV_16S)", 0),
        ("medianBlur(bgr, np.int64(3))", 0),
        ("erode(gray, None, iterations=2)", 0),
        ("erode(bgr, np.uint8(ring < 0), borderValue=(1, 2, 3))", 0),
        ("dilate(gray, (5, 5))", 0),
        ("dilate(bgr, np.ones((3, 3)), None, None, 1, cv.BORDER_CONSTANT, 200)", 0),
        ("morphologyEx(gray, cv.MORPH_OPEN, cv.getStructuringElement(cv.MORPH_CROSS, (5, 3)))", 0),
        ("bilateralFilter(bgr, 5, 30, 2)", 1),
        ("resize(bgr, (30, 20))", 1),
        ("resize(bgr, None, fx=0.5, fy=0.5, interpolation=cv.INTER_AREA)", 1),
        ("pyrDown(bgr)", 0),
        ("pyrUp(gray[:, :, None])", 0),
        ("warpAffine(bgr, cv.getRotationMatrix2D((30.5, 20), 10, 2), (40, 30))", 1),
        ("warpAffine(bgr, np.float32([[1, 0, 5], [0, 1, 5]]), (40, 30), borderValue=(9, 8, 7))", 0),
        ("warpPerspective(bgr, np.eye(3), (70, 50), borderValue=255)", 0),
        ("remap(bgr, map_x, map_x + 3, cv.INTER_LINEAR)", 1),
        ("remap(bgr, np.dstack([map_x, map_x]), None, cv.INTER_LINEAR)", 1),
        ("cvtColor(bgr, cv.COLOR_BGR2GRAY)", 0),
        ("cvtColor(gray, cv.COLOR_BayerBG2BGR)", 0),
        ("cvtColorTwoPlane(gray, bgr[::2, ::2, :2], cv.COLOR_YUV2BGR_NV12)", 1),
        ("LUT(bgr, np.arange(256, dtype=np.uint8)[::-1])", 0),
        ("LUT(gray, np.arange(256) * 1000)", 0),
        ("threshold(gray, 0, 255, cv.THRESH_BINARY + cv.THRESH_OTSU)", 0),
        ("threshold(gray, 99.5, 255, cv.THRESH_TRUNC)", 0),
        ("adaptiveThreshold(gray, 255, cv.ADAPTIVE_THRESH_MEAN_C, cv.THRESH_BINARY, 3, 2)", 0),
        ("equalizeHist(gray)", 0),
        ("createCLAHE(clipLimit=2.0, tileGridSize=(3, 4)).apply(gray)", 1),
        ("Canny(gray, 300, 600, None, 3, True)", 0),
        ("Canny(cv.Sobel(gray, 3, 1, 0), cv.Sobel(gray, 3, 0, 1), 300, 600)", 0),
        ("getGaussianKernel(5, 1.5)", 1e-12),
        ("getAffineTransform(corners[:3], corners[1:])", 1e-9),
        ("getPerspectiveTransform(corners, corners[::-1] * 2)", 1e-9),
    ],
)
def test_a_call_returns_what_cv2s_does(call, tolerance):
    ours, theirs = (eval("cv." + call, {"cv": cv, **NAMES}) for cv in (oclfilters, cv2))
    if isinstance(theirs, tuple):
        assert ours[0] == theirs[0]
        ours, theirs = ours[1], theirs[1]
    assert (type(ours), ours.dtype, ours.shape) == (np.ndarray, theirs.dtype, theirs.shape)
    assert_allclose(ours.astype(float), theirs, rtol=0, atol=tolerance)


def test_a_dry_run_returns_only_the_threshold():
    kind = cv2.THRESH_OTSU | cv2.THRESH_DRYRUN
    assert oclfilters.threshold(NAMES["gray"], 0, 1, kind) == cv2.threshold(
        NAMES["gray"], 0, 1, kind
    )


def test_a_number_in_the_place_of_dst_is_ignored_with_a_warning():
    with pytest.warns(UserWarning, match="3 is in the place of dst") as caught:
        result = oclfilters.resize(NOISE, (9, 9), cv2.INTER_AREA)
    assert caught[0].filename == __file__
    assert_array_equal(result, oclfilters.resize(NOISE, (9, 9)))


def test_a_histogram_takes_a_mask_of_bools():
    gray = NAMES["gray"]
    counts = oclfilters.histogram(gray, 8, 0, 256, mask=gray > 99)
    assert_array_equal(counts[:, 0], np.histogram(gray[gray > 99], 8, (0, 256))[0])


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        ("medianBlur(bgr, 4)", ValueError, "medianBlur: ksize is 4"),
        (
            "resize(bgr, (33.0, 24))",
            TypeError,
            r"two ints, \(width, height\), but got \(33.0, 24\)",
        ),
        ("resize(bgr, bgr.shape)", TypeError, "two ints"),
        ("blur(bgr, 3)", TypeError, "two ints"),
        ("blur(bgr, (3, 3), anchor='a')", TypeError, "a point of two ints"),
        ("erode(bgr, None, borderValue=[1] * 5)", TypeError, "up to 4 channels"),
        ("filter2D(bgr, -1, [[1, 2], [3]])", ValueError, "kernel has rows of different lengths"),
        ("filter2D(bgr, -1, ring * 1j)", TypeError, "kernel has dtype complex128"),
        ("filter2D(bgr, -1, [])", ValueError, "kernel is empty"),
        ("getAffineTransform(corners, corners)", ValueError, "src must hold 3 points"),
        ("getStructuringElement(9, (3, 3))", ValueError, "getStructuringElement"),
        ("toGrayPlanar([])", ValueError, "empty"),
    ],
)
def test_a_mistake_names_its_cause(call, kind, message):
    with pytest.raises(kind, match=message) as caught:
        eval("cv." + call, {"cv": oclfilters, **NAMES})
    assert isinstance(caught.value, oclfilters.error)


def test_what_we_lack_is_left_to_cv2():
    with pytest.raises(AttributeError, match="keep cv2.imread"):
        oclfilters.imread("photo.jpg")


def test_a_function_is_pickled_by_its_name():
    for name in FUNCTIONS:
        assert pickle.loads(pickle.dumps(getattr(oclfilters, name))) is getattr(oclfilters, name)


def test_an_error_has_the_fields_of_cv2s():
    with pytest.raises(oclfilters.error) as raised:
        oclfilters.medianBlur(NOISE, 4)
    error = raised.value
    assert (error.code, error.func) == (cv2.Error.StsBadArg, "medianBlur")
    assert error.msg == error.err == str(error)


def test_the_second_map_may_be_an_empty_array():
    positions = np.float32(SMOOTH[:, :, :2] / 6)
    expected = oclfilters.remap(NOISE, positions, None, cv2.INTER_LINEAR)
    assert_array_equal(oclfilters.remap(NOISE, positions, np.array([]), cv2.INTER_LINEAR), expected)


@pytest.mark.filterwarnings("ignore:OpenCL found no GPU")
@pytest.mark.parametrize(
    "make",
    [
        lambda cv: cv.UMat(2, 3, cv.CV_8UC(3), (1, 2, 3)),
        lambda cv: cv.UMat((3, 2), cv.CV_16SC1, (-5,)),
        lambda cv: cv.UMat(cv.UMat(NOISE), (2, 9), (4, 7)),
    ],
)
def test_a_umat_is_made_as_in_cv2(make):
    assert_array_equal(make(oclfilters).get(), make(cv2).get(), strict=True)

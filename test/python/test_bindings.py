"""cv2.oclfilters, as OpenCV's generator wraps it. scripts/test-in-opencv runs this."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

filters = cv2.oclfilters
IMAGE = np.random.default_rng(1).integers(0, 256, (45, 67, 3), np.uint8)
RING = np.array([[-1, -1, -1], [-1, 9, -1], [-1, -1, -1]], np.float32)
DISC = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


@pytest.fixture(autouse=True)
def strict():
    filters.setStrict(True)


def on_both_backends(call):
    on_cpu = call(lambda array: array)
    assert filters.lastRun().backend == filters.BACKEND_CPU
    on_device = call(cv2.UMat)
    assert filters.lastRun().backend == filters.BACKEND_OPENCL
    assert filters.lastRun().device == cv2.ocl.Device_getDefault().name()
    filters.finish()
    assert_array_equal(on_device.get(), on_cpu)
    return on_cpu


@pytest.mark.parametrize(
    ("name", "arguments", "tolerance"),
    [
        ("GaussianBlur", ((5, 5), 1.2), 2),
        ("filter2D", (-1, RING), 0),
        ("sepFilter2D", (cv2.CV_16S, RING[0], RING[1]), 0),
        ("blur", ((7, 3),), 1),
        ("boxFilter", (-1, (3, 3)), 1),
        ("Sobel", (cv2.CV_16S, 1, 0), 0),
        ("Scharr", (cv2.CV_16S, 0, 1), 0),
        ("Laplacian", (cv2.CV_16S,), 0),
        ("medianBlur", (3,), 0),
        ("erode", (DISC,), 0),
        ("dilate", (None,), 0),
        ("morphologyEx", (cv2.MORPH_OPEN, DISC), 0),
        ("bilateralFilter", (5, 30, 2), 1),
        ("resize", ((30, 20),), 1),
        ("pyrDown", (), 0),
        ("pyrUp", (), 0),
        ("warpAffine", (np.eye(2, 3, 0) + np.eye(2, 3, 2), (50, 40)), 0),
        ("warpPerspective", (np.eye(3), (70, 50)), 0),
        ("remap", (IMAGE[:, :, :2].astype(np.float32) // 4, None, cv2.INTER_NEAREST), 0),
        ("cvtColor", (cv2.COLOR_BGR2YCrCb,), 1),
        ("LUT", (IMAGE.ravel()[:256],), 0),
        ("Canny", (300, 600), 0),
    ],
)
def test_a_filter_takes_imgprocs_arguments(name, arguments, tolerance):
    result = on_both_backends(lambda wrap: getattr(filters, name)(wrap(IMAGE), *arguments))
    assert_allclose(result.astype(int), getattr(cv2, name)(IMAGE, *arguments), atol=tolerance)


def test_gray_takes_pixels_or_planes():
    expected = cv2.cvtColor(IMAGE, cv2.COLOR_RGB2GRAY)
    order = filters.ORDER_RGB
    packed = on_both_backends(lambda wrap: filters.toGray(wrap(IMAGE), order=order))
    planar = on_both_backends(
        lambda wrap: filters.toGrayPlanar([wrap(plane) for plane in cv2.split(IMAGE)], order=order)
    )
    assert_array_equal(packed, expected)
    assert_array_equal(planar, expected)


def test_the_functions_of_gray_images_are_there():
    gray = IMAGE[:44, :66, 0].copy()

    def result_of(call):
        return on_both_backends(lambda wrap: call(wrap(gray)))

    otsu = (0, 255, cv2.THRESH_OTSU)
    assert filters.threshold(gray, *otsu)[0] == cv2.threshold(gray, *otsu)[0]
    assert_array_equal(result_of(filters.equalizeHist), cv2.equalizeHist(gray))
    adaptive = (255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, 3, 2)
    assert_array_equal(
        result_of(lambda x: filters.adaptiveThreshold(x, *adaptive)),
        cv2.adaptiveThreshold(gray, *adaptive),
    )
    assert_allclose(result_of(filters.clahe).astype(int), cv2.createCLAHE().apply(gray), atol=1)
    counts = result_of(lambda x: filters.histogram(x, 8, 0, 256))
    assert_array_equal(counts[:, 0], np.histogram(gray, 8, (0, 256))[0])
    assert_array_equal(result_of(lambda x: filters.guidedFilter(x, x, 2, 0.01)), gray)
    frame = (gray, IMAGE[:22, :33, :2].copy(), cv2.COLOR_YUV2BGR_NV12)
    assert_allclose(
        filters.cvtColorTwoPlane(*frame).astype(int), cv2.cvtColorTwoPlane(*frame), atol=1
    )


def test_a_pipeline_gives_several_results():
    halves = filters.Pipeline.parse("u8(in), u8(scale(in, 0.5))")
    assert halves.outputSize((100, 50), 1) == (50, 25)
    whole, half = halves.applyAll([IMAGE])
    assert_array_equal(whole, IMAGE)
    assert_array_equal(half, filters.resize(IMAGE, (34, 22)))


def test_sharpen_takes_a_view():
    view = IMAGE[::-2, 3:, ::-1]
    assert_array_equal(filters.sharpen(view), cv2.filter2D(view.copy(), -1, RING))


def test_a_pipeline_takes_one_image_or_several():
    pipeline = filters.Pipeline.parse("param k = 1; in - k")
    pipeline.set("k", 300)
    one = on_both_backends(lambda wrap: pipeline.apply(wrap(IMAGE), ddepth=cv2.CV_16S))
    assert_array_equal(one, IMAGE.astype(int) - 300)

    larger = filters.Pipeline.parse("max(in, in1)")
    both = on_both_backends(lambda wrap: larger.apply([wrap(IMAGE), wrap(255 - IMAGE)]))
    assert_array_equal(both, np.maximum(IMAGE, 255 - IMAGE))


def test_a_pipeline_describes_itself():
    pipeline = filters.Pipeline.parse("gray(in).at(2, -1)")
    assert pipeline.reach(cv2.CV_8UC3) == pipeline.reach([cv2.CV_8UC3]) == (2, 1)
    assert pipeline.outputType(cv2.CV_8UC3) == cv2.CV_8UC1
    assert pipeline.describe(cv2.CV_8UC3).startswith("reach 2x1, alignment 1x1")


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    manual = "".join(page.read_text() for page in Path(__file__).parents[2].glob("docs/*.md"))
    blocks = re.findall(r"^```python\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("photo.jpg", IMAGE)
    names = {}
    exec("".join(block for block in blocks if "cv2.oclfilters" in block), names)
    assert names["relief"].shape == IMAGE.shape[:2]


def test_mistakes_name_their_cause():
    with pytest.raises(cv2.error, match="the nearest is 'gaussian'"):
        filters.Pipeline.parse("gausian(in, 2)")
    with pytest.raises(cv2.error, match="ksize is 4"):
        filters.medianBlur(IMAGE, 4)

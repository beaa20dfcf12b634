"""Arrays as people have them."""

import gc
import tracemalloc

import cv2
import numpy as np
import oclfilters
import pytest
from numpy.testing import assert_array_equal


def soft(image, dst=None):
    return oclfilters.GaussianBlur(image, (5, 5), 0, dst)


def unaligned(image):
    moved = np.empty(2 * image.size + 1, np.uint8)[1:].view(np.uint16).reshape(image.shape)
    moved[...] = image
    return moved


VIEWS = {
    "crop": lambda a: a[5:30, 7:50],
    "every other row": lambda a: a[::2],
    "one row": lambda a: a[3:4],
    "one column": lambda a: a[:, 3:4],
    "one channel": lambda a: a[:, :, 1],
    "upside down": lambda a: a[::-1],
    "mirrored": lambda a: a[:, ::-1],
    "rgb": lambda a: a[:, :, ::-1],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "every third column": lambda a: a[:, ::3],
    "fortran": np.asfortranarray,
    "big-endian": lambda a: (a * np.uint16(201)).astype(">u2"),
    "big-endian floats": lambda a: a.astype(">f4")[::-1],
    "unaligned": unaligned,
}
READ_ONLY = {
    "broadcast": lambda a: np.broadcast_to(a[:1], a.shape),
    "bytes": lambda a: np.frombuffer(a.tobytes(), a.dtype).reshape(a.shape),
}


def plain(view):
    return np.array(view.tolist(), view.dtype.name)


class Tensor:
    """Has DLPack and nothing else."""

    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__

    def __dlpack__(self): ...


class GpuTensor:
    def __dlpack__(self, **_):
        raise BufferError("it is on a GPU")

    def __dlpack_device__(self):
        return 2, 0


@pytest.mark.parametrize("name", VIEWS | READ_ONLY)
def test_a_view_is_an_image_of_its_own(image, name):
    view = (VIEWS | READ_ONLY)[name](image)
    assert_array_equal(soft(view), soft(plain(view)), strict=True)


@pytest.mark.device
@pytest.mark.parametrize("name", ["crop", "upside down", "broadcast"])
def test_a_view_goes_to_the_device(image, name):
    view = (VIEWS | READ_ONLY)[name](image)
    assert_array_equal(oclfilters.UMat(view).get(), view, strict=True)


@pytest.mark.parametrize("name", VIEWS)
def test_any_view_is_filled_as_dst(image, name):
    source = plain(VIEWS[name](image))
    parent = np.zeros_like(image)
    dst = VIEWS[name](parent)
    assert soft(source, dst) is dst
    assert_array_equal(dst, soft(source))
    dst[...] = 0
    assert not parent.any()


@pytest.mark.parametrize("name", VIEWS)
def test_a_transparent_border_keeps_the_pixels_of_any_dst(image, name):
    dst = VIEWS[name](image.copy())
    source, expected = plain(dst) // 2, plain(dst).copy()
    shift, size = [[1, 0, 9], [0, 1, 4]], dst.shape[1::-1]
    for target in (expected, dst):
        oclfilters.warpAffine(source, shift, size, target, borderMode=oclfilters.BORDER_TRANSPARENT)
    assert_array_equal(dst, expected)


def test_packed_pixels_are_not_copied():
    """NumPy tells tracemalloc of its memory, and any copy would be NumPy's."""
    large = np.zeros((1000, 1000, 3), np.uint8)
    dst = np.zeros_like(large)

    def peak(src, dst):
        tracemalloc.start()
        try:
            soft(src, dst)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(large[::2, 100:900], dst[:500, :800]) < 100_000
    assert peak(Tensor(large), dst) < 100_000
    assert peak(large[::-1], dst) > large.nbytes


@pytest.mark.parametrize(
    "pair",
    [
        lambda a: (a, a),
        lambda a: (a[1:], a[:-1]),
        lambda a: (a[:, :-2], a[:, 2:]),
        lambda a: (a[:22], a[:44:2]),
        lambda a: (a, a[::-1]),
        lambda a: (a[:, ::-1], a),
    ],
)
def test_dst_may_overlap_src(image, pair):
    src, dst = pair(image)
    expected = soft(src.copy())
    assert soft(src, dst) is dst
    assert_array_equal(dst, expected)


def test_dst_may_be_the_kernel_or_the_table():
    image = np.arange(9, dtype=np.float32).reshape(3, 3)
    expected = oclfilters.filter2D(image, -1, image)
    assert_array_equal(oclfilters.filter2D(image, -1, image, image), expected)
    table = np.arange(256, dtype=np.uint8)[::-1].copy()
    assert_array_equal(oclfilters.LUT(table, table, table), np.arange(256))


@pytest.mark.parametrize("other", [np.zeros((2, 2), np.uint8), np.zeros((45, 67, 3), np.int64)])
def test_a_dst_that_does_not_fit_is_left_alone_as_in_cv2(image, other):
    assert_array_equal(soft(image, other), soft(image), strict=True)
    assert not other.any()


def test_a_result_is_an_ordinary_array(image):
    result = soft(image)
    assert result.flags.writeable and result.flags.c_contiguous
    part, expected = result[2:], result[2:].copy()
    del result
    gc.collect()
    soft(255 - image)
    assert_array_equal(part, expected)


def test_one_axis_is_a_row():
    assert_array_equal(oclfilters.blur(np.float32([0, 3, 6, 9]), (3, 1)), [[2, 3, 6, 7]])


def test_a_tensor_comes_in_by_dlpack(image):
    assert_array_equal(soft(Tensor(image)), soft(image))
    assert_array_equal(soft(Tensor(image[::2, ::2])), soft(image[::2, ::2]))


def test_a_torch_tensor_comes_in_too(image):
    torch = pytest.importorskip("torch")
    planes = torch.from_numpy(image).permute(2, 0, 1).contiguous()
    assert_array_equal(soft(planes.permute(1, 2, 0)), soft(image))
    with pytest.raises(TypeError, match="detach"):
        soft(torch.ones(4, 4, requires_grad=True))


@pytest.mark.filterwarnings("ignore:OpenCL found no GPU")
def test_a_cv2_umat_gives_a_umat(image):
    result = soft(cv2.UMat(image))
    assert isinstance(result, oclfilters.UMat)
    assert_array_equal(result.get(), soft(image))
    with pytest.raises(TypeError, match="dst is a cv2.UMat"):
        soft(image, cv2.UMat(image))


@pytest.mark.parametrize(
    ("given", "kind", "message"),
    [
        (None, TypeError, "src is None, as from a cv2.imread that failed"),
        ("photo.jpg", TypeError, "src is of type str; pass a NumPy array"),
        ([[1, 2], [3, 4]], TypeError, "src is of type list"),
        (np.zeros((4, 4), np.int64), TypeError, r"dtype int64; use .* astype\(np.float32\)"),
        (np.zeros((4, 4), bool), TypeError, r"dtype bool; use .* astype\(np.uint8\)"),
        (np.zeros((4, 4), object), TypeError, "dtype object"),
        (np.zeros((4, 4), np.float16), ValueError, "depth CV_16F; use CV_8U"),
        (np.zeros((0, 4), np.uint8), ValueError, "at least 1x1"),
        (np.zeros((), np.uint8), ValueError, "pass one image"),
        (np.zeros((2, 4, 4, 3), np.uint8), ValueError, "pass one image"),
        (np.zeros((3, 480, 640), np.uint8), ValueError, "put the channels last"),
        (np.broadcast_to(np.uint8(0), (1, 2**33)), ValueError, "the limit is"),
        (GpuTensor(), TypeError, r"on a GPU.*\.cpu\(\)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_image_is_told_what_to_do(given, kind, message):
    with pytest.raises(kind, match=message):
        soft(given)


def test_a_read_only_dst_is_refused(image):
    with pytest.raises(ValueError, match="dst is read-only"):
        soft(image, READ_ONLY["bytes"](image))

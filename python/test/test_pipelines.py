"""Pipeline and Expr."""

import copy
import math
import pickle

import numpy as np
import oclfilters
import pytest
from numpy.testing import assert_array_equal
from oclfilters import Expr, Pipeline, expr

X = Expr.input()
SLIDER = Expr.param("s", 1.5)


def test_keywords_set_parameters_for_one_call(image):
    shifted = Pipeline("param k = 1; param self = 0; in - k + self")
    assert_array_equal(shifted(image, k=300, ddepth=oclfilters.CV_16S), image.astype(int) - 300)
    assert_array_equal(shifted(image, self=1), image)
    shifted.set("k", 0)
    assert (shifted.parameters(), shifted.get("k")) == (["k", "self"], 0)
    assert_array_equal(shifted.apply(image), image)
    with pytest.raises(ValueError, match="there is no parameter 'gain'"):
        shifted(image, gain=2)


def test_several_images_give_a_tuple(image):
    both = Pipeline("u8(max(in, in1)), in - in1")
    other = 255 - image
    for larger, difference in both(image, other), both([image, other]):
        assert_array_equal(larger, np.maximum(image, other), strict=True)
        assert_array_equal(difference, image.astype(np.float32) - other, strict=True)
    with pytest.raises(ValueError, match="reads 2 images, but the call has 1"):
        both(image)


def test_results_fill_the_planes_of_one_array(image):
    planes = np.zeros((3, 45, 67), np.float32)
    Pipeline("f32(in[2]), f32(in[1]), f32(in[0])")(image, dst=list(planes))
    assert_array_equal(planes, np.moveaxis(image, 2, 0)[::-1])


@pytest.mark.device
def test_one_umat_takes_the_call_to_the_device(image):
    both = Pipeline("u8(max(in, in1)), in - in1")
    both.prepare((67, 45), image)
    results = both(image, oclfilters.UMat(255 - image))
    assert oclfilters.lastRun().backend == oclfilters.BACKEND_OPENCL
    for result, expected in zip(results, both(image, 255 - image), strict=True):
        assert_array_equal(result.get(), expected, strict=True)
    with pytest.raises(ValueError, match="mixes arrays and UMats"):
        both(image, image, dst=[image, oclfilters.UMat()])


def test_a_pipeline_describes_itself(image):
    moved = Pipeline("gray(in).at(2, -1)")
    # 16 is CV_8UC3 in cv2 4.
    for kind in image, oclfilters.CV_8UC3, [oclfilters.CV_8UC3], 16:
        assert moved.reach(kind) == (2, 1)
        assert moved.outputType(kind) == oclfilters.CV_8UC1
        assert Pipeline().outputType(kind, oclfilters.CV_32F) == oclfilters.CV_32FC3
    assert moved.describe(image).startswith("reach 2x1, alignment 1x1")
    halves = Pipeline("in, f16(scale(in, 0.5))")
    assert halves.outputSize((100, 50), result=1) == (50, 25)
    assert halves.outputLayout(image, result=1) == ((22, 34, 3), np.float16)


def test_a_mistake_in_text_has_its_place():
    with pytest.raises(oclfilters.ArgumentError, match="line 2, column 1.*'gaussian'") as caught:
        Pipeline("x = in\ngausian(x, 2)")
    sent = pickle.loads(pickle.dumps(caught.value))
    assert sent.problem == oclfilters.ArgumentError.BAD_TEXT


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (1 + X * 2 - 3 / (X + 1), "1 + in * 2 - 3 / (in + 1)"),
        (np.float32(2) * -X + (5 - +X), "2 * -in + (5 - in)"),
        (X % 7 + 300 % X + X // 9 + 99 // X, "in % 7 + 300 % in + floor(in / 9) + floor(99 / in)"),
        (X**0.5 + 1.01**X, "in^0.5 + 1.01^in"),
        ((X > 9) & (X <= 99) | ~(X != 200), "in > 9 and in <= 99 or not in != 200"),
        ((9 < X) + (X >= 50) + (X == 3) + (X < 1), "(9 < in) + (in >= 50) + (in == 3) + (in < 1)"),
        (abs(X - 99) + round(X / 2) + math.ceil(X / 3), "abs(in - 99) + round(in/2) + ceil(in/3)"),
        (X[2].at(1, -1) + Expr.col() * Expr.row(), "in[2].at(1, -1) + col * row"),
        (sum(X.at(i, 0) for i in range(3)), "0 + in + in.at(1, 0) + in.at(2, 0)"),
        (expr.gaussian(X, SLIDER, sigmaY=3), "gaussian(in, 1.5, 3)"),
        (expr.scale(X, 30 / X.width(), oclfilters.INTER_AREA), "scale(in, 30 / 67, INTER_AREA)"),
        (expr.convolve(X, [[1, 2], [3, 4]]), "convolve(in, [[1, 2], [3, 4]])"),
        (expr.sepConvolve(X, (1, SLIDER, 1)), "sepConvolve(in, [1, 1.5, 1])"),
        (
            expr.erode(X, 3) + expr.dilate(X, np.ones((1, 5), bool)),
            "erode(in,3)+dilate(in,rect(5,1))",
        ),
        (
            expr.warpAffine(X, [[1, 0, SLIDER], [0, 1, 0]], 9, 9),
            "warpAffine(in,[1,0,1.5,0,1,0],9,9)",
        ),
        (expr.merge(X[1], 7, expr.max(X[0], X[1], 99)), "merge(in[1], 7, max(in[0], in[1], 99))"),
        (Expr.parse("a + b", {"a": X, "b": 2}), "in + 2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_python_spells_what_text_does_and_pickles(image, formula, text):
    expected = Pipeline(text)(image, ddepth=oclfilters.CV_32F)
    for spelling in formula, pickle.loads(pickle.dumps(formula)):
        assert_array_equal(Pipeline(spelling)(image, ddepth=oclfilters.CV_32F), expected)


def test_every_operation_is_a_function():
    listed = [known for known in oclfilters.listOperations() if "Elements" not in known.group]
    assert len(listed) > 60
    for known in listed:
        assert getattr(expr, known.name).__doc__ == known.help + "."


def test_a_table_may_have_channels(image):
    colours = np.random.default_rng(4).integers(0, 256, (256, 1, 3), np.uint8)
    assert_array_equal(Pipeline(expr.lut(X[0], colours))(image), colours[image[:, :, 0], 0])


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: X > 1 and X < 9, "use &, | and ~"),
        (lambda: max(X, 0), "expr.max"),
        (lambda: list(X), "channels are not known"),
        (lambda: X[1:], "one channel"),
        (lambda: X + np.ones(3), "images come in as Expr.input"),
        (lambda: expr.median(X, 2.5), "a whole number"),
        (lambda: expr.gaussian(X, X), "a number for the sigma"),
    ],
)
def test_a_mistake_in_a_formula_is_told_what_to_do(mistake, message):
    with pytest.raises(oclfilters.error, match=message):
        mistake()


@pytest.mark.parametrize(
    "formula",
    [
        "param s = 1; gaussian(in, s)",
        [expr.u8(X * SLIDER), X * SLIDER],
        Expr.parseAll("param s = 1; a * s, a + s", {"a": X}),
        sum((X.at(i % 9, 0) for i in range(2000)), SLIDER) / 2000,
    ],
    ids=["text", "list", "parsed", "deep"],
)
def test_a_pipeline_pickles_with_its_parameters(image, formula):
    pipeline = Pipeline(formula)
    pipeline.set("s", 2.5)
    for twin in pickle.loads(pickle.dumps(pipeline)), copy.copy(pipeline), copy.deepcopy(pipeline):
        assert_array_equal(twin(image), pipeline(image), strict=True)
        twin.set("s", 1)
        assert pipeline.get("s") == 2.5


@pytest.mark.parametrize(
    "slip, message",
    [
        (lambda: Pipeline("param k = 0; k").set("k", "3"), "k is of type str; pass a number"),
        (lambda: Pipeline("param k = 0; in + k")(np.ones((2, 2)), k=[1]), "k is of type list"),
        (lambda: Pipeline("in")(np.ones((2, 2)), ddepth=np.float32), "pass a depth such as"),
        (lambda: expr.lut(X, []), r"an argument is \[\]; pass a formula"),
        (lambda: expr.gaussian(X, None), "an argument is None; pass a formula"),
    ],
)
def test_a_slip_is_told_in_the_callers_words(slip, message):
    with pytest.raises(oclfilters.ArgumentTypeError, match=message):
        slip()

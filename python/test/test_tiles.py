"""Tiles, streamed rows and frames."""

import signal
import tracemalloc
from contextlib import contextmanager

import numpy as np
import oclfilters
import pytest
from numpy.testing import assert_array_equal
from oclfilters import FrameQueue, Pipeline, applyTiled, applyToRows

SOFT = Pipeline("gaussian(in, 1)")
LARGE = np.random.default_rng(5).integers(0, 60000, (3001, 1003), np.uint16)
# On the CPU a tile takes no memory, and has 16 MB whatever the budget.
HUGE = np.ones((12000, 4000), np.uint16)
ON_CPU = {"backend": oclfilters.BACKEND_CPU, "budget": 2 << 20}


@pytest.mark.parametrize("dtype", ["<u2", ">u2"])
def test_a_file_is_filtered_in_tiles_and_never_held(tmp_path, dtype):
    LARGE.astype(dtype).tofile(tmp_path / "in")
    source = np.memmap(tmp_path / "in", dtype, "r", shape=LARGE.shape)
    target = np.memmap(tmp_path / "out", dtype, "w+", shape=SOFT.outputLayout(source)[0])
    seen = []
    tracemalloc.start()
    report, result = applyTiled(SOFT, source, target, budget=8 << 20, progress=seen.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result is target and not report.cancelled and peak < LARGE.nbytes / 2
    assert_array_equal(np.fromfile(tmp_path / "out", dtype).reshape(LARGE.shape), SOFT(LARGE))
    assert seen == sorted(seen) and seen[-1] == 1
    if oclfilters.getDevice():
        assert (report.cpuTiles, report.deviceTiles) == (0, [len(seen)]) and len(seen) > 2


def test_tiles_take_several_images_and_give_several():
    job = Pipeline("u16(in - minOf(in1)), scale(in1, 0.5)")
    for images in [LARGE, LARGE // 3], [LARGE[::-1], LARGE]:
        _, results = applyTiled(job, images, **ON_CPU | {"budget": 8 << 20})
        for result, expected in zip(results, job(images), strict=True):
            assert_array_equal(result, expected, strict=True)


@pytest.mark.parametrize("step", [1, -1])
def test_tiles_work_in_place(step):
    image = LARGE.copy()
    applyTiled(SOFT, image, image[::step], backend=oclfilters.BACKEND_CPU)
    assert_array_equal(image[::step], SOFT(LARGE))


def test_only_false_cancels():
    assert applyTiled(SOFT, HUGE, **ON_CPU, progress=lambda done: done < 0.2)[0].cancelled
    assert not applyTiled(SOFT, HUGE, **ON_CPU, progress=lambda done: 0)[0].cancelled


def test_what_cannot_be_done_is_refused_first():
    with pytest.raises(ValueError, match=r"the result needs \(3001, 1003\) and uint16"):
        applyTiled(SOFT, LARGE, np.zeros(LARGE.shape, np.uint8))
    with pytest.raises(oclfilters.ArgumentError) as caught:
        applyTiled(Pipeline("median(gaussian(in, 9), 7)"), LARGE, budget=10)
    assert caught.value.problem == oclfilters.ArgumentError.BUDGET_TOO_SMALL


def test_a_sink_may_keep_its_rows():
    kept = []
    applyToRows(
        SOFT,
        LARGE.shape[::-1],
        oclfilters.CV_16UC1,
        lambda top, count: LARGE[top : top + count],
        lambda top, rows: kept.append(rows),
        **ON_CPU,
    )
    assert len(kept) > 2
    assert_array_equal(np.concatenate(kept), SOFT(LARGE))


@pytest.mark.parametrize(
    ("source", "kind", "message"),
    [
        (lambda top, count: LARGE[:1], ValueError, "a source gave 1003x1"),
        (lambda top, count: None, TypeError, "what a source returned is None"),
        (lambda top, count: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_failing_source_ends_the_call(source, kind, message):
    with pytest.raises(kind, match=message):
        applyToRows(SOFT, LARGE.shape[::-1], LARGE, source, print, **ON_CPU)


@contextmanager
def stopped_by_ctrl_c():
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, previous)


def test_ctrl_c_stops_tiles_that_have_no_callback():
    dst = np.zeros_like(HUGE)
    with stopped_by_ctrl_c():
        applyTiled(Pipeline("bilateral(in, 11, 9000, 9)"), HUGE, dst, **ON_CPU)
    assert not dst[-1].any()


def test_ctrl_c_stops_frames_and_empties_the_queue():
    queue = FrameQueue(SOFT)
    with stopped_by_ctrl_c():
        for _ in queue.map(LARGE[:99] for _ in range(10**9)):
            pass
    assert queue.empty()


def test_frames_come_back_in_order_though_their_array_is_reused():
    def camera():
        frame = np.empty((99, 1003), np.uint16)
        for top in range(10):
            frame[...] = LARGE[top : top + 99]
            yield frame

    counts = []
    results = list(FrameQueue(SOFT).map(camera(), counts.append))
    on_device = oclfilters.lastRun().backend == oclfilters.BACKEND_OPENCL
    assert on_device == (oclfilters.getDevice() is not None)
    assert_array_equal(results, [SOFT(frame) for frame in camera()], strict=True)
    assert counts == list(range(1, 11))
    assert len(list(FrameQueue(SOFT).map(camera(), lambda done: done < 3))) == 3


def test_a_result_feeds_the_next_frame():
    queue = FrameQueue(Pipeline("param k = 1; in, in1 + k * in"), capacity=3)
    queue.feedBack(1, 1)
    one = np.ones((4, 4), np.float32)
    queue.push(one, 0 * one)
    queue.set("k", 10)
    queue.push(one)
    queue.push([one, None])
    with pytest.raises(ValueError, match="3 frames are in flight"):
        queue.push(one)
    assert [queue.pop()[1][0, 0] for _ in range(3)] == [1, 11, 21]
    with pytest.raises(ValueError, match="no frame is in flight"):
        queue.pop()


def test_a_dst_whose_axes_mean_something_else_is_refused(image):
    with pytest.raises(ValueError, match=r"the result needs \(1, 67, 3\)"):
        applyTiled(SOFT, image[:1], np.zeros((67, 3), np.uint8))

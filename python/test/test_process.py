"""Threads, forks, the exit, and cv2 in the same process."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import oclfilters
import pytest
from numpy.testing import assert_array_equal

PRELUDE = """
import multiprocessing, os, sys, threading, time, warnings
import numpy as np, oclfilters
warnings.simplefilter("ignore")
image = np.random.default_rng(1).integers(0, 256, (601, 803, 3), np.uint8)
soft = oclfilters.Pipeline("gaussian(in, 1)")

def in_child(work):
    sys.stdout.flush()
    if os.fork() == 0:
        try:
            work()
        except oclfilters.error as refusal:
            print(refusal)
        sys.exit()
    assert os.wait()[1] == 0
"""


def test_other_threads_run_during_a_call():
    large = np.zeros((1000, 1000, 3), np.uint8)
    worker = threading.Thread(target=oclfilters.bilateralFilter, args=(large, 25, 9, 9))
    worker.start()
    turns = 0
    while worker.is_alive():
        time.sleep(0)
        turns += 1
    assert turns > 10


@pytest.mark.filterwarnings("ignore:OpenCL found no GPU")
def test_threads_share_a_pipeline_and_a_umat(image):
    shifted = oclfilters.Pipeline("param k = 0; in - k")
    shared, dst = oclfilters.UMat(image), oclfilters.UMat()

    def work(k):
        shifted.set("k", -1)
        shifted(oclfilters.UMat(image[: 1 + k % 45]), dst=dst)
        return shifted(image, k=k), shifted(shared, k=k).get()

    with ThreadPoolExecutor(4) as pool:
        for k, results in enumerate(pool.map(work, range(200))):
            assert_array_equal(results, [np.maximum(image.astype(int) - k, 0)] * 2)


@pytest.mark.parametrize(
    "imports", ["cv2, oclfilters", "oclfilters, cv2", "oclfilters, oclfilters as cv2"]
)
def test_cv2_may_come_before_or_after_or_never(run_python, imports):
    program = """
        import sys
        image = np.arange(48, dtype=np.uint8).reshape(4, 4, 3)
        results = [cv.cvtColor(cv.UMat(image), cv.COLOR_BGR2GRAY).get() for cv in (cv2, oclfilters)]
        oclfilters.setNumThreads(7)
        print((results[0] == results[1]).all(), "cv2" in sys.modules, cv2.getNumThreads() == 7)
    """
    alone = "as" in imports
    assert run_python(program, f"import numpy as np, {imports}") == f"True {not alone} {alone}"


def test_forked_workers_filter_on_the_cpu_while_the_parent_is_busy(run_python):
    program = """
        expected = soft(image)
        def busy():
            while True:
                soft(oclfilters.resize(image, (400, 300)))
                soft(oclfilters.UMat(image))
        soft(oclfilters.UMat(image)).get()
        threading.Thread(target=busy, daemon=True).start()

        def work(pipeline):
            oclfilters.setNumThreads(3)
            oclfilters.finish()
            return pipeline(image), oclfilters.applyTiled(pipeline, image)[1]
        for _ in range(10):
            with multiprocessing.get_context("fork").Pool(2) as pool:
                assert (np.array(pool.map(work, [soft] * 2)) == expected).all()
    """
    assert run_python(program, PRELUDE) == ""


def test_another_librarys_fork_hook_may_let_threads_run(run_python):
    program = """
        def busy():
            while True:
                soft(image)
        threading.Thread(target=busy, daemon=True).start()
        for _ in range(20):
            in_child(lambda: soft(image))
    """
    hook = "import os, time; os.register_at_fork(before=lambda: time.sleep(0.01))"
    assert run_python(program, hook + PRELUDE) == ""


@pytest.mark.device
def test_a_child_is_told_that_the_device_is_its_parents(run_python):
    program = """
        queue = oclfilters.FrameQueue(soft)
        frame, = queue.map([image])
        queued = soft(oclfilters.UMat(image))
        for work in (queued.get, lambda: soft(queued), lambda: oclfilters.UMat(image), queue.pop):
            in_child(work)
        in_child(lambda: print((frame == soft(image)).all()))
        assert (queued.get() == soft(image)).all()
    """
    *refusals, same = run_python(program, PRELUDE).splitlines()
    assert ["use the start method 'spawn'" in line for line in refusals] == [True] * 4
    assert same == "True"


@pytest.mark.device
def test_a_child_may_be_the_first_to_use_the_device(run_python):
    program = """
        expected = soft(image)
        def work():
            result = soft(oclfilters.UMat(image)).get()
            print((result == expected).all(), oclfilters.lastRun().device)
        in_child(work)
    """
    assert run_python(program, PRELUDE) == f"True {oclfilters.getDevice().name}"


def test_a_child_of_a_running_job_gets_an_error(run_python):
    program = """
        queue = oclfilters.FrameQueue(soft)
        queue.push(image)
        in_child(lambda: soft(image))
        queue.pop()
        in_child(lambda: print(soft(image).shape))
    """
    refusal, shape = run_python(program, PRELUDE).splitlines()
    assert "was forked while tiles, frames or a long call were under way" in refusal
    assert shape == "(601, 803, 3)"


@pytest.mark.parametrize(
    "work",
    [
        "soft(image)",
        "soft(image[::-1, ::-1])",
        "soft(oclfilters.UMat(image)).get()",
        "oclfilters.applyTiled(soft, image, budget=4e6, progress=lambda done: time.sleep(0.001))",
        "list(oclfilters.FrameQueue(soft).map([image] * 9))",
    ],
)
def test_the_exit_is_clean_with_work_under_way(run_python, work):
    program = f"""
        def busy():
            while True:
                {work}
                started.set()
        started = threading.Event()
        for _ in range(2):
            threading.Thread(target=busy, daemon=True).start()
        started.wait()
        queued = [soft(oclfilters.UMat(image)) for _ in range(5)]
        queue = oclfilters.FrameQueue(soft)
        queue.push(image)
        print("done")
    """
    assert run_python(program, PRELUDE) == "done"

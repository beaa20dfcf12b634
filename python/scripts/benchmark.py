"""Times the package beside opencv-python, on the same threads: benchmark.py [PATTERN]

Each figure is the best of several rounds, in which the two take turns.
"""

import re
import subprocess
import sys
import timeit
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
import oclfilters

# Each is a call of `cv`, which is one module or the other.
CALLS = [
    "cvtColor(bgr, cv.COLOR_BGR2GRAY)",
    "cvtColor(bgr, cv.COLOR_BGR2RGB)",
    "cvtColor(bgr, cv.COLOR_BGR2HSV)",
    "cvtColor(bgr, cv.COLOR_BGR2Lab)",
    "cvtColorTwoPlane(gray, chroma, cv.COLOR_YUV2BGR_NV12)",
    "LUT(bgr, table)",
    "GaussianBlur(bgr, (5, 5), 0)",
    "GaussianBlur(bgr, (0, 0), 3)",
    "GaussianBlur(bgr, (0, 0), 10)",
    "blur(bgr, (5, 5))",
    "boxFilter(bgr, -1, (31, 31))",
    "filter2D(bgr, -1, kernel)",
    "sepFilter2D(bgr, -1, line, line)",
    "Sobel(gray, cv.CV_16S, 1, 0)",
    "Scharr(gray, cv.CV_32F, 1, 0)",
    "Laplacian(gray, cv.CV_16S)",
    "medianBlur(bgr, 3)",
    "medianBlur(bgr, 15)",
    "erode(gray, None)",
    "dilate(gray, disc)",
    "morphologyEx(gray, cv.MORPH_OPEN, disc)",
    "bilateralFilter(bgr, 9, 40, 3)",
    "resize(bgr, None, fx=0.7, fy=0.7)",
    "resize(bgr, None, fx=0.25, fy=0.25, interpolation=cv.INTER_AREA)",
    "resize(bgr, None, fx=0.7, fy=0.7, interpolation=cv.INTER_CUBIC)",
    "pyrDown(bgr)",
    "pyrUp(gray)",
    "warpAffine(bgr, turn, size)",
    "warpPerspective(bgr, tilt, size)",
    "remap(bgr, map_x, map_y, cv.INTER_LINEAR)",
    "threshold(gray, 127, 255, cv.THRESH_BINARY)",
    "threshold(gray, 0, 255, cv.THRESH_OTSU)",
    "adaptiveThreshold(gray, 255, cv.ADAPTIVE_THRESH_MEAN_C, cv.THRESH_BINARY, 11, 2)",
    "equalizeHist(gray)",
    "createCLAHE(2).apply(gray)",
    "Canny(gray, 50, 150)",
]


def arguments_for(width: int, height: int) -> dict[str, Any]:
    """Smooth shapes under a little noise, so that Canny has as much to do as on a photo."""
    random = np.random.default_rng(1)
    coarse = random.integers(0, 240, (height // 16, width // 16, 3), np.uint8)
    bgr = cv2.resize(coarse, (width, height)) + random.integers(0, 16, (height, width, 3), np.uint8)
    rows, columns = np.indices((height, width), np.float32)
    return {
        "size": (width, height),
        "bgr": bgr,
        "gray": bgr[:, :, 1].copy(),
        "chroma": bgr[::2, ::2, :2].copy(),
        "table": random.permutation(256).astype(np.uint8),
        "kernel": random.random((3, 3), np.float32) / 4,
        "line": cv2.getGaussianKernel(7, 2),
        "disc": cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11)),
        "turn": cv2.getRotationMatrix2D((width / 2, height / 2), 5, 1),
        "tilt": np.array([[1, 0.05, 0], [0.02, 1, 0], [0.1 / width, 0, 1]]),
        "map_x": columns + 3 * np.sin(rows / 40),
        "map_y": rows + 3 * np.sin(columns / 40),
    }


def microseconds(rounds: list[Callable[[int], float]]) -> list[float]:
    counts = [max(1, int(0.02 / min(run(1), run(1)))) for run in rounds]
    times = [[run(n) / n for run, n in zip(rounds, counts, strict=True)] for _ in range(9)]
    return [1e6 * min(column) for column in zip(*times, strict=True)]


def on_cpu(call: str, arguments: dict[str, Any]) -> list[float]:
    timers = [
        timeit.Timer("cv." + call, globals={"cv": cv, **arguments}) for cv in (oclfilters, cv2)
    ]
    return microseconds([timer.timeit for timer in timers])


def on_device(call: str, arguments: dict[str, Any]) -> list[float]:
    def run(timer: timeit.Timer, finish: Callable[[], None], count: int) -> float:
        return timer.timeit(count) + timeit.timeit(finish, number=1)

    rounds: list[Callable[[int], float]] = []
    for cv, finish in ((oclfilters, oclfilters.finish), (cv2, cv2.ocl.finish)):
        images = {n: cv.UMat(arguments[n]) for n in ("bgr", "gray", "chroma", "map_x", "map_y")}
        timer = timeit.Timer("cv." + call, globals={"cv": cv, **arguments, **images})
        rounds.append(partial(run, timer, finish))
    return microseconds(rounds)


def import_milliseconds() -> float:
    code = "import numpy, time; t = time.time(); import oclfilters; print(time.time() - t)"
    return 1e3 * min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def main(pattern: str = "") -> None:
    oclfilters.setStrict(True)
    oclfilters.setNumThreads(cv2.getNumThreads())
    small, large = arguments_for(32, 32), arguments_for(3840, 2160)
    columns = {"32x32": (on_cpu, small), "4K": (on_cpu, large)}
    if device := oclfilters.getDevice():
        columns[f"4K, {device.name}"] = on_device, large
    print(f"opencv-python {cv2.__version__}, {cv2.getNumThreads()} threads.")
    print(f"The import takes {import_milliseconds():.0f} ms after NumPy's. Ours / cv2's, in us:\n")
    print("| Call |", " | ".join(columns), "|\n|---|" + "--:|" * len(columns))
    for call in filter(re.compile(pattern).search, CALLS):
        times = (measure(call, arguments) for measure, arguments in columns.values())
        cells = (" / ".join(f"{t:.{int(t < 100)}f}" for t in pair) for pair in times)
        print(f"| `{call.replace('cv.', '')}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

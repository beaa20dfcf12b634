"""Looks for cliffs: times every function over its sizes, depths and channels, beside opencv-python.

It prints only the calls that are behind cv2's, that leave the device, or that take more than twice
as long as their neighbour: the call with the next smaller window, or with an even width.
"""

import argparse
import itertools
import os
import re
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

DTYPES = {"8U": np.uint8, "16U": np.uint16, "16S": np.int16, "32F": np.float32}
EVERY_TYPE = "8UC1 8UC2 8UC3 8UC4 16UC1 16UC3 16SC1 32FC1 32FC3 32FC4"
COMMON_TYPES = "8UC1 8UC3 8UC4 16UC1 32FC1 32FC3"
COLOUR_TYPES = "8UC3 8UC4 16UC3 32FC3"

# A call is behind only past this ratio, since times on a shared machine vary by as much.
NOISE = 1.1


@dataclass
class Series:
    """Calls of one function on the image `x`, with each of the values in turn for `n`."""

    call: str
    values: Sequence[float | str] = ("",)
    types: str = EVERY_TYPE
    # The work grows with this power of `n`, as that of a dense kernel does with its area.
    growth: int = 0


def all_series() -> Iterator[Series]:
    sides = (3, 5, 7, 9, 11, 15, 21, 31, 45, 63, 65, 101, 129, 201)
    sigmas = (0.5, 0.8, 1, 1.5, 2, 3, 3.5, 4, 5, 7, 10, 20, 50, 100, 200)
    factors = (0.1, 0.15, 0.25, 0.33, 0.5, 0.7, 0.9, 1.3, 2)
    yield Series("GaussianBlur(x, (0, 0), {n})", sigmas)
    yield Series("GaussianBlur(x, ({n}, {n}), 0)", sides[:9], COMMON_TYPES, 1)
    yield Series("blur(x, ({n}, {n}))", sides)
    yield Series("filter2D(x, -1, dense({n}))", sides[:10], COMMON_TYPES, 2)
    yield Series("sepFilter2D(x, -1, line({n}), line({n}))", sides[:9], COMMON_TYPES, 1)
    for depth in ("CV_16S", "CV_32F", "CV_64F"):
        types = "8UC1 8UC3" if depth == "CV_16S" else "8UC1 8UC3 16UC1 32FC1"
        yield Series(f"Sobel(x, {depth}, 1, 0, ksize={{n}})", (3, 5, 7), types, 1)
        yield Series(f"Scharr(x, {depth}, 1, 0)", types=types)
        yield Series(f"Laplacian(x, {depth}, ksize={{n}})", (1, 3, 5, 7), types, 1)
    yield Series("medianBlur(x, {n})", sides[:12], COMMON_TYPES)
    yield Series("dilate(x, square({n}))", sides)
    yield Series("dilate(x, disc({n}))", sides[:10], COMMON_TYPES, 1)
    yield Series("morphologyEx(x, MORPH_OPEN, disc({n}))", sides[:5], COMMON_TYPES, 1)
    yield Series("morphologyEx(x, MORPH_GRADIENT, square({n}))", sides[:5], COMMON_TYPES)
    yield Series("bilateralFilter(x, {n}, 40, 3)", sides[:6], "8UC1 8UC3 32FC1 32FC3", 2)
    for method in ("NEAREST", "LINEAR", "CUBIC", "AREA", "LANCZOS4"):
        call = f"resize(x, None, fx={{n}}, fy={{n}}, interpolation=INTER_{method})"
        yield Series(call, factors, COMMON_TYPES, 2)
    yield from (Series(call) for call in ("pyrDown(x)", "pyrUp(x)"))
    for method in ("NEAREST", "LINEAR", "CUBIC"):
        turn = f"warpAffine(x, turn({{n}}), size, flags=INTER_{method})"
        yield Series(turn, (3, 45, 90), COMMON_TYPES)
        yield Series(f"warpPerspective(x, tilt, size, flags=INTER_{method})", types=COMMON_TYPES)
        yield Series(f"remap(x, columns, rows, INTER_{method})", types=COMMON_TYPES)
    for code in ("BGR2GRAY", "BGR2RGB", "BGR2YCrCb", "BGR2XYZ", "BGR2HSV", "BGR2Lab"):
        yield Series(f"cvtColor(x, COLOR_{code})", types=COLOUR_TYPES)
    for code in ("BGR2BGRA", "YCrCb2BGR", "HSV2BGR", "Lab2BGR"):
        yield Series(f"cvtColor(x, COLOR_{code})", types="8UC3 32FC3")
    yield Series("cvtColor(x, COLOR_GRAY2BGR)", types="8UC1 16UC1 32FC1")
    yield Series("cvtColor(x, COLOR_YUV2BGR_NV12)", types="8UC1")
    yield Series("LUT(x, table)", types="8UC1 8UC3 8UC4")
    yield Series("threshold(x, 127, 255, THRESH_BINARY)")
    yield Series("threshold(x, 0, 255, THRESH_OTSU)", types="8UC1 16UC1")
    for method, growth in (("MEAN", 0), ("GAUSSIAN", 1)):
        call = f"adaptiveThreshold(x, 255, ADAPTIVE_THRESH_{method}_C, THRESH_BINARY, {{n}}, 2)"
        yield Series(call, sides[:12], "8UC1", growth)
    yield Series("equalizeHist(x)", types="8UC1")
    yield Series("createCLAHE(2, ({n}, {n})).apply(x)", (4, 8, 16), "8UC1 16UC1")
    yield Series("Canny(x, 50, 150, apertureSize={n})", (3, 5, 7), "8UC1 8UC3", 1)

    # cv2 has none of the rest, so these are compared only with their neighbours.
    yield from (Series(call) for call in ("toGray(x)", "sharpen(x)"))
    yield Series("grayFilter2D(x, -1, dense({n}))", sides[:5], COLOUR_TYPES, 2)
    yield Series("unsharpMask(x, {n})", sigmas, COMMON_TYPES)
    yield Series("guidedFilter(x, x, {n}, 400)", (1, 2, 4, 8, 16, 32, 100), "8UC1 8UC3 32FC1")
    yield Series("histogram(x, {n}, 0, 256)", (16, 100, 256, 4096), COMMON_TYPES)
    for method in ("LINEAR_AA", "CUBIC_AA", "LANCZOS3_AA"):
        call = f"resize(x, None, fx={{n}}, fy={{n}}, interpolation=INTER_{method})"
        yield Series(call, factors, COMMON_TYPES, 2)


def picture(width: int, height: int, kind: str) -> np.ndarray[Any, Any]:
    """Smooth shapes under a little noise, so that Canny has as much to do as on a photo."""
    import cv2

    depth, channels = kind.split("C")
    random = np.random.default_rng(1)
    coarse = random.integers(0, 240, (height // 16, width // 16, int(channels)), np.uint8)
    pixels = cv2.resize(coarse, (width, height))
    pixels += random.integers(0, 16, pixels.shape, np.uint8)
    deep: np.ndarray[Any, Any] = pixels.astype(DTYPES[depth])
    return deep * 257 if depth == "16U" else deep


class Contender:
    """One of the two modules, with its images on the host or on the device."""

    def __init__(self, module: Any, finish: Callable[[], None] | None) -> None:
        self.module = module
        self.finish = finish or (lambda: None)
        self.upload = module.UMat if finish else (lambda pixels: pixels)
        self.speck = module.UMat(np.zeros((1, 16), np.uint8)) if finish else None
        self.names: dict[str, Any] = {}

    def take(self, image: np.ndarray[Any, Any]) -> None:
        height, width = image.shape[:2]
        rows, columns = np.indices((height, width), np.float32)
        random = np.random.default_rng(1)
        element = self.module.getStructuringElement
        self.names = {
            **vars(self.module),
            "x": self.upload(image),
            "size": (width, height),
            "columns": self.upload(columns + 3 * np.sin(rows[:, :1] / 40)),
            "rows": self.upload(rows + 3 * np.sin(columns[:1] / 40)),
            "table": self.upload(random.permutation(256).astype(np.uint8)[None]),
            "tilt": np.array([[1, 0.05, 0], [0.02, 1, 0], [0.1 / width, 0, 1]]),
            "turn": cache(lambda n: self.module.getRotationMatrix2D((width / 2, height / 2), n, 1)),
            "dense": cache(lambda n: random.random((n, n), np.float32) * 2 / n**2),
            "line": cache(lambda n: random.random(n, np.float32) * 2 / n),
            "square": cache(lambda n: element(self.module.MORPH_RECT, (n, n))),
            "disc": cache(lambda n: element(self.module.MORPH_ELLIPSE, (n, n))),
        }

    def settle(self) -> None:
        """Each module has an OpenCL context of its own, and a GPU takes a while to change over."""
        if self.speck is not None:
            self.module.threshold(self.speck, 0, 1, self.module.THRESH_BINARY, dst=self.speck)
            self.finish()

    def timer(self, call: str) -> Callable[[], float] | None:
        """Gives the seconds of one call into a result that exists. None if it cannot be made."""
        try:
            result = eval(call, self.names)
        except (self.module.error, NameError):
            return None
        result = result[1] if isinstance(result, tuple) else result
        keyword = {"Canny": "edges", "histogram": "hist"}.get(call.split("(")[0], "dst")
        run = eval(f"lambda: {call[:-1]}, {keyword}=result)", {**self.names, "result": result})
        self.finish()
        count = 1

        def seconds() -> float:
            nonlocal count
            self.settle()
            start = time.perf_counter()
            for _ in range(count):
                run()
            self.finish()
            each = (time.perf_counter() - start) / count
            count = min(max(int(0.002 / each), 1), 16)
            return each

        return seconds


def best_times(timers: list[Callable[[], float]], rounds: int) -> list[float]:
    """They take turns. One that is slow and far behind the first has no need of more."""
    best = [timer() for timer in timers]
    for _ in range(rounds):
        best = [
            t if t > max(4 * best[0], 0.05) else min(t, run())
            for t, run in zip(best, timers, strict=True)
        ]
    return best


@dataclass
class Sweep:
    ours: Contender
    ours_odd: Contender
    stock: Contender
    on_device: bool
    prints_all: bool

    def findings(self, series: Series) -> Iterator[tuple[str, float, list[str]]]:
        before: tuple[Any, float] | None = None
        stock_is_far_behind = False
        long_call = 0.01 if self.on_device else 0.1
        for n in series.values:
            call = series.call.format(n=n)
            ours = self.ours.timer(call)
            if not ours:
                continue
            run = self.ours.module.lastRun()
            # Where cv2's time grows with the window and ours does not, it would take minutes.
            stock = None if stock_is_far_behind else self.stock.timer(call)
            timers = {"ours": ours, "stock": stock, "odd": self.ours_odd.timer(call)}
            present = {name: timer for name, timer in timers.items() if timer}
            # Only what looks like a finding is worth a closer look.
            for rounds in (1, 7):
                times = dict(zip(present, best_times([*present.values()], rounds), strict=True))
                remarks = self.remarks(series, n, times, before)
                if not remarks:
                    break
            if self.on_device and run.backend == self.ours.module.BACKEND_CPU:
                remarks.append(f"on the CPU: {run.reason}")
            if self.prints_all and "stock" in times:
                remarks.append(f"cv2 takes {1e6 * times['stock']:.0f} us")
            if remarks or self.prints_all:
                yield call, times["ours"], remarks
            before = n, times["ours"]
            stock_is_far_behind |= times.get("stock", 0) > max(10 * times["ours"], long_call)

    @staticmethod
    def remarks(
        series: Series, n: Any, times: dict[str, float], before: tuple[Any, float] | None
    ) -> list[str]:
        remarks = []
        ours = times["ours"]
        if ours > NOISE * times.get("stock", ours):
            remarks.append(f"{times['stock'] / ours:.2f}x cv2")
        if before and ours > before[1] * max(2, NOISE * (n / before[0]) ** series.growth):
            remarks.append(f"{ours / before[1]:.1f} times as long as at {before[0]}")
        if times.get("odd", 0) > 2 * ours:
            remarks.append(f"{times['odd'] / ours:.1f} times as long at an odd width")
        return remarks


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="for rows such as 'blur.* 8UC3'")
    parser.add_argument("--device", action="store_true", help="time UMats, and not arrays")
    parser.add_argument("--sizes", default="640x480,1920x1080,7680x4320")
    parser.add_argument("--threads", type=int, help="for both modules; by default cv2's number")
    parser.add_argument("--avx2", action="store_true", help="keep both modules from AVX-512")
    parser.add_argument("--all", action="store_true", help="print every row")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    # cv2 reads these as it is imported.
    if options.avx2:
        os.environ.update(OPENCV_CPU_DISABLE="AVX512F,AVX512-SKX,AVX512-ICL", OPENCV_IPP="avx2")
    import cv2
    import oclfilters

    if options.avx2:
        oclfilters.setSimdTarget("AVX2")
    if options.device and not oclfilters.getDevice():
        raise SystemExit("There is no OpenCL device; see oclfilters.devices()")
    cv2.setNumThreads(options.threads or cv2.getNumThreads())
    oclfilters.setNumThreads(cv2.getNumThreads())
    warnings.simplefilter("ignore")
    ours, odd = (Contender(oclfilters, oclfilters.finish if options.device else None) for _ in "12")
    stock = Contender(cv2, cv2.ocl.finish if options.device else None)
    sweep = Sweep(ours, odd, stock, options.device, options.all)

    where = oclfilters.getDevice() if options.device else f"{cv2.getNumThreads()} threads"
    print(f"Beside opencv-python {cv2.__version__}, on {where}.\n")
    print("| Call | Type | Size | Ours, in us | Finding |\n|---|---|---|--:|---|")
    for size, kind in itertools.product(options.sizes.split(","), EVERY_TYPE.split()):
        chosen = [
            series
            for series in all_series()
            if kind in series.types.split() and re.search(options.pattern, f"{series.call} {kind}")
        ]
        if chosen:
            width, height = map(int, size.split("x"))
            image = picture(width, height, kind)
            ours.take(image)
            stock.take(image)
            odd.take(image[:, 1:].copy())
        for call, seconds, remarks in itertools.chain.from_iterable(map(sweep.findings, chosen)):
            row = f"`{call}`", kind, size, f"{1e6 * seconds:.0f}", "; ".join(remarks)
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()

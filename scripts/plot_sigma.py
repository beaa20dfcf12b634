#!/usr/bin/env python3
"""Plots the time of an 8K Gaussian against sigma, from the benchmarks' JSON output."""

import argparse
import json
import re
from pathlib import Path

from matplotlib.figure import Figure

CONTENDERS = {
    "umat_imgproc": ("imgproc on a UMat, at its best", "tab:red"),
    "umat_npp": ("NPP, row and column filters", "tab:green"),
    "umat": ("oclfilters", "tab:blue"),
    "umat_copy": ("a plain copy", "tab:gray"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="written by --benchmark_out")
    parser.add_argument("plot", type=Path)
    arguments = parser.parse_args()
    results = json.loads(arguments.results.read_text(encoding="utf-8"))

    figure = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = figure.subplots()
    for contender, (label, colour) in CONTENDERS.items():
        name = re.compile(rf"gaussian_sigma([\d.]+)_8UC3/7680x4320/{contender}/")
        points = sorted(
            (float(match[1]), run["real_time"])
            for run in results["benchmarks"]
            if (match := name.match(run["name"]))
        )
        if points:
            axes.loglog(*zip(*points, strict=True), marker=".", color=colour, label=label)
    if not axes.lines:
        parser.error(f"{arguments.results} has no device times of an 8K Gaussian")

    device = results["context"]["OpenCL device"]
    axes.set_title(f"Gaussian blur of 7680x4320 8UC3 on {device}")
    axes.set(xlabel="sigma", ylabel="microseconds")
    axes.set_xticks([0.5, 1, 2, 3, 5, 10, 20, 50, 100, 200])
    axes.xaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(arguments.plot, dpi=110)


if __name__ == "__main__":
    main()

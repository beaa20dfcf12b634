"""The manual's Python examples. Those of one page run in order, as one program."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def program_of(page):
    blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    # The module that OpenCV's own build makes is tested by test/python/test_bindings.py.
    return "".join(block for block in blocks if "cv2.oclfilters" not in block)


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if program_of(page)]


def test_the_pages_are_found():
    assert {"README.md", "python.md"} <= {page.name for page in PAGES}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run(run_python, tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "docs/recipes/page.jpg", "page.jpg")
    shutil.copy(ROOT / "docs/recipes/sepia.jpg", "photo.jpg")
    shutil.copy(ROOT / "samples/steps/scanner.txt", "scanner.txt")
    # Only `photo` is given, so that an example must import what it uses.
    given = "photo = __import__('cv2').imread('photo.jpg')"
    assert run_python(program_of(page) + "print('done')", given).endswith("done")

"""Writes the parts of the package that follow from the extension: generate.py EXTENSION FOLDER

They are its stubs, a function in expr.py for each operation of the library's table, and a licence.
"""

import importlib.metadata
import importlib.util
import re
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

import nanobind
from nanobind.stubgen import StubGen

RESULT = re.compile(r"\bResult\b")
STUBS_HEADER = """# mypy: disable-error-code="overload-overlap, type-arg"
from .typing import Array, HostImage, Image, Matrix, Point, Scalar, Size, Type
__version__: str
"""


class Stubs(StubGen):
    """A filter has one signature, and two in the stubs: arrays give an array, and a UMat a UMat."""

    def put_nb_func(self, fn: Any, name: str | None = None, is_classmethod: bool = False) -> None:
        if not any(RESULT.search(signature) for signature, *_ in fn.__nb_signature__):
            return super().put_nb_func(fn, name, is_classmethod)
        for image, result in (("HostImage", "Array"), ("Image", "UMat")):
            for signature, *rest in fn.__nb_signature__:
                signature = RESULT.sub(result, re.sub(r"\bImage\b", image, signature))
                self.write_ln("@" + self.bind("typing", "overload"))
                self.put_nb_overload(fn, (signature, *rest), name)


def stubs_of(native: ModuleType) -> str:
    stubs = Stubs(native, include_private=True)
    stubs.put(native)
    # An image may be None only so that it gets a helpful error.
    return STUBS_HEADER + re.sub(r"\b((?:src|image|guide): \w+) \| None", r"\1", stubs.get())


def function_of(operation: Any) -> str:
    names = [argument.split(" = ")[0] for argument in operation.arguments]
    declared, passed = [], []
    for name, argument in zip(names, operation.arguments, strict=True):
        default = argument.partition(" = ")[2]
        if name == "...":
            declared.append("*more: Argument")
            passed.append("*more")
        elif default in names:
            declared.append(f"{name}: Argument | None = None")
            passed.append(f"{default} if {name} is None else {name}")
        else:
            value = f"_native.{default}" if default.isidentifier() else default
            declared.append(f"{name}: Argument" + (f" = {value}" if default else ""))
            passed.append(name)
    return (
        f"\n\ndef {operation.name}({', '.join(declared)}) -> Expr:\n"
        f'    """{operation.help}."""\n'
        f'    return _call("{operation.name}", {", ".join(passed)})\n'
    )


def expr_of(native: ModuleType) -> str:
    header = (
        '"""The functions of formulas, for Expr. For elements, use getStructuringElement."""\n\n'
        "from __future__ import annotations\n\n"
        "from . import _native\n"
        "from ._expr import Argument, Expr\n"
        "from ._expr import call as _call\n"
    )
    operations = [known for known in native.listOperations() if "Elements" not in known.group]
    return header + "".join(map(function_of, operations))


def nanobinds_licences() -> str:
    """That of its hash map stands only at the top of a header."""
    own = importlib.metadata.distribution("nanobind").read_text("licenses/LICENSE")
    header = Path(nanobind.__file__).parent / "ext/robin_map/include/tsl/robin_map.h"
    return f"{own}\nrobin-map:\n{header.read_text(encoding='utf-8').partition('#ifndef')[0]}"


def main(extension: str, folder: str) -> None:
    spec = importlib.util.spec_from_file_location("oclfilters._native", extension)
    assert spec is not None
    native = importlib.util.module_from_spec(spec)
    assert spec.loader is not None
    spec.loader.exec_module(native)
    Path(folder, "_native.pyi").write_text(stubs_of(native), encoding="utf-8")
    Path(folder, "expr.py").write_text(expr_of(native), encoding="utf-8")
    Path(folder, "LICENSE").write_text(nanobinds_licences(), encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

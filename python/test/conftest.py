"""The tests run on an installed wheel. scripts/test-wheel runs them with a device and with none."""

import os
import subprocess
import sys
import textwrap

import numpy as np
import oclfilters
import pytest

HAS_NO_DRIVER = os.environ.get("OCLFILTERS_TEST_NO_DRIVER") == "1"


def pytest_report_header():
    return f"OpenCL device: {oclfilters.getDevice()}"


def pytest_runtest_setup(item):
    if item.get_closest_marker("device") and HAS_NO_DRIVER:
        pytest.skip("it needs a device")
    if item.get_closest_marker("no_driver") and not HAS_NO_DRIVER:
        pytest.skip("it needs a machine with no driver")


@pytest.fixture(autouse=True, scope="session")
def strict():
    """So that the CPU cannot answer for a device."""
    assert (oclfilters.getDevice() is None) == HAS_NO_DRIVER
    oclfilters.setStrict(True)


@pytest.fixture
def image():
    return np.random.default_rng(1).integers(0, 256, (45, 67, 3), np.uint8)


@pytest.fixture
def run_python(tmp_path):
    """Runs a program in a process of its own, which must end cleanly. Returns what it printed."""

    def run(program, imports="import numpy as np, oclfilters", **environment):
        path = tmp_path / "program.py"
        path.write_text(f"{imports}\n{textwrap.dedent(program)}")
        result = subprocess.run(
            [sys.executable, "-W", "ignore::DeprecationWarning", path],
            capture_output=True,
            text=True,
            timeout=120,
            env=os.environ | environment,
        )
        assert result.returncode == 0, result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        return result.stdout.strip()

    return run

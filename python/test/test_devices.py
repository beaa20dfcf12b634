"""UMats, the choice of a device, and a machine with none."""

import pickle

import numpy as np
import oclfilters
import pytest
from numpy.testing import assert_array_equal
from oclfilters import UMat


def assert_ran_on_the_device():
    run = oclfilters.lastRun()
    assert (run.backend, run.reason) == (oclfilters.BACKEND_OPENCL, "")
    assert run.device == oclfilters.getDevice().name


@pytest.mark.device
def test_a_umat_runs_on_the_device_and_an_array_on_the_cpu(image):
    result = oclfilters.sharpen(UMat(image))
    assert_ran_on_the_device()
    assert (result.shape, result.dtype) == (image.shape, image.dtype)
    assert result.device is oclfilters.getDevice()
    assert_array_equal(result.get(), oclfilters.sharpen(image), strict=True)
    assert oclfilters.lastRun().device == "CPU"
    assert_array_equal(np.asarray(result, float), result.get())
    assert_array_equal(pickle.loads(pickle.dumps(result)).get(), result.get())


@pytest.mark.device
def test_dst_decides_where_a_call_runs(image):
    expected = oclfilters.sharpen(image)
    for dst in UMat(), UMat(45, 67, oclfilters.CV_8UC3), UMat(np.zeros((2, 2))):
        assert oclfilters.sharpen(image, dst) is dst
        assert_ran_on_the_device()
        assert_array_equal(dst.get(), expected)
    array = np.empty_like(image)
    assert_array_equal(oclfilters.sharpen(UMat(image), array), expected)
    assert oclfilters.lastRun().backend == oclfilters.BACKEND_CPU


@pytest.mark.device
def test_a_region_of_a_umat_shares_its_pixels(image):
    whole = UMat(image)
    part = UMat(whole, (10, 5, 21, 20))
    oclfilters.sharpen(part, part)
    image[5:25, 10:31] = oclfilters.sharpen(image)[5:25, 10:31]
    assert_array_equal(whole.get(), image)
    with pytest.raises(ValueError, match="inside 67x45"):
        UMat(whole, (60, 0, 8, 1))


@pytest.mark.device
def test_an_array_may_go_while_its_work_is_queued(image):
    results = []
    for _ in range(20):
        passing = image.copy()
        results.append(oclfilters.sharpen(passing, UMat()))
        passing[...] = 0
    for result in results:
        assert_array_equal(result.get(), oclfilters.sharpen(image))


@pytest.mark.device
def test_strict_mode_raises_where_the_cpu_would_take_over(image):
    doubles = UMat(image.astype(float))
    with pytest.raises(oclfilters.error, match="strict mode forbids running on the CPU"):
        oclfilters.sharpen(doubles)
    oclfilters.setStrict(False)
    try:
        result = oclfilters.sharpen(doubles)
    finally:
        oclfilters.setStrict(True)
    assert "64F" in oclfilters.lastRun().reason
    assert_array_equal(result.get(), oclfilters.sharpen(doubles.get()))


@pytest.mark.device
def test_a_device_is_chosen_by_index_or_name():
    device = oclfilters.getDevice()
    assert oclfilters.devices()[device.index] is device
    assert device.memory > 0 and device.version.startswith("OpenCL")
    for choice in device, device.index, device.name[2:].upper():
        oclfilters.setDevice(choice)
        assert oclfilters.getDevice() is device
    with pytest.raises(ValueError, match="there is no device 'abacus'; use 0, "):
        oclfilters.setDevice("abacus")


@pytest.mark.device
def test_each_umat_stays_on_its_device(run_python):
    """PoCL can show two devices, and OpenCV picks neither by itself."""
    program = """
        from concurrent.futures import ThreadPoolExecutor

        def device_of(image):
            assert (oclfilters.toGray(image).get() == 9).all()
            return oclfilters.lastRun().device

        array = np.full((8, 8, 3), 9, np.uint8)
        first, second = [device for device in oclfilters.devices() if not device.isGpu][:2]
        usual = oclfilters.getDevice()
        images = [oclfilters.UMat(array), oclfilters.UMat(array, first)]
        oclfilters.setDevice(second)
        images.append(oclfilters.UMat(array))
        names = [usual.name if usual else "CPU", first.name, second.name]
        assert list(map(device_of, images * 2)) == names * 2
        assert list(ThreadPoolExecutor(2).map(device_of, images)) == names
        try:
            oclfilters.Pipeline("in + in1")(images[1], images[2])
        except ValueError as refusal:
            print(refusal)
    """
    if all(device.isGpu for device in oclfilters.devices()):
        pytest.skip("it needs PoCL")
    printed = run_python(program, POCL_DEVICES="pthread basic", OPENCV_OPENCL_DEVICE="")
    assert "on two devices" in printed


@pytest.mark.no_driver
def test_with_no_driver_the_cpu_runs_and_says_so(image):
    assert oclfilters.devices() == []
    with pytest.warns(RuntimeWarning, match="UMats are filtered on the CPU"):
        result = oclfilters.sharpen(UMat(image))
    assert oclfilters.lastRun().reason == "OpenCL is off, or has no device"
    assert_array_equal(result.get(), oclfilters.sharpen(image))
    with pytest.raises(ValueError, match="install an OpenCL driver"):
        oclfilters.setDevice(0)

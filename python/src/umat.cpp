#include "bindings.hpp"
#include "images.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters::python {
namespace {

const Device* deviceForNewImage(nb::handle choice) {
    const Device* device = Device::chosenBy(choice);
    if (device == nullptr &&
        PyErr_WarnEx(PyExc_RuntimeWarning,
                     "OpenCL found no GPU, so UMats are filtered on the CPU; see "
                     "oclfilters.devices() and setDevice",
                     1) < 0) {
        throw nb::python_error();
    }
    return device;
}

Mat downloaded(const DeviceImage& image) {
    // Another thread may replace the image's pixels meanwhile, so this holds on to them.
    const UMat pixels = image.pixels();  // NOLINT(performance-unnecessary-copy-initialization)
    const OnDevice onDevice(image.device());
    // A failure of queued work would otherwise pass for a black image.
    finish();
    Mat copy;
    pixels.copyTo(copy);
    return copy;
}

void upload(DeviceImage* self, const ImageLike& array, const DeviceLike& choice) {
    const Device* device = deviceForNewImage(choice);
    UMat pixels;
    if (!array.is_none()) {
        const Input input("array", convertedBy("on_host", array));
        const OnDevice onDevice(device);
        input.mat().copyTo(pixels);
    }
    new (self) DeviceImage(std::move(pixels), device);
}

void allocate(DeviceImage* self, int rows, int cols, Type type, const ScalarLike& s,
              const DeviceLike& choice) {
    if (rows < 1 || cols < 1) {
        raiseError("ArgumentError", format("the size is %dx%d; use at least 1x1", cols, rows));
    }
    const Device* device = deviceForNewImage(choice);
    const bool isFilled = !s.is_none();
    const Scalar value = scalarOf(s);
    UMat pixels;
    {
        const OnDevice onDevice(device);
        pixels = isFilled ? UMat(rows, cols, type.value, value) : UMat(rows, cols, type.value);
    }
    new (self) DeviceImage(std::move(pixels), device);
}

void allocateSize(DeviceImage* self, const std::array<int, 2>& size, Type type, const ScalarLike& s,
                  const DeviceLike& choice) {
    allocate(self, size[1], size[0], type, s, choice);
}

void crop(DeviceImage* self, const DeviceImage& m, const std::array<int, 4>& roi) {
    const auto [x, y, width, height] = roi;
    const UMat& whole = m.pixels();
    if (x < 0 || y < 0 || width < 1 || height < 1 || width > whole.cols - x ||
        height > whole.rows - y) {
        raiseError("ArgumentError",
                   format("roi is (%d, %d, %d, %d); use (x, y, width, height) inside %dx%d", x, y,
                          width, height, whole.cols, whole.rows));
    }
    new (self) DeviceImage(whole({x, y, width, height}), m.device());
}

void cropRanges(DeviceImage* self, const DeviceImage& m, const std::array<int, 2>& rows,
                const std::array<int, 2>& cols) {
    const auto length = [](const auto& range) {
        return saturate_cast<int>(int64{range[1]} - range[0]);
    };
    crop(self, m, {cols[0], rows[0], length(cols), length(rows)});
}

nb::tuple shape(const DeviceImage& image) {
    return shapeOf(image.pixels().size(), image.pixels().channels());
}

nb::object dtype(const DeviceImage& image) {
    return dtypeOf(image.pixels().depth());
}

Array get(const DeviceImage& image) {
    return nb::steal<Array>(arrayOf(downloaded(image)).release());
}

}  // namespace

void defineUMat(nb::module_& module) {
    nb::class_<DeviceImage>(module, "UMat",
                            "An image on an OpenCL device. A filter of one runs there, and gives "
                            "another.")
        .def("__init__", allocate, "rows"_a, "cols"_a, "type"_a, "s"_a = nb::none(),
             "device"_a = nb::none(), "An image whose pixels are s, or have no values yet.")
        .def("__init__", allocateSize, "size"_a, "type"_a, "s"_a = nb::none(),
             "device"_a = nb::none(), "Allocates an image of a size, which is (width, height).")
        .def("__init__", cropRanges, "m"_a, "rowRange"_a, "colRange"_a,
             "These rows and columns of m, each (start, end). They share their pixels.")
        .def("__init__", crop, "m"_a, "roi"_a,
             "The rectangle (x, y, width, height) of m. They share their pixels.")
        .def("__init__", upload, "array"_a = nb::none(), "device"_a = nb::none(),
             "Copies an image to a device, by default to that of getDevice().")
        .def("get", get, "Waits for the pixels, and copies them to a new array.")
        .def(
            "__array__",
            [](const DeviceImage& image, nb::handle /*dtype*/, nb::handle copy) {
                if (copy.is(Py_False)) {
                    raiseError("ArgumentError", "a UMat becomes an array only by a copy");
                }
                return get(image);
            },
            "dtype"_a = nb::none(), "copy"_a = nb::none())
        .def(
            "__reduce__",
            [](const DeviceImage& image) {
                return nb::make_tuple(nb::type<DeviceImage>(), nb::make_tuple(get(image)));
            },
            nb::sig("def __reduce__(self) -> tuple[object, ...]"))
        .def_prop_ro("shape", shape, nb::sig("def shape(self) -> tuple[int, ...]"))
        .def_prop_ro("dtype", dtype, nb::sig("def dtype(self) -> numpy.dtype[typing.Any]"))
        .def_prop_ro("device", &DeviceImage::device, nb::rv_policy::reference,
                     nb::sig("def device(self) -> Device | None"))
        .def("__repr__", [](const DeviceImage& image) {
            const Device* device = image.device();
            return nb::str("<UMat {} of {} on {}>")
                .format(shape(image), dtype(image),
                        device != nullptr ? device->properties().name() : "the CPU");
        });
}

}  // namespace cv::oclfilters::python

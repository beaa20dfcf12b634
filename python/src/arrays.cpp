#include "arrays.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>

// nanobind's own arrays cost a microsecond each way, which is as long as a small filter takes.
#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#include <numpy/arrayobject.h>

#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters::python {
namespace {

/// NumPy's number for each depth, from CV_8U to CV_16F.
constexpr std::array DTYPES{NPY_UINT8, NPY_INT8,    NPY_UINT16,  NPY_INT16,
                            NPY_INT32, NPY_FLOAT32, NPY_FLOAT64, NPY_FLOAT16};

/// Each call returns a new image, and faulting it in 4 KB at a time takes longer than most filters.
class HugePages final : public MatAllocator {
public:
    UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                       AccessFlag access, UMatUsageFlags usage) const override {
        constexpr size_t LARGE = 4 << 20;
        constexpr size_t PAGE = 4096;
        UMatData* block = usual_.allocate(dims, sizes, type, data, step, access, usage);
        if (data == nullptr && block->size >= LARGE) {
            madvise(alignPtr(block->data, PAGE), block->size - PAGE, MADV_HUGEPAGE);
        }
        return block;
    }

    bool allocate(UMatData* block, AccessFlag access, UMatUsageFlags usage) const override {
        return usual_.allocate(block, access, usage);
    }

    void deallocate(UMatData* block) const override { usual_.deallocate(block); }

private:
    const MatAllocator& usual_ = *Mat::getStdAllocator();
};

struct Axis {
    npy_intp length = 1;
    npy_intp stride = 0;

    [[nodiscard]] bool hasStride(npy_intp bytes) const { return length == 1 || stride == bytes; }
};

void release(void* image) noexcept {
    auto* owned = static_cast<Mat*>(image);
    if (owned->u->currAllocator == pinnedAllocator()) {
        DeleteIfDriverIsOurs()(owned);
    } else {
        delete owned;
    }
}

}  // namespace

void importNumPy() {
    if (PyArray_ImportNumPyAPI() < 0) {
        throw nb::python_error();
    }
    Mat::setDefaultAllocator(new HugePages());
}

std::optional<Mat> viewOf(nb::handle array, AccessFlag access) {
    if (PyArray_Check(array.ptr()) == 0) {
        return {};
    }
    auto* given = reinterpret_cast<PyArrayObject*>(array.ptr());
    const int dims = PyArray_NDIM(given);
    const auto depth = std::find(DTYPES.begin(), DTYPES.end(), PyArray_TYPE(given));
    const bool isUsable =
        access == ACCESS_READ ? PyArray_ISBEHAVED_RO(given) : PyArray_ISBEHAVED(given);
    if (!isUsable || depth == DTYPES.end() || dims < 1 || dims > 3) {
        return {};
    }
    // As in OpenCV 5, an array of one axis is a row.
    std::array<Axis, 3> axes;
    for (int i = 0; i < dims; ++i) {
        axes[dims == 1 ? 1 : i] = {PyArray_DIM(given, i), PyArray_STRIDE(given, i)};
    }
    const auto [rows, columns, channels] = axes;
    const npy_intp sampleBytes = PyArray_ITEMSIZE(given);
    const npy_intp rowBytes = columns.length * channels.length * sampleBytes;
    const npy_intp step = rows.length == 1 ? rowBytes : rows.stride;
    const bool isPacked = channels.hasStride(sampleBytes) &&
                          columns.hasStride(channels.length * sampleBytes) && step >= rowBytes;
    if (!isPacked || rows.length == 0 || rowBytes == 0 || channels.length > CV_CN_MAX ||
        std::max(rows.length, columns.length) > INT_MAX) {
        return {};
    }
    return Mat(static_cast<int>(rows.length), static_cast<int>(columns.length),
               CV_MAKETYPE(static_cast<int>(depth - DTYPES.begin()), channels.length),
               PyArray_DATA(given), step);
}

nb::object arrayOf(Mat image) {
    if (image.empty()) {
        return nb::none();
    }
    CV_Assert(image.u != nullptr && image.dims == 2);
    const std::array<npy_intp, 3> shape{image.rows, image.cols, image.channels()};
    const std::array strides{static_cast<npy_intp>(image.step[0]),
                             static_cast<npy_intp>(image.elemSize()),
                             static_cast<npy_intp>(image.elemSize1())};
    nb::object array = nb::steal(PyArray_New(&PyArray_Type, image.channels() == 1 ? 2 : 3,
                                             shape.data(), DTYPES[image.depth()], strides.data(),
                                             image.data, 0, NPY_ARRAY_WRITEABLE, nullptr));
    if (!array.is_valid()) {
        throw nb::python_error();
    }
    PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()),
                          nb::capsule(new Mat(std::move(image)), release).release().ptr());
    return array;
}

nb::object dtypeOf(int depth) {
    return nb::steal(reinterpret_cast<PyObject*>(PyArray_DescrFromType(DTYPES[depth])));
}

nb::tuple shapeOf(Size size, int channels) {
    return channels == 1 ? nb::make_tuple(size.height, size.width)
                         : nb::make_tuple(size.height, size.width, channels);
}

Matrix::Matrix(const char* name, nb::handle given) {
    if (given.is_none()) {
        return;
    }
    std::optional<Mat> view = viewOf(given);
    if (!view) {
        owner_ = convertedBy("as_matrix", name, given);
        view = viewOf(owner_);
    }
    numbers_ = view.value_or(Mat());
}

}  // namespace cv::oclfilters::python

#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <vector>

#include "arrays.hpp"
#include "casters.hpp"
#include "devices.hpp"

/// The images of a call, each of which is an array or a UMat.
namespace cv::oclfilters::python {

/// Python's UMat. Unlike OpenCV's it knows its device, so a call can go where its pixels are.
class DeviceImage {
public:
    DeviceImage(UMat pixels, const Device* device)
        : pixels_(new UMat(std::move(pixels))), device_(device) {}

    /// Raises in a forked child. Another thread may assign to the UMat, so take a copy before
    /// releasing the GIL.
    [[nodiscard]] UMat& pixels() const {
        claimDriver();
        return *pixels_;
    }

    [[nodiscard]] const Device* device() const { return device_; }

private:
    DriverOwned<UMat> pixels_;
    const Device* device_;
};

/// What an input and an output have in common.
class Image {
public:
    [[nodiscard]] bool isUMat() const { return umat_.has_value(); }
    [[nodiscard]] const Device* device() const { return device_; }
    [[nodiscard]] Mat& mat() { return mat_; }
    [[nodiscard]] const Mat& mat() const { return mat_; }
    [[nodiscard]] UMat& umat() { return *umat_; }
    [[nodiscard]] const UMat& umat() const { return *umat_; }

protected:
    /// False if it is neither a UMat nor an array that a Mat can describe.
    bool refersTo(nb::handle given, AccessFlag access);

    nb::object owner_;
    Mat mat_;
    std::optional<UMat> umat_;
    const Device* device_ = nullptr;
};

class Input : public Image {
public:
    Input(const char* name, nb::handle given);

    /// Empty for None, and for an empty array, as cv2.convertMaps gives for a second map.
    static Input orNone(const char* name, nb::handle given);

    operator _InputArray() const { return isUMat() ? _InputArray(*umat_) : _InputArray(mat_); }

private:
    Input() = default;
};

/// As in cv2, a `dst` of the result's size and type is filled, and otherwise the result is new.
class Output : public Image {
public:
    explicit Output(nb::handle dst);

    /// With no `dst`, the result is a UMat if this input is one. Refuses UMats of two devices.
    void follow(const Image& input);

    operator _OutputArray() { return isUMat() ? _OutputArray(*umat_) : _OutputArray(mat_); }

    Result result();

private:
    /// If a Mat cannot describe `dst`, the call fills a copy, which is copied back afterwards.
    nb::object dst_;
    const uchar* givenPixels_ = nullptr;
    bool hasUMats_ = false;

    friend class Computing;
};

/// Releases the GIL, and goes to the device of the call's UMats if it has any.
class Computing {
public:
    explicit Computing(const Output& output);

private:
    std::optional<OnDevice> onDevice_;
    std::optional<WithoutGil> onHost_;
};

template <class Work>
Result computed(std::initializer_list<const Image*> inputs, nb::handle dst, const Work& work) {
    Output output(dst);
    for (const Image* input : inputs) {
        output.follow(*input);
    }
    {
        const Computing computing(output);
        work(static_cast<_OutputArray>(output));
    }
    return output.result();
}

/// Works like `computed`, for a function whose only image is called src.
template <class Work>
Result filtered(nb::handle src, nb::handle dst, const Work& work) {
    const Input input("src", src);
    return computed({&input}, dst, [&](OutputArray out) { work(input, out); });
}

/// Works like `computed`, for a function of lists. Each `dst` may be None.
nb::list computedFromSeveral(const char* name, nb::handle images, nb::handle dsts,
                             const std::function<void(InputArrayOfArrays, OutputArray)>& work);

}  // namespace cv::oclfilters::python

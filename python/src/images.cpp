#include "images.hpp"

#include <algorithm>

namespace cv::oclfilters::python {
namespace {

template <class Pixels>
std::vector<Pixels> pixelsOf(const std::vector<Input>& inputs) {
    std::vector<Pixels> all;
    for (const Input& input : inputs) {
        Pixels& pixels = all.emplace_back();
        if (input.isUMat() != std::is_same_v<Pixels, UMat>) {
            static_cast<_InputArray>(input).copyTo(pixels);
        } else if constexpr (std::is_same_v<Pixels, UMat>) {
            pixels = input.umat();
        } else {
            pixels = input.mat();
        }
    }
    return all;
}

template <class Pixels>
void computeAs(Pixels& (Image::*pixels)(), const std::vector<Input>& inputs,
               std::vector<Output>& outputs,
               const std::function<void(InputArrayOfArrays, OutputArray)>& work) {
    std::vector<Pixels> results;
    results.reserve(outputs.size());
    for (Output& output : outputs) {
        results.push_back((output.*pixels)());
    }
    work(pixelsOf<Pixels>(inputs),
         results.size() == 1 ? _OutputArray(results.front()) : _OutputArray(results));
    for (size_t i = 0; i < outputs.size(); ++i) {
        (outputs[i].*pixels)() = std::move(results[i]);
    }
}

}  // namespace

bool Image::refersTo(nb::handle given, AccessFlag access) {
    owner_ = nb::borrow(given);
    if (std::optional<Mat> view = viewOf(given, access)) {
        mat_ = std::move(*view);
        return true;
    }
    if (nb::isinstance<DeviceImage>(given)) {
        const auto& image = nb::cast<const DeviceImage&>(given);
        umat_ = image.pixels();
        device_ = image.device();
    }
    return isUMat();
}

Input::Input(const char* name, nb::handle given) {
    if (!refersTo(given, ACCESS_READ)) {
        CV_Assert(refersTo(convertedBy("as_image", name, given), ACCESS_READ));
    }
}

Input Input::orNone(const char* name, nb::handle given) {
    const bool isLeftOut =
        given.is_none() || nb::getattr(given, "size", nb::none()).equal(nb::int_(0));
    return isLeftOut ? Input() : Input(name, given);
}

Output::Output(nb::handle dst) : dst_(nb::borrow(dst)) {
    if (!dst.is_none() && !refersTo(dst, ACCESS_WRITE)) {
        dst_ = convertedBy("as_output", dst);
        refersTo(convertedBy("stand_in_for", dst_), ACCESS_WRITE);
    }
    givenPixels_ = mat_.data;
    hasUMats_ = isUMat();
}

void Output::follow(const Image& input) {
    if (!input.isUMat()) {
        return;
    }
    if (hasUMats_ && input.device() != device_) {
        raiseError("ArgumentError",
                   "the UMats of a call are on two devices; move one with UMat(image, device)");
    }
    hasUMats_ = true;
    device_ = input.device();
    if (dst_.is_none()) {
        umat_.emplace();
    }
}

Result Output::result() {
    nb::object result = dst_;
    if (isUMat() && dst_.is_none()) {
        result = nb::cast(DeviceImage(std::move(*umat_), device_));
    } else if (isUMat()) {
        nb::cast<const DeviceImage&>(dst_).pixels() = *umat_;
    } else if (givenPixels_ == nullptr || mat_.data != givenPixels_) {
        result = arrayOf(std::move(mat_));
    } else if (!owner_.is(dst_)) {
        convertedBy("copy_back", owner_, dst_);
    }
    return nb::steal<Result>(result.release());
}

Computing::Computing(const Output& output) {
    if (output.hasUMats_) {
        onDevice_.emplace(output.device());
    } else {
        onHost_.emplace();
    }
}

nb::list computedFromSeveral(const char* name, nb::handle images, nb::handle dsts,
                             const std::function<void(InputArrayOfArrays, OutputArray)>& work) {
    std::vector<Input> inputs;
    for (const nb::handle image : images) {
        inputs.emplace_back(format("%s[%zu]", name, inputs.size()).c_str(), image);
    }
    std::vector<Output> outputs;
    for (const nb::handle dst : dsts) {
        outputs.emplace_back(dst);
    }
    for (Output& output : outputs) {
        std::for_each(inputs.begin(), inputs.end(), [&](const Input& in) { output.follow(in); });
        std::for_each(outputs.begin(), outputs.end(), [&](const Output& o) { output.follow(o); });
    }
    const bool areUMats = outputs.front().isUMat();
    if (std::any_of(outputs.begin(), outputs.end(),
                    [&](const Output& output) { return output.isUMat() != areUMats; })) {
        raiseError("ArgumentError", "dst mixes arrays and UMats; pass one kind for all results");
    }
    {
        const Computing computing(outputs.front());
        areUMats ? computeAs<UMat>(&Image::umat, inputs, outputs, work)
                 : computeAs<Mat>(&Image::mat, inputs, outputs, work);
    }
    nb::list results;
    for (Output& output : outputs) {
        results.append(output.result());
    }
    return results;
}

}  // namespace cv::oclfilters::python

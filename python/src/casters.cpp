#include "casters.hpp"

#include "arrays.hpp"

namespace cv::oclfilters::python {
namespace {

/// OpenCV 5 has five bits for the depth, and OpenCV 4 has three.
constexpr int DEPTH_BITS = 5;
static_assert(CV_CN_SHIFT == 3, "the package carries OpenCV 4");

[[noreturn]] void refuse(const char* expected, nb::handle given) {
    const nb::object shown = nb::module_::import_("reprlib").attr("repr")(given);
    raiseError("ArgumentTypeError",
               format("expected %s, but got %s", expected, nb::str(shown).c_str()));
}

std::array<int, 2> pairOf(const char* expected, nb::handle given) {
    std::array<int, 2> pair{};
    if (!nb::try_cast(given, pair)) {
        refuse(expected, given);
    }
    return pair;
}

}  // namespace

Size sizeOf(nb::handle given) {
    if (given.is_none()) {
        return {};
    }
    const auto [width, height] = pairOf("a size of two ints, (width, height)", given);
    return {width, height};
}

Point pointOf(nb::handle given) {
    if (given.is_none()) {
        return {-1, -1};
    }
    const auto [x, y] = pairOf("a point of two ints, (x, y)", given);
    return {x, y};
}

Scalar scalarOf(nb::handle given, const Scalar& ifNone) {
    if (given.is_none()) {
        return ifNone;
    }
    Scalar scalar;
    if (PySequence_Check(given.ptr()) == 0 && nb::try_cast(given, scalar[0])) {
        return scalar;
    }
    std::vector<double> numbers;
    if (!nb::try_cast(given, numbers) || numbers.size() > Scalar::channels) {
        refuse("a number, or one for each of up to 4 channels", given);
    }
    std::copy(numbers.begin(), numbers.end(), scalar.val);
    return scalar;
}

Flag flagOf(nb::handle given) {
    return {static_cast<bool>(nb::bool_(given))};
}

Type Type::of(nb::handle given) {
    int number = 0;
    if (PySequence_Check(given.ptr()) != 0 || !nb::try_cast(given, number)) {
        const auto [depth, channels] = pairOf("a type", convertedBy("depth_and_channels", given));
        return {CV_MAKETYPE(depth, channels)};
    }
    if (number < 0 || number >= CV_CN_MAX << DEPTH_BITS) {
        refuse("a type such as CV_8UC3, or an image", given);
    }
    // If the low five bits are no depth that we have, the number is a type of two to four channels
    // in OpenCV 4's numbering.
    const int depth = number % (1 << DEPTH_BITS);
    return {depth > CV_16F ? depth : CV_MAKETYPE(depth, (number >> DEPTH_BITS) + 1)};
}

int Type::inPython() const {
    return CV_MAT_DEPTH(value) + ((CV_MAT_CN(value) - 1) << DEPTH_BITS);
}

}  // namespace cv::oclfilters::python

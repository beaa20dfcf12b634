#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "process.hpp"

/// Arguments as cv2 takes them. nanobind would answer a wrong one with the whole signature, so each
/// of these accepts any object, and then says what is wrong with it.
namespace cv::oclfilters::python {

/// Any object that has a truth value. cv2 takes 0 and 1.
struct Flag {
    bool value;
};

/// The type of an image. Python's numbers for them are those of OpenCV 5.
struct Type {
    int value;

    static Type of(nb::handle given);
    [[nodiscard]] int inPython() const;
};

/// The sizes and the types of a pipeline's inputs. A query may leave out either.
struct Inputs {
    std::vector<Size> sizes;
    std::vector<int> types;
};

Size sizeOf(nb::handle given);
Point pointOf(nb::handle given);
Scalar scalarOf(nb::handle given, const Scalar& ifNone = {});
Flag flagOf(nb::handle given);

// These are objects too, with a name for the stubs. oclfilters/typing.py says what each may be.
#define OCLFILTERS_ANY_OBJECT(Name, annotation)                    \
    struct Name : nb::object {                                     \
        static bool accepts(nb::handle /*given*/) { return true; } \
        NB_OBJECT_DEFAULT(Name, nb::object, annotation, accepts)   \
    }
OCLFILTERS_ANY_OBJECT(ImageLike, "Image");
OCLFILTERS_ANY_OBJECT(MatrixLike, "Matrix");
OCLFILTERS_ANY_OBJECT(ScalarLike, "Scalar");
OCLFILTERS_ANY_OBJECT(DeviceLike, "Device | int | str");
OCLFILTERS_ANY_OBJECT(Array, "Array");
OCLFILTERS_ANY_OBJECT(Result, "Result");
#undef OCLFILTERS_ANY_OBJECT

/// nanobind forbids from_python to throw, so the reading waits until the call asks for the value.
template <class T, T (*READ)(nb::handle)>
class LateCaster {
public:
    using Value = T;
    template <class>
    using Cast = T;

    template <class>
    static constexpr bool can_cast() {
        return true;
    }

    bool from_python(nb::handle given, uint32_t /*flags*/,
                     nb::detail::cleanup_list* /*cleanup*/) noexcept {
        given_ = given;
        return true;
    }

    explicit operator T() const { return READ(given_); }

private:
    nb::handle given_;
};

}  // namespace cv::oclfilters::python

namespace nanobind::detail {

namespace ours = cv::oclfilters::python;

template <>
struct type_caster<cv::Size> : ours::LateCaster<cv::Size, ours::sizeOf> {
    static constexpr auto Name = io_name("Size", "tuple[int, int]");

    static handle from_cpp(cv::Size size, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
        return make_tuple(size.width, size.height).release();
    }
};

template <>
struct type_caster<cv::Point> : ours::LateCaster<cv::Point, ours::pointOf> {
    static constexpr auto Name = const_name("Point");

    static handle from_cpp(cv::Point point, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
        return make_tuple(point.x, point.y).release();
    }
};

template <>
struct type_caster<ours::Flag> : ours::LateCaster<ours::Flag, ours::flagOf> {
    static constexpr auto Name = const_name("bool | int");
};

template <>
struct type_caster<ours::Type> : ours::LateCaster<ours::Type, ours::Type::of> {
    static constexpr auto Name = io_name("Type", "int");

    static handle from_cpp(ours::Type type, rv_policy /*policy*/, cleanup_list* /*cleanup*/) {
        return int_(type.inPython()).release();
    }
};

}  // namespace nanobind::detail

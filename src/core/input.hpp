#pragma once

#include <opencv2/core.hpp>

namespace cv::oclfilters {

/// Whether the array is a vector of images.
bool isList(InputArray array);

/// A caller's image, on the host or on the device. Holding it keeps the pixels alive when the
/// caller passes one object as both input and output, and the output is reallocated.
struct Input {
    Mat host;
    UMat device;

    /// Takes the array, or with an index one element of an array of arrays.
    explicit Input(InputArray array, int index = -1);

    [[nodiscard]] bool onDevice() const { return device.u != nullptr; }
    [[nodiscard]] int type() const { return onDevice() ? device.type() : host.type(); }
    [[nodiscard]] int depth() const { return CV_MAT_DEPTH(type()); }
    [[nodiscard]] int channels() const { return CV_MAT_CN(type()); }
    [[nodiscard]] int dims() const { return onDevice() ? device.dims : host.dims; }
    [[nodiscard]] Size size() const {
        return onDevice() ? Size(device.cols, device.rows) : Size(host.cols, host.rows);
    }

    /// The pixels wherever they are. A UMat is mapped for as long as the Mat lives.
    [[nodiscard]] Mat onHost() const { return onDevice() ? device.getMat(ACCESS_READ) : host; }

    /// As Mat::reshape. Only a continuous image can change its rows.
    [[nodiscard]] Input reshaped(int newChannels, int newRows) const {
        return onDevice() ? Input(device.reshape(newChannels, newRows))
                          : Input(host.reshape(newChannels, newRows));
    }

    /// Finds the size of the image that this one is a region of, and its place there.
    void locate(Size& whole, Point& origin) const;
};

}  // namespace cv::oclfilters

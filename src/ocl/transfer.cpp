#include "ocl/transfer.hpp"

#include <array>

#include "ocl/api.hpp"
#include "ocl/stream.hpp"

namespace cv::oclfilters::device {
namespace {

using Triple = std::array<size_t, 3>;

cl_command_queue queue() {
    return handleOf(Stream::current().queue());
}

cl_mem bufferOf(const Image& image) {
    return static_cast<cl_mem>(image.buffer);
}

size_t rowBytesOf(const Image& image) {
    return image.cols * image.elemSize();
}

Triple cornerOf(const Image& image) {
    return {image.offset % image.step, image.offset / image.step, 0};
}

Triple extentOf(const Image& image) {
    return {rowBytesOf(image), static_cast<size_t>(image.rows), 1};
}

}  // namespace

void upload(const Mat& from, const Image& to) {
    const char* const action = "upload an image";
    if (Stream::current().limits().copiesRectangles) {
        return check(clEnqueueWriteBufferRect(queue(), bufferOf(to), CL_TRUE, cornerOf(to).data(),
                                              Triple{}.data(), extentOf(to).data(), to.step, 0,
                                              from.step[0], 0, from.data, 0, nullptr, nullptr),
                     action);
    }
    Mat padded(to.rows, static_cast<int>(to.step), CV_8U);
    from.copyTo(Mat(from.size(), from.type(), padded.data, to.step));
    check(clEnqueueWriteBuffer(queue(), bufferOf(to), CL_TRUE, to.offset, padded.total(),
                               padded.data, 0, nullptr, nullptr),
          action);
}

void copy(const Image& from, const Image& to) {
    const char* const action = "copy an image on the device";
    if (Stream::current().limits().copiesRectangles) {
        return check(
            clEnqueueCopyBufferRect(queue(), bufferOf(from), bufferOf(to), cornerOf(from).data(),
                                    cornerOf(to).data(), extentOf(to).data(), from.step, 0, to.step,
                                    0, 0, nullptr, nullptr),
            action);
    }
    for (int y = 0; y < to.rows; ++y) {
        check(
            clEnqueueCopyBuffer(queue(), bufferOf(from), bufferOf(to), from.offset + y * from.step,
                                to.offset + y * to.step, rowBytesOf(to), 0, nullptr, nullptr),
            action);
    }
}

void clear(const Image& image) {
    const cl_uint zero = 0;
    check(clEnqueueFillBuffer(queue(), bufferOf(image), &zero, sizeof zero, image.offset,
                              image.step * image.rows, 0, nullptr, nullptr),
          "clear a table on the device");
}

void send(const void* from, const Image& to) {
    check(clEnqueueWriteBuffer(queue(), bufferOf(to), CL_FALSE, to.offset, to.step * to.rows, from,
                               0, nullptr, nullptr),
          "upload an image");
}

void receive(const Image& from, void* to) {
    check(clEnqueueReadBuffer(queue(), bufferOf(from), CL_FALSE, from.offset, from.step * from.rows,
                              to, 0, nullptr, nullptr),
          "download an image");
}

bool canShare(const Mat& host) {
    // Copying fewer bytes than this is quicker than making a buffer. The image must also be
    // continuous: a driver that cannot use the memory in place copies all of it, both ways, which
    // would include other pixels between the rows.
    constexpr size_t LEAST_BYTES = 1 << 20;
    const Limits& limits = Stream::current().limits();
    const size_t bytes = host.total() * host.elemSize();
    return limits.sharesMemory && host.isContinuous() && bytes >= LEAST_BYTES &&
           bytes <= limits.bufferBytes;
}

Image share(const Mat& host, AccessFlag access) {
    const size_t step = host.cols * host.elemSize();
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(
        static_cast<cl_context>(ocl::Context::getDefault().ptr()),
        CL_MEM_USE_HOST_PTR | (access == ACCESS_READ ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE),
        step * host.rows, host.data, &status);
    check(status, "share an image with the device");
    Stream::current().inFlight().hold(
        std::shared_ptr<void>(buffer, [](cl_mem memory) { clReleaseMemObject(memory); }));
    return {
        buffer, 0, step, host.cols, host.rows, host.type(), reinterpret_cast<size_t>(host.data)};
}

void publish(const Image& shared) {
    cl_int status = CL_SUCCESS;
    void* mapped = clEnqueueMapBuffer(queue(), bufferOf(shared), CL_FALSE, CL_MAP_READ, 0,
                                      shared.step * shared.rows, 0, nullptr, nullptr, &status);
    check(status, "download an image");
    check(clEnqueueUnmapMemObject(queue(), bufferOf(shared), mapped, 0, nullptr, nullptr),
          "download an image");
}

}  // namespace cv::oclfilters::device

#pragma once

#include <opencv2/core.hpp>

#include "ocl/image.hpp"

/// Moves pixels to, from and within the device, on this thread's queue.
namespace cv::oclfilters::device {

/// Fills a whole scratch image, and returns when `from` is no longer needed.
void upload(const Mat& from, const Image& to);

void copy(const Image& from, const Image& to);

/// These take whole rows, padding included, and do not wait.
void clear(const Image& image);
void send(const void* from, const Image& to);
void receive(const Image& from, void* to);

/// Whether the device works in the host's memory, and these pixels are worth using where they lie.
bool canShare(const Mat& host);

/// Lends pixels that pass canShare to the device, with no copy. They must stay alive until the
/// queue has finished.
Image share(const Mat& host, AccessFlag access);

/// Makes sure that the host sees what was written to shared pixels, once the queue has finished.
void publish(const Image& shared);

}  // namespace cv::oclfilters::device

#pragma once

#include <string>
#include <vector>

#include <opencv2/core.hpp>
#include <vips/vips8>

#include "file_name.hpp"

namespace oclfilter {

/// An input file as its owner sees it: upright, gray or RGB, in a depth that pipelines take.
struct Picture {
    std::vector<vips::VImage> pages;  ///< Of one size. Read them once, in order, from the top down.
    VipsBandFormat storedFormat = VIPS_FORMAT_UCHAR;
    double white = 255;
    bool isLinear = false;  ///< Its values are light, with no gamma.
    std::string omission;   ///< Says which pages are left out and why, if any are.

    static Picture open(const FileName& name, bool wantsAllPages);

    [[nodiscard]] int type() const;
    [[nodiscard]] cv::Size pageSize() const { return {pages[0].width(), pages[0].height()}; }
};

/// Decodes rows of a page as gray or BGR.
void readRows(const vips::VImage& page, int top, cv::Mat& rows);

/// Copies pixels between libvips' RGB and OpenCV's BGR.
void copySwappingRedAndBlue(const cv::Mat& from, cv::Mat& to);

}  // namespace oclfilter

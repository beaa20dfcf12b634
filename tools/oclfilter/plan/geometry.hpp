#pragma once

#include "pixels/placement.hpp"
#include "plan/steps.hpp"

/// The steps that move pixels.
namespace oclfilter {

/// Whether it is a step in a short form that moves pixels, and so can move their alpha in the same
/// way.
bool moves(const Step& step);

/// Whether it is the short step `crop` or `pad`.
bool reframes(const Step& step);

bool callsAWarp(const Step& step);

/// Where the pixels lie after a step that has changed the size like this.
Placement placedAfter(const Step& step, cv::Size from, cv::Size to, Placement placement);

}  // namespace oclfilter

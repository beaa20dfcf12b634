#pragma once

#include <opencv2/core.hpp>

/// The formulas of colour in double precision, as imgproc's manual gives them. Colours are BGR from
/// 0 to 1, and hues are degrees.
namespace cv::oclfilters::test::reference {

Vec3d toHsv(const Vec3d& bgr);
Vec3d fromHsv(const Vec3d& hsv);
Vec3d toHls(const Vec3d& bgr);
Vec3d fromHls(const Vec3d& hls);
Vec3d toLab(const Vec3d& linear);
Vec3d fromLab(const Vec3d& lab);

// Here the chroma of gray is 0.
Vec3d toYCrCb(const Vec3d& bgr);
Vec3d fromYCrCb(const Vec3d& ycc);
Vec3d toYuv(const Vec3d& bgr);
Vec3d fromYuv(const Vec3d& yuv);

Vec3d toXyz(const Vec3d& bgr);
Vec3d fromXyz(const Vec3d& xyz);

double toLinear(double shown);
double toSrgb(double light);

/// From and to levels of 8 bits.
Vec3d fromVideo(const Vec3d& yuv, int standard);

}  // namespace cv::oclfilters::test::reference

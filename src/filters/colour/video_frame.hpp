#pragma once

#include "core/operation.hpp"
#include "filters/colour/conversion.hpp"

namespace cv::oclfilters {

/// Colours from a frame of 8 bits whose neighbouring pixels share their chroma. The first source
/// holds the luma and the second the chroma, and they may be one image.
class VideoFrame final : public Operation {
public:
    /// Where the samples of Y, U or V lie in their source.
    struct Plane {
        int firstByte;
        int stride;  ///< The bytes from one sample to the next.
        int firstRow = 0;
        bool halvesRows = false;  ///< Two rows of pixels share each of its rows.
        bool isFolded = false;    ///< Two of its rows lie side by side in each of the source's.
    };

    struct Layout {
        Plane y;
        Plane u;
        Plane v;
    };

    /// The frame is the one image that cvtColor takes. The code must pass isFrameCode.
    static VideoFrame inOneImage(const Arguments& arguments, const char* name, int code, int dstCn,
                                 Shape image);

    /// The frame is the two planes that cvtColorTwoPlane takes.
    static VideoFrame inTwoPlanes(const Arguments& arguments, int code, int standard, Size luma);
    static void checkPlanes(const Arguments& arguments, const char* lumaName, Size luma,
                            const char* chromaName, Size chroma);

    static bool isFrameCode(int code);
    /// The type of image that such a code takes.
    static int typeOf(int code);

    [[nodiscard]] int outputType() const override { return conversion_.outputType(); }
    [[nodiscard]] Joints joints() const override { return {false, Joints::PIXELS}; }
    [[nodiscard]] Size outputSize(Size /*source*/) const override { return size_; }
    [[nodiscard]] Rect needs(int source, Rect area) const override;

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override;
    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override;

private:
    VideoFrame(const Conversion& conversion, const Layout& layout, Size size,
               const Vec2i& pixelBytes)
        : conversion_(conversion), layout_(layout), size_(size), pixelBytes_(pixelBytes) {}

    /// The byte and the row of the source where a row of pixels has its first sample.
    [[nodiscard]] Point startOf(const Plane& plane, int y) const;

    Conversion conversion_;
    Layout layout_;
    Size size_;
    Vec2i pixelBytes_;  ///< The bytes in a pixel of each source.
};

}  // namespace cv::oclfilters

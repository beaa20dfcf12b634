#include "filters/colour/video_frame.hpp"

#include "cpu/channels.hpp"
#include "cpu/strips.hpp"
#include "filters/colour/colour_rows.hpp"
#include "ocl/launch.hpp"
#include "opencv2/oclfilters/colour.hpp"
#include "programs.hpp"

namespace cv::oclfilters {
namespace {

enum Format { NV12, NV21, I420, YV12, YUY2, YVYU, UYVY };

/// For each format: to BGR, RGB, BGRA and RGBA.
constexpr std::array<std::array<int, 4>, 7> CODES{{
    {COLOR_YUV2BGR_NV12, COLOR_YUV2RGB_NV12, COLOR_YUV2BGRA_NV12, COLOR_YUV2RGBA_NV12},
    {COLOR_YUV2BGR_NV21, COLOR_YUV2RGB_NV21, COLOR_YUV2BGRA_NV21, COLOR_YUV2RGBA_NV21},
    {COLOR_YUV2BGR_I420, COLOR_YUV2RGB_I420, COLOR_YUV2BGRA_I420, COLOR_YUV2RGBA_I420},
    {COLOR_YUV2BGR_YV12, COLOR_YUV2RGB_YV12, COLOR_YUV2BGRA_YV12, COLOR_YUV2RGBA_YV12},
    {COLOR_YUV2BGR_YUY2, COLOR_YUV2RGB_YUY2, COLOR_YUV2BGRA_YUY2, COLOR_YUV2RGBA_YUY2},
    {COLOR_YUV2BGR_YVYU, COLOR_YUV2RGB_YVYU, COLOR_YUV2BGRA_YVYU, COLOR_YUV2RGBA_YVYU},
    {COLOR_YUV2BGR_UYVY, COLOR_YUV2RGB_UYVY, COLOR_YUV2BGRA_UYVY, COLOR_YUV2RGBA_UYVY},
}};

struct Meaning {
    Format format;
    int channels;
    bool isRgb;
};

std::optional<Meaning> meaningOf(int code) {
    for (size_t format = 0; format < CODES.size(); ++format) {
        for (size_t place = 0; place < CODES[format].size(); ++place) {
            if (CODES[format][place] == code) {
                return Meaning{static_cast<Format>(format), place < 2 ? 3 : 4, place % 2 == 1};
            }
        }
    }
    return std::nullopt;
}

/// In a format whose chroma has half as many rows as its luma, the chroma starts at the row `top`
/// of its source.
VideoFrame::Layout layoutOf(Format format, int top) {
    VideoFrame::Layout layout{{0, 1}, {0, 2, top, true}, {1, 2, top, true}};
    if (format == I420 || format == YV12) {
        layout.u = {0, 1, 2 * top, true, true};
        layout.v = {0, 1, 2 * top + top / 2, true, true};
    } else if (format >= YUY2) {
        const int luma = format == UYVY ? 1 : 0;
        layout = {{luma, 2}, {1 - luma, 4}, {3 - luma, 4}};
    }
    if (format == NV21 || format == YV12 || format == YVYU) {
        std::swap(layout.u, layout.v);
    }
    return layout;
}

}  // namespace

bool VideoFrame::isFrameCode(int code) {
    return meaningOf(code).has_value();
}

int VideoFrame::typeOf(int code) {
    return meaningOf(code)->format >= YUY2 ? CV_8UC2 : CV_8UC1;
}

VideoFrame VideoFrame::inOneImage(const Arguments& arguments, const char* name, int code, int dstCn,
                                  Shape image) {
    const Meaning meaning = *meaningOf(code);
    const int bytes = CV_MAT_CN(typeOf(code));
    const bool isPacked = bytes == 2;
    arguments.checkType(name, image.type, image.type == typeOf(code),
                        isPacked ? "CV_8UC2 with this code" : "CV_8UC1 with this code");
    if (image.size.width % 2 != 0 || (!isPacked && image.size.height % 3 != 0)) {
        arguments.refuse(format("%s is %dx%d; this code takes an even width%s", name,
                                image.size.width, image.size.height,
                                isPacked ? "" : ", and 3/2 of an even height"));
    }
    const Size size(image.size.width, isPacked ? image.size.height : image.size.height / 3 * 2);
    return {Conversion::ofVideo(arguments, YUV_BT601,
                                colourChannels(arguments, dstCn, meaning.channels), meaning.isRgb),
            layoutOf(meaning.format, size.height),
            size,
            {bytes, bytes}};
}

VideoFrame VideoFrame::inTwoPlanes(const Arguments& arguments, int code, int standard, Size luma) {
    const std::optional<Meaning> meaning = meaningOf(code);
    if (!meaning || meaning->format > NV21) {
        arguments.refuse(format(
            "code is %d; use one from NV12 or NV21 to colours, such as COLOR_YUV2BGR_NV12", code));
    }
    return {Conversion::ofVideo(arguments, standard, meaning->channels, meaning->isRgb),
            layoutOf(meaning->format, 0),
            luma,
            {1, 2}};
}

void VideoFrame::checkPlanes(const Arguments& arguments, const char* lumaName, Size luma,
                             const char* chromaName, Size chroma) {
    if (luma.width % 2 != 0 || luma.height % 2 != 0) {
        arguments.refuse(format("%s is %dx%d; use an even width and an even height", lumaName,
                                luma.width, luma.height));
    }
    if (chroma != luma / 2) {
        arguments.checkSameSize(chromaName, chroma, format("half of %s", lumaName).c_str(),
                                luma / 2);
    }
}

Point VideoFrame::startOf(const Plane& plane, int y) const {
    const int row = plane.firstRow + (plane.halvesRows ? y / 2 : y);
    return plane.isFolded ? Point(row % 2 * size_.width / 2, row / 2) : Point(plane.firstByte, row);
}

Rect VideoFrame::needs(int source, Rect area) const {
    const Range columns = layout_.u.isFolded && source == 1
                              ? Range(0, size_.width)
                              : Range(roundDown(area.x, 2), roundUp(area.br().x, 2));
    const auto of = [&](const Plane& plane) {
        // A source that holds only chroma has one pixel for each pair of luma pixels.
        const int perPixel = source == 1 && pixelBytes_[0] != pixelBytes_[1] ? 2 : 1;
        return Rect(Point(columns.start / perPixel, startOf(plane, area.y).y),
                    Point(columns.end / perPixel, startOf(plane, area.br().y - 1).y + 1));
    };
    return source == 0 ? of(layout_.y) : of(layout_.u) | of(layout_.v);
}

void VideoFrame::compute(const Sources<Mat>& sources, const Target<Mat>& target) const {
    const auto bytesAt = [&](int source, const Plane& plane, int sample, int y) {
        const Point start = startOf(plane, y);
        return sources[source].pixels.ptr(start.y - sources[source].origin.y) +
               (start.x + sample * plane.stride - sources[source].origin.x * pixelBytes_[source]);
    };
    cpu::forEachStrip(target, 2, [&](const Target<Mat>& strip) {
        Mat output = strip.pixels;
        const int firstPair = strip.origin.x / 2;
        const int pairs = ceilDiv(strip.area().br().x, 2) - firstPair;
        cpu::ChannelRows planes(CV_8UC3, 2 * pairs);
        cpu::ChannelRows parts(CV_8UC4, pairs);
        // Spreads the samples of one plane over both pixels of each pair.
        const auto fill = [&](int channel, const void* even, const void* odd) {
            const std::array<const void*, 2> both{even, odd};
            cpu::mergeChannels(both.data(), planes[channel], CV_8UC2, pairs);
        };
        for (int y = strip.origin.y; y < strip.area().br().y; ++y) {
            const Plane& u = layout_.u;
            const Plane& v = layout_.v;
            const bool hasNewChroma = y == strip.origin.y || y % 2 == 0 || !u.halvesRows;
            if (hasNewChroma && u.isFolded) {
                fill(1, bytesAt(1, u, firstPair, y), bytesAt(1, u, firstPair, y));
                fill(2, bytesAt(1, v, firstPair, y), bytesAt(1, v, firstPair, y));
            } else if (hasNewChroma) {
                cpu::splitChannels(bytesAt(1, u, firstPair, y) - u.firstByte, CV_8UC(u.stride),
                                   parts.all(), pairs);
                fill(1, parts[u.firstByte], parts[u.firstByte]);
                fill(2, parts[v.firstByte], parts[v.firstByte]);
            }
            const auto spread = [&](int channel) {
                return static_cast<const uchar*>(planes[channel]) + strip.origin.x % 2;
            };
            const bool isPacked = layout_.y.stride > 1;
            if (isPacked) {
                fill(0, parts[layout_.y.firstByte], parts[layout_.y.firstByte + 2]);
            }
            const uchar* luma = isPacked ? spread(0) : bytesAt(0, layout_.y, strip.origin.x, y);
            cpu::convertRow(conversion_, {{luma, spread(1), spread(2)}, cpu::PixelRow::APART},
                            output.ptr(y - strip.origin.y), output.cols);
        }
    });
}

void VideoFrame::compute(const Sources<device::Image>& sources,
                         const Target<device::Image>& target) const {
    const int channels = conversion_.channels;
    // Its even height keeps the rows that share their chroma together.
    const Size tile(512 * channels, 4);
    device::Variant variant(programs::VIDEO_FRAME, "videoFrame");
    variant.groupSize(128)
        .define("DST_CHANNELS", channels)
        .define("LUMA_STRIDE", layout_.y.stride)
        .define("CHROMA_STRIDE", layout_.u.stride)
        .define("HALVES_ROWS", static_cast<int>(layout_.u.halvesRows))
        .define("STARTS_ODD",
                target.origin.x % 2 + 2 * (layout_.u.halvesRows ? target.origin.y % 2 : 0));
    device::describeTile(variant, target.pixels, tile, tile.width);

    device::Launch launch(variant);
    for (const Plane* plane : {&layout_.y, &layout_.u, &layout_.v}) {
        const int number = plane == &layout_.y ? 0 : 1;
        const Source<device::Image>& source = sources[number];
        // The offsets of a plane's first three rows give those of all its rows, even when it is
        // folded.
        const auto offsetOf = [&](int row) {
            const Point start =
                startOf(*plane, target.origin.y + row * (plane->halvesRows ? 2 : 1));
            const int sample = number == 0 ? target.origin.x : target.origin.x / 2;
            return static_cast<int64_t>(source.pixels.offset +
                                        (start.y - source.origin.y) * source.pixels.step) +
                   start.x + sample * plane->stride - source.origin.x * pixelBytes_[number];
        };
        launch.buffer(source.pixels.buffer)
            .value(std::array{offsetOf(0), offsetOf(1), offsetOf(2) - offsetOf(0)});
    }
    Matx34f weights;
    for (int i = 0; i < 12; ++i) {
        weights.val[i] = conversion_.matrix(conversion_.picks[i / 4], i % 4);
    }
    launch.target(target.pixels).value(weights).value(conversion_.lowestLuma).overTiles(tile);
}

}  // namespace cv::oclfilters

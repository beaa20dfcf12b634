#pragma once

#include <array>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "../samples/perspective.hpp"

/// The jobs of samples/jobs.hpp, written as well as we can with OpenCV's own calls. `Image` is Mat
/// or UMat. Each keeps its temporaries from call to call, and stays in 8 or 16 bits where it can.
namespace cv::oclfilters::perf::stock {

template <class Image>
struct Scanner {
    Image gray, page, small, paper, light, even, black;
    Ptr<CLAHE> equaliser = createCLAHE(2);

    void operator()(const std::vector<Image>& in, std::vector<Image>& out) {
        const Size size = in[0].size();
        const auto at = [&](double x, double y) {
            return Point2f(Point2d(x * size.width, y * size.height));
        };
        const std::vector seen{at(0.14, 0.06), at(0.88, 0.10), at(0.95, 0.95), at(0.05, 0.90)};
        const Point2f last(Point(size) - Point(1, 1));
        const std::vector<Point2f> flat{{0, 0}, {last.x, 0}, last, {0, last.y}};
        cv::cvtColor(in[0], gray, COLOR_BGR2GRAY);
        cv::warpPerspective(gray, page, scenes::perspective(seen, flat), size);
        cv::resize(page, small, size / 8, 0, 0, INTER_AREA);
        cv::medianBlur(small, paper, 21);
        cv::resize(paper, light, size);
        divide(page, light, page, 255);
        equaliser->apply(page, even);
        cv::threshold(even, black, 0, 255, THRESH_BINARY | THRESH_OTSU);
        cv::medianBlur(black, out[0], 3);
    }
};

/// OpenCV has no BT.709, so this takes the frame as BT.601. It takes both planes in one image,
/// since cvtColorTwoPlane has no kernel.
template <class Image>
struct NetworkInput {
    Image planes, frame, small, square, blob;
    std::vector<Image> channels;

    void operator()(const std::vector<Image>& in, std::vector<Image>& out) {
        if (planes.empty()) {
            vconcat(in[0], in[1].reshape(1), planes);
        }
        cv::cvtColor(planes, frame, COLOR_YUV2BGR_NV12);
        cv::resize(frame, small, {640, 360});
        copyMakeBorder(small, square, 140, 140, 0, 0, BORDER_CONSTANT, Scalar::all(114));
        square.convertTo(blob, CV_32F, 1.0 / 255);
        split(blob, channels);
        std::copy(channels.rbegin(), channels.rend(), out.begin());
    }
};

template <class Image>
struct Video {
    NetworkInput<Image> network;
    Image gray, light, change;

    void operator()(const std::vector<Image>& in, std::vector<Image>& out) {
        network(in, out);
        cv::resize(network.frame, out[3], {1280, 720}, 0, 0, INTER_AREA);
        cv::cvtColor(out[3], gray, COLOR_BGR2GRAY);
        gray.convertTo(light, CV_32F);
        absdiff(light, in[2], change);
        compare(change, 25, out[4], CMP_GT);
        addWeighted(in[2], 0.95, light, 0.05, 0, out[5]);
    }
};

/// The exposure and the curve are one table, which is not made again for each call.
template <class Image>
struct Editor {
    Mat_<ushort> table;
    Image entries, places, zeros, toned, gray, light, mean, square, weight, offset, blurred, extra,
        small;

    void makeTable(const Mat_<ushort>& curve) {
        for (int level = 0; level < 65536; ++level) {
            const double value = level / 65535.0;
            const double linear =
                std::sqrt(2) *
                (value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
            const double exposed =
                linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
            table.push_back(curve(saturate_cast<ushort>(65535 * exposed)));
        }
    }

    /// LUT takes only 8 bits, so the CPU has a loop, and a device takes every fourth entry by
    /// remap.
    void tone(const Mat& photo) {
        toned.create(photo.size(), photo.type());
        parallel_for_({0, photo.rows}, [&](const Range& rows) {
            const ushort* levels = table[0];
            std::transform(photo.ptr<ushort>(rows.start),
                           photo.ptr<ushort>(rows.start) + rows.size() * photo.step1(),
                           toned.template ptr<ushort>(rows.start),
                           [=](ushort level) { return levels[level]; });
        });
    }
    void tone(const UMat& photo) {
        if (entries.empty()) {
            cv::resize(table.reshape(1, 1), entries, {16384, 1}, 0, 0, INTER_NEAREST);
            zeros = UMat::zeros(photo.reshape(1).size(), CV_32F);
        }
        photo.reshape(1).convertTo(places, CV_32F, 0.25);
        toned.create(photo.size(), photo.type());
        cv::remap(entries, toned.reshape(1), places, zeros, INTER_NEAREST, BORDER_REPLICATE);
    }

    void operator()(const std::vector<Image>& in, std::vector<Image>& out) {
        if (table.empty()) {
            makeTable(_InputArray(in[1]).getMat());
        }
        tone(in[0]);
        cv::cvtColor(toned, gray, COLOR_BGR2GRAY);
        gray.convertTo(light, CV_32F);

        const auto box = [](const Image& from, Image& to) {
            cv::blur(from, to, {33, 33}, {-1, -1}, BORDER_DEFAULT | BORDER_ISOLATED);
        };
        box(light, mean);
        multiply(light, light, blurred);
        box(blurred, square);
        multiply(mean, mean, blurred);
        subtract(square, blurred, square);
        square.convertTo(blurred, -1, 1, 6000.0 * 6000);
        divide(square, blurred, square);
        multiply(square, mean, blurred);
        subtract(mean, blurred, mean);
        box(square, weight);
        box(mean, offset);
        multiply(weight, light, weight);
        cv::add(weight, offset, weight);
        addWeighted(light, 1.6, weight, -0.6, 0, mean);

        cv::GaussianBlur(mean, blurred, {9, 9}, 1, 1, BORDER_DEFAULT | BORDER_ISOLATED);
        addWeighted(mean, 1.8, blurred, -0.8, 0, mean);
        scaleAdd(light, -1.2, mean, mean);
        // Half of the change fits 16 bits beside an offset, and the last sum can then stay in them.
        mean.convertTo(gray, CV_16U, 0.5, 32768);
        cv::cvtColor(gray, extra, COLOR_GRAY2BGR);
        addWeighted(toned, 1.2, extra, 2, -65536, out[0]);
        cv::resize(out[0], small, {1920, 1920 * gray.rows / gray.cols}, 0, 0, INTER_AREA);
        small.convertTo(out[1], CV_8U, 1.0 / 257);
    }
};

template <class Image>
struct Microscopy {
    std::vector<Image> stains, lamps, shown{3}, masks{3};
    Image even, smooth, spots;
    Mat disc = getStructuringElement(MORPH_ELLIPSE, {51, 51});

    static double percentile(const Mat_<float>& counts, double samples) {
        int level = 0;
        for (double seen = counts(0); seen <= samples; seen += counts(level)) {
            ++level;
        }
        return level;
    }

    void operator()(const std::vector<Image>& in, std::vector<Image>& out) {
        split(in[0], stains);
        split(in[1], lamps);
        for (size_t i = 0; i < stains.size(); ++i) {
            divide(stains[i], lamps[i], even, cv::mean(lamps[i])[0]);
            cv::medianBlur(even, smooth, 3);
            cv::morphologyEx(smooth, spots, MORPH_TOPHAT, disc);
            Mat counts;
            calcHist(std::vector{spots}, {0}, noArray(), counts, {65536}, {0, 65536});
            const double low = percentile(counts, 0.01 * spots.total());
            const double high = percentile(counts, 0.998 * spots.total());
            spots.convertTo(shown[i], CV_8U, 255 / (high - low), -255 * low / (high - low));
            cv::threshold(shown[i], masks[i], 0, 255, THRESH_BINARY | THRESH_OTSU);
        }
        cv::merge(shown, out[0]);
        cv::merge(masks, out[1]);
    }
};

}  // namespace cv::oclfilters::perf::stock

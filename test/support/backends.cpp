#include "backends.hpp"

namespace cv::oclfilters::test {
namespace {

/// An image inside a parent of noise, which a filter must neither read nor write.
struct Framed {
    Mat parent;
    Rect area;

    Framed(Size size, int type, Layout layout) {
        const bool aligned = layout == Layout::ALIGNED;
        area = Rect(Point(aligned ? 16 : 1, 2), size);
        const int cols =
            aligned ? static_cast<int>(alignSize(area.br().x + 1, 16)) : (area.br().x + 1) | 1;
        // OpenCV 4.6 makes no noise of halves.
        const int noiseType = CV_MAT_DEPTH(type) == CV_16F ? CV_8UC(CV_MAT_CN(type)) : type;
        parent = converted(randomImage({cols, area.br().y + 2}, noiseType, 99), type);
    }

    [[nodiscard]] Mat holding(const Mat& image) const {
        Mat copy = parent.clone();
        image.copyTo(copy(area));
        return copy;
    }
};

void expectDeviceRan() {
    EXPECT_EQ(lastRun().backend, backendOfUMats()) << lastRun().reason;
}

std::vector<Rect> regionsOf(Size size) {
    const Rect whole(Point(), size);
    const int width = (size.width + 1) / 2;
    const int height = (size.height + 1) / 2;
    return {Rect(0, 0, width, height), Rect(size.width / 3, size.height / 3, width, height) & whole,
            Rect(size.width - 1, size.height - 1, 1, 1)};
}

}  // namespace

int backendOfUMats() {
    static const bool hasOpenCl = getBuildInformation().find(" OpenCL: ") != String::npos;
    return hasOpenCl ? BACKEND_OPENCL : BACKEND_CPU;
}

Mat onCpu(const Filter& filter, const Mat& image, int border) {
    Mat result;
    filter(image, result, border);
    EXPECT_EQ(lastRun().backend, BACKEND_CPU);
    return result;
}

Mat onDevice(const Filter& filter, const Mat& image, int border) {
    UMat result;
    filter(uploaded(image), result, border);
    expectDeviceRan();
    return downloaded(result);
}

Mat onEverySimdTarget(const Filter& filter, const Mat& image, int border, Layout layout) {
    Mat result = onCpu(filter, image, border | BORDER_ISOLATED);
    const Framed input(image.size(), image.type(), layout);
    const Framed output(result.size(), result.type(), layout);
    const Mat source = input.holding(image);
    const Mat expected = output.holding(result);
    for (const String& target : listSimdTargets()) {
        setSimdTarget(target);
        const Mat actual = output.parent.clone();
        filter(source(input.area), actual(output.area), border | BORDER_ISOLATED);
        EXPECT_TRUE(sameBytes(actual, expected)) << "on " << target;
    }
    setSimdTarget(listSimdTargets().front());
    return result;
}

Mat onEveryBackend(const Filter& filter, const Mat& image, int border, Layout layout) {
    Mat result = onEverySimdTarget(filter, image, border, layout);
    if (image.depth() != CV_64F && result.depth() != CV_64F && image.channels() <= 4) {
        const Framed input(image.size(), image.type(), layout);
        const Framed output(result.size(), result.type(), layout);
        const UMat actual = uploaded(output.parent);
        filter(uploaded(input.holding(image))(input.area), actual(output.area),
               border | BORDER_ISOLATED);
        expectDeviceRan();
        EXPECT_TRUE(sameBytes(downloaded(actual), output.holding(result))) << "on the device";
    }
    return result;
}

void expectRegionsMatch(const Filter& filter, const Mat& image, int border, const Mat& whole) {
    const UMat onTheDevice = uploaded(image);
    for (const Rect region : regionsOf(image.size())) {
        EXPECT_TRUE(sameBytes(onCpu(filter, image(region), border), whole(region))) << region;
        UMat result;
        filter(onTheDevice(region), result, border);
        expectDeviceRan();
        EXPECT_TRUE(sameBytes(downloaded(result), whole(region))) << region << " on the device";
    }
}

}  // namespace cv::oclfilters::test

// Regions, overlap and memory layout, for one filter of each kernel.

#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

struct Case {
    const char* name;
    Filter filter;
};

std::vector<Case> cases() {
    return {{"Gray", grayOf()},
            {"SmallKernel", correlationWith(randomKernel({3, 3}))},
            {"LargeKernel", correlationWith(randomKernel({15, 15}), -1, {1, 12})},
            {"Separable", gaussianOf(1, 0, {5, 5})},
            {"LongSeparable", gaussianOf(30, 0, {129, 21})},
            {"Multirate", gaussianOf(10)},
            {"Box", boxOf({12, 31}, -1, {2, 20})},
            {"WideBox", boxOf({150, 7})},
            {"WideDerivative", formulaOf("laplacian(in, 7)")},
            {"SmallMedian", medianOf(3)},
            {"SlidingMedian", medianOf(9)},
            {"Rectangle", morphologyOf(MORPH_DILATE, rectangleOf(9, 12), {1, 10})},
            {"TopHat", morphologyOf(MORPH_TOPHAT, discOf(9))},
            {"Bilateral", bilateralOf(5, 80, 2)},
            {"Joined", formulaOf("2 * in - gaussian(in, 10)")},
            {"Pipeline", formulaOf("x = in - gaussian(in.at(1, 0), 10); 128 + x.at(0, -2)")}};
}

class EveryKernel : public testing::TestWithParam<Case> {
protected:
    const Filter& filter_ = GetParam().filter;
    const Mat image_ = randomImage({401, 203}, CV_8UC3);
};

TEST_P(EveryKernel, GivesARegionTheCropOfTheWholeResult) {
    for (const int border : BORDERS) {
        SCOPED_TRACE(format("border %d", border));
        expectRegionsMatch(filter_, image_, border, onCpu(filter_, image_, border));
    }
}

TEST_P(EveryKernel, ReadsTheParentAcrossBackends) {
    const Rect region(0, 60, 301, 41);
    const Mat expected = onCpu(filter_, image_, BORDER_WRAP)(region);

    UMat fromMat;
    filter_(image_(region), fromMat, BORDER_WRAP);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(fromMat), expected));

    Mat fromUMat;
    filter_(uploaded(image_)(region), fromUMat, BORDER_WRAP);
    EXPECT_TRUE(sameBytes(fromUMat, expected));
}

TEST_P(EveryKernel, WorksInPlace) {
    const Mat expected = onCpu(filter_, image_);
    Mat host = image_.clone();
    filter_(host, host, BORDER_DEFAULT);
    EXPECT_TRUE(sameBytes(host, expected));

    UMat device = uploaded(image_);
    filter_(device, device, BORDER_DEFAULT);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(device), expected));
}

TEST_P(EveryKernel, AllowsAnyOverlap) {
    const Mat parent = randomImage({241, 140}, CV_8UC1);
    const Rect from(61, 40, 70, 45);
    const Mat result = onCpu(filter_, parent)(from);
    // The last two overlap only the pixels around the input.
    for (const Point shift : {Point(3, 2), Point(-5, -1), Point(70, 0), Point(0, 45)}) {
        Mat expected = parent.clone();
        result.copyTo(expected(from + shift));

        const Mat host = parent.clone();
        filter_(host(from), host(from + shift), BORDER_DEFAULT);
        EXPECT_TRUE(sameBytes(host, expected)) << shift;

        const UMat device = uploaded(parent);
        filter_(device(from), device(from + shift), BORDER_DEFAULT);
        EXPECT_EQ(lastRun().backend, backendOfUMats());
        EXPECT_TRUE(sameBytes(downloaded(device), expected)) << shift;
    }
}

TEST_P(EveryKernel, GivesTheSameBytesOnAnyNumberOfThreads) {
    const Mat image = randomImage({150, 3000}, CV_8UC3);
    const int usual = getNumThreads();
    setNumThreads(1);
    const Mat expected = onCpu(filter_, image);
    setNumThreads(7);
    EXPECT_TRUE(sameBytes(onCpu(filter_, image), expected));
    setNumThreads(usual);
}

TEST_P(EveryKernel, IgnoresThePaddingOfAWrappedMat) {
    Mat padded = randomImage({401, 20}, CV_8UC3);
    const Mat image(20, 390, CV_8UC3, padded.data, padded.step);
    UMat result;
    filter_(image.getUMat(ACCESS_READ), result, BORDER_DEFAULT);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(result), onCpu(filter_, image.clone())));
}

TEST_P(EveryKernel, ReachesRowsPastTwoGibibytes) {
    const Mat compact = patternImage({64, 40});
    const Mat expected = onCpu(filter_, compact);
    const Size parent((1 << 26) + 1, 40);
    const Rect from(1, 0, 64, 40);
    const Rect to = from + Point(1000, 0);

    const Mat host(parent, CV_8U);
    compact.copyTo(host(from));
    filter_(host(from), host(to), BORDER_DEFAULT | BORDER_ISOLATED);
    EXPECT_TRUE(sameBytes(host(to), expected));

    if (ocl::useOpenCL() && ocl::Device::getDefault().maxMemAllocSize() < host.total()) {
        GTEST_SKIP() << "the device has no buffers this large";
    }
    const UMat device(parent, CV_8U);
    compact.copyTo(device(from));
    filter_(device(from), device(to), BORDER_DEFAULT | BORDER_ISOLATED);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(device(to)), expected));

    // Here the offset itself is past 2 GiB.
    const Range last(35, 40);
    filter_(device(from).rowRange(last), device(to).rowRange(last),
            BORDER_DEFAULT | BORDER_ISOLATED);
    EXPECT_TRUE(sameBytes(downloaded(device(to).rowRange(last)),
                          onCpu(filter_, compact.rowRange(last).clone())));
}

INSTANTIATE_TEST_SUITE_P(, EveryKernel, testing::ValuesIn(cases()),
                         [](const auto& test) { return test.param.name; });

TEST(Regions, TwoUMatsOfOneMatOverlap) {
    const Mat image = patternImage({241, 64});
    Mat shared = image.clone();
    {
        // OpenCV writes each UMat back to the Mat when it dies, so the output must die last.
        UMat dst = shared.getUMat(ACCESS_WRITE);
        const UMat src = shared.getUMat(ACCESS_READ);
        sharpen(src, dst);
        EXPECT_EQ(lastRun().backend, backendOfUMats());
    }
    EXPECT_TRUE(sameBytes(shared, onCpu(sharpeningBy(1), image)));
}

TEST(Regions, AMisalignedMatDoesNotPassForAligned) {
    Mat storage = randomImage({64, 9}, CV_8UC4);
    const Mat image(8, 64, CV_8UC4, storage.data + 4);
    const Rect region(3, 0, 60, 8);
    UMat gray;
    toGray(image.getUMat(ACCESS_READ)(region), gray);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(gray), onCpu(grayOf(), image(region))));
}

TEST(Regions, AnImageMayBeTallerThanAGridOfWorkGroups) {
    const Mat image = randomImage({1, 1100000}, CV_8UC1);
    EXPECT_TRUE(sameBytes(onDevice(sharpeningBy(1), image), onCpu(sharpeningBy(1), image)));
}

}  // namespace
}  // namespace cv::oclfilters::test

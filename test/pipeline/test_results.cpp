// Pipelines of several results.

#include "support/filters.hpp"
#include "support/pipelines.hpp"

namespace cv::oclfilters::test {
namespace {

class Results : public testing::Test {
protected:
    const Mat image_ = randomImage({61, 45}, CV_8UC3);
    const Pipeline three_ =
        Pipeline::parse("b = gaussian(in, 1);  u8(b), s16(in - b.at(1, 0)), pyrDown(b)");
};

TEST_F(Results, EachHaveTheirOwnSizeAndDepth) {
    const Mats expected{onCpu(gaussianOf(1), image_),
                        onCpu(formulaOf("in - gaussian(in, 1).at(1, 0)", CV_16S), image_),
                        onCpu(formulaOf("pyrDown(gaussian(in, 1))", CV_32F), image_)};
    EXPECT_TRUE(sameBytes(resultsOf(three_, {image_}), expected));
    EXPECT_TRUE(sameBytes(resultsOf(three_, {image_}, BACKEND_OPENCL), expected));
    for (int i = 0; i < three_.resultCount(); ++i) {
        EXPECT_EQ(three_.outputSize(image_.size(), i), expected[i].size());
        EXPECT_EQ(three_.outputType(image_.type(), -1, i), expected[i].type());
    }
    const Pipeline plain = Pipeline::parse("in, median(in, 3), f32(in), f16(in), u16(7)");
    for (const auto& [result, type] :
         {std::pair(0, CV_8UC3), {1, CV_32FC3}, {2, CV_32FC3}, {3, CV_16FC3}, {4, CV_16UC1}}) {
        EXPECT_EQ(plain.outputType(CV_8UC3, -1, result), type);
        EXPECT_EQ(CV_MAT_DEPTH(plain.outputType(CV_8UC3, CV_16S, result)), CV_16S);
    }
}

TEST_F(Results, AloneTakeTheInputsDepthUnlessTheyAreSignedOrFloats) {
    for (const auto& [text, depth] : {std::pair("in / 2", CV_8U),
                                      {"u16(in)", CV_8U},
                                      {"s16(in)", CV_16S},
                                      {"f16(in)", CV_16F},
                                      {"f32(in / 2)", CV_32F}}) {
        EXPECT_EQ(Pipeline::parse(text).outputType(CV_8U), depth) << text;
    }
}

TEST_F(Results, ShareTheirCommonWork) {
    EXPECT_EQ(countOf("(built-in): gaussian", three_.describe(CV_8UC3)), 1);
    EXPECT_EQ(passesOf(three_, CV_8UC3), 4);
}

TEST_F(Results, MayBeReadByOthersOrRepeated) {
    const Pipeline chain = Pipeline::parse("b = u8(gaussian(in, 1));  b, u8(gaussian(b, 1)), b");
    const Mat once = onCpu(gaussianOf(1), image_);
    const Mat twice = onCpu(gaussianOf(1), once);
    EXPECT_TRUE(sameBytes(resultsOf(chain, {image_}, BACKEND_OPENCL), Mats{once, twice, once}));
    const Rect region(20, 10, 9, 9);
    EXPECT_TRUE(sameBytes(resultsOf(chain, {image_(region)}),
                          Mats{once(region), twice(region), once(region)}));
}

TEST_F(Results, FillRegionsOfOneBuffer) {
    const Expr scaled = Expr::input() / 255;
    const Pipeline planar({f16(scaled[2]), f16(scaled[1]), f16(scaled[0])});
    const int rows = image_.rows;
    const Mat host(3 * rows, image_.cols, CV_16F);
    const UMat device(host.size(), CV_16F);
    Mats hostPlanes;
    std::vector<UMat> devicePlanes;
    for (int top = 0; top < host.rows; top += rows) {
        hostPlanes.push_back(host.rowRange(top, top + rows));
        devicePlanes.push_back(device.rowRange(top, top + rows));
    }
    planar.apply(image_, hostPlanes);
    planar.apply(image_, devicePlanes);
    EXPECT_EQ(lastRun().backend, backendOfUMats());
    EXPECT_TRUE(sameBytes(downloaded(device), host));
    EXPECT_TRUE(sameBytes(host.rowRange(0, rows),
                          converted(onCpu(formulaOf("in[2] / 255", CV_32F), image_), CV_16F)));
}

TEST_F(Results, MayOverwriteTheInputs) {
    const Pipeline swapped = Pipeline::parse("in1, in");
    const Mat other = randomImage(image_.size(), CV_8UC3, 1);
    Mats pair{image_.clone(), other.clone()};
    swapped.apply(pair, pair);
    EXPECT_TRUE(sameBytes(pair, Mats{other, image_}));
    applyTiled(swapped, pair, pair);
    EXPECT_TRUE(sameBytes(pair, Mats{image_, other}));
}

TEST_F(Results, RoundToHalvesAsIeeeDoes) {
    // Every half, the ties between them, and the floats on either side of each tie.
    Mat_<float> values(4, 1 << 16);
    for (int bits = 0; bits < values.cols; ++bits) {
        const auto halfOf = [](int word) {
            return converted(Mat(1, 1, CV_16F, &word), CV_32F).at<float>(0);
        };
        const float next =
            (bits & 0x7fff) == 0x7bff ? std::copysign(65536.0F, halfOf(bits)) : halfOf(bits + 1);
        const float tie = (halfOf(bits) + next) / 2;
        Mat(Vec4f(halfOf(bits), tie, std::nextafter(tie, 0.0F), std::nextafter(tie, 2 * tie)))
            .copyTo(values.col(bits));
    }
    const Mat expected = converted(values, CV_16F);
    EXPECT_TRUE(sameBytes(onEveryBackend(formulaOf("in", CV_16F), values), expected));
    EXPECT_TRUE(sameBytes(onEveryBackend(formulaOf("f16(in) * 2"), values),
                          onCpu(formulaOf("in * 2"), converted(expected, CV_32F))));
    EXPECT_TRUE(sameBytes(onCpu(formulaOf("in / 7", CV_16F), image_),
                          converted(onCpu(formulaOf("in / 7", CV_32F), image_), CV_16F)));
}

TEST_F(Results, OfATextKeepItsParameters) {
    const std::vector<Expr> parts =
        Expr::parseAll("param k = 2; x * k, x + k", {{"x", Expr::input()[0]}});
    Pipeline both({parts[1], parts[0]});
    both.set("k", 3);
    const Mats results = resultsOf(both, {Mat(1, 1, CV_8U, Scalar(10))});
    EXPECT_EQ(results[0].at<float>(0), 13);
    EXPECT_EQ(results[1].at<float>(0), 30);
}

TEST_F(Results, RefuseWhatCannotHoldThem) {
    Mat one;
    EXPECT_THAT([&] { three_.apply(image_, one); },
                refusedWith("dst is one image, but there are 3 results"));
    std::vector<Mat_<Vec3b>> bytes;
    EXPECT_THAT([&] { three_.apply(image_, bytes); },
                refusedWith("dst holds only CV_8UC3, but result 1 is CV_16SC3"));
    EXPECT_TRUE(bytes.empty());
    Mats same(2, Mat(image_.size(), CV_8UC3));
    EXPECT_THAT([&] { Pipeline::parse("in, u8(in + 1)").apply(image_, same); },
                refusedWith("dst[0] and dst[1] overlap"));
    EXPECT_THAT([&] { return three_.outputSize(image_.size(), 3); },
                refusedWith("result is 3; use 0 to 2"));
    EXPECT_THAT([] { Expr::parse("in, in"); }, refusedWith("expected one result"));
    EXPECT_THAT([] { Pipeline::parse("in * 0,5"); }, refusedWith("a comma inside a number"));
    EXPECT_THAT([] { return Pipeline(std::vector<Expr>(65)); },
                refusedWith("there are 65 results; pass 1 to 64"));
    EXPECT_THAT(
        [&] {
            applyToRows(
                three_, {9, 9}, CV_8UC3, [](int, Mat&) {}, [](int, const Mat&) {});
        },
        refusedWith("3 results and 1 sinks"));
}

}  // namespace
}  // namespace cv::oclfilters::test

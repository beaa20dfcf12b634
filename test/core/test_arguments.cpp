#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

class Refusal : public testing::Test {
protected:
    void TearDown() override {
        EXPECT_TRUE(sameBytes(dst_, patternImage({3, 2}))) << "the output was touched";
    }

    const Mat image_ = randomImage({8, 8}, CV_8UC3);
    const Mat kernel_ = Mat::ones(3, 3, CV_32F);
    Mat dst_ = patternImage({3, 2});
};

TEST_F(Refusal, OfAnImage) {
    EXPECT_THAT([&] { sharpen(Mat(), dst_); }, refusedWith("sharpen: src is empty"));
    EXPECT_THAT([&] { sharpen(UMat(), dst_); }, refusedWith("sharpen: src is empty"));
    EXPECT_THAT([&] { toGray(Mat(2, 2, CV_32S), dst_); },
                refusedWith("toGray: src has depth CV_32S; use CV_8U"));
    EXPECT_THAT([&] { toGray(Mat({2, 2, 2}, CV_8U), dst_); }, refusedWith("src has 3 dimensions"));
    EXPECT_THAT([&] { toGray(std::vector{image_}, dst_); }, refusedWith("src is a list of images"));
    EXPECT_THAT([&] { toGray(Mat(1, 1 << 27, CV_8UC3, image_.data), dst_); },
                refusedWith("src is 134217728x1; the limit is 268435456"));
}

TEST_F(Refusal, OfGrayArguments) {
    EXPECT_THAT([&] { toGray(image_, dst_, 3); },
                refusedWith("toGray: method is 3; use GRAY_BT601"));
    EXPECT_THAT([&] { grayFilter2D(image_, dst_, -1, kernel_, GRAY_BT601, 2); },
                refusedWith("grayFilter2D: order is 2; use ORDER_BGR"));
}

TEST_F(Refusal, OfPlanes) {
    const Mat plane = patternImage({8, 8});
    const auto grayOfPlanes = [&](const std::vector<Mat>& planes) {
        return [this, planes] { toGrayPlanar(planes, dst_); };
    };
    EXPECT_THAT(grayOfPlanes({}), refusedWith("planes is an empty list"));
    EXPECT_THAT(grayOfPlanes({plane, Mat(), plane}), refusedWith("planes[1] is empty"));
    EXPECT_THAT(grayOfPlanes({plane, plane, plane.row(0)}),
                refusedWith("planes[2] is 8x1; it must be 8x8"));
    EXPECT_THAT(grayOfPlanes({plane, image_, plane}),
                refusedWith("planes[1] is CV_8UC3; each plane must be CV_8UC1"));
}

TEST_F(Refusal, OfAKernel) {
    EXPECT_THAT([&] { oclfilters::filter2D(image_, dst_, -1, Matx12d(1, 1e39)); },
                refusedWith("kernel holds 1e+39"));
    EXPECT_THAT([&] { oclfilters::filter2D(image_, dst_, -1, Mat()); },
                refusedWith("filter2D: kernel is empty"));
    EXPECT_THAT([&] { oclfilters::filter2D(image_, dst_, -1, image_); }, refusedWith("3 channels"));
    EXPECT_THAT([&] { oclfilters::filter2D(image_, dst_, -1, Mat(1, 32768, CV_32F)); },
                refusedWith("kernel is 32768x1; a side is at most 32767"));
    EXPECT_THAT(
        [&] {
            oclfilters::filter2D(image_, dst_, -1, kernel_, {3, 0});
        },
        refusedWith("anchor is (3, 0)"));
    EXPECT_THAT(
        [&] {
            oclfilters::filter2D(image_, dst_, -1, kernel_, {0, 0}, NAN);
        },
        refusedWith("delta is nan"));
    EXPECT_THAT([&] { oclfilters::sepFilter2D(image_, dst_, -1, kernel_.row(0), kernel_); },
                refusedWith("kernelY is 3x3; pass one row"));
    EXPECT_THAT([&] { sharpen(image_, dst_, INFINITY); }, refusedWith("amount is inf"));
}

TEST_F(Refusal, OfADepthOrABorder) {
    EXPECT_THAT([&] { oclfilters::filter2D(image_, dst_, CV_8S, kernel_); },
                refusedWith("ddepth is 1; use -1"));
    EXPECT_THAT([&] { sharpen(image_, dst_, 1, BORDER_TRANSPARENT); },
                refusedWith("borderType is 5; use BORDER_CONSTANT"));
}

TEST_F(Refusal, OfAGaussian) {
    EXPECT_THAT(
        [&] {
            oclfilters::GaussianBlur(image_, dst_, {3, 4}, 1);
        },
        refusedWith("GaussianBlur: ksize.height is 4; use an odd number"));
    EXPECT_THAT(
        [&] {
            oclfilters::GaussianBlur(image_, dst_, {INT_MAX, 3}, 1);
        },
        refusedWith("up to 32767"));
    EXPECT_THAT([&] { oclfilters::GaussianBlur(image_, dst_, {}, 0); },
                refusedWith("sigmaX is 0; unless a size is given"));
    EXPECT_THAT([&] { oclfilters::GaussianBlur(image_, dst_, {}, 1, 1e9); },
                refusedWith("sigmaY is 1e+09"));
    EXPECT_THAT(
        [&] {
            oclfilters::GaussianBlur(image_, dst_, {3, 3}, NAN);
        },
        refusedWith("sigmaX is nan"));
}

}  // namespace
}  // namespace cv::oclfilters::test

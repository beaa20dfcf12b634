#include <atomic>

#include "support/filters.hpp"

namespace cv::oclfilters::test {
namespace {

/// While it lives, it is the default allocator, and counts the blocks of a megabyte or more.
class LargeBlocks final : public MatAllocator {
public:
    /// Unless it `owns` its blocks, they are those of OpenCV's own allocator, which frees them.
    explicit LargeBlocks(bool owns) : owns_(owns) { Mat::setDefaultAllocator(this); }
    LargeBlocks(const LargeBlocks&) = delete;
    LargeBlocks& operator=(const LargeBlocks&) = delete;
    ~LargeBlocks() override { Mat::setDefaultAllocator(&usual_); }

    UMatData* allocate(int dims, const int* sizes, int type, void* data, size_t* step,
                       AccessFlag access, UMatUsageFlags usage) const override {
        UMatData* block = usual_.allocate(dims, sizes, type, data, step, access, usage);
        if (block->size >= 1 << 20) {
            ++allocated;
            block->currAllocator = owns_ ? this : block->currAllocator;
        }
        return block;
    }

    bool allocate(UMatData* block, AccessFlag access, UMatUsageFlags usage) const override {
        return usual_.allocate(block, access, usage);
    }

    void deallocate(UMatData* block) const override {
        ++freed;
        usual_.deallocate(block);
    }

    mutable std::atomic<int> allocated = 0;
    mutable std::atomic<int> freed = 0;

private:
    MatAllocator& usual_ = *Mat::getStdAllocator();
    bool owns_;
};

int allocationsOf(const std::function<void()>& call) {
    const LargeBlocks blocks(false);
    call();
    return blocks.allocated;
}

TEST(KeptMemory, ServesTheNextCallUntilItIsReleased) {
    const Mat image = randomImage({640, 480}, CV_8UC1);
    Mat result;
    const auto smooth = [&] { guidedFilter(image, image, result, 30, 400); };
    releaseScratch();
    const int fresh = allocationsOf(smooth);
    const Mat expected = result.clone();
    EXPECT_GT(fresh, 0);
    EXPECT_EQ(allocationsOf(smooth), 0);
    EXPECT_TRUE(sameBytes(result, expected));
    releaseScratch();
    EXPECT_EQ(allocationsOf(smooth), fresh);
}

// A call in place needs one temporary image. Of those, the newest that fit 64 MiB are kept.
TEST(KeptMemory, LetsTheOldestGoPastItsLimit) {
    const auto allocationsFor = [](int mebibytes) {
        Mat image = Mat::zeros(mebibytes << 8, 1 << 12, CV_8UC1);
        return allocationsOf([&] { sharpen(image, image); });
    };
    releaseScratch();
    EXPECT_EQ(allocationsFor(2), 1);
    EXPECT_EQ(allocationsFor(8), 1);
    EXPECT_EQ(allocationsFor(2), 0);
    // This one leaves room for the 2 MiB, but not for the 8.
    EXPECT_EQ(allocationsFor(60), 1);
    EXPECT_EQ(allocationsFor(2), 0);
    EXPECT_EQ(allocationsFor(8), 1);
}

TEST(KeptMemory, DoesNotComeOnTopOfABudget) {
    const Mat image = randomImage({640, 480}, CV_8UC1);
    const Pipeline pipeline = Pipeline::parse("guided(in, in, 30, 400)");
    TileOptions options;
    options.backend = BACKEND_CPU;
    Mat result;
    const auto inTiles = [&] { applyTiled(pipeline, image, result, options); };
    releaseScratch();
    const int fresh = allocationsOf(inTiles);
    EXPECT_GT(fresh, 0);
    EXPECT_EQ(allocationsOf(inTiles), fresh);
}

TEST(KeptMemory, IsNeverOfAnApplicationsAllocator) {
    Mat image = randomImage({1920, 1080}, CV_8UC1);
    releaseScratch();
    const LargeBlocks blocks(true);
    sharpen(image, image);
    EXPECT_EQ(blocks.allocated, 1);
    EXPECT_EQ(blocks.freed, 1);
}

}  // namespace
}  // namespace cv::oclfilters::test

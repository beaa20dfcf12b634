#include "relay.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "picture.hpp"

namespace oclfilter {
namespace {

/// Holds one strip, so that the next is decoded and filtered while this one is encoded.
class Mailbox {
public:
    /// Throws once it is closed, which ends the producer.
    void put(const cv::Mat& rows) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return isClosed_ || waiting_.empty(); });
        if (isClosed_) {
            throw std::runtime_error("the output was closed");
        }
        copySwappingRedAndBlue(rows, waiting_);
        changed_.notify_all();
    }

    /// Empty once no more will come.
    cv::Mat take() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return isClosed_ || !waiting_.empty(); });
        changed_.notify_all();
        return std::move(waiting_);
    }

    void close(std::exception_ptr error) {
        const std::lock_guard lock(mutex_);
        if (!firstError_) {
            firstError_ = std::move(error);
        }
        isClosed_ = true;
        changed_.notify_all();
    }

    [[nodiscard]] std::exception_ptr firstError() const { return firstError_; }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    cv::Mat waiting_;
    bool isClosed_ = false;
    std::exception_ptr firstError_;
};

struct Reader {
    Mailbox& mailbox;
    cv::Mat strip{};
    int stripTop = 0;

    static int fill(VipsRegion* region, void* /*sequence*/, void* self, void* /*unused*/,
                    gboolean* /*stop*/) {
        Reader& reader = *static_cast<Reader*>(self);
        const VipsRect& area = region->valid;
        if (area.top < reader.stripTop) {
            vips_error("oclfilter", "%s", "this format is not written from the top down");
            return -1;
        }
        for (int row = area.top; row < VIPS_RECT_BOTTOM(&area); ++row) {
            while (row >= reader.stripTop + reader.strip.rows) {
                reader.stripTop += reader.strip.rows;
                reader.strip = reader.mailbox.take();
                if (reader.strip.empty()) {
                    return -1;
                }
            }
            std::copy_n(reader.strip.ptr(row - reader.stripTop, area.left),
                        VIPS_REGION_SIZEOF_LINE(region), VIPS_REGION_ADDR(region, area.left, row));
        }
        return 0;
    }
};

vips::VImage imageOf(Reader& reader, cv::Size size, int type) {
    const int depth = CV_MAT_DEPTH(type);
    const VipsBandFormat format = depth == CV_8U    ? VIPS_FORMAT_UCHAR
                                  : depth == CV_16U ? VIPS_FORMAT_USHORT
                                  : depth == CV_16S ? VIPS_FORMAT_SHORT
                                                    : VIPS_FORMAT_FLOAT;
    const vips::VImage image(vips_image_new());
    vips_image_init_fields(image.get_image(), size.width, size.height, CV_MAT_CN(type), format,
                           VIPS_CODING_NONE, VIPS_INTERPRETATION_MULTIBAND, 1, 1);
    if (vips_image_pipelinev(image.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
        vips_image_generate(image.get_image(), nullptr, Reader::fill, nullptr, &reader, nullptr) !=
            0) {
        throw vips::VError();
    }
    // As behind libvips' own decoders: its threads then ask one at a time, and in order.
    return image.sequential(vips::VImage::option()->set("tile_height", 16));
}

}  // namespace

void relay(cv::Size size, int type,
           const std::function<void(const cv::oclfilters::RowSink&)>& produce,
           const std::function<void(const vips::VImage&)>& consume) {
    Mailbox mailbox;
    const auto runAndClose = [&](const std::function<void()>& side) {
        try {
            side();
            mailbox.close(nullptr);
        } catch (...) {
            mailbox.close(std::current_exception());
        }
    };
    std::thread producer(runAndClose,
                         [&] { produce([&](int, const cv::Mat& rows) { mailbox.put(rows); }); });
    Reader reader{mailbox};
    runAndClose([&] { consume(imageOf(reader, size, type)); });
    producer.join();
    if (mailbox.firstError()) {
        std::rethrow_exception(mailbox.firstError());
    }
}

}  // namespace oclfilter

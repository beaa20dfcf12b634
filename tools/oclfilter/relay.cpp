#include "relay.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "pixels/images.hpp"

namespace oclfilter {
namespace {

/// Holds one strip, so that the next is decoded and filtered while this one is encoded. The strip
/// is held a few rows at a time, so that each part that is taken makes room for another.
class Mailbox {
public:
    explicit Mailbox(const Samples& samples) : samples_(samples) {}

    /// Throws once the mailbox is closed, which ends the producer.
    void put(const cv::Mat& strip) {
        constexpr int PIECE_ROWS = 16;
        for (int top = 0; top < strip.rows; top += PIECE_ROWS) {
            cv::Mat piece;
            samples_.copyReordered(strip.rowRange(top, std::min(top + PIECE_ROWS, strip.rows)),
                                   piece);
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] {
                return isClosed_ || static_cast<int>(waiting_.size()) <= strip.rows / PIECE_ROWS;
            });
            if (isClosed_) {
                throw std::runtime_error("the output was closed");
            }
            waiting_.push_back(piece);
            changed_.notify_all();
        }
    }

    /// Throws if that row will never come.
    void take(int y, uchar* row) {
        while (y >= takenTop_ + taken_.rows) {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return isClosed_ || !waiting_.empty(); });
            if (waiting_.empty()) {
                throw std::runtime_error("the filter has stopped");
            }
            takenTop_ += taken_.rows;
            taken_ = waiting_.front();
            waiting_.pop_front();
            changed_.notify_all();
        }
        if (y < takenTop_) {
            throw std::runtime_error("this format is not written from the top down");
        }
        std::copy_n(taken_.ptr(y - takenTop_), taken_.cols * taken_.elemSize(), row);
    }

    void close() {
        const std::lock_guard lock(mutex_);
        isClosed_ = true;
        changed_.notify_all();
    }

private:
    Samples samples_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<cv::Mat> waiting_;
    bool isClosed_ = false;

    cv::Mat taken_;  ///< Only the consumer's thread uses this.
    int takenTop_ = 0;
};

}  // namespace

void relay(const std::function<void(const std::vector<cv::oclfilters::RowSink>&)>& produce,
           const std::vector<Outlet>& outlets) {
    std::exception_ptr firstError;
    std::once_flag failed;
    const auto attempt = [&](const auto& side) {
        try {
            side();
        } catch (...) {
            std::call_once(failed, [&] { firstError = std::current_exception(); });
        }
    };
    std::deque<Mailbox> mailboxes;
    std::vector<cv::oclfilters::RowSink> sinks;
    std::vector<std::thread> consumers;
    attempt([&] {
        for (const Outlet& outlet : outlets) {
            Mailbox& mailbox = mailboxes.emplace_back(outlet.samples);
            sinks.emplace_back([&mailbox](int, const cv::Mat& rows) { mailbox.put(rows); });
            consumers.emplace_back([&attempt, &outlet, &mailbox] {
                attempt([&] {
                    outlet.consume(imageOfRows(outlet.size, outlet.samples.bands,
                                               outlet.samples.format(),
                                               [&](int y, uchar* row) { mailbox.take(y, row); }));
                });
                mailbox.close();
            });
        }
        produce(sinks);
    });
    for (size_t i = 0; i < consumers.size(); ++i) {
        mailboxes[i].close();
        consumers[i].join();
    }
    if (firstError) {
        std::rethrow_exception(firstError);
    }
}

}  // namespace oclfilter

#include "staged_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <mutex>
#include <thread>

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

struct Staging {
    std::mutex mutex;
    fs::path folder;

    void discard() {
        std::error_code ignored;
        fs::remove_all(folder, ignored);
        folder.clear();
    }
};

Staging& staging() {
    // Never destroyed: a signal may come while the process exits.
    static auto* const instance = new Staging();
    return *instance;
}

void check(bool hasSucceeded) {
    if (!hasSucceeded) {
        throw std::system_error(errno, std::generic_category());
    }
}

/// Some file systems report a full disk only now.
void flushToDisk(const fs::path& path) {
    const int file = open(path.c_str(), O_RDONLY);
    const bool isFlushed = file >= 0 && fsync(file) == 0;
    check(close(file) == 0 && isFlushed);
}

}  // namespace

void StagedFile::cleanUpOnSignals() {
    // A limit on file size is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        // What the caller ignores, as nohup does, stays ignored.
        struct sigaction action {};
        sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) {
            sigaddset(&signals, number);
        }
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals] {
        int number = 0;
        sigwait(&signals, &number);
        const std::lock_guard lock(staging().mutex);
        staging().discard();
        // Dying of the signal tells a shell to leave its loop too.
        std::signal(number, SIG_DFL);
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
}

StagedFile::StagedFile(const fs::path& target)
    : target_(fs::weakly_canonical(fs::absolute(target))) {
    if (fs::exists(target_)) {
        if (!fs::is_regular_file(target_)) {
            throw std::runtime_error("it is not a regular file");
        }
        check(access(target_.c_str(), W_OK) == 0);
    }
    std::string folder = target_.parent_path() / ".oclfilter-XXXXXX";
    const std::lock_guard lock(staging().mutex);
    check(mkdtemp(folder.data()) != nullptr);
    staging().folder = folder;
    // ImageMagick would expand a % in the real name.
    path_ = staging().folder / ("out" + target.extension().string());
}

StagedFile::~StagedFile() {
    const std::lock_guard lock(staging().mutex);
    staging().discard();
}

void StagedFile::commit() const {
    if (!fs::is_regular_file(path_) ||
        std::distance(fs::directory_iterator(path_.parent_path()), {}) > 1) {
        throw std::runtime_error("its format is not a single file");
    }
    flushToDisk(path_);
    if (fs::exists(target_)) {
        fs::permissions(path_, fs::status(target_).permissions());
    }
    const std::lock_guard lock(staging().mutex);
    fs::rename(path_, target_);
}

}  // namespace oclfilter

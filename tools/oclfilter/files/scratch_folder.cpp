#include "files/scratch_folder.hpp"

#include <csignal>
#include <mutex>
#include <set>
#include <thread>

#include "files/system.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

struct Folders {
    std::mutex mutex;
    std::set<fs::path> paths;
};

Folders& folders() {
    // This is never destroyed, because a signal may come while the process exits.
    static auto* const instance = new Folders();
    return *instance;
}

void discard(const fs::path& folder) {
    // Another thread may add a file while the others are removed.
    std::error_code error;
    do {
        fs::remove_all(folder, error);
    } while (error == std::errc::directory_not_empty);
}

}  // namespace

void ScratchFolder::cleanUpOnSignals() {
    // A limit on file size, or a closed pipe, is then an error like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGPIPE, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int number :
         {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2}) {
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
        const std::lock_guard lock(folders().mutex);
        for (const fs::path& folder : folders().paths) {
            discard(folder);
        }
        // Dying of the signal tells a shell to leave its loop too.
        std::signal(number, SIG_DFL);
        pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
}

ScratchFolder::ScratchFolder(const fs::path& parent) {
    std::string name = parent / ".oclfilter-XXXXXX";
    const std::lock_guard lock(folders().mutex);
    checkCall(mkdtemp(name.data()) != nullptr);
    path_ = name;
    folders().paths.insert(path_);
}

ScratchFolder::~ScratchFolder() {
    const std::lock_guard lock(folders().mutex);
    discard(path_);
    folders().paths.erase(path_);
}

}  // namespace oclfilter

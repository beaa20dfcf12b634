#include "batch.hpp"

#include <sys/stat.h>

#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <set>

#include "files/format.hpp"
#include "messages.hpp"
#include "progress_bar.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

/// Files that must not be replaced, under whatever name or letter case they are reached.
class ProtectedFiles {
public:
    void add(const fs::path& path, std::string role) {
        const std::lock_guard lock(mutex_);
        if (struct stat file{}; stat(path.c_str(), &file) == 0) {
            roles_.emplace(std::pair(file.st_dev, file.st_ino), std::move(role));
        }
    }

    /// Empty for a file that may be replaced.
    [[nodiscard]] std::string roleOf(const fs::path& path) {
        const std::lock_guard lock(mutex_);
        struct stat file {};
        const auto found =
            stat(path.c_str(), &file) == 0 ? roles_.find({file.st_dev, file.st_ino}) : roles_.end();
        return found != roles_.end() ? found->second : "";
    }

private:
    std::mutex mutex_;
    std::map<std::pair<dev_t, ino_t>, std::string> roles_;
};

/// Names that some file system takes for the same give the same key.
std::string keyOf(const fs::path& path) {
    char* composed = g_utf8_normalize(path.filename().c_str(), -1, G_NORMALIZE_ALL_COMPOSE);
    char* folded = g_utf8_casefold(composed != nullptr ? composed : "", -1);
    std::string key = folded;
    g_free(composed);
    g_free(folded);
    return key;
}

}  // namespace

bool Batch::run(Job job) const {
    if (!format.empty()) {
        inContext("cannot write " + format,
                  [&] { return Format(FileName::ofOutput("name", format)); });
    }
    for (const fs::path& folder : folders) {
        inContext("cannot make the folder " + folder.string(),
                  [&] { fs::create_directories(folder); });
    }
    ProtectedFiles kept;
    std::vector<FileName> files;
    for (const std::string& typed : inputs) {
        if (std::error_code ignored; typed == "-" || fs::is_fifo(typed, ignored)) {
            throw std::runtime_error(
                "a batch names its outputs after its inputs, so it cannot read a pipe");
        }
        kept.add(files.emplace_back(FileName::ofInput(typed)).path,
                 "an input; choose another --out-dir, or give --force");
    }
    const auto filter = [&](const FileName& input) {
        std::vector<FileName> outputs;
        for (const fs::path& folder : folders) {
            const FileName& output = outputs.emplace_back(input.outputIn(folder, format));
            if (const std::string role = kept.roleOf(output.path);
                !role.empty() && !(job.isForced && output.isSameFileAs(input))) {
                throw std::runtime_error("skipped " + input.label + ": " + output.label + " is " +
                                         role);
            }
        }
        job.run(input, outputs);
        for (const FileName& output : outputs) {
            kept.add(output.path, "already the result of " + input.label);
        }
    };

    // Several files are filtered at once, since a decoder and an encoder each use one core. Files
    // that might clash over an output wait for the second round, which takes one at a time. Files
    // that fail are tried again there, because libvips mixes the errors of all threads.
    std::vector<char> isDone(files.size());
    if (filesAtOnce > 1 && files.size() > 1 && !job.explains) {
        std::vector<size_t> queue;
        std::set<std::string> keys;
        for (size_t i = 0; i < files.size(); ++i) {
            if (keys.insert(keyOf(files[i].outputIn("", format).path)).second) {
                queue.push_back(i);
            }
        }
        job.showsProgress = false;
        ProgressBar bar;
        std::atomic<size_t> next = 0;
        const auto work = [&] {
            for (size_t place = 0; (place = next++) < queue.size();) {
                try {
                    filter(files[queue[place]]);
                    isDone[queue[place]] = 1;
                } catch (const std::exception&) {
                    vips_error_clear();
                }
                bar.set(1.0 * place / queue.size());
            }
        };
        std::vector<std::future<void>> workers(std::min<size_t>(filesAtOnce, queue.size()));
        std::generate(workers.begin(), workers.end(),
                      [&] { return std::async(std::launch::async, work); });
        std::for_each(workers.begin(), workers.end(), std::mem_fn(&std::future<void>::get));
    }
    bool allSucceeded = true;
    for (size_t i = 0; i < files.size(); ++i) {
        try {
            if (isDone[i] == 0) {
                vips_error_clear();
                filter(files[i]);
            }
        } catch (const std::exception& error) {
            tell(causeOf(error));
            allSucceeded = false;
        }
    }
    return allSucceeded;
}

}  // namespace oclfilter

#include "batch.hpp"

#include <sys/stat.h>

#include <map>

#include "messages.hpp"
#include "saver.hpp"

namespace oclfilter {
namespace {

namespace fs = std::filesystem;

/// Files that must not be replaced, under whatever name or letter case they are reached.
class ProtectedFiles {
public:
    void add(const fs::path& path, std::string role) {
        if (struct stat file{}; stat(path.c_str(), &file) == 0) {
            roles_.emplace(std::pair(file.st_dev, file.st_ino), std::move(role));
        }
    }

    /// Empty for a file that may be replaced.
    [[nodiscard]] std::string roleOf(const fs::path& path) const {
        struct stat file {};
        const auto found =
            stat(path.c_str(), &file) == 0 ? roles_.find({file.st_dev, file.st_ino}) : roles_.end();
        return found != roles_.end() ? found->second : "";
    }

private:
    std::map<std::pair<dev_t, ino_t>, std::string> roles_;
};

}  // namespace

bool runBatch(const Job& job, const std::vector<std::string>& inputs, const fs::path& folder,
              const std::string& format) {
    const FileName pattern((format.rfind('.', 0) == 0 ? "name" : "name.") + format);
    if (!format.empty()) {
        inContext("cannot write " + format, [&] { return Saver(pattern); });
    }
    inContext("cannot make the folder " + folder.string(), [&] { fs::create_directories(folder); });
    ProtectedFiles kept;
    for (const std::string& input : inputs) {
        kept.add(FileName(input).path, "an input; choose another --out-dir");
    }

    bool allSucceeded = true;
    for (const std::string& typed : inputs) {
        const FileName input(typed);
        FileName output = pattern;
        output.path = folder / input.path.filename();
        if (!format.empty()) {
            output.path.replace_extension(pattern.path.extension());
        }
        try {
            if (const std::string role = kept.roleOf(output.path); !role.empty()) {
                throw std::runtime_error(cv::format("skipped %s: %s is %s", typed.c_str(),
                                                    output.path.c_str(), role.c_str()));
            }
            job.run(input, output);
            kept.add(output.path, "already the result of " + typed);
        } catch (const std::exception& error) {
            tell(causeOf(error));
            allSucceeded = false;
        }
    }
    return allSucceeded;
}

}  // namespace oclfilter

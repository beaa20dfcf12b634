#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

/// Thin wrappers of the system's calls on files.
namespace oclfilter {

inline void checkCall(bool hasSucceeded) {
    if (!hasSucceeded) {
        throw std::system_error(errno, std::generic_category());
    }
}

struct Descriptor {
    int number;

    explicit Descriptor(int opened) : number(opened) { checkCall(opened >= 0); }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() { close(number); }
};

inline void copyAll(int from, int to) {
    std::vector<char> block(size_t{1} << 20);
    while (const ssize_t size = read(from, block.data(), block.size())) {
        checkCall(size > 0);
        for (ssize_t done = 0; done < size;) {
            const ssize_t written = write(to, block.data() + done, size - done);
            checkCall(written >= 0);
            done += written;
        }
    }
}

}  // namespace oclfilter

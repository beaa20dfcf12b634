#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace manual {

namespace fs = std::filesystem;

inline std::string contentsOf(const fs::path& path) {
    return (std::ostringstream() << std::ifstream(path).rdbuf()).str();
}

inline bool startsWith(const std::string& text, const std::string& start) {
    return text.compare(0, start.size(), start) == 0;
}

struct Block {
    std::string place;     ///< The page and the line.
    std::string language;  ///< What follows the fence. An indented line is a block of "sh".
    std::string text{};
};

/// A Markdown file, taken apart into its blocks of code and its other lines.
struct Page {
    explicit Page(fs::path file) : path(std::move(file)) {
        std::ifstream lines(path);
        bool isFenced = false;
        int number = 0;
        for (std::string line; std::getline(lines, line);) {
            const std::string place = path.string() + ':' + std::to_string(++number);
            if (startsWith(line, "```")) {
                isFenced = !isFenced;
                if (isFenced) {
                    blocks.push_back({place, line.substr(3)});
                }
            } else if (isFenced) {
                blocks.back().text += line + '\n';
            } else if (!startsWith(line, "    ")) {
                prose.push_back(line);
            } else {
                for (std::string next; line.back() == '\\' && std::getline(lines, next); ++number) {
                    line += '\n' + next;
                }
                blocks.push_back({place, "sh", line.substr(4) + '\n'});
            }
        }
    }

    fs::path path;
    std::vector<Block> blocks;
    std::vector<std::string> prose;
};

inline std::vector<Page> allPages() {
    std::vector<Page> pages{Page(SOURCE_DIR "/README.md")};
    for (const fs::path& file : fs::directory_iterator(SOURCE_DIR "/docs")) {
        if (file.extension() == ".md") {
            pages.emplace_back(file);
        }
    }
    return pages;
}

inline std::vector<Block> blocksOf(const std::string& language) {
    std::vector<Block> blocks;
    for (const Page& page : allPages()) {
        for (const Block& block : page.blocks) {
            if (block.language == language) {
                blocks.push_back(block);
            }
        }
    }
    return blocks;
}

}  // namespace manual

// Prints docs/operations.md from the library's table of operations.

#include <iostream>

#include <opencv2/oclfilters.hpp>

int main() {
    std::cout << R"(# Operations

These are the functions that a [formula](pipelines.md) may call. Arguments go in order or by name, and
`=` marks a default. In C++ each is a function of the same name on `Expr`, but `width` and `height` are
members.

`x` is any value. A sigma, a window, a size or an option is one number for the whole image, and may
use parameters, `width` and `height`. A kernel is a matrix such as `[[1, 2], [3, 4]]`. An element is a
matrix, a number for a square, or one of the last group, up to 1001 a side.

<!-- Printed by build/bin/example_oclfilters_operations, from src/graph/operations.cpp. -->
)";
    std::string group;
    for (const cv::oclfilters::OperationInfo& operation : cv::oclfilters::listOperations()) {
        if (operation.group != group) {
            group = operation.group;
            std::cout << "\n## " << group
                      << "\n\n| Function | Meaning | Example |\n|---|---|---|\n";
        }
        std::string arguments;
        for (const std::string& argument : operation.arguments) {
            arguments += (arguments.empty() ? "" : ", ") + argument;
        }
        std::cout << "| `" << operation.name << '(' << arguments << ")` | " << operation.help
                  << " | `" << operation.example << "` |\n";
    }
}

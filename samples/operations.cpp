// Prints docs/operations.md from the library's table of operations.

#include <iostream>

#include <opencv2/oclfilters.hpp>

int main() {
    std::cout << R"(# Operations

These are the functions that a [formula](pipelines.md) may call. Arguments go in order or by name:

```
unsharp(median(in, 3), sigma = 2, amount = 1.5)
```

In the tables, `=` marks an argument's default, and the arguments are of these kinds:

- `x` is any image or number in the formula.
- A sigma, a size or an option is [one number for the whole image](language.md#numbers).
- A kernel is a matrix, such as `[[1, 2], [3, 4]]`.
- An element is a matrix, a number for a square of that side, or [a shape](#elements-for-morphology)
  such as `disc(9)`. It has up to 1001 pixels a side.

In C++, each is a function of the same name on `Expr`, except that `width` and `height` are members.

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

// oclfilter --self-test as a program of its own, for where there is no libvips.

#include <iostream>
#include <string_view>

#include "self_test.hpp"

int main(int argc, char** argv) {
    using namespace cv::oclfilters::test;
    const bool takesAll = argc == 2 && std::string_view(argv[1]) == "--every-type";
    if (argc > 1 && !takesAll) {
        std::cerr << "usage: oclfilters_self_test [--every-type]\n";
        return 2;
    }
    return selfTest(std::cout, takesAll ? Types::ALL : Types::FIRST) ? 0 : 1;
}

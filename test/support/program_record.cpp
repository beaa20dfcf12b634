#include "program_record.hpp"

#include <fstream>
#include <regex>

#include "../../src/ocl/api.hpp"

namespace cv::oclfilters::test {
namespace {

std::filesystem::path recordFolder;
decltype(clBuildProgram_pfn) driversBuild = nullptr;

std::string definitionsIn(const std::string& options) {
    const std::regex definition(R"(-D (\w+)=(\S+))");
    std::string lines;
    for (std::sregex_iterator match(options.begin(), options.end(), definition), end; match != end;
         ++match) {
        lines += match->format("#define $1 $2\n");
    }
    return lines;
}

cl_int recordAndBuild(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void (*notify)(cl_program, void*), void* data) {
    size_t bytes = 0;
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &bytes);
    std::vector<char> source(bytes + 1);
    clGetProgramInfo(program, CL_PROGRAM_SOURCE, bytes, source.data(), nullptr);
    const std::string text = definitionsIn(options != nullptr ? options : "") + source.data();
    // OpenCV builds programs too, but none with this macro.
    if (text.find("KERNEL void") != std::string::npos) {
        std::ofstream(recordFolder / format("%zx.cl", std::hash<std::string>()(text))) << text;
    }
    return driversBuild(program, count, devices, options, notify, data);
}

}  // namespace

void recordProgramsIn(const std::filesystem::path& folder) {
    recordFolder = folder;
    std::filesystem::create_directories(folder);
    // On its first call, OpenCV's entry replaces itself with the driver's function.
    clBuildProgram(nullptr, 0, nullptr, nullptr, nullptr, nullptr);
    driversBuild = std::exchange(clBuildProgram_pfn, recordAndBuild);
}

}  // namespace cv::oclfilters::test

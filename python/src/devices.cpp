#include "devices.hpp"

#include "bindings.hpp"
#include "opencv2/oclfilters/runtime.hpp"

namespace cv::oclfilters::python {
namespace {

struct Machine {
    std::vector<Device> devices;
    Device* chosen = nullptr;

    Machine() {
        std::vector<ocl::PlatformInfo> platforms;
        if (ocl::haveOpenCL()) {
            ocl::getPlatfomsInfo(platforms);
        }
        const auto usual = ocl::useOpenCL() ? ocl::OpenCLExecutionContext::getCurrent()
                                            : ocl::OpenCLExecutionContext();
        for (const ocl::PlatformInfo& platform : platforms) {
            for (int i = 0; i < platform.deviceNumber(); ++i) {
                ocl::Device device;
                platform.getDevice(device, i);
                const bool isUsual = !usual.empty() && usual.getDevice().ptr() == device.ptr();
                devices.emplace_back(static_cast<int>(devices.size()), device,
                                     isUsual ? usual : ocl::OpenCLExecutionContext());
            }
        }
        for (Device& device : devices) {
            chosen = device.context().empty() ? chosen : &device;
        }
    }
};

Machine& machine() {
    claimDriver();
    // This is never destroyed, because the driver may be gone at exit.
    static auto* const instance = new Machine();
    return *instance;
}

bool matches(const Device& device, nb::handle choice) {
    if (nb::isinstance<nb::str>(choice)) {
        const std::string name = toLowerCase(device.properties().name());
        return name.find(toLowerCase(nb::cast<std::string>(choice))) != std::string::npos;
    }
    return nb::isinstance<Device>(choice) ? &nb::cast<const Device&>(choice) == &device
                                          : choice.equal(nb::int_(device.index()));
}

Device& find(nb::handle choice) {
    std::string known;
    for (Device& device : machine().devices) {
        if (matches(device, choice)) {
            return device;
        }
        known += format("%s %d, %s", known.empty() ? "use" : "; or", device.index(),
                        device.properties().name().c_str());
    }
    raiseError("ArgumentError", format("there is no device %s; %s", nb::repr(choice).c_str(),
                                       known.empty() ? "install an OpenCL driver" : known.c_str()));
}

template <class Result>
auto property(Result (ocl::Device::*get)() const) {
    return [=](const Device& device) { return (device.properties().*get)(); };
}

void defineDevice(nb::module_& module) {
    nb::class_<Device>(module, "Device", "An OpenCL device, as devices() lists it.")
        .def_prop_ro("index", &Device::index, "Its place in devices().")
        .def_prop_ro("name", property(&ocl::Device::name))
        .def_prop_ro("vendor", property(&ocl::Device::vendorName))
        .def_prop_ro("version", property(&ocl::Device::version), "The version of OpenCL.")
        .def_prop_ro("driver", property(&ocl::Device::driverVersion), "The driver's version.")
        .def_prop_ro("memory", property(&ocl::Device::globalMemSize), "In bytes.")
        .def_prop_ro("isGpu",
                     [](const Device& device) {
                         return (device.properties().type() & ocl::Device::TYPE_GPU) != 0;
                     })
        .def("__repr__", [](const Device& device) {
            return format("<Device %d: %s>", device.index(), device.properties().name().c_str());
        });

    module.def(
        "devices", []() -> const std::vector<Device>& { return machine().devices; },
        nb::rv_policy::reference, "Lists the OpenCL devices. With no driver the list is empty.");
    module.def(
        "getDevice",
        []() -> nb::typed<nb::object, std::optional<Device>> {
            return nb::cast(machine().chosen, nb::rv_policy::reference);
        },
        "The device of new UMats, tiles and frames: a GPU, until setDevice chooses another.\n\n"
        "With None, they run on the CPU.");
    module.def(
        "setDevice",
        [](const DeviceLike& device) {
            machine().chosen = &machine().devices[Device::chosenBy(device)->index()];
        },
        "device"_a,
        "Chooses the device for all threads, by its index or by part of its name.\n\n"
        "A UMat that exists stays on its own device, and calls on it run there.");
}

void defineReports(nb::module_& module) {
    nb::class_<RunInfo>(module, "RunInfo", "Where a call ran.")
        .def_ro("backend", &RunInfo::backend, "BACKEND_CPU or BACKEND_OPENCL.")
        .def_ro("device", &RunInfo::device, "The OpenCL device's name, or 'CPU'.")
        .def_ro("reason", &RunInfo::reason, "Why no device ran the call. Empty if one did.")
        .def("__repr__", [](const RunInfo& info) {
            return "<RunInfo: " + info.device + (info.reason.empty() ? "" : ", since ") +
                   info.reason + ">";
        });
    module.def("lastRun", lastRun, "Describes this thread's last filter call.");
    module.def(
        "setStrict", [](Flag strict) { setStrict(strict.value); }, "strict"_a,
        "In strict mode, a call that its device cannot do raises, where the CPU would take over.");
}

/// A forked child has no work of its own on a device, and must not wait for its parent's.
template <void (*FUNCTION)()>
void unlessForked() {
    if (mayUseDriver()) {
        const WithoutGil withoutGil;
        FUNCTION();
    }
}

template <class Value, void (*SET)(Value)>
void whenIdle(Value value) {
    if (!awaitIdle()) {
        raiseError("error",
                   "tiles, frames or a long call are under way; set this before they start");
    }
    SET(value);
}

}  // namespace

const Device* Device::chosenBy(nb::handle choice) {
    if (choice.is_none()) {
        return machine().chosen;
    }
    Device& device = find(choice);
    if (device.context_.empty()) {
        const ocl::Context context = ocl::Context::fromDevice(device.device_);
        device.context_ = ocl::OpenCLExecutionContext::create(context, context.device(0));
    }
    return &device;
}

OnDevice::OnDevice(const Device* device) {
    if (device != nullptr) {
        device->context().bind();
    } else {
        // The context is released first. With one bound, setUseOpenCL would switch OpenCL off for
        // all threads that share it.
        ocl::OpenCLExecutionContext::getCurrentRef().release();
        ocl::setUseOpenCL(false);
    }
}

void defineRuntime(nb::module_& module) {
    defineDevice(module);
    defineReports(module);
    module.def("finish", unlessForked<finish>,
               "Waits for the device work that this thread has queued, and raises if any failed.");
    module.def("releaseScratch", unlessForked<releaseScratch>,
               "Frees the buffers and programs that are kept for reuse.");
    module.def("listSimdTargets", listSimdTargets,
               "Names the instruction sets that the CPU can filter with, best first.");
    module.def("setSimdTarget", whenIdle<const String&, setSimdTarget>, "name"_a,
               "Uses one of them in place of the best, for tests and benchmarks.");
    module.def("getNumThreads", getNumThreads, "How many threads a filter takes on the CPU.");
    module.def("setNumThreads", whenIdle<int, setNumThreads>, "nthreads"_a,
               "As cv2.setNumThreads, which has no effect on these filters.");
}

}  // namespace cv::oclfilters::python

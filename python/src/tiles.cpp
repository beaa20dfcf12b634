// What the package's applyTiled, applyToRows and FrameQueue are built on.

#include <list>
#include <mutex>

#include "bindings.hpp"
#include "images.hpp"
#include "opencv2/oclfilters.hpp"

namespace cv::oclfilters::python {
namespace {

using Contexts = std::vector<ocl::OpenCLExecutionContext>;

/// With no choices, this gives the context of the chosen device, if there is one.
Contexts contextsOf(const nb::list& choices) {
    Contexts contexts;
    for (const nb::handle choice :
         choices.empty() ? nb::list(nb::make_tuple(nb::none())) : choices) {
        if (const Device* device = Device::chosenBy(choice)) {
            contexts.push_back(device->context());
        }
    }
    return contexts;
}

/// `given` is the _Options of _tiles.py, and must outlive the result.
TileOptions optionsOf(nb::handle given) {
    TileOptions options;
    options.ddepth = nb::cast<int>(given.attr("ddepth"));
    options.borderType = nb::cast<int>(given.attr("borderType"));
    options.budget = nb::cast<size_t>(given.attr("budget"));
    options.backend = nb::cast<int>(given.attr("backend"));
    const nb::list choices(given.attr("devices"));
    if (options.backend == BACKEND_OPENCL) {
        options.devices = mayUseDriver() || !choices.empty() ? contextsOf(choices) : Contexts();
        options.backend = options.devices.empty() ? BACKEND_CPU : BACKEND_OPENCL;
    }
    // Python handles signals as it runs a function, so Ctrl-C raises here.
    options.progress = [=](double done) {
        return withGil([&] { return nb::cast<bool>(given.attr("goes_on")(done)); });
    };
    return options;
}

std::vector<Mat> viewsOf(const nb::list& arrays, AccessFlag access) {
    std::vector<Mat> views;
    for (const nb::handle array : arrays) {
        views.push_back(viewOf(array, access).value());
    }
    return views;
}

TileReport tiled(const Pipeline& pipeline, const nb::list& images, const nb::list& dsts,
                 nb::handle given) {
    const TileOptions options = optionsOf(given);
    const std::vector<Mat> inputs = viewsOf(images, ACCESS_READ);
    std::vector<Mat> outputs = viewsOf(dsts, ACCESS_WRITE);
    const BackgroundWork work;
    const WithoutGil withoutGil;
    return applyTiled(pipeline, inputs, outputs, options);
}

/// Rows are copied both ways, since a callback may keep an array for longer than the library lends
/// its memory.
TileReport streamed(const Pipeline& pipeline, const Inputs& inputs, const nb::list& readers,
                    const nb::list& writers, nb::handle given) {
    const TileOptions options = optionsOf(given);
    std::vector<RowSource> sources;
    for (const nb::handle read : readers) {
        sources.emplace_back([=](int top, Mat& rows) {
            withGil([&] {
                // The library refuses rows of another size or type.
                Input("what a source returned", convertedBy("on_host", read(top, rows.rows)))
                    .mat()
                    .copyTo(rows);
                return true;
            });
        });
    }
    std::vector<RowSink> sinks;
    for (const nb::handle write : writers) {
        sinks.emplace_back([=](int top, const Mat& rows) {
            Mat copy = rows.clone();
            withGil([&] { return write(top, arrayOf(std::move(copy))).is_valid(); });
        });
    }
    const BackgroundWork work;
    const WithoutGil withoutGil;
    return applyToRows(pipeline, inputs.sizes, inputs.types, sources, sinks, options);
}

/// A FrameQueue that any thread may use, and that copies what it is given.
class Frames {
public:
    Frames(const Pipeline& pipeline, int capacity, int ddepth, int border,
           const nb::list& choices) {
        const Contexts contexts = contextsOf(choices);
        device_ = Device::chosenBy(choices.empty() ? nb::none() : nb::object(choices[0]));
        const OnDevice onDevice(device_);
        state_.reset(new State{FrameQueue(pipeline, capacity, ddepth, border, contexts)});
    }

    /// Runs `work(queue)` with no GIL, and with no other thread in the queue.
    template <class Work>
    auto locked(const Work& work) {
        claimDriver();
        const OnDevice onDevice(device_);
        const std::lock_guard lock(state_->mutex);
        return work(state_->queue);
    }

    void push(const nb::list& images) {
        std::vector<Input> inputs;
        for (const nb::handle image : images) {
            inputs.push_back(Input::orNone("a frame", convertedBy("on_host", image)));
        }
        locked([&](FrameQueue& queue) {
            // The queue would make this copy anyway, and the caller's array is free at once.
            std::vector<Mat> frame(inputs.size());
            for (size_t i = 0; i < inputs.size(); ++i) {
                frame[i].allocator = pinnedAllocator();
                inputs[i].mat().copyTo(frame[i]);
            }
            queue.push(frame);
            state_->inFlight.emplace_back();
        });
    }

    nb::tuple pop() {
        nb::list results;
        for (Mat& result : locked([&](FrameQueue& queue) {
                 // The frame leaves the queue even if it has failed.
                 std::list<BackgroundWork> oldest;
                 if (!queue.empty()) {
                     oldest.splice(oldest.end(), state_->inFlight, state_->inFlight.begin());
                 }
                 return queue.popAll();
             })) {
            results.append(arrayOf(std::move(result)));
        }
        return nb::tuple(results);
    }

private:
    struct State {
        FrameQueue queue;
        std::list<BackgroundWork> inFlight{};
        std::mutex mutex{};
    };

    const Device* device_;
    DriverOwned<State> state_;
};

}  // namespace

void defineTiles(nb::module_& module) {
    nb::class_<TileReport>(module, "TileReport", "What became of the tiles of a job.")
        .def_ro("cancelled", &TileReport::cancelled, "If so, the output is incomplete.")
        .def_ro("deviceTiles", &TileReport::deviceTiles, "How many tiles each device computed.")
        .def_ro("cpuTiles", &TileReport::cpuTiles)
        .def("__repr__", [](const TileReport& report) {
            return nb::str("<TileReport: cancelled={}, deviceTiles={}, cpuTiles={}>")
                .format(report.cancelled, report.deviceTiles, report.cpuTiles);
        });
    module.def("_isPacked", [](nb::handle array) { return viewOf(array).has_value(); });
    module.def("_applyTiled", tiled);
    module.def("_applyToRows", streamed);

    nb::class_<Frames>(module, "_FrameQueue")
        .def(nb::init<const Pipeline&, int, int, int, const nb::list&>())
        .def("push", &Frames::push)
        .def("pop", &Frames::pop)
        .def("set",
             [](Frames& self, const std::string& name, double value) {
                 self.locked([&](FrameQueue& queue) { queue.set(name, value); });
             })
        .def("feedBack",
             [](Frames& self, int result, int input) {
                 self.locked([&](FrameQueue& queue) { queue.feedBack(result, input); });
             })
        .def("empty", [](Frames& self) { return self.locked(std::mem_fn(&FrameQueue::empty)); })
        .def("full", [](Frames& self) { return self.locked(std::mem_fn(&FrameQueue::full)); });
}

}  // namespace cv::oclfilters::python

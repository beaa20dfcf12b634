#include "pipeline/plan/joined.hpp"

#include <numeric>

#include "ocl/joint.hpp"
#include "pipeline/plan/fused.hpp"
#include "run/job.hpp"

namespace cv::oclfilters {
namespace {

using Pass = Sequence::Pass;
constexpr int NONE = Joining::NONE;

/// A filter with a joint before it, after it, or both. Its sources are the filter's, and then the
/// other sources of the joint after. With a joint before, the first source is that joint's source.
class Joined final : public Operation {
public:
    /// `filtered` says which source of `after` is the filter's output. `source` is the size of the
    /// filter's first source.
    Joined(std::shared_ptr<const Fused> before, const Pass& filter,
           std::shared_ptr<const Fused> after, int filtered, Size source)
        : before_(std::move(before)),
          filter_(filter.operation),
          after_(std::move(after)),
          filterSources_(static_cast<int>(filter.sources.size())),
          filtered_(filtered),
          source_(source) {}

    [[nodiscard]] int outputType() const override { return last().outputType(); }
    [[nodiscard]] std::vector<int> furtherTypes() const override { return last().furtherTypes(); }
    [[nodiscard]] Size outputSize(Size source) const override {
        return filter_->outputSize(source);
    }
    [[nodiscard]] Size alignment() const override { return filter_->alignment(); }

    [[nodiscard]] Rect needs(int source, Rect area) const override {
        return source < filterSources_ ? filter_->needs(source, area)
                                       : after_->needs(inAfter(source), area);
    }
    [[nodiscard]] Access access(int source) const override {
        return source < filterSources_ ? filter_->access(source) : after_->access(inAfter(source));
    }
    [[nodiscard]] double stepsPerSample() const override {
        return filter_->stepsPerSample() + (before_ ? before_->stepsPerSample() : 0) +
               (after_ ? after_->stepsPerSample() : 0);
    }

    /// This includes the temporary images that running the parts separately would need.
    [[nodiscard]] Leases scratch(Size target) const override {
        return filter_->scratch(target) +
               (after_ ? Leases::of(target, filter_->outputType()) : Leases()) +
               (before_ ? Leases::of(smaller(needs(0, {{}, target}).size(), source_),
                                     before_->outputType())
                        : Leases());
    }

    void compute(const Sources<Mat>& sources, const Target<Mat>& target) const override {
        computeApart(sources, target);
    }

    void compute(const Sources<device::Image>& sources,
                 const Target<device::Image>& target) const override {
        // The filter must read 0 beyond a constant border, but a joint would be applied to that 0.
        if (before_ && sources.front().border == BORDER_CONSTANT) {
            return computeApart(sources, target);
        }
        device::checkNative(filter_->outputType());
        Sources<device::Image> read(sources.begin(), sources.begin() + filterSources_);
        device::Image& first = read.front().pixels;
        std::optional<device::Joint> before;
        if (before_) {
            before = {before_->program().before->program(), &before_->parameters(), {first}};
            first = before->standIn({first.cols, first.rows}, before_->outputType());
        }
        if (!after_) {
            return filter_->compute(read, target);
        }
        const device::Joint after = jointOfAfter(sources, target);
        filter_->compute(
            read, {after.standIn(target.area().size(), filter_->outputType()), target.origin});
    }

private:
    [[nodiscard]] const Operation& last() const { return after_ ? *after_ : *filter_; }

    [[nodiscard]] int inAfter(int source) const {
        const int other = source - filterSources_;
        return other < filtered_ ? other : other + 1;
    }

    [[nodiscard]] device::Joint jointOfAfter(const Sources<device::Image>& sources,
                                             const Target<device::Image>& target) const {
        const FusedProgram& program = after_->program();
        const int count = static_cast<int>(sources.size());
        const Range tables(program.formula.firstTable() - 1, count - filterSources_);
        device::Joint joint{
            program.after->program(), &after_->parameters(), {}, tables, filtered_, target.origin,
            program.constants};
        for (int i = filterSources_; i < count; ++i) {
            joint.images.push_back(access(i) == Access::TABLE ? sources[i].pixels
                                                              : sources[i].part(target.area()));
        }
        joint.images.push_back(target.pixels);
        joint.images.insert(joint.images.end(), target.further.begin(), target.further.end());
        return joint;
    }

    template <class Image>
    void computeApart(const Sources<Image>& sources, const Target<Image>& target) const {
        Sequence passes{static_cast<int>(sources.size())};
        std::vector<int> images(sources.size());
        std::iota(images.begin(), images.end(), 0);
        images.front() = before_ ? passes.add(before_, {0}) : 0;
        const int result = passes.add(filter_, {images.begin(), images.begin() + filterSources_});
        if (after_) {
            images.erase(images.begin(), images.begin() + filterSources_);
            images.insert(images.begin() + filtered_, result);
            passes.add(after_, std::move(images));
        }
        const Targets<Image> targets = targetsOf(target);
        passes.results.resize(targets.size());
        std::iota(passes.results.begin(), passes.results.end(), after_ ? result + 1 : result);
        std::vector<Shape> shapes;
        for (const Source<Image>& source : sources) {
            shapes.push_back({source.whole, source.pixels.type()});
        }
        Job(std::move(passes), std::move(shapes), sources.front().border).compute(sources, targets);
    }

    std::shared_ptr<const Fused> before_;
    std::shared_ptr<const Operation> filter_;
    std::shared_ptr<const Fused> after_;
    int filterSources_;
    int filtered_;
    Size source_;
};

const Pass& passOf(const Sequence& sequence, int image) {
    return sequence.passes[image - sequence.inputs];
}

std::shared_ptr<const Fused> formulaOf(const Sequence& sequence, int image) {
    return image < sequence.inputs
               ? nullptr
               : std::dynamic_pointer_cast<const Fused>(passOf(sequence, image).operation);
}

int placeOf(int source, const Pass& reader) {
    return static_cast<int>(std::find(reader.sources.begin(), reader.sources.end(), source) -
                            reader.sources.begin());
}

/// For each image the pass that reads it, if it is read just once and is no result.
std::vector<int> onlyReaders(const Sequence& sequence) {
    std::vector<int> readers(sequence.lastImage() + 1, NONE);
    std::vector<int> reads(readers.size());
    for (const int result : sequence.results) {
        ++reads[result];
    }
    for (int image = sequence.inputs; image <= sequence.lastImage(); ++image) {
        if (const Pass& pass = passOf(sequence, image); pass.output == 0) {
            for (const int source : pass.sources) {
                readers[source] = ++reads[source] == 1 ? image : NONE;
            }
        }
    }
    return readers;
}

bool canFollow(const Fused& formula, int source, const Operation& filter) {
    const Formula& code = formula.program().formula;
    const bool needsPixels = code.channelsOf(filter.outputType()) == 3;
    return formula.program().after && source < code.firstTable() &&
           filter.joints().after >= (needsPixels ? Joints::PIXELS : Joints::SAMPLES);
}

}  // namespace

std::vector<Joining> findJoinings(const Sequence& apart) {
    const std::vector<int> readers = onlyReaders(apart);
    std::vector<bool> isTaken(readers.size());
    std::vector<Joining> joinings;
    for (int image = apart.inputs; image <= apart.lastImage(); ++image) {
        const Pass& pass = passOf(apart, image);
        Joining joining{NONE, image, NONE};
        const int source = pass.sources.front();
        if (const auto before = formulaOf(apart, source);
            before && before->program().before && readers[source] == image && !isTaken[source] &&
            pass.operation->joints().before) {
            joining.before = source;
        }
        const int reader = readers[image];
        if (const auto after = formulaOf(apart, reader);
            after && !isTaken[reader] &&
            canFollow(*after, placeOf(image, passOf(apart, reader)), *pass.operation)) {
            joining.after = reader;
            isTaken[reader] = true;
        }
        if (joining.before != NONE || joining.after != NONE) {
            joinings.push_back(joining);
        }
    }
    return joinings;
}

Sequence withJoinings(Sequence apart, std::vector<Size> sizes) {
    if (apart.passes.size() == 1) {
        return apart;
    }
    for (const Pass& pass : apart.passes) {
        sizes.push_back(pass.operation->outputSize(sizes[pass.sources.front()]));
    }
    // A joined operation takes the place of its last part, where all its sources are ready.
    std::vector<bool> isGone(apart.lastImage() + 1);
    for (const auto [before, filter, after] : findJoinings(apart)) {
        std::vector<int> sources = passOf(apart, filter).sources;
        int filtered = 0;
        if (before != NONE) {
            sources.front() = passOf(apart, before).sources.front();
            isGone[before] = true;
        }
        if (after != NONE) {
            const std::vector<int>& own = passOf(apart, after).sources;
            filtered = placeOf(filter, passOf(apart, after));
            std::remove_copy(own.begin(), own.end(), std::back_inserter(sources), filter);
            isGone[filter] = true;
        }
        const auto joined =
            std::make_shared<Joined>(formulaOf(apart, before), passOf(apart, filter),
                                     formulaOf(apart, after), filtered, sizes[sources.front()]);
        const int first = std::max(filter, after) - apart.inputs;
        for (int output = 0; output <= static_cast<int>(joined->furtherTypes().size()); ++output) {
            apart.passes[first + output] = {joined, sources, output};
        }
    }
    Sequence sequence{apart.inputs};
    std::vector<int> renumbered(isGone.size());
    for (int image = 0; image <= apart.lastImage(); ++image) {
        renumbered[image] = image < apart.inputs || isGone[image]
                                ? image
                                : sequence.add(passOf(apart, image), renumbered);
    }
    for (const int result : apart.results) {
        sequence.results.push_back(renumbered[result]);
    }
    return sequence;
}

}  // namespace cv::oclfilters

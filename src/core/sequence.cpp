#include "core/sequence.hpp"

#include <numeric>

namespace cv::oclfilters {

Sequence Sequence::of(std::shared_ptr<const Operation> operation, int inputs) {
    std::vector<int> sources(inputs);
    std::iota(sources.begin(), sources.end(), 0);
    Sequence sequence{inputs};
    sequence.add(std::move(operation), std::move(sources));
    return sequence;
}

int Sequence::add(std::shared_ptr<const Operation> operation, std::vector<int> sources) {
    const auto further = static_cast<int>(operation->furtherTypes().size());
    passes.push_back({std::move(operation), std::move(sources)});
    for (int output = 1; output <= further; ++output) {
        passes.push_back({passes.back().operation, passes.back().sources, output});
    }
    return lastImage();
}

int Sequence::add(Pass pass, const std::vector<int>& renumbered) {
    for (int& source : pass.sources) {
        source = renumbered[source];
    }
    passes.push_back(std::move(pass));
    return lastImage();
}

int Sequence::add(const Sequence& part, const std::vector<int>& sources) {
    const int shift = lastImage() + 1 - part.inputs;
    for (const Pass& pass : part.passes) {
        for (int& image : passes.emplace_back(pass).sources) {
            image = image < part.inputs ? sources[image] : image + shift;
        }
    }
    return lastImage();
}

bool Sequence::has(Access access) const {
    for (const Pass& pass : passes) {
        for (int i = 0; i < static_cast<int>(pass.sources.size()); ++i) {
            if (pass.operation->access(i) == access) {
                return true;
            }
        }
    }
    return false;
}

Size Sequence::reach() const {
    std::vector<Size> reaches(inputs);
    Size most;
    for (const Pass& pass : passes) {
        Size reach;
        for (int i = 0; i < static_cast<int>(pass.sources.size()); ++i) {
            const Point margin = -pass.operation->needs(i, {0, 0, 1, 1}).tl();
            reach = larger(reach, reaches[pass.sources[i]] + larger(margin, {}));
        }
        most = larger(most, reaches.emplace_back(reach));
    }
    return most;
}

Size Sequence::alignment() const {
    Size common(1, 1);
    for (const Pass& pass : passes) {
        const Size own = pass.operation->alignment();
        common = {std::lcm(common.width, own.width), std::lcm(common.height, own.height)};
    }
    return common;
}

}  // namespace cv::oclfilters

#include "model/description.hpp"

namespace runner {

std::vector<std::string> data_files(const Description& description) {
    std::vector<std::string> files;
    const auto add = [&](const ContentsSpec& contents) {
        if (contents.kind == ContentsKind::file) files.push_back(contents.at.text);
    };
    for (const BufferSpec& buffer : description.buffers) {
        add(buffer.init);
        add(buffer.expect);
    }
    for (const auto* steps : {&description.steps, &description.reference}) {
        for_each_step(*steps, [&](const StepSpec& step) { add(step.contents); });
    }
    return files;
}

}  // namespace runner

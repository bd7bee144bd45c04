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

LaunchProgram launch_program(const StepSpec& launch, const Description& description,
                             LaunchProgram of_job) {
    LaunchProgram program = std::move(of_job);
    if (launch.build_options) {
        program.options = *launch.build_options;
        program.include_root = description.folder;
    }
    if (!launch.source.empty()) {
        program.file = launch.source;
    } else if (program.file.empty()) {
        program.file = description.source;
        program.code = description.code;
    }
    return program;
}

}  // namespace runner

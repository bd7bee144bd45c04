#include "model/workload.hpp"

#include "text/text.hpp"

#include <algorithm>
#include <filesystem>

namespace runner {

const Parameter* Workload::parameter(std::string_view wanted) const {
    const auto found = std::ranges::find(parameters, wanted, &Parameter::name);
    return found == parameters.end() ? nullptr : &*found;
}

std::string Workload::identity() const {
    return match(
        kind, [](const PluginFile& file) { return file.path; },
        [](const DescriptionPtr& own) { return own->origin.identity; },
        [](const ProgramCommand& command) {
            return command.folder + " " + shell_command(command.words);
        });
}

Values Workload::with_defaults(Values asked) const {
    for (const Parameter& declared : parameters)
        asked.try_emplace(declared.name, declared.fallback);
    return asked;
}

std::string kernel_folder(const std::string& plugin_path) {
    return std::filesystem::path{plugin_path}.replace_extension(".kernels");
}

}  // namespace runner

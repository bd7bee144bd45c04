#include "capture/binaries.hpp"

#include "programs/build_options.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

/// Empty unless there is exactly one.
fs::path source_in_include_folders(const Unit& binary, const std::set<std::string>& kernels) {
    std::set<fs::path> found;
    for (const fs::path& folder : parse_build_options(binary.options).include_folders) {
        for (const fs::path& file : entries_of(binary.working_directory / folder)) {
            const auto is_there = [&](const std::string& kernel) {
                return defines_kernel(file, kernel);
            };
            if (file.extension() == ".cl" && is_file(file) &&
                std::ranges::all_of(kernels, is_there))
                found.insert(resolved_path(file));
        }
    }
    return found.size() == 1 ? *found.begin() : fs::path{};
}

std::string listed(const std::set<std::string>& kernels) {
    return one_line(joined({kernels.begin(), kernels.end()}));
}

}  // namespace

bool defines_kernel(const fs::path& source, const std::string& name) {
    return joined(split(read_data(source), " \t\r\n"), "").find("void" + name + "(") !=
           std::string::npos;
}

ProgramsByBinary programs_by_binary(const std::vector<Recording>& processes) {
    ProgramsByBinary known;
    for (const Recording& process : processes) {
        for (const auto& [number, program] : process.programs) {
            for (const std::string& binary : program.binaries) known.emplace(binary, program);
        }
    }
    return known;
}

std::vector<std::string> replace_binaries(Recording& recording, const ProgramsByBinary& known) {
    std::vector<std::string> notes;
    std::set<std::string> without_source;
    for (auto& [number, program] : recording.programs) {
        Unit& unit = program.units.front();
        if (unit.form != watch::Form::binary) continue;
        const std::string name = unit.file.filename();
        if (known.contains(name)) {
            program = known.at(name);
            continue;
        }
        std::set<std::string> kernels;
        for (const RecordedCommand& command : recording.commands) {
            if (command.program == number) kernels.insert(command.kernel);
        }
        program.binaries = {name};
        if (const fs::path source = source_in_include_folders(unit, kernels); !source.empty()) {
            notes.push_back(
                fmt::format("The program loaded {} as a binary; the source is taken from {}.",
                            listed(kernels), source.string()));
            unit.form = watch::Form::source;
            unit.file = source;
        } else {
            without_source.merge(kernels);
            unit.options.clear();
        }
    }
    if (!without_source.empty()) {
        notes.push_back(
            fmt::format("The program loaded {} as a binary, which runs only on this driver. To get "
                        "the source, turn the program's kernel cache off.",
                        listed(without_source)));
    }
    return notes;
}

}  // namespace runner

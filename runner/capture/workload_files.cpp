#include "capture/workload_files.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "capture/names.hpp"
#include "described/arguments.hpp"
#include "described/npy.hpp"
#include "json/json.hpp"
#include "programs/build_options.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

using watch::Entry;

/// What YAML, expressions and the loops would take for something else.
Names workload_names() {
    std::set<std::string> taken{"size", "i", "pi", "inf", "nan", "null", "Null", "NULL", "not"};
    taken.insert(loop_variables.begin(), loop_variables.end());
    return Names{taken};
}

std::string yaml_lines(const std::vector<Folded>& steps, const std::string& indent) {
    std::string text;
    for (const Folded& step : steps) {
        if (step.passes == 0) {
            text += fmt::format("{}- {}\n", indent, step.line);
            continue;
        }
        const std::string head =
            step.variable.empty() ? "" : fmt::format("for: {}\n{}  ", step.variable, indent);
        text += fmt::format("{0}- {1}count: {2}\n{0}  do:\n{3}", indent, head, step.passes,
                            yaml_lines(step.body, indent + "    "));
    }
    return text;
}

/// Moves each `-DNAME=123` out of the options, since as a define it can be tuned.
std::vector<std::string> take_defines(std::string& options) {
    const std::vector<std::string> words = option_words(options);
    std::vector<std::string> defines;
    std::vector<std::string> rest;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string word =
            words[i] == "-D" && i + 1 < words.size() ? "-D" + words[++i] : words[i];
        const std::vector<std::string> sides =
            split(word.substr(std::min<std::size_t>(2, word.size())), "=");
        const bool movable =
            word.starts_with("-D") && sides.size() == 2 && is_identifier(sides[0]) &&
            lower_case(sides[0]) != "null" && sides[1].size() < 10 &&
            sides[1] == std::to_string(std::strtol(sides[1].c_str(), nullptr, 10)) &&
            options.find(sides[0] + "=") == options.rfind(sides[0] + "=");
        (movable ? defines : rest).push_back(movable ? sides[0] + ": " + sides[1] : word);
    }
    options = joined(rest, " ");
    return defines;
}

class WorkloadWriter {
public:
    WorkloadWriter(Recording& recording, fs::path folder)
        : recording_{&recording}, folder_{std::move(folder)} {
        name_buffers(recording, names_, "_whole");
        std::map<std::uint64_t, std::uint64_t> launches;
        for (const RecordedCommand& command : recording.commands)
            launches[command.program] += command.is_launch() ? 1 : 0;
        main_ = std::ranges::max_element(launches, {}, [](const auto& entry) {
                    return entry.second;
                })->first;
    }

    std::string text() {
        std::vector<StepText> lines;
        lines.reserve(recording_->commands.size());
        const std::string wholes = buffer_lines();
        for (const RecordedCommand& command : recording_->commands) lines.push_back(step(command));

        const RecordedProgram& program = recording_->programs.at(main_);
        std::string options = program.units.front().options;
        const bool is_alone = recording_->programs.size() == 1 && program.units.size() == 1 &&
                              program.units.front().form == watch::Form::source;
        const std::vector<std::string> defines =
            is_alone ? take_defines(options) : std::vector<std::string>{};
        std::string text = expects_ ? "" : "verify: none\n";
        if (!options.empty()) text += "build_options: " + json_text(options) + "\n";
        text += "workload:\n  source: " + program.units.front().file.string() + "\n";
        if (!defines.empty()) text += "  defines: {" + joined(defines) + "}\n";
        if (!wholes.empty()) text += "  buffers:\n" + wholes + part_lines_;
        text += "  steps:\n";
        for (const std::string& signature : signatures_)
            text += "    # " + one_line(signature) + "\n";
        return text + yaml_lines(fold(lines), "    ");
    }

private:
    struct Named {
        std::string name;
        ElementType type;
    };

    std::string buffer_lines() {
        const auto& buffers = recording_->buffers;
        const bool any_changed =
            std::ranges::any_of(buffers, [](const auto& entry) { return entry.second.changed; });
        std::string text;
        for (const auto& [number, buffer] : buffers) {
            const Named& named = named_[{number, 0, buffer.bytes}] = {buffer.name, buffer.type};
            text += fmt::format("    {}: {{type: {}, count: {}, init: {}", buffer.name,
                                buffer.type.name(), buffer.bytes / buffer.type.bytes(),
                                data(named, "", read_data(buffer.first)));
            if ((buffer.changed || !any_changed) && is_file(buffer.last)) {
                text += ", expect: " + data(named, "_expected", read_data(buffer.last));
                expects_ = true;
            }
            text += "}\n";
        }
        return text;
    }

    /// Equal contents share a file, so that a loop's passes look alike.
    std::string data(const Named& of, const std::string& suffix, std::string bytes) {
        const auto [entry, fresh] =
            files_.try_emplace({of.name + suffix, std::hash<std::string>{}(bytes)});
        if (fresh) {
            entry->second = "data/" + file_names_.fresh(of.name + suffix) + ".npy";
            make_folder(folder_ / "data");
            save_array({folder_ / entry->second, own_file},
                       {of.type, bytes.size() / of.type.bytes(),
                        reinterpret_cast<std::byte*>(bytes.data())});
        }
        return "{file: " + entry->second + "}";
    }

    /// A region that is not a whole buffer is declared as a part.
    const Named& named(const Region& region, const KernelParameter& parameter = {}) {
        const auto [entry, fresh] = named_.try_emplace(region);
        if (!fresh) return entry->second;
        const RecordedBuffer& whole = recording_->buffers.at(region.buffer);
        Named& part = entry->second = {
            names_.fresh(parameter.name.empty() ? whole.name + "_part" : parameter.name),
            fitting_type(element_type_named(parameter.type).value_or(whole.type), region)};
        part_lines_ += fmt::format("    {}: {{type: {}, count: {}, part_of: {}, offset: {}}}\n",
                                   part.name, part.type.name(), region.bytes / part.type.bytes(),
                                   whole.name, region.offset);
        return part;
    }

    StepText step(const RecordedCommand& command) {
        if (command.is_launch()) return launch(command);
        StepText line;
        const Named& target = named(command.region);
        if (command.kind == Entry::copy)
            return line << "{copy: {from: " << named(command.source).name << ", to: " << target.name
                        << "}}";
        std::string bytes =
            command.kind == Entry::write ? read_data(command.file) : command.pattern;
        while (bytes.size() < command.region.bytes) bytes += bytes;
        bytes.resize(command.region.bytes);
        const std::size_t scalar = target.type.scalar_bytes();
        // One value is written as such, so that a counter can become a loop's variable.
        const bool is_one_value = (command.kind == Entry::fill || bytes.size() <= 16) &&
                                  std::string_view{bytes}.substr(scalar) ==
                                      std::string_view{bytes}.substr(0, bytes.size() - scalar);
        line << (command.kind == Entry::fill && is_one_value ? "{fill: {" : "{write: {")
             << target.name << ": ";
        if (is_one_value && add_scalar(line, target.type, bytes.substr(0, scalar)))
            return line << "}}";
        return StepText{} << "{write: {" << target.name << ": " << data(target, "", bytes) << "}}";
    }

    StepText launch(const RecordedCommand& command) {
        if (const Signature* signature = recording_->signature(command))
            signatures_.insert(signature_text(*signature));
        StepText line;
        line << "{launch: " << command.kernel << ", args: [";
        for (std::size_t i = 0; i < command.arguments.size(); ++i)
            add_argument(line << (i == 0 ? "" : ", "), command.arguments[i],
                         recording_->parameter(command, i));
        line << "]";
        for (const auto& [key, extents] : {std::pair{", global: ", &command.global},
                                           {", local: ", &command.local},
                                           {", offset: ", &command.offset}}) {
            if (extents->size() == 1) line << key << *extents;
            if (extents->size() > 1) line << key << "[" << *extents << "]";
        }
        const std::vector<Unit>& units = recording_->programs.at(command.program).units;
        const auto source = [](const Unit& unit) {
            return fmt::format("source: {}, build_options: {}", unit.file.string(),
                               json_text(unit.options));
        };
        if (command.program != main_) line << ", " << source(units.front());
        for (std::size_t i = 1; i < units.size(); ++i)
            line << (i == 1 ? ", link: [{" : ", {") << source(units[i])
                 << (i + 1 == units.size() ? "}]" : "}");
        return line << "}";
    }

    void add_argument(StepText& line, const RecordedArgument& argument,
                      const KernelParameter& parameter) {
        const std::optional<ElementType> type = element_type_named(parameter.type);
        if (argument.is_memory()) {
            const Named& buffer = named(argument.region, parameter);
            const bool fits = !type || type->scalar_bytes() == 1 ||
                              type->with_sign(true).scalar == buffer.type.with_sign(true).scalar;
            line << (fits ? buffer.name : "{buffer: " + buffer.name + "}");
        } else if (parameter.passing == Passing::buffer) {
            line << "null";
        } else if (argument.passed == watch::Passed::local) {
            line << "{local: " << static_cast<std::int64_t>(argument.region.bytes) << "}";
        } else if (!type || type->bytes() != argument.value.size() ||
                   !add_value(line, *type, argument.value)) {
            line << fmt::format("{{bytes: \"{:02x}\"}}",
                                fmt::join(std::as_bytes(std::span{argument.value}), ""));
        }
    }

    static bool add_value(StepText& line, ElementType type, const std::string& bytes) {
        StepText longer = line;
        if (type.lanes > 1) longer << "{" << type.name() << ": [";
        for (std::size_t lane = 0; lane < type.lanes; ++lane) {
            const std::size_t size = type.scalar_bytes();
            if (!add_scalar(longer << (lane == 0 ? "" : ", "), type,
                            bytes.substr(lane * size, size)))
                return false;
        }
        line = longer << (type.lanes > 1 ? "]}" : "");
        return true;
    }

    Recording* recording_;
    fs::path folder_;
    Names names_ = workload_names();
    Names file_names_;
    std::uint64_t main_ = 0;  ///< The program that is launched most, and is the workload's own.
    bool expects_ = false;
    std::map<Region, Named> named_;
    std::string part_lines_;
    std::set<std::string> signatures_;
    std::map<std::pair<std::string, std::size_t>, std::string> files_;
};

}  // namespace

void keep_what_launches_see(Recording& recording) {
    std::set<std::uint64_t> seen_later;
    std::vector<RecordedCommand> kept;
    for (RecordedCommand& command : std::views::reverse(recording.commands)) {
        const bool by_host = command.kind == Entry::write || command.kind == Entry::fill;
        if (by_host && !seen_later.contains(command.region.buffer)) continue;
        for (const Region& region : command.regions()) seen_later.insert(region.buffer);
        kept.push_back(std::move(command));
    }
    std::ranges::reverse(kept);
    recording.commands = std::move(kept);
    recording.unlaunched = 0;
    recording.drop_unused();
}

std::string write_workload(Recording& recording, const fs::path& folder, const std::string& name,
                           const std::vector<std::string>& remarks) {
    std::string text;
    for (const std::string& remark : remarks) text += "# " + one_line(remark) + "\n";
    return text + "name: " + Names{}.fresh(name) + "\n" + WorkloadWriter{recording, folder}.text();
}

}  // namespace runner

#include "capture/workload_files.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "capture/captured_data.hpp"
#include "capture/folding.hpp"
#include "capture/names.hpp"
#include "capture/step_folding.hpp"
#include "described/arguments.hpp"
#include "programs/build_options.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

using watch::Entry;

/// What YAML, expressions and the loops would take for something else.
Names workload_names() {
    std::set<std::string> taken{"size", "i",    "pi",  "inf", "nan", "null",
                                "Null", "NULL", "not", "and", "or"};
    taken.insert(loop_variables.begin(), loop_variables.end());
    return Names{taken};
}

Formulas as_formulas(const std::vector<std::int64_t>& numbers) {
    Formulas formulas;
    for (const std::int64_t number : numbers) formulas.push_back({std::to_string(number)});
    return formulas;
}

/// Without the numbers at its end that say nothing.
Formulas as_formulas(std::span<const std::size_t> numbers, std::size_t usual) {
    while (!numbers.empty() && numbers.back() == usual) numbers = numbers.first(numbers.size() - 1);
    return as_formulas(std::vector<std::int64_t>{numbers.begin(), numbers.end()});
}

memory::Image image_spec(const ImageShape& shape) {
    const auto given = [](std::uint64_t number) {
        return Written{number == 0 ? "" : std::to_string(number)};
    };
    return {as_formulas(std::array{shape.width, shape.height, shape.depth}, 0),
            std::string{row_with_code(channel_orders, shape.order)->name},
            given(shape.layers),
            {},
            given(shape.row_pitch)};
}

argument::Sampler sampler_spec(const SamplerState& state) {
    return {argument::Sampler::filters.at(state.filter - SamplerState::first_filter),
            argument::Sampler::addresses.at(state.address - SamplerState::first_address),
            state.normalized != 0};
}

bool is_ragged(const RecordedCommand& launch) {
    return !launch.local.empty() && !std::ranges::equal(launch.global, launch.local,
                                                        [](std::int64_t all, std::int64_t group) {
                                                            return group == 0 || all % group == 0;
                                                        });
}

/// Whether a buffer of 3-vectors has anything in the gaps between them.
bool fills_gaps(ElementType type, std::string_view bytes) {
    for (std::size_t at = 3 * type.scalar_bytes(); at < bytes.size(); at += type.bytes()) {
        if (bytes.substr(at, type.scalar_bytes()).find_first_not_of('\0') != std::string::npos)
            return true;
    }
    return false;
}

/// Moves each `-DNAME=123` out of the options, since as a define it can be tuned.
std::vector<DefineSpec> take_defines(std::string& options) {
    const std::vector<std::string> words = option_words(options);
    std::vector<DefineSpec> defines;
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
        if (movable) defines.push_back({{sides[0]}, {sides[1]}});
        if (!movable) rest.push_back(word);
    }
    options = joined(rest, " ");
    return defines;
}

bool share_an_element(std::string_view one, std::string_view other, std::size_t each) {
    for (std::size_t at = 0; at < one.size(); at += each) {
        if (one.substr(at, each) == other.substr(at, each)) return true;
    }
    return false;
}

class Describer {
public:
    Describer(Recording& recording, fs::path folder)
        : recording_{&recording}, data_{std::move(folder)} {
        name_buffers(recording, names_, "_whole");
        // A kernel may read the gaps through a cast.
        const auto keep_gaps = [](RecordedBuffer& buffer, const fs::path& file) {
            if (buffer.type.lanes == 3 && fills_gaps(buffer.type, read_data(file)))
                buffer.type.lanes = 4;
        };
        for (auto& [number, buffer] : recording.buffers) keep_gaps(buffer, buffer.first);
        for (const RecordedCommand& command : recording.commands) {
            if (command.kind == Entry::write)
                keep_gaps(recording.buffers.at(command.region.buffer), command.file);
        }
        std::map<std::uint64_t, std::uint64_t> launches;
        for (const RecordedCommand& command : recording.commands)
            launches[command.program] += command.is_launch() ? 1 : 0;
        main_ = std::ranges::max_element(launches, {}, [](const auto& entry) {
                    return entry.second;
                })->first;
    }

    CapturedJob job() {
        add_buffers();
        std::vector<StepSpec> steps;
        steps.reserve(recording_->commands.size());
        for (const RecordedCommand& command : recording_->commands)
            steps.push_back(step_for(command));
        workload_.steps = folded_into_loops(steps);

        const RecordedProgram& program = recording_->programs.at(main_);
        std::string options = program.units.front().options;
        const bool is_alone = recording_->programs.size() == 1 && program.units.size() == 1 &&
                              program.units.front().form == watch::Form::source;
        if (is_alone) workload_.defines = take_defines(options);
        workload_.source = program.units.front().file;
        workload_.source_options = options;
        return {workload_, {signatures_.begin(), signatures_.end()}, likely_outputs()};
    }

private:
    struct Named {
        std::string name;
        ElementType type;
    };

    void add_buffers() {
        const auto& buffers = recording_->buffers;
        const bool any_changed =
            std::ranges::any_of(buffers, [](const auto& entry) { return entry.second.changed; });
        for (const auto& [number, buffer] : buffers) {
            const Named& named = named_[{number, 0, buffer.bytes}] = {buffer.name, buffer.type};
            BufferSpec& spec = add_buffer(named, buffer.bytes);
            if (buffer.storage == Storage::svm) spec.memory = memory::Svm{};
            if (buffer.image) make_image(spec, buffer.image);
            spec.init = data_.contents(buffer.name, buffer.type, read_data(buffer.first));
            if ((buffer.changed || !any_changed) && is_file(buffer.last))
                expect_at_the_end(spec, buffer);
        }
    }

    static memory::Image& make_image(BufferSpec& spec, const ImageShape& shape) {
        spec.type = {std::string{row_with_code(channel_types, shape.channel_type)->name}};
        spec.count = {};
        return spec.memory.emplace<memory::Image>(image_spec(shape));
    }

    void expect_at_the_end(BufferSpec& spec, const RecordedBuffer& buffer) {
        std::string last = read_data(buffer.last);
        add_tolerance(spec, buffer.type, last);
        spec.expect = data_.contents(buffer.name + "_expected", buffer.type, std::move(last));
    }

    BufferSpec& spec_of(const std::string& name) {
        return *std::ranges::find(workload_.buffers, Written{name}, &BufferSpec::name);
    }

    /// The first that is expected of the whole buffer.
    [[nodiscard]] fs::path first_result(std::uint64_t number, const RecordedBuffer& buffer) const {
        const auto read =
            std::ranges::find_if(recording_->commands, [&](const RecordedCommand& command) {
                return command.kind == Entry::read &&
                       command.region == Region{number, 0, buffer.bytes};
            });
        return read == recording_->commands.end() ? buffer.last : read->file;
    }

    std::vector<BufferSpec> likely_outputs() {
        std::set<std::uint64_t> met;
        std::vector<BufferSpec> outputs;
        for (const RecordedCommand& command : recording_->commands) {
            for (std::size_t i = 0; i < command.arguments.size(); ++i) {
                const std::uint64_t number = command.arguments[i].region.buffer;
                if (number == 0 || !met.insert(number).second ||
                    recording_->parameter(command, i).is_const)
                    continue;
                const RecordedBuffer& buffer = recording_->buffers.at(number);
                if (!is_file(buffer.last) ||
                    !share_an_element(read_data(buffer.first),
                                      read_data(first_result(number, buffer)), buffer.type.bytes()))
                    continue;
                BufferSpec& output = outputs.emplace_back(spec_of(buffer.name));
                output.init.reset();
                if (!output.expect) expect_at_the_end(output, buffer);
            }
            for (const Region& region : command.regions()) met.insert(region.buffer);
        }
        return outputs;
    }

    BufferSpec& add_buffer(const Named& named, std::uint64_t bytes) {
        return workload_.buffers.emplace_back(BufferSpec{
            {named.name}, {named.type.name()}, {std::to_string(bytes / named.type.bytes())}});
    }

    const std::string& view(const RecordedArgument& given, const KernelParameter& parameter) {
        const auto [entry, fresh] = views_.try_emplace({given.region, given.value});
        if (!fresh) return entry->second;
        const std::string under = named(given.region).name;
        entry->second = names_.fresh(parameter.name.empty() ? under + "_view" : parameter.name);
        make_image(add_buffer({entry->second, {}}, 0), plain_value<ImageShape>(given.value))
            .over = {under};
        return entry->second;
    }

    step::Copy copy(const RecordedCommand& command) {
        step::Copy made{{named(command.source).name}, {named(command.region).name}};
        if (!command.box) return made;
        const auto& [from, to, region] = *command.box;
        made.region = as_formulas(region, 1);
        if (made.region.empty()) made.region = {{"1"}};
        made.from_origin = as_formulas(from.origin, 0);
        made.to_origin = as_formulas(to.origin, 0);
        made.from_pitch = as_formulas(from.pitch, 0);
        made.to_pitch = as_formulas(to.pitch, 0);
        return made;
    }

    /// A region that is not a whole buffer is declared as a part.
    const Named& named(const Region& region, const KernelParameter& parameter = {}) {
        const auto [entry, fresh] = named_.try_emplace(region);
        if (!fresh) return entry->second;
        const RecordedBuffer& whole = recording_->buffers.at(region.buffer);
        const ElementType type =
            whole.is_mixed ? whole.type : element_type_named(parameter.type).value_or(whole.type);
        Named& part = entry->second = {
            names_.fresh(parameter.name.empty() ? whole.name + "_part" : parameter.name),
            fitting_type(type, region)};
        add_buffer(part, region.bytes).memory =
            memory::Part{{whole.name}, {std::to_string(region.offset)}};
        return part;
    }

    StepSpec step_for(const RecordedCommand& command) {
        if (command.is_launch()) return {launch(command)};
        if (command.kind == Entry::copy) return {copy(command)};
        const auto& [name, type] = named(command.region);
        std::string bytes = command.kind == Entry::fill ? command.pattern : read_data(command.file);
        while (bytes.size() < command.region.bytes) bytes += bytes;
        bytes.resize(command.region.bytes);
        if (command.kind == Entry::read) {
            add_tolerance(spec_of(name), type, bytes);
            return {step::Expect{{name}, data_.contents(name + "_expected", type, bytes)}};
        }
        if (const Formulas value = only_value(type, bytes);
            command.kind == Entry::fill && !value.empty())
            return {step::Fill{{name}, value}};
        return {step::Write{{name}, data_.contents(name, type, bytes)}};
    }

    step::Launch launch(const RecordedCommand& command) {
        // Of a binary, a driver may give only the number of parameters.
        if (const Signature* signature = recording_->signature(command);
            signature != nullptr && std::ranges::count(signature->parameters, Passing::unknown,
                                                       &KernelParameter::passing) == 0)
            signatures_.insert(signature_text(*signature));
        step::Launch made{{command.kernel},
                          {},
                          as_formulas(command.global),
                          as_formulas(command.local),
                          as_formulas(command.offset)};
        for (std::size_t i = 0; i < command.arguments.size(); ++i)
            made.arguments.push_back(
                argument_for(command.arguments[i], recording_->parameter(command, i)));
        const std::vector<Unit>& units = recording_->programs.at(command.program).units;
        if (command.program != main_) {
            made.source = units.front().file;
            made.source_options = units.front().options;
        }
        for (const Unit& unit : std::span{units}.subspan(1))
            made.link.push_back({unit.file, unit.options, true});
        made.ragged = is_ragged(command);
        return made;
    }

    ArgumentSpec argument_for(const RecordedArgument& given, const KernelParameter& parameter) {
        const std::optional<ElementType> type = element_type_named(parameter.type);
        if (given.passed == watch::Passed::sampler)
            return {sampler_spec(plain_value<SamplerState>(given.value))};
        if (given.passed == watch::Passed::view)
            return {argument::Bare{{Written{view(given, parameter)}}}};
        if (given.is_memory()) {
            const Named& buffer = named(given.region, parameter);
            if (given.passed == watch::Passed::pointer && given.value != "0")
                return {argument::Buffer{{buffer.name}, {given.value}}};
            const bool fits = !type || type->scalar_bytes() == 1 ||
                              type->with_sign(true).scalar == buffer.type.with_sign(true).scalar;
            return fits ? ArgumentSpec{argument::Bare{{Written{buffer.name}}}}
                        : ArgumentSpec{argument::Buffer{{buffer.name}}};
        }
        if (parameter.passing == Passing::buffer &&
            given.value.find_first_not_of('\0') == std::string::npos)
            return {argument::Null{}};
        if (given.passed == watch::Passed::local)
            return {argument::Local{{std::to_string(given.region.bytes)}}};
        const Formulas lanes =
            type && type->bytes() == given.value.size() ? lanes_of(*type, given.value) : Formulas{};
        if (lanes.size() == 1) return {argument::Bare{lanes}};
        if (lanes.size() > 1) return {argument::Typed{{type.value().name()}, lanes}};
        return {argument::Bytes{
            {fmt::format("{:02x}", fmt::join(std::as_bytes(std::span{given.value}), ""))}}};
    }

    Recording* recording_;
    CapturedData data_;
    Names names_ = workload_names();
    std::uint64_t main_ = 0;  ///< The program that is launched most, and is the workload's own.
    Description workload_;
    std::map<Region, Named> named_;

    std::set<std::string> signatures_;
    std::map<std::pair<Region, std::string>, std::string> views_;
};

}  // namespace

CapturedJob describe_recording(Recording& recording, const fs::path& folder) {
    return Describer{recording, folder}.job();
}

}  // namespace runner

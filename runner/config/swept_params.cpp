#include "config/swept_params.hpp"

#include "config/conditions.hpp"
#include "config/kernel_text.hpp"
#include "described/layout.hpp"
#include "described/names_used.hpp"
#include "formula/syntax.hpp"
#include "programs/build_options.hpp"
#include "programs/launch_programs.hpp"
#include "programs/source.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

using Positions = std::vector<std::uint32_t>;

Values params_at(const TuneSpec& tune, const Positions& positions) {
    Values params;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        if (tune.axes[i].setting == nullptr)
            params[tune.axes[i].name] = tune.axes[i].values[positions[i]];
    }
    return params;
}

/// Nothing if the case cannot be set up; its trial will say why.
std::optional<std::uint64_t> values_in(const std::string& buffer, const Case& test_case) {
    try {
        const Layout layout{*test_case.job->workload->description(), test_case.size,
                            test_case.params};
        const BufferShape& shape = layout.scope.buffers[layout.scope.buffer({buffer})];
        return shape.count * shape.type.lanes;
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// A count may name a param and stay the same, as a number of vectors does with their width.
void refuse_other_counts(const BufferSpec& buffer, const Case& test_case) {
    const Description& description = *test_case.job->workload->description();
    std::set<std::string> names = names_behind(buffer.count, description);
    names.merge(names_behind(buffer.type, description));
    const auto named = [&](Values params) {
        std::erase_if(params, [&](const auto& param) { return !names.contains(param.first); });
        return params;
    };
    if (named(untuned_values(*test_case.job).params).empty()) return;
    std::set<Values> seen;
    std::optional<std::pair<Values, std::uint64_t>> first;
    for_each_configuration(*test_case.job->tune, test_case, [&](const Positions& positions) {
        const Values params = params_at(*test_case.job->tune, positions);
        if (!seen.insert(named(params)).second) return true;
        const std::optional<std::uint64_t> values =
            values_in(buffer.name.text, with_values(test_case, {params, {}}));
        if (values && !first) first = {named(params), *values};
        if (!values || *values == first.value().second) return true;
        const Values own = named(params);
        const auto differing = std::ranges::mismatch(own, first.value().first).in1;
        buffer.name.refuse(
            "{0} cannot be tuned, since it changes the problem: {1} has {2} values with {0}={3}, "
            "and {4} with {0}={5}. "
            "List it under 'params' to measure each",
            differing->first, buffer.name.text, first.value().second,
            to_text(first.value().first.at(differing->first)), *values, to_text(differing->second));
    });
}

/// What is wrong with the define in one program, given as its files; "" if it can act there.
std::string idleness(const std::string& name, const std::vector<KernelText>& files,
                     const std::string& options) {
    const std::vector<std::string> words = option_words(replaced(options, "-D ", "-D"));
    if (std::ranges::any_of(words, [&](const std::string& word) {
            return word == "-D" + name || word.starts_with("-D" + name + "=");
        }))
        return "build_options define it too, and they win";
    if (std::ranges::any_of(files, [&](const KernelText& text) { return text.always_sets(name); }))
        return fmt::format(
            "the source sets it itself; put its #define between #ifndef {} and #endif", name);
    const bool is_used =
        std::ranges::any_of(files, [&](const KernelText& text) { return text.may_use(name); });
    return is_used || std::ranges::count(names_in(options), name) > 0 ? ""
                                                                      : "the source never reads it";
}

std::vector<Value> values_of(Key key, const Job& job, const Axes& axes) {
    std::vector<Value> values;
    if (axes.settings.contains(key.row)) values = axes.settings.at(key.row);
    for (const TunedAxis& axis : job.tune ? job.tune->axes : std::vector<TunedAxis>{}) {
        if (axis.setting == key.row) values = axis.values;
    }
    return values.empty() ? std::vector<Value>{""} : values;
}

/// The texts of each program that the job's steps may build, with its options.
std::vector<std::pair<std::vector<KernelText>, std::string>> programs_under_test(const Job& job,
                                                                                 const Axes& axes) {
    const Description& description = *job.workload->description();
    std::vector<SourceRequest> requests;
    for (const Value& kernel : values_of("kernel", job, axes)) {
        for (const Value& options : values_of("build_options", job, axes)) {
            for (const Value& edits : values_of("edits", job, axes)) {
                const LaunchProgram of_job{to_text(kernel), to_text(options),
                                           job.settings.text("include_root"), to_text(edits)};
                std::ranges::move(programs_of(description.steps, description, of_job),
                                  std::back_inserter(requests));
            }
        }
    }
    std::vector<std::pair<std::vector<KernelText>, std::string>> programs;
    for (const SourceRequest& request : requests) {
        if (is_compiled_path(request.file)) continue;
        std::vector<KernelText> files{KernelText{request.code}};
        const Source source = read_source(request);
        for (const fs::path& file : source.files) {
            if (request.code.empty() || file != request.file)
                files.emplace_back(read_file(source.stand_in(file)));
        }
        programs.emplace_back(std::move(files), request.options);
    }
    return programs;
}

/// "tile is tuned"; "" if nothing rests on the source's reading the define.
std::string what_varies_through(const DefineSpec& define, const Job& job, const Axes& axes) {
    Description without = *job.workload->description();
    std::erase(without.defines, define);
    // The value of another define may be this one's name.
    const bool is_passed_on =
        std::ranges::count(without.defines, define.name, &DefineSpec::value) > 0;
    if (is_passed_on && job.workload->parameter(define.name.text) == nullptr) return "";
    const std::set<std::string> names = names_behind(define.value, without);
    for (const TunedAxis& axis : job.tune ? job.tune->axes : std::vector<TunedAxis>{}) {
        if (axis.setting == nullptr && axis.values.size() > 1 && names.contains(axis.name))
            return axis.name + " is tuned";
    }
    for (const auto& [name, values] : axes.params) {
        if (values.size() > 1 && names.contains(name) && !names_used(without).all.contains(name))
            return name + " is swept";
    }
    return "";
}

}  // namespace

Values reference_params(const Case& test_case) {
    const TuneSpec& tune = *test_case.job->tuned_params;
    Values params;
    for (const TunedAxis& axis : tune.axes) params[axis.name] = axis.fallback.value();
    if (meets(tune.where, with_values(test_case, {params, {}}))) return params;
    for_each_configuration(tune, test_case, [&](const Positions& positions) {
        params = params_at(tune, positions);
        return false;
    });
    return params;
}

void refuse_tuning_the_problem(const Case& test_case) {
    if (!test_case.job->tune) return;
    const Description& description = *test_case.job->workload->description();
    for (const auto& [name, contents] : expected_contents(description)) {
        const auto buffer =
            std::ranges::find(description.buffers, Written{name}, &BufferSpec::name);
        // An `expect` step may be about what is particular to a configuration, such as partial
        // sums.
        const bool is_final =
            buffer != description.buffers.end() && buffer->expect && contents == &*buffer->expect;
        if (buffer == description.buffers.end() ||
            (!is_final && std::ranges::any_of(description.buffers, &BufferSpec::has_expect)))
            continue;
        refuse_other_counts(*buffer, test_case);
        const std::set<std::string> names = names_behind(*contents, description);
        for (const TunedAxis& axis : test_case.job->tune->axes) {
            if (axis.setting != nullptr || axis.values.size() < 2 || !names.contains(axis.name))
                continue;
            contents->at.refuse(
                "{} cannot be tuned, since it changes the problem: what is expected of {} depends "
                "on it. List it under 'params' to measure each",
                axis.name, name);
        }
    }
}

void refuse_idle_defines(const Job& job, const Axes& axes) {
    const Description* description = job.workload->description();
    if (description == nullptr || description->defines.empty()) return;
    std::optional<decltype(programs_under_test(job, axes))> programs;
    for (const DefineSpec& define : description->defines) {
        const std::string purpose = what_varies_through(define, job, axes);
        if (purpose.empty()) continue;
        try {
            if (!programs) programs = programs_under_test(job, axes);
        } catch (const Refusal&) {
            return;  // The case itself will report a source that cannot be read.
        }
        std::set<std::string> causes;
        for (const auto& [files, options] : *programs)
            causes.insert(idleness(define.name.text, files, options));
        if (causes.empty() || causes.contains("")) continue;
        define.name.refuse("the define {} has no effect, yet {} through it: {}", define.name.text,
                           purpose, *causes.begin());
    }
}

}  // namespace runner

#include "worker/bound_kernels.hpp"

#include "programs/launch_programs.hpp"
#include "text/text.hpp"
#include "text/units.hpp"
#include "worker/signatures.hpp"

#include <algorithm>

namespace runner {
namespace {

void add_float_names(const PassedValue& value, std::map<std::string, Scalar>& names) {
    for (const auto& [formula, scalar, offset] : value.slots) {
        const std::string& name = formula.written().text;
        if (!scalar || !ElementType{*scalar}.is_float() || !is_identifier(name) ||
            !formula.is_constant())
            continue;
        Scalar& widest = names.try_emplace(name, *scalar).first->second;
        if (ElementType{*scalar}.digits() > ElementType{widest}.digits()) widest = *scalar;
    }
}

}  // namespace

ProgramRequest program_of(const step::Launch& launch, const Layout& layout,
                          const Settings* settings) {
    const Description& description = layout.description;
    ProgramRequest request{.prelude = layout.prelude, .compiles = true};
    if (settings != nullptr) request = with_settings(request, *settings);
    LaunchProgram program = launch_program(
        launch, description, settings != nullptr ? program_asked_for(*settings) : LaunchProgram{});
    request.replacement = std::move(program.file);
    request.options = std::move(program.options);
    request.include_root = program.include_root;
    request.code = std::move(program.code);
    if (!request.code.empty()) request.code_line = description.origin.code_line;
    request.link = std::move(program.link);
    request.edits = program.edits;
    // The job's `build` is about the job's own kernel, and a module has no other way.
    const bool has_own_source = settings == nullptr || !launch.source.empty();
    if (has_own_source && request.build == Build::source && is_module_path(request.replacement))
        request.build = Build::spirv;
    return request;
}

BoundKernels::BoundKernels(Bench& bench, Layout& layout, bool under_test)
    : steps_{under_test ? &layout.steps : &layout.reference} {
    for_each_ready<ReadyLaunch>(*steps_, [&](ReadyLaunch& launch) {
        const step::Launch& spec = *launch.spec;
        const auto [entry, fresh] = programs_.try_emplace(
            {spec.source, spec.source_options, spec.build_options, spec.link});
        Built& built = entry->second;
        if (fresh) {
            const ProgramRequest request =
                program_of(spec, layout, under_test ? &bench.task().settings : nullptr);
            built.program = bench.program(request, under_test);
            built.signatures = read_signatures(bench.session(), request, built.program);
        }
        bind(launch, built, bench);
    });
}

void BoundKernels::bind(ReadyLaunch& launch, const Built& built, Bench& bench) {
    const Written& name = launch.spec->kernel;
    const auto signature = std::ranges::find(built.signatures, name.text, &Signature::kernel);
    if (signature == built.signatures.end()) {
        std::vector<std::string> names;
        std::ranges::transform(built.signatures, std::back_inserter(names), &Signature::kernel);
        name.refuse("{} lacks the kernel '{}'; it has {}", built.program.file, name.text,
                    names.empty() ? "none" : joined(names));
    }
    if (signature->parameters.size() != launch.arguments.size()) {
        name.refuse("{} takes {}, and the step passes {}", signature_text(*signature),
                    counted(signature->parameters.size(), "argument"), launch.arguments.size());
    }
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
        launch.arguments[i].fit(signature->parameters[i],
                                fmt::format("argument {} of {}", i + 1, name.text));
    bound_[&launch] = {bench.kernel(built.program, name.text),
                       fmt::format("{} {}", built.program.content_hash, name.text),
                       signature->required_group};
}

std::set<std::string> BoundKernels::identities() const {
    std::set<std::string> all;
    for (const auto& [launch, bound] : bound_) all.insert(bound.identity);
    return all;
}

std::map<std::string, Scalar> BoundKernels::names_passed_as_floats() const {
    std::map<std::string, Scalar> names;
    for_each_ready<ReadyLaunch>(*steps_, [&](const ReadyLaunch& launch) {
        for (const Argument& argument : launch.arguments) {
            if (const auto* value = std::get_if<PassedValue>(&argument.passed))
                add_float_names(*value, names);
        }
    });
    return names;
}

}  // namespace runner

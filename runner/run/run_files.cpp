#include "run/run_files.hpp"

#include "model/failure.hpp"
#include "profile/originals.hpp"
#include "programs/build_options.hpp"
#include "programs/source.hpp"
#include "system/digest.hpp"
#include "system/process.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

std::string readable(const Case& test_case, const std::string& input) {
    return test_case.job->inputs.contains(input) ? test_case.job->inputs.at(input) : input;
}

std::string kernels_key(const Case& test_case) {
    return joined({test_case.job->workload->identity(), test_case.axes.text("kernel"),
                   test_case.axes.text("build_options"), test_case.axes.text("edits"),
                   test_case.job->settings.text("include_root")},
                  "\n");
}

/// The case, and for a tuned one a case with each `kernel` and `build_options` that it may try.
std::vector<Case> with_each_program(const Case& test_case) {
    std::vector<Case> all{test_case};
    if (!test_case.job->tune) return all;
    for (const TunedAxis& axis : test_case.job->tune->axes) {
        if (axis.setting == nullptr || !axis.setting->has(trait::tuning)) continue;
        std::vector<Value> values = axis.values;
        if (axis.fallback) values.push_back(*axis.fallback);
        for (const Case& earlier : std::vector{all}) {
            for (const Value& value : values)
                all.emplace_back(earlier).axes.set(*axis.setting, value);
        }
    }
    return all;
}

}  // namespace

RunFiles::RunFiles(std::span<const Case> cases) {
    for (const Case& test_case : cases) {
        plugin_digest(*test_case.job->workload);
        if (const Device& device = *test_case.device;
            !device.driver_name.empty() && !watched_.contains(device.library))
            watched_[device.library] = {stamp_of(device.library), device.library_digest};
        for (const Case& variant : with_each_program(test_case)) {
            const auto [kernels, fresh] = kernels_.try_emplace(kernels_key(variant));
            if (fresh) kernels->second = read_kernels(variant);
        }
        for (const std::string& input : data_inputs(test_case)) {
            by_name_["input " + printable(test_case.job->file_label(input))].insert(
                watch(readable(test_case, input)));
        }
    }
}

const std::string& RunFiles::watch(const fs::path& file) {
    const auto [entry, fresh] = watched_.try_emplace(file);
    if (fresh) entry->second = {stamp_of(file), digest_of_file(file)};
    return entry->second.digest;
}

const std::string& RunFiles::plugin_digest(const Workload& workload) {
    const auto [entry, fresh] = plugins_.try_emplace(workload.identity());
    Group& group = entry->second;
    if (!fresh) return group.digest;
    if (workload.description()) return group.digest = workload.description()->origin.digest;
    if (const ProgramCommand* program = workload.program()) {
        group.files = {find_program(program->words.front(), program->folder)};
        return group.digest =
                   digest_of(shell_command(program->words) + watch(*group.files.begin()));
    }
    group.files = {workload.plugin_path()};
    watch(workload.plugin_path());
    Digest digest;
    digest.add(read_file(workload.plugin_path()));
    std::error_code no_kernels;
    const fs::recursive_directory_iterator entries{kernel_folder(workload.plugin_path()),
                                                   no_kernels};
    for (const fs::path& file : std::set<fs::path>{begin(entries), end(entries)}) {
        if (!is_file(file)) continue;
        watch(*group.files.insert(file).first);
        digest.add(file.filename().string()).add(read_file(file));
    }
    return group.digest = digest.hex();
}

RunFiles::Group RunFiles::read_program(const SourceRequest& request) {
    if (is_compiled_path(request.file)) return {watch(request.file), {request.file}};
    Source source = read_source(request);
    for (const auto& [file, edit] : source.edited) source.files.insert(edit);
    return {source.digest, std::move(source.files)};
}

RunFiles::Group RunFiles::read_described(const Description& description,
                                         const LaunchProgram& asked) {
    Group group;
    // Sorted, so that the order of their folders has no say.
    std::set<std::string> digests{description.origin.digest};
    std::vector<SourceRequest> requests = programs_of(description.steps, description, asked);
    std::ranges::move(programs_of(description.reference, description, {}),
                      std::back_inserter(requests));
    for (const SourceRequest& request : requests) {
        Group program = read_program(request);
        digests.insert(program.digest);
        group.files.merge(program.files);
    }
    std::string data;
    for (const std::string& file : data_files(description)) data += watch(file);
    group.digest = digest_of(joined({digests.begin(), digests.end()}) + data);
    return group;
}

RunFiles::Group RunFiles::read_kernels(const Case& test_case) {
    const Settings settings = test_case.settings();
    const std::string own = settings.text("kernel");
    SourceRequest request{own, settings.text("build_options"), settings.text("include_root"),
                          kernel_folder(test_case.job->workload->plugin_path())};
    Group group;
    try {
        if (const Description* description = test_case.job->workload->description()) {
            group = read_described(*description, program_asked_for(settings));
        } else if (test_case.job->workload->program()) {
            for (const EditedSource& source : edited_sources(settings.text("edits"))) {
                group.digest = digest_of(group.digest + source.text);
                group.files.insert(source.files.begin(), source.files.end());
            }
        } else if (!own.empty()) {
            group = read_program(request);
        } else if (!parse_build_options(request.options).include_folders.empty()) {
            // The plugin's kernels may take a header from there.
            for (const fs::path& file : entries_of(request.plugin_kernels)) {
                request.file = file;
                if (file.extension() == ".cl") group.files.merge(read_source(request).files);
            }
        }
    } catch (const Refusal& refusal) {
        // The case itself will report this.
        if (!own.empty()) group.digest = refusal.what();
    }
    const std::set<fs::path>& of_plugin = plugins_.at(test_case.job->workload->identity()).files;
    std::erase_if(group.files, [&](const fs::path& file) { return of_plugin.contains(file); });
    for (const fs::path& file : group.files) {
        by_name_["kernel " + printable(test_case.job->file_label(file))].insert(watch(file));
    }
    return group;
}

std::string RunFiles::kernel_digest(const Case& test_case) const {
    return kernels_.at(kernels_key(test_case)).digest;
}

TextMap RunFiles::digests() const {
    TextMap digests;
    for (const auto& [name, all] : by_name_) digests[name] = joined({all.begin(), all.end()}, " ");
    return digests;
}

void RunFiles::refuse_if_changed(const Case& test_case) {
    const auto check = [this](const fs::path& file) {
        Watched& watched = watched_.at(file);
        const std::string stamp = stamp_of(file);
        if (std::exchange(watched.stamp, stamp) == stamp) return;
        if (!stamp.empty() && digest_of_file(file) == watched.digest) return;
        throw Refusal{
            "{} has changed during the run, which therefore stops. The results so far are of the "
            "file as it was; with that back in place, --resume continues them",
            file.string()};
    };
    for (const fs::path& file : plugins_.at(test_case.job->workload->identity()).files) check(file);
    for (const Case& variant : with_each_program(test_case)) {
        for (const fs::path& file : kernels_.at(kernels_key(variant)).files) check(file);
    }
    for (const std::string& file : data_inputs(test_case)) check(readable(test_case, file));
    if (!test_case.device->driver_name.empty()) check(test_case.device->library);
}

}  // namespace runner

#include "supervisor/run_files.hpp"

#include "model/error.hpp"
#include "programs/build_options.hpp"
#include "programs/source.hpp"
#include "system/digest.hpp"
#include "text/text.hpp"

#include <sys/stat.h>

namespace runner {
namespace {

std::string stamp_of(const fs::path& file) {
    struct stat facts{};
    if (stat(file.c_str(), &facts) != 0) return "";
    return fmt::format("{} {} {} {}", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                       facts.st_ctim.tv_nsec);
}

std::string kernels_key(const Case& which) {
    return joined({which.job->plugin->path, which.axes.text("kernel"),
                   which.axes.text("build_options"), which.job->settings.text("include_root")},
                  "\n");
}

std::vector<std::string> inputs_of(const Case& which) {
    std::vector<std::string> inputs;
    for (const auto& [name, value] : which.params) {
        if (which.job->plugin->parameter(name)->type == ParameterType::input) {
            inputs.push_back(to_text(value));
        }
    }
    return inputs;
}

}  // namespace

RunFiles::RunFiles(std::span<const Case> cases) {
    for (const Case& which : cases) {
        plugin_digest(*which.job->plugin);
        const auto [kernels, fresh] = kernels_.try_emplace(kernels_key(which));
        if (fresh) kernels->second = read_kernels(which);
        for (const std::string& input : inputs_of(which)) {
            by_name_["input " + printable(which.job->file_label(input))].insert(watch(input));
        }
    }
}

const std::string& RunFiles::watch(const fs::path& file) {
    const auto [entry, fresh] = watched_.try_emplace(file);
    if (fresh) entry->second = {stamp_of(file), digest_of_file(file)};
    return entry->second.digest;
}

const std::string& RunFiles::plugin_digest(const Plugin& plugin) {
    const auto [entry, fresh] = plugins_.try_emplace(plugin.path);
    Group& group = entry->second;
    if (!fresh) return group.digest;
    group.files = {plugin.path};
    watch(plugin.path);
    Digest digest;
    digest.add(read_file(plugin.path));
    std::error_code no_kernels;
    const fs::recursive_directory_iterator entries{kernel_folder(plugin.path), no_kernels};
    for (const fs::path& file : std::set<fs::path>{begin(entries), end(entries)}) {
        if (!is_file(file)) continue;
        watch(*group.files.insert(file).first);
        digest.add(file.filename().string()).add(read_file(file));
    }
    return group.digest = digest.hex();
}

RunFiles::Group RunFiles::read_kernels(const Case& which) {
    const Settings settings = which.settings();
    const std::string own = settings.text("kernel");
    SourceRequest request{own, settings.text("build_options"), settings.text("include_root"),
                          kernel_folder(which.job->plugin->path)};
    Group group;
    try {
        if (is_module_path(own)) {
            group = {watch(own), {own}};
        } else if (!own.empty()) {
            Source source = read_source(request);
            group = {source.digest, std::move(source.files)};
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
    const std::set<fs::path>& of_plugin = plugins_.at(which.job->plugin->path).files;
    std::erase_if(group.files, [&](const fs::path& file) { return of_plugin.contains(file); });
    for (const fs::path& file : group.files) {
        by_name_["kernel " + printable(which.job->file_label(file))].insert(watch(file));
    }
    return group;
}

std::string RunFiles::kernel_digest(const Case& which) const {
    return kernels_.at(kernels_key(which)).digest;
}

TextMap RunFiles::digests() const {
    TextMap digests;
    for (const auto& [name, all] : by_name_) digests[name] = joined({all.begin(), all.end()}, " ");
    return digests;
}

void RunFiles::refuse_if_changed(const Case& which) {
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
    for (const fs::path& file : plugins_.at(which.job->plugin->path).files) check(file);
    for (const fs::path& file : kernels_.at(kernels_key(which)).files) check(file);
    for (const std::string& file : inputs_of(which)) check(file);
}

}  // namespace runner

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "config/device_selector.hpp"
#include "config/draft.hpp"
#include "model/judgement.hpp"
#include "programs/build_options.hpp"
#include "system/interrupt.hpp"
#include "system/output.hpp"
#include "text/text.hpp"
#include "tools/kernel_file.hpp"

#include <set>

namespace runner {
namespace {

std::string checked_plugin_name(const std::string& typed) {
    std::string name = folded(typed);
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789_";
    if (name.empty() || allowed.find(name.front()) >= allowed.find('0') ||
        name.find_first_not_of(allowed) != std::string::npos) {
        throw Refusal{
            "'{}' cannot name a plugin: begin with a letter, then use letters, digits "
            "and '_'",
            typed};
    }
    const std::set<std::string> cmake_targets{"all",           "clean",       "help",
                                              "install",       "preinstall",  "edit_cache",
                                              "rebuild_cache", "clrunner_sdk"};
    if (cmake_targets.contains(name)) {
        throw Refusal{"'{}' cannot name a plugin: CMake has a target of that name", typed};
    }
    if (is_file(shipped_plugin_folder() / (name + ".so"))) {
        throw Refusal{"the name '{}' is already in use by a shipped plugin", name};
    }
    return name;
}

int write_project(const std::string& folder) {
    const std::string name = checked_plugin_name(folder);
    if (fs::symlink_status(folder).type() != fs::file_type::not_found) {
        throw Refusal{"{} already exists; nothing was written", folder};
    }
    const OutputFolder output{folder};
    for (const fs::path& file : entries_of(data_folder() / "template")) {
        write_file(output.draft() / replaced(file.filename().string(), "vector_add", name),
                   replaced(read_file(file), "vector_add", name), own_file);
    }
    output.commit();
    print_result(fmt::format(
        "Wrote {0}/. To build it, run it from source and from SPIR-V, and check it:\n\n"
        "  cmake -S {0} -B {0}/build -DCMAKE_PREFIX_PATH={2}\n"
        "  cmake --build {0}/build\n"
        "  {3} {0}/{1}.yaml\n"
        "  {3} check {0}/build/{1}.so\n",
        folder, name, shell_word(install_root().string()), shell_word(runner_as_typed())));
    return exit_ok;
}

struct NewOptions {
    std::string name;
    std::optional<std::string> source;
    std::string build_options;
    std::string device = "auto";
};

/// With the relative -I folders, which were typed from the working directory, starting at `folder`.
std::string build_options_from(const fs::path& folder, const std::string& typed) {
    if (folder == resolved_path(fs::current_path())) return typed;
    const BuildOptions options = parse_build_options(typed);
    std::vector<std::string> words;
    for (fs::path path : options.include_folders) {
        if (path.is_relative()) path = find_include_folder(path, ".").lexically_proximate(folder);
        const char* quote = option_words(path).size() > 1 ? "\"" : "";
        words.push_back(fmt::format("-I {0}{1}{0}", quote, path.string()));
    }
    words.insert(words.end(), options.others.begin(), options.others.end());
    return joined(words, " ");
}

int write_config(const NewOptions& options, const std::string& source) {
    const std::string ending = lower_case(fs::path{options.name}.extension().string());
    const fs::path config = options.name + (ending == ".yaml" || ending == ".yml" ? "" : ".yaml");
    if (fs::path{options.name}.filename().empty())
        throw Refusal{"'{}' cannot name a config", options.name};
    if (fs::symlink_status(config).type() != fs::file_type::not_found) {
        throw Refusal{"{} already exists; nothing was written", config.string()};
    }
    if (!is_file(source)) throw Refusal{"there is no kernel file {}", source};
    catch_interruptions();
    WorkerCatalog catalog = CatalogOptions{}.open();
    const Selection selection = select_devices(options.device, catalog.inventory({}));
    if (selection.devices.empty())
        throw Refusal{"no device matches '{}'. {}", options.device,
                      inventory_help(catalog.inventory({}))};
    const KernelFile kernels = inspect_kernel_file(fs::absolute(source), options.build_options,
                                                   *selection.devices.front());
    const fs::path folder = resolved_path(fs::absolute(config).parent_path());
    const fs::path from_config =
        (resolved_path(fs::absolute(source).parent_path()) / fs::path{source}.filename())
            .lexically_proximate(folder);
    const std::string build_options = build_options_from(folder, options.build_options);
    write_file(config, draft_config(from_config, build_options, kernels), no_file);
    std::vector<std::string> guesses;
    guesses.reserve(kernels.guessed_defines.size());
    for (const auto& [name, value] : kernels.guessed_defines) guesses.push_back(name + "=" + value);
    if (!guesses.empty())
        print_result(
            fmt::format("{} builds only with defines. Guessed: {}\n", source, joined(guesses)));
    print_result(
        fmt::format("Wrote {0}. Its comments say what to fill in. To run it, and then to check "
                    "it:\n\n  {1} {2}\n  {1} check {2}\n",
                    config.string(), shell_word(runner_as_typed()), shell_word(config.string())));
    return exit_ok;
}

}  // namespace

Action declare_new(CLI::App& app) {
    const auto options = std::make_shared<NewOptions>();
    app.add_option("NAME", options->name,
                   "The plugin's name and folder, or with --from the config's name")
        ->type_name("")
        ->required();
    app.add_option("--from", options->source,
                   "Write NAME.yaml for the kernels of this .cl or .spv file")
        ->type_name("FILE");
    app.add_option("--build-options", options->build_options,
                   "What that file is built with, as '-I include -DN=4'; the config keeps them")
        ->type_name("TEXT")
        ->needs("--from");
    app.add_option("--device", options->device, "The device that compiles it (auto)")
        ->type_name("SELECTOR");
    return [options] {
        return options->source ? write_config(*options, *options->source)
                               : write_project(options->name);
    };
}

}  // namespace runner

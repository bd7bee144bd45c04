#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "results/tally.hpp"
#include "text/text.hpp"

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
    std::map<std::string, std::string> files;
    for (const fs::path& file : fs::directory_iterator{data_folder() / "template"}) {
        files[replaced(file.filename().string(), "vector_add", name)] =
            replaced(read_file(file), "vector_add", name);
    }
    std::error_code error;
    if (!fs::create_directory(folder, error)) {
        throw Refusal{"cannot make the folder {}: {}", folder, error.message()};
    }
    for (const auto& [file, text] : files) replace_file(fs::path{folder} / file, text);
    print_result(fmt::format(
        "Wrote {0}/. To build it, run it from source and from SPIR-V, and check it:\n\n"
        "  cmake -S {0} -B {0}/build -DCMAKE_PREFIX_PATH={2}\n"
        "  cmake --build {0}/build\n"
        "  {3} {0}/{1}.yaml\n"
        "  {3} check {0}/build/{1}.so\n",
        folder, name, shell_word(install_root().string()), shell_word(runner_as_typed())));
    return exit_ok;
}

}  // namespace

Action declare_new(CLI::App& app) {
    const auto name = std::make_shared<std::string>();
    app.add_option("NAME", *name, "The plugin's name, and its new folder")
        ->type_name("")
        ->required();
    return [name] { return write_project(*name); };
}

}  // namespace runner

#include "config/named_drivers.hpp"

#include "config/limits.hpp"
#include "config/values.hpp"
#include "config/yaml.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

struct Definition {
    NodePtr name;
    NodePtr icd{};
    TextMap env{};
};

/// A name is part of labels, and so of ids and of file names.
void check_name(const Node& name) {
    const auto fits = [](char letter) {
        return is_name_character(letter) || letter == '-' || letter == '.' || letter == '+';
    };
    if (name.text.empty() || !is_name_character(name.text.front()) ||
        !std::ranges::all_of(name.text, fits))
        name.place.refuse("'{}' cannot name a driver: use letters, digits and _ - . +", name.text);
    if (name.text == Driver::system)
        name.place.refuse("'system' stands for the installed drivers; choose another name");
}

void read_variables(const Node& map, TextMap& variables) {
    for (const Entry& entry : map.exact_map("variables")) {
        const std::string& name = entry.written->text;
        if (!is_identifier(name)) entry.written->place.refuse("'{}' cannot name a variable", name);
        if (name == "OCL_ICD_VENDORS" || name == "OCL_ICD_FILENAMES")
            entry.written->place.refuse("the runner sets {} from 'icd'", name);
        variables[name] =
            with_whole_paths(name, entry.value->scalar(), entry.value->place.origin->folder);
    }
}

/// Null if there is no such file. It is read once.
NodePtr drivers_of_file() {
    static const NodePtr drivers = []() -> NodePtr {
        const std::string file = environment(drivers_variable);
        if (file.empty()) return nullptr;
        const NodePtr root = parse_yaml(
            read_file(file, limits::file_bytes),
            std::make_shared<const Origin>(Origin{file, fs::absolute(file).parent_path()}));
        for (const Entry& entry : root->map("a file of drivers")) {
            if (entry.key == "drivers") return entry.value;
        }
        root->place.refuse("a file of drivers needs the key 'drivers'");
    }();
    return drivers;
}

/// A later definition of a name changes only what it gives.
std::map<std::string, Definition> definitions_of(const JobSpec& spec) {
    std::map<std::string, Definition> all;
    std::vector<NodePtr> layers = spec.driver_layers;
    if (const NodePtr of_file = drivers_of_file()) layers.insert(layers.begin(), of_file);
    for (const NodePtr& layer : layers) {
        for (const Entry& named : layer->exact_map("drivers")) {
            check_name(*named.written);
            Definition& definition =
                all.try_emplace(named.written->text, Definition{named.written}).first->second;
            for (const auto& [key, written, value, merged] :
                 named.value->map("a driver's icd and env")) {
                if (key == "icd") {
                    definition.icd = value;
                } else if (key == "env") {
                    read_variables(*value, definition.env);
                } else {
                    written->place.refuse("unknown key '{}'{}", written->text,
                                          suggestion(written->text, {"icd", "env"}));
                }
            }
        }
    }
    return all;
}

/// A bare name that is no file beside the config is left to the dynamic linker.
std::string library_of(const Node& icd) {
    const bool bare = read_text(icd).find('/') == std::string::npos && !is_file(read_path(icd));
    std::string path = bare ? icd.text : read_path(icd);
    if (path.ends_with(".icd")) {
        const fs::path file = vendors_folder() / path;
        if (!is_file(file)) icd.place.refuse("there is no file {}", file.string());
        path = at_place(icd, [&](const auto& /*written*/) { return library_in_icd(file); });
        if (path.empty()) icd.place.refuse("{} names no library", file.string());
    }
    if (path.find('/') == std::string::npos) return path;
    if (!is_file(path))
        icd.place.refuse("there is no library {}{}", path,
                         is_folder(path) ? ", which is a folder" : "");
    return fs::absolute(path);
}

/// With any variables that the config gives that name.
Driver installed_oclgrind(const Node& picked, const std::map<std::string, Definition>& defined) {
    std::optional<Driver> driver = oclgrind_driver();
    if (!driver) picked.place.refuse("Oclgrind is not installed; its package is called oclgrind");
    if (const auto own = defined.find(Driver::oclgrind); own != defined.end()) {
        for (const auto& [variable, value] : own->second.env) driver->env[variable] = value;
    }
    return *driver;
}

}  // namespace

bool defines_driver(const JobSpec& spec, const std::string& name) {
    return definitions_of(spec).contains(name);
}

Driver driver_named(const Node& name, const JobSpec& spec) {
    const std::map<std::string, Definition> defined = definitions_of(spec);
    const auto found = defined.find(read_text(name));
    if (name.text == Driver::system) return {};
    if (name.text == Driver::oclgrind && (found == defined.end() || !found->second.icd))
        return installed_oclgrind(name, defined);
    if (found == defined.end()) {
        std::vector<std::string> known{Driver::system, Driver::oclgrind};
        for (const auto& entry : defined) known.push_back(entry.first);
        name.place.refuse("unknown driver '{}'{} ('drivers' or --driver NAME=ICD defines one)",
                          name.text, suggestion(name.text, known));
    }
    const Definition& definition = found->second;
    if (!definition.icd) definition.name->place.refuse("the driver {} has no 'icd'", name.text);
    return {name.text, library_of(*definition.icd), definition.env, definition.icd->place.text()};
}

std::vector<Driver> read_drivers(const JobSpec& spec) {
    // Faults in a definition are refused even if nothing picks it.
    definitions_of(spec);
    const NodePtr picked = spec.find("driver");
    if (!picked) return {Driver{}};
    std::vector<Driver> drivers;
    for (const NodePtr& item : items_of(picked)) {
        if (std::ranges::count(drivers, read_text(*item), &Driver::title) == 0)
            drivers.push_back(driver_named(*item, spec));
    }
    return drivers;
}

std::vector<Driver> defined_drivers(const JobSpec& spec) {
    std::vector<Driver> drivers;
    for (const auto& [name, definition] : definitions_of(spec)) {
        try {
            drivers.push_back(driver_named(*definition.name, spec));
        } catch (const Refusal&) {
            continue;
        }
    }
    return drivers;
}

std::optional<Driver> oclgrind_driver() {
    // Optimised code raises false alarms of uninitialised values, and loses stray reads that are
    // not used.
    TextMap variables{{"OCLGRIND_DATA_RACES", "1"},
                      {"OCLGRIND_UNINITIALIZED", "1"},

                      {"OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable"}};
    for (auto& [name, value] : variables) {
        if (const std::string own = environment(name.c_str()); !own.empty()) value = own;
    }
    for (const fs::path folder : split(environment("PATH"), ":")) {
        if (!is_file(folder / Driver::oclgrind)) continue;
        for (const char* libraries : {"lib/oclgrind", "lib", "lib64/oclgrind", "lib64"}) {
            const fs::path library =
                resolved_path(folder / Driver::oclgrind).parent_path().parent_path() / libraries /
                "liboclgrind-rt-icd.so";
            if (is_file(library)) return Driver{Driver::oclgrind, library, variables, "--driver"};
        }
    }
    return std::nullopt;
}

fs::path vendors_folder() {
    const std::string chosen = environment("OPENCL_VENDOR_PATH");
    return chosen.empty() ? "/etc/OpenCL/vendors" : chosen;
}

std::string library_in_icd(const fs::path& file) {
    const std::vector<std::string> lines = split(read_file_start(file, 4096), "\n");
    return lines.empty() ? "" : trimmed(lines.front());
}

}  // namespace runner

#include "model/case.hpp"

#include "text/text.hpp"

#include <fmt/core.h>

#include <utility>

namespace runner {
namespace {

std::string file_label(const Job& job, const std::string& path) {
    const auto label = job.file_labels.find(path);
    return label != job.file_labels.end() ? label->second : path.substr(path.rfind('/') + 1);
}

/// --set reads a value as YAML if it begins like a list, a map or a quotation.
std::string as_set_value(const std::string& value) {
    const bool plain = !value.empty() && value.find_first_of("[{'\"") != 0;
    return plain ? value : "'" + replaced(value, "'", "''") + "'";
}

}  // namespace

bool is_module_path(const std::string& kernel) {
    return lower_case(kernel).ends_with(".spv");
}

Settings asked_settings(const Case& which) {
    Settings settings;
    for (const auto& [name, value] : which.params) {
        const bool is_file = which.job->plugin->parameter(name)->is_file();
        settings[name] = is_file ? file_label(*which.job, to_text(value)) : to_text(value);
    }
    if (which.cache) settings["cache"] = name_of(*which.cache);
    if (which.queue) settings["queue"] = name_of(*which.queue);
    if (which.lead_in) settings["lead_in"] = name_of(*which.lead_in);
    if (!which.kernel.empty()) settings["kernel"] = file_label(*which.job, which.kernel);
    if (!which.build_options.empty()) settings["build_options"] = which.build_options;
    return settings;
}

std::string case_id(const Case& which) {
    const Job& job = *which.job;
    std::string id = job.name == job.plugin->name ? "" : job.name + "/";
    id += fmt::format("{}/{}/{}", job.plugin->name, which.size, name_of(which.build));
    char separator = '/';
    for (const auto& [key, value] : asked_settings(which)) {
        id += fmt::format("{}{}={}", std::exchange(separator, ','), key, value);
    }
    return id + "/" + which.device->label;
}

std::string method_text(const Method& method) {
    return fmt::format("{} {} {} {} {}", method.iterations, method.warmup, method.seed,
                       method.timeout_s, name_of(method.verify));
}

std::string case_identity(const Case& which) {
    const Job& job = *which.job;
    std::string identity =
        fmt::format("{}\n{}\n{} {} {} {} {} {}\n{}\n{}\n{}\n{}", job.name, job.plugin->path,
                    which.device->label, which.size, name_of(which.build),
                    name_of(which.cache.value_or(Cache{})), name_of(which.queue.value_or(Queue{})),
                    name_of(which.lead_in.value_or(LeadIn{})), method_text(job.method),
                    job.expect_failure, which.kernel, which.build_options);
    for (const auto& [name, value] : which.params) {
        if (value != job.plugin->parameter(name)->fallback) {
            identity += fmt::format("\n{}={}", name, to_text(value));
        }
    }
    return identity;
}

std::string reproduce_command(const Case& which, const std::string& program, bool plugin_by_path) {
    const Job& job = *which.job;
    std::string command = shell_word(program) + " --device " + shell_word(which.device->label);
    const auto set = [&command](const std::string& key, const std::string& value) {
        command += " --set " + shell_word(key + "=" + as_set_value(value));
    };
    set("plugin", plugin_by_path ? job.plugin->path : job.plugin->name);
    if (job.name != job.plugin->name) set("name", job.name);
    set("size", std::to_string(which.size));
    if (which.build != Build::source) set("build", name_of(which.build));
    if (which.cache) set("cache", name_of(*which.cache));
    if (which.queue) set("queue", name_of(*which.queue));
    if (which.lead_in) set("lead_in", name_of(*which.lead_in));
    if (!which.kernel.empty()) set("kernel", which.kernel);
    if (!which.build_options.empty()) set("build_options", which.build_options);
    for (const auto& [name, value] : which.params) set("params." + name, to_text(value));

    const Method& method = job.method;
    const Method usual;
    if (method.iterations != usual.iterations) set("iterations", std::to_string(method.iterations));
    if (method.warmup != usual.warmup) set("warmup", std::to_string(method.warmup));
    if (method.seed != usual.seed) set("seed", std::to_string(method.seed));
    if (method.timeout_s != usual.timeout_s) set("timeout", fmt::format("{}", method.timeout_s));
    if (method.verify != usual.verify) set("verify", name_of(method.verify));
    return command;
}

}  // namespace runner

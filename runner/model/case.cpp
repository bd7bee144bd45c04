#include "model/case.hpp"

#include "text/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace runner {

std::string as_set_value(const std::string& value) {
    const bool plain = !value.empty() && value.find_first_of("[{'\"") != 0;
    return plain ? value : "'" + replaced(value, "'", "''") + "'";
}

std::string Job::file_label(const std::string& path) const {
    const auto label = file_labels.find(path);
    return label != file_labels.end() ? label->second : path.substr(path.rfind('/') + 1);
}

void settle_build(Case& which) {
    std::string kernel = which.axes.text("kernel");
    if (const auto& description = which.job->plugin->description; description && kernel.empty())
        kernel = description->source;
    if (which.axes.asked("build") == nullptr && is_module_path(kernel))
        which.axes.set("build", name_of(Build::spirv));
}

Case with_values(Case which, const TunedValues& values) {
    for (const auto& [name, value] : values.params) which.params[name] = value;
    for (const auto& [name, value] : values.settings) which.axes.set(*find_setting(name), value);
    settle_build(which);
    return which;
}

Case varied(Case which, Key key, const Value& value) {
    if (key.row->has(trait::axis)) {
        which.axes.set(key, value);
    } else {
        auto job = std::make_shared<Job>(*which.job);
        job->settings.set(key, value);
        which.job = job;
    }
    return which;
}

Case without_saving(Case which) {
    Plugin plugin = *which.job->plugin;
    for (const Parameter& parameter : plugin.parameters) {
        if (parameter.type == ParameterType::output) which.params.erase(parameter.name);
    }
    if (!plugin.description) return which;
    Description description = *plugin.description;
    for (BufferSpec& buffer : description.buffers) buffer.save.clear();
    plugin.description = std::make_shared<const Description>(std::move(description));
    Job job = *which.job;
    job.plugin = std::make_shared<const Plugin>(std::move(plugin));
    which.job = std::make_shared<const Job>(std::move(job));
    return which;
}

TunedValues untuned_values(const Job& job) {
    TunedValues values;
    if (!job.tune) return values;
    for (const TunedAxis& axis : job.tune->axes) {
        if (axis.fallback)
            (axis.setting == nullptr ? values.params : values.settings)[axis.name] = *axis.fallback;
    }
    return values;
}

bool is_module_path(const std::string& kernel) {
    return lower_case(kernel).ends_with(".spv");
}

std::vector<std::string> file_params(const Case& which, ParameterType type) {
    std::vector<std::string> files;
    for (const auto& [name, value] : which.params) {
        if (which.job->plugin->parameter(name)->type == type) files.push_back(to_text(value));
    }
    return files;
}

std::vector<std::string> data_inputs(const Case& which) {
    const auto& description = which.job->plugin->description;
    return description ? data_files(*description) : file_params(which, ParameterType::input);
}

TextMap id_settings(const Case& which) {
    TextMap settings;
    const auto add = [&](const std::string& name, const Value& value, bool is_file) {
        settings[name] = is_file ? which.job->file_label(to_text(value)) : to_text(value);
    };
    for (const auto& [name, value] : which.params) {
        add(name, value, which.job->plugin->parameter(name)->is_file());
    }
    for (const auto& [row, value] : which.settings()) {
        if (row->has(trait::in_id)) add(row->name, value, row->type == SettingType::file);
    }
    if (which.job->plugin_in_id) add("plugin", which.job->plugin->path, true);
    return settings;
}

std::string id_segment(const TextMap& settings) {
    std::string segment;
    for (const auto& [key, value] : settings) {
        segment += fmt::format("{}{}={}", segment.empty() ? '/' : ',', key, value);
    }
    return segment;
}

std::string versus_value(const Case& which) {
    const std::string axis = which.job->settings.text("versus");
    if (axis == "build") return which.axes.text("build");
    if (axis == "driver") return which.device->loaded_by().title();
    const TextMap settings = id_settings(which);
    const auto found = settings.find(axis.substr(axis.find('.') + 1));
    return found == settings.end() ? "the default" : found->second;
}

std::string case_id(const Case& which) {
    const Job& job = *which.job;
    return fmt::format(
        "{}{}/{}/{}{}/{}",
        job.name == job.plugin->name && !job.plugin->description ? "" : job.name + "/",
        job.plugin->name, which.size, which.axes.text("build"), id_segment(id_settings(which)),
        which.device->label);
}

bool passes_filters(const std::string& id, const std::vector<std::string>& filters,
                    const std::vector<std::string>& excludes) {
    const auto in_id = [&](const std::string& text) { return id.find(text) != std::string::npos; };
    return std::ranges::all_of(filters, in_id) && std::ranges::none_of(excludes, in_id);
}

std::string case_identity(const Case& which) {
    const Job& job = *which.job;
    std::string identity = fmt::format("{}\n{}\n{} {}", job.name, job.plugin->identity(),
                                       which.device->label, which.size);
    const Settings settings = which.settings();
    for (const Setting& row : setting_table) {
        const Value* value = settings.asked(row);
        if (value == nullptr || *value == default_of(row)) continue;
        identity += fmt::format("\n{}: {}", row.name, to_text(*value));
    }
    for (const auto& [name, value] : which.params) {
        if (value != job.plugin->parameter(name)->fallback) {
            identity += fmt::format("\n{}={}", name, to_text(value));
        }
    }
    return job.tune ? identity + job.tune->text : identity;
}

std::string reproduce_command(const Case& which, const std::string& program, bool plugin_by_path) {
    const Job& job = *which.job;
    std::string command = shell_word(program);
    for (const std::string& word : job.origin) command += " " + shell_word(word);
    const bool described = job.plugin->description != nullptr;
    if (const Device& device = *which.device; !device.driver_name.empty()) {
        command += " --driver " + shell_word(device.driver_name + "=" + device.library);
    }
    if (described && job.names_drivers && which.device->driver_name.empty())
        command += " --driver system";
    command += " --device " + shell_word(which.device->label);
    if (!job.wrap.empty()) command += " --wrap " + shell_word(job.wrap);
    const auto set = [&command](const std::string& key, const std::string& value) {
        command += " --set " + shell_word(key + "=" + as_set_value(value));
    };
    if (!described) set("plugin", plugin_by_path ? job.plugin->path : job.plugin->name);
    if (!described && job.name != job.plugin->name) set("name", job.name);
    set("size", std::to_string(which.asked_size));
    for (const auto& [name, value] : which.params) set("params." + name, to_text(value));
    const Settings settings = which.settings();
    if (described && settings.asked("expectations") != nullptr) set("expectations", "");
    for (const Setting& row : setting_table) {
        const Value* value = settings.asked(row);
        if (value == nullptr && described && row.has(trait::tuning) &&
            job.origin_sets.contains(&row))
            set(row.name, "");
        if (value == nullptr || row.has(trait::judging | trait::grouping)) continue;
        if (described || row.has(trait::in_id) || *value != default_of(row))
            set(row.name, to_text(*value));
    }
    return command;
}

}  // namespace runner

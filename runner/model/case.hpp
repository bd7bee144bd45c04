// One measurement to be made: a plugin, a size, a device and its settings.
#pragma once

#include "model/choices.hpp"
#include "model/device.hpp"
#include "model/plugin.hpp"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace runner {

/// How cases are measured. None of this is part of an id.
struct Method {
    std::uint64_t iterations = 0;  ///< 0 is `auto`.
    std::uint64_t warmup = 1;
    std::uint64_t seed = 1;
    double timeout_s = 600;
    Verify verify = Verify::last;
};

/// For digests: the same for equal methods, in every release.
std::string method_text(const Method& method);

/// What many cases share.
struct Job {
    std::string name;
    std::shared_ptr<const Plugin> plugin;
    Method method;
    std::string expect_failure;
    std::string place;  ///< file:line:column, for messages.
    /// For files whose names alone do not tell them apart: what stands for each in an id.
    std::map<std::string, std::string> file_labels;
};

struct Case {
    std::string id;
    std::shared_ptr<const Job> job;
    std::shared_ptr<const Device> device;
    std::uint64_t size = 0;
    std::uint64_t device_bytes = 0;  ///< As the plugin plans it; a measure of cost.
    Build build = Build::source;
    std::optional<Cache> cache;
    std::optional<Queue> queue;
    std::optional<LeadIn> lead_in;
    std::string kernel;
    std::string build_options;
    Values params;  ///< Only those asked for.
};

/// Whether a `kernel` setting names a SPIR-V module rather than source.
bool is_module_path(const std::string& kernel);

using Settings = std::map<std::string, std::string>;

/// The settings asked for, as an id spells them. Parameters stand under their own names.
Settings asked_settings(const Case& which);

/// [name/]plugin/size/build[/settings]/device
std::string case_id(const Case& which);

/// Equal for two cases that do the same work in the same way, however they were asked for.
std::string case_identity(const Case& which);

/// A shell command that runs this case alone, with no config file.
std::string reproduce_command(const Case& which, const std::string& program, bool plugin_by_path);

}  // namespace runner

#include "supervisor/run_file.hpp"

#include "model/error.hpp"
#include "programs/source.hpp"
#include "system/digest.hpp"
#include "system/host.hpp"

#include <set>
#include <thread>

namespace runner {
namespace {

Json axes_json(const Axes& axes) {
    Json json = Json::object();
    const auto list = [](Json& into, const std::string& key, const auto& axis,
                         const auto& as_json) {
        for (const auto& value : axis) into[key].push_back(as_json(value));
    };
    const auto itself = [](const auto& value) { return Json(value); };
    const auto name = [](auto choice) { return name_of(choice); };
    list(json, "device", axes.devices, [](const auto& device) { return device->label; });
    list(json, "sizes", axes.sizes, itself);
    list(json, "build", axes.builds, name);
    list(json, "cache", axes.caches, name);
    list(json, "queue", axes.queues, name);
    list(json, "lead_in", axes.lead_ins, name);
    list(json, "kernel", axes.kernels, itself);
    list(json, "build_options", axes.build_options, itself);
    for (const auto& [key, values] : axes.params) {
        list(json["params"], key, values,
             [&](const Value& value) { return std::visit(itself, value); });
    }
    return json;
}

/// In the shape of a config.
Json job_json(const ResolvedJob& resolved) {
    const Job& job = *resolved.job;
    const Method& method = job.method;
    Json json{{"name", job.name},
              {"plugin", job.plugin->name},
              {"iterations", method.iterations == 0 ? Json("auto") : Json(method.iterations)},
              {"warmup", method.warmup},
              {"seed", method.seed},
              {"timeout", method.timeout_s},
              {"verify", name_of(method.verify)}};
    if (!job.expect_failure.empty()) json["expect_failure"] = job.expect_failure;
    json.update(axes_json(resolved.axes));
    for (const Axes& excluded : resolved.excluded) json["exclude"].push_back(axes_json(excluded));
    return json;
}

std::string plugin_digest(const Plugin& plugin) {
    Digest digest;
    digest.add(read_file(plugin.path));
    std::error_code no_kernels;
    const fs::recursive_directory_iterator entries{kernel_folder(plugin.path), no_kernels};
    for (const fs::path& file : std::set<fs::path>{begin(entries), end(entries)}) {
        if (is_file(file)) digest.add(file.filename().string()).add(read_file(file));
    }
    return digest.hex();
}

std::string own_kernel_digest(const Case& which) {
    try {
        if (is_module_path(which.kernel)) return digest_of(read_file(which.kernel));
        return digest_of(expanded_source(which.kernel, which.build_options,
                                         kernel_folder(which.job->plugin->path)));
    } catch (const Refusal& refusal) {
        // The case itself will report this.
        return refusal.what();
    }
}

/// Free of folders and of the order of devices, so that it is the same on every node.
std::string config_digest(const std::vector<Case>& cases) {
    std::map<std::string, std::string> kernels;
    std::vector<const Case*> sorted;
    sorted.reserve(cases.size());
    for (const Case& which : cases) sorted.push_back(&which);
    std::ranges::sort(sorted, {}, &Case::id);
    Digest digest;
    for (const Case* which : sorted) {
        digest.add(fmt::format("{}\n{}\n{}\n", which->id, method_text(which->job->method),
                               which->job->expect_failure));
        if (which->kernel.empty()) continue;
        std::string& kernel = kernels[which->kernel + "\n" + which->build_options];
        if (kernel.empty()) kernel = own_kernel_digest(*which);
        digest.add(kernel);
    }
    return digest.hex();
}

}  // namespace

Json describe_run(const Matrix& matrix, const Inventory& inventory) {
    Json info{{"format", results_format},
              {"runner_version", runner_version()},
              {"started", utc_now()},
              {"host",
               {{"name", host_name()},
                {"os", operating_system()},
                {"processor", processor_name()},
                {"threads", std::thread::hardware_concurrency()},
                {"memory_bytes", total_memory_bytes()}}},
              {"cases", matrix.cases.size()},
              {"complete", false},
              {"config_digest", config_digest(matrix.cases)}};
    Json plugins = Json::object();
    Json drivers = Json::object();
    Json jobs = Json::array();
    for (const ResolvedJob& resolved : matrix.jobs) {
        const Plugin& plugin = *resolved.job->plugin;
        const std::string key = plugin.name + "/" + fs::path{plugin.path}.filename().string();
        if (!plugins.contains(key)) plugins[key] = plugin_digest(plugin);
        for (const auto& device : resolved.axes.devices) drivers[device->label] = *device;
        jobs.push_back(job_json(resolved));
    }
    info["plugin_digests"] = plugins;
    info["drivers"] = drivers;
    info["driver_failures"] = Json::array();
    if (matrix.lacks_driver) {
        for (const auto& failure : inventory.failures) {
            info["driver_failures"].push_back(failure.message);
        }
    }
    info["peak_bytes_per_s"] = Json::object();
    info["config"] = {{"jobs", jobs}};
    return info;
}

void check_same_run(const Json& earlier, const Json& now, const std::string& folder) {
    const auto refuse = [&](const std::string& change) {
        throw Refusal{"cannot continue {}: {}. Nothing was changed; use a new --out folder.",
                      folder, change};
    };
    const auto driver_text = [](const Json& device) {
        return fmt::format("{} with driver {}", device.value("name", ""),
                           device.value("driver", ""));
    };
    for (const auto& [label, device] : earlier.at("drivers").items()) {
        if (!now.at("drivers").contains(label)) continue;
        const std::string current = driver_text(now.at("drivers").at(label));
        if (current != driver_text(device)) {
            refuse(fmt::format("the driver has changed: {} was {} and is now {}", label,
                               driver_text(device), current));
        }
    }
    for (const auto& [name, digest] : earlier.at("plugin_digests").items()) {
        if (now.at("plugin_digests").value(name, digest) != digest) {
            refuse(fmt::format("the plugin {} or its kernels have changed", name));
        }
    }
    if (earlier.at("config_digest") != now.at("config_digest")) {
        refuse("the config, a kernel that it names, or the set of devices has changed");
    }
    if (earlier.value("shard", Json{}) != now.value("shard", Json{})) {
        refuse("it was run with another --shard");
    }
}

}  // namespace runner

#include "supervisor/worker_catalog.hpp"

#include "supervisor/drivers.hpp"
#include "text/text.hpp"

#include <set>

namespace runner {

WorkerCatalog::WorkerCatalog(const std::vector<std::string>& folders, double timeout_s, Warn warn,
                             std::string wrap)
    : folders_{shipped_plugin_folder()},
      timeout_s_{timeout_s},
      warn_{std::move(warn)},
      wrap_{std::move(wrap)} {
    for (const std::string& folder : folders) {
        if (!fs::is_directory(folder)) throw Refusal{"--plugin-path {} is not a folder", folder};
        folders_.emplace_back(folder);
    }
    // An empty entry is left out, where other search paths take it for the working directory.
    for (const std::string& folder : split(environment("CLRUNNER_PLUGIN_PATH"), ":")) {
        folders_.emplace_back(folder);
    }
}

Json WorkerCatalog::ask(const std::string& path, Request request, Json body) {
    if (!worker_ || !worker_->alive()) worker_.emplace();
    try {
        return worker_->ask(request, std::move(body), timeout_s_);
    } catch (const CaseFailure& failure) {
        const char* activity = request == Request::plan ? "planning cases" : "loading";
        throw Refusal{"plugin {}: {}{}", path,
                      worker_->alive() ? "" : fmt::format("while {}, ", activity),
                      worker_->with_output(failure)};
    }
}

std::shared_ptr<const Workload> WorkerCatalog::describe(const std::string& path) {
    const std::string real = resolved_path(path);
    if (!by_path_.contains(real)) {
        if (!is_file(real)) throw Refusal{"there is no plugin library {}", path};
        const Json description = ask(real, Request::describe, real);
        by_path_[real] = std::make_shared<const Workload>(description.get<Workload>());
    }
    return by_path_[real];
}

const std::map<std::string, std::shared_ptr<const Workload>>& WorkerCatalog::plugins() {
    if (std::exchange(searched_, true)) return by_name_;
    for (const fs::path& folder : folders_) {
        std::error_code error;
        const fs::directory_iterator entries{folder, error};
        if (error) warn_(fmt::format("plugin folder {}: {}", folder.string(), error.message()));
        for (const fs::path& file : std::set<fs::path>{begin(entries), end(entries)}) {
            if (file.extension() != ".so") continue;
            try {
                const auto plugin = describe(file);
                const auto holder = by_name_.emplace(plugin->name, plugin).first->second;
                if (holder != plugin) {
                    throw Refusal{"plugin {}: the name '{}' is already in use by {}",
                                  plugin->plugin_path(), plugin->name, holder->plugin_path()};
                }
            } catch (const Refusal& refusal) {
                warn_(refusal.what());
            }
        }
    }
    return by_name_;
}

std::shared_ptr<const Workload> WorkerCatalog::plugin(const std::string& name_or_path) {
    if (is_plugin_path(name_or_path)) return describe(name_or_path);
    std::vector<std::string> names;
    for (const auto& [name, plugin] : plugins()) {
        if (name == folded(name_or_path)) return plugin;
        names.push_back(name);
    }
    throw Refusal{"unknown plugin '{}'{} (--plugin-path adds a folder to look in)", name_or_path,
                  suggestion(name_or_path, names)};
}

const Inventory& WorkerCatalog::inventory(const Driver& driver) {
    const std::tuple key{driver.name, driver.library, driver.env};
    if (!inventories_.contains(key)) {
        // Two drivers of one device may not both be able to open it.
        if (idle_ != nullptr) idle_->clear();
        Inventory fresh = driver.name.empty() ? take_inventory(timeout_s_, wrap_, idle_)
                                              : take_inventory(driver, timeout_s_, idle_);
        inventories_.emplace(key, std::move(fresh));
    }
    return inventories_.at(key);
}

std::vector<Planned> WorkerCatalog::plan(const Workload& plugin, std::span<const Case> cases) {
    Json request{{"task", task_for(cases.front())}, {"cases", Json::array()}};
    Json& asked = request["cases"];
    for (const Case& test_case : cases) {
        asked.push_back(Json::array({test_case.asked_size, test_case.params}));
    }
    return ask(plugin.plugin_path(), Request::plan, std::move(request)).get<std::vector<Planned>>();
}

std::vector<std::string> WorkerCatalog::exports(const Workload& plugin) {
    return ask(plugin.plugin_path(), Request::exports, plugin.plugin_path());
}

}  // namespace runner

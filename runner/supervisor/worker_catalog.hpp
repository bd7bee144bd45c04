// Finds plugins and devices without loading either into this process.
#pragma once

#include "config/matrix.hpp"
#include "supervisor/idle_workers.hpp"
#include "supervisor/worker_process.hpp"

#include <map>
#include <optional>

namespace runner {

class WorkerCatalog : public Catalog {
public:
    /// Plugins are looked for among the shipped ones, then in `folders`, then in
    /// CLRUNNER_PLUGIN_PATH. `warn` hears of each library there that cannot be used.
    WorkerCatalog(const std::vector<std::string>& folders, double timeout_s, Warn warn,
                  std::string wrap = "");

    std::shared_ptr<const Workload> plugin(const std::string& name_or_path) override;
    const Inventory& inventory(const Driver& driver) override;
    std::vector<Planned> plan(const Workload& plugin, std::span<const Case> cases) override;

    /// By name.
    const std::map<std::string, std::shared_ptr<const Workload>>& plugins();
    std::vector<std::string> exports(const Workload& plugin);
    /// From now on, the workers of the latest inventory are left there.
    void leave_workers_in(IdleWorkers& idle) { idle_ = &idle; }

private:
    std::shared_ptr<const Workload> describe(const std::string& path);
    Json ask(const std::string& path, Request request, Json body);

    std::vector<fs::path> folders_;
    double timeout_s_;
    Warn warn_;
    std::string wrap_;
    std::optional<WorkerProcess> worker_;
    IdleWorkers* idle_ = nullptr;
    std::map<std::tuple<std::string, std::string, TextMap>, Inventory> inventories_;
    bool searched_ = false;
    std::map<std::string, std::shared_ptr<const Workload>> by_name_;
    std::map<std::string, std::shared_ptr<const Workload>> by_path_;
};

}  // namespace runner

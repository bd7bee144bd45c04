#include "tools/check.hpp"

#include "config/device_selector.hpp"
#include "config/named_drivers.hpp"
#include "text/text.hpp"
#include "tools/case_checks.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace runner {
namespace {

using Assignments = std::vector<std::string>;

/// The case that stands for a plugin's defaults on this device, and how it ended.
struct LargestTried {
    Case test_case;
    Record record;
    bool too_slow_for_more = false;
};

double iteration_seconds(const Record& record) {
    double seconds = 0;
    for (const Phase& phase : record.phases)
        seconds += std::max(phase.wall_ns, phase.median_ns) / 1e9;
    return seconds;
}

class PluginCheck {
public:
    PluginCheck(const Workload& plugin, MatrixRequest base, WorkerCatalog& catalog,
                const ShowCheck& report)
        : plugin_{&plugin},
          base_{std::move(base)},
          catalog_{&catalog},
          report_{report},
          checks_{report} {
        base_.overrides.assignments.insert(
            base_.overrides.assignments.begin(),
            {"plugin=" + plugin.plugin_path(), "iterations=2", "timeout=2m"});
    }

    void run() {
        check_descriptor();
        check_exports();
        if (!check_defaults()) return;
        check_sizes();
        check_choices();
        checks_.vary(plan({}));
        checks_.sabotage(plan({}));
        checks_.finish();
    }

private:
    Case plan(const Assignments& extra) {
        MatrixRequest request = base_;
        if (size_ != 0) request.overrides.assignments.push_back(fmt::format("size={}", size_));
        request.overrides.assignments.insert(request.overrides.assignments.end(), extra.begin(),
                                             extra.end());
        return build_matrix(request, *catalog_).cases.at(0);
    }

    void check_descriptor() {
        std::vector<std::string> gaps;
        if (plugin_->summary.empty()) gaps.emplace_back("it has no summary");
        if (plugin_->size_unit.empty()) gaps.emplace_back("it does not say what a size counts");
        for (const Parameter& parameter : plugin_->parameters) {
            if (parameter.help.empty()) gaps.push_back(parameter.name + " has no help");
        }
        report_({gaps.empty() ? Grade::ok : Grade::warning, "descriptor", joined(gaps, "; ")});
    }

    void check_exports() {
        std::vector<std::string> others = catalog_->exports(*plugin_);
        for (const char* usual :
             {"clrunner_plugin_entry", "_init", "_fini", "_edata", "_end", "__bss_start"}) {
            std::erase(others, usual);
        }
        if (others.empty()) return report_({Grade::ok, "exported symbols"});
        report_(
            {Grade::failed, "exported symbols",
             fmt::format("{} besides clrunner_plugin_entry, such as {}, could clash with a "
                         "driver's; link with plugin-symbols.map, as clrunner_add_plugin() does",
                         others.size(), others.front())});
    }

    bool check_defaults() {
        try {
            const Case usual = plan({});
            const LargestTried tried = climb_toward(usual);
            std::string subject = "defaults";
            if (tried.test_case.size != usual.size)
                subject += fmt::format(", at size {}", tried.test_case.size);
            if (tried.too_slow_for_more)
                subject += fmt::format(", since the device is too slow for {}", usual.size);
            const Status status = checks_.show(subject, tried.record, true);
            size_ = tried.test_case.asked_size;
            if (status == Status::skipped)
                throw Refusal{"the plugin cannot be checked on {}", usual.device->label};
            return status == Status::passed;
        } catch (const Refusal& refusal) {
            if (size_ != 0) throw;
            report_({Grade::failed, "defaults", refusal.what()});
            return false;
        }
    }

    /// Runs growing sizes, since the device may be a simulator, which is slow and has little
    /// memory. Ends at the first that fails, or else at the largest that passes.
    LargestTried climb_toward(const Case& usual) {
        constexpr std::uint64_t step = 16;
        constexpr double longest_iteration_s = 5;
        std::optional<LargestTried> passed;
        for (std::uint64_t size = 1024; size < usual.asked_size; size *= step) {
            const std::optional<Case> test_case = plan_unless_refused(size);
            if (!test_case) continue;
            LargestTried tried{*test_case, checks_.measure(*test_case)};
            if (tried.record.status == Status::skipped) continue;
            if (tried.record.status != Status::passed) return tried;
            const double growth = static_cast<double>(std::min(step, usual.asked_size / size));
            tried.too_slow_for_more =
                growth * iteration_seconds(tried.record) > longest_iteration_s;
            if (tried.too_slow_for_more) return tried;
            passed = std::move(tried);
        }
        Record record = checks_.measure(usual);
        if (record.status != Status::skipped || !passed) return {usual, std::move(record)};
        checks_.show("defaults", record);
        return *passed;
    }

    std::optional<Case> plan_unless_refused(std::uint64_t size) {
        try {
            return plan({fmt::format("size={}", size)});
        } catch (const Refusal&) {
            return std::nullopt;
        }
    }

    /// Sizes above the default are left out, since a size may count the side of a cube.
    void check_sizes() {
        const std::uint64_t usual = size_;
        std::vector<std::string> refused;
        for (const std::uint64_t size : {1U, 2U, 3U, 16U, 31U, 64U, 255U, 257U, 1024U, 4099U}) {
            if (size >= usual) break;
            const std::optional<Case> test_case = plan_unless_refused(size);
            if (!test_case) {
                refused.push_back(std::to_string(size));
            } else if (checks_.expect_pass(fmt::format("size {}", size), *test_case) ==
                       Status::passed) {
                size_ = size;  // The later checks take the largest of these, which is quick.
            }
        }
        if (!refused.empty()) report_({Grade::ok, "refuses the sizes " + joined(refused)});
    }

    void check_choices() {
        for (const Parameter& parameter : plugin_->parameters) {
            for (const std::string& choice : parameter.choices) {
                if (Value{choice} == parameter.fallback) continue;
                const std::string setting = parameter.name + "=" + choice;
                expect_pass(setting, {"params." + setting});
            }
        }
    }

    void expect_pass(const std::string& subject, const Assignments& extra) {
        try {
            checks_.expect_pass(subject, plan(extra));
        } catch (const Refusal& refusal) {
            report_({Grade::skipped, subject, refusal.what()});
        }
    }

    const Workload* plugin_;
    MatrixRequest base_;
    WorkerCatalog* catalog_;
    ShowCheck report_;
    CaseChecks checks_;
    std::uint64_t size_ = 0;
};

}  // namespace

void check_plugin(const std::string& name_or_path, MatrixRequest base, WorkerCatalog& catalog,
                  const ShowCheck& report) {
    std::shared_ptr<const Workload> plugin;
    try {
        plugin = catalog.plugin(name_or_path);
    } catch (const Refusal& refusal) {
        if (!is_plugin_path(name_or_path) || !is_file(name_or_path)) throw;
        return report({Grade::failed, "descriptor", refusal.what()});
    }
    const std::string selector =
        base.overrides.devices.empty() ? "auto" : base.overrides.devices.front();
    const Inventory& inventory =
        catalog.inventory(read_drivers(read_overrides(base.overrides)).front());
    if (select_devices(selector, inventory).devices.empty()) {
        throw Refusal{"no device matches '{}'. {}", selector, inventory_help(inventory)};
    }
    PluginCheck{*plugin, std::move(base), catalog, report}.run();
}

void check_config(MatrixRequest request, WorkerCatalog& catalog, const ShowCheck& report) {
    request.overrides.assignments.insert(request.overrides.assignments.begin(), "iterations=2");
    Matrix matrix = build_matrix(request, catalog);
    CaseChecks checks{report};
    std::set<const Job*> varied;
    std::set<std::pair<const Job*, std::uint64_t>> sabotaged;
    bool any_ran = false;
    for (const Case& planned : matrix.cases) {
        const Case test_case = without_saving(with_values(planned, untuned_values(*planned.job)));
        const Status status = checks.expect_pass(test_case.id, test_case, true);
        any_ran = any_ran || status != Status::skipped;
        if (status != Status::passed) continue;
        if (sabotaged.emplace(planned.job.get(), test_case.size).second) checks.sabotage(test_case);
        if (varied.insert(planned.job.get()).second) checks.vary(test_case);
    }
    checks.finish();
    if (!any_ran) throw Refusal{"no case of the config can be checked here"};
}

}  // namespace runner

#include "experiments/check.hpp"

#include "config/device_selector.hpp"
#include "experiments/single.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

using Assignments = std::vector<std::string>;

class PluginCheck {
public:
    PluginCheck(const Plugin& plugin, MatrixRequest base, WorkerCatalog& catalog,
                std::function<void(const Finding&)> report)
        : plugin_{&plugin},
          base_{std::move(base)},
          catalog_{&catalog},
          report_{std::move(report)},
          workers_{[this](const std::string& fault) { report_({Grade::failed, "exit", fault}); }} {
        base_.assignments.insert(base_.assignments.begin(),
                                 {"plugin=" + plugin.path, "iterations=2", "timeout=2m"});
    }

    void run() {
        check_descriptor();
        check_exports();
        if (!check_defaults()) return;
        check_sizes();
        check_choices();
        expect_pass("every iteration verified, with no warm-up",
                    {"verify=every", "warmup=0", "iterations=3"});
        expect_pass("an out-of-order queue", {"queue=out_of_order"});
        expect_pass("a SPIR-V build", {"build=spirv"});
        check_repeatability();
        expect_wrong("the verifier notices kernels that do nothing", Sabotage::always,
                     "verify() must compare the device's output with a reference");
        expect_wrong("the verifier notices kernels that stop after the warm-up",
                     Sabotage::after_warmup,
                     "an earlier result passed for a later one; make outputs with allocate() or "
                     "host_output(), or overwrite them in poison()");
        workers_.retire_worker();
    }

private:
    Case plan(const Assignments& extra) {
        MatrixRequest request = base_;
        if (size_ != 0) request.assignments.push_back(fmt::format("size={}", size_));
        request.assignments.insert(request.assignments.end(), extra.begin(), extra.end());
        return build_matrix(request, *catalog_).cases.at(0);
    }

    Record measure(const Case& which, Sabotage sabotage = Sabotage::none) {
        return measure_single(workers_, which, sabotage);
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
            const Case which = plan({});
            const Record record = measure(which);
            report_(finding_for("defaults", record));
            for (const std::string& warning : record.warnings) {
                report_({Grade::warning, "defaults", warning});
            }
            size_ = which.asked_size;
            if (record.status == Status::skipped) {
                throw Refusal{"the plugin cannot be checked on {}", record.device.label};
            }
            return record.status == Status::passed;
        } catch (const Refusal& refusal) {
            if (size_ != 0) throw;
            report_({Grade::failed, "defaults", refusal.what()});
            return false;
        }
    }

    /// Sizes above the default are left out, since a size may count the side of a cube.
    void check_sizes() {
        const std::uint64_t usual = size_;
        std::vector<std::string> refused;
        for (const std::uint64_t size : {1U, 2U, 3U, 16U, 31U, 64U, 255U, 257U, 1024U, 4099U}) {
            if (size >= usual) break;
            try {
                const Case which = plan({fmt::format("size={}", size)});
                const Record record = measure(which);
                report_(finding_for(fmt::format("size {}", size), record));
                // The later checks take the largest of these that passes, which is quick.
                if (record.status == Status::passed) size_ = size;
            } catch (const Refusal&) {
                refused.push_back(std::to_string(size));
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

    void check_repeatability() {
        const Record first = measure(plan({}));
        workers_.retire_worker();
        const Record second = measure(plan({}));
        Finding finding =
            finding_for("repeatability", first.status == Status::passed ? second : first);
        if (finding.grade == Grade::ok && first.outputs != second.outputs) {
            // Floats summed in another order differ in their last digits, and that is no fault.
            finding.grade =
                nearly_equal(first.outputs, second.outputs) ? Grade::warning : Grade::failed;
            finding.detail =
                fmt::format("one seed gave {} and then {}", settings_text(first.outputs),
                            settings_text(second.outputs));
        }
        report_(finding);
    }

    static bool nearly_equal(const TextMap& first, const TextMap& second) {
        return std::ranges::equal(first, second, [](const auto& one, const auto& other) {
            if (one == other) return true;
            if (one.second.find_first_not_of("0123456789+-.e") != std::string::npos) return false;
            const double value = std::strtod(one.second.c_str(), nullptr);
            return std::abs(value - std::strtod(other.second.c_str(), nullptr)) <
                   1e-4 * std::abs(value);
        });
    }

    void expect_pass(const std::string& subject, const Assignments& extra) {
        try {
            report_(finding_for(subject, measure(plan(extra))));
        } catch (const Refusal& refusal) {
            report_({Grade::skipped, subject, refusal.what()});
        }
    }

    void expect_wrong(const std::string& subject, Sabotage sabotage, const char* advice) {
        const Record record = measure(plan({}), sabotage);
        if (record.status == Status::wrong) return report_({Grade::ok, subject});
        if (record.status == Status::passed) return report_({Grade::failed, subject, advice});
        report_(finding_for(subject, record));
    }

    static Finding finding_for(const std::string& subject, const Record& record) {
        if (record.status == Status::passed) return {Grade::ok, subject};
        if (record.status == Status::skipped) return {Grade::skipped, subject, record.reason};
        return {Grade::failed, subject, name_of(record.status) + ": " + record.reason};
    }

    const Plugin* plugin_;
    MatrixRequest base_;
    WorkerCatalog* catalog_;
    std::function<void(const Finding&)> report_;
    Workers workers_;
    std::uint64_t size_ = 0;
};

}  // namespace

void check_plugin(const std::string& name_or_path, MatrixRequest base, WorkerCatalog& catalog,
                  const std::function<void(const Finding&)>& report) {
    std::shared_ptr<const Plugin> plugin;
    try {
        plugin = catalog.plugin(name_or_path);
    } catch (const Refusal& refusal) {
        if (!is_plugin_path(name_or_path) || !is_file(name_or_path)) throw;
        return report({Grade::failed, "descriptor", refusal.what()});
    }
    const std::string selector = base.devices.empty() ? "auto" : base.devices.front();
    if (select_devices(selector, catalog.inventory()).devices.empty()) {
        throw Refusal{"no device matches '{}'. {}", selector, inventory_help(catalog.inventory())};
    }
    PluginCheck{*plugin, std::move(base), catalog, report}.run();
}

}  // namespace runner

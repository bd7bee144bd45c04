#include "run/roofs.hpp"

#include "described/layout.hpp"
#include "json/json.hpp"
#include "system/host.hpp"
#include "system/interrupt.hpp"

#include <algorithm>
#include <cmath>

namespace runner {
namespace {

bool computes_in_doubles(const Case& test_case, const Record& record) {
    if (const Description* description = test_case.job->workload->description()) {
        const Layout layout{*description, test_case.asked_size, test_case.params};
        return std::ranges::any_of(layout.scope.buffers, [](const BufferShape& buffer) {
            return std::ranges::any_of(buffer.fields(), [](const Field& field) {
                return field.type.scalar == Scalar::f64;
            });
        });
    }
    const auto type = record.params.find("type");
    return type != record.params.end() &&
           (to_text(type->second) == "f64" || to_text(type->second) == "double");
}

}  // namespace

std::optional<Roofs> RoofMeter::roofs_for(const Case& test_case, const Record& record) {
    const std::string precision = computes_in_doubles(test_case, record) ? "f64" : "f32";
    const Rates& arithmetic =
        rates_of(test_case, "sheet_arithmetic", 1U << 30U, {{"type", precision}});
    if (!arithmetic.contains("kernel")) return std::nullopt;
    const Rates& launches =
        rates_of(test_case, "sheet_overhead", 4096, {{"call", std::string{"launches"}}});
    if (!launches.contains("queued")) return std::nullopt;
    // One launch can be too short for a coarse clock.
    return Roofs{precision, std::round(arithmetic.at("kernel")),
                 std::round(1e9 / launches.at("queued")),
                 launches.contains("alone") ? std::round(1e9 / launches.at("alone")) : 0};
}

const RoofMeter::Rates& RoofMeter::rates_of(const Case& beside, const std::string& plugin,
                                            std::uint64_t size, const Values& params) {
    const auto [entry, fresh] = measured_.try_emplace({beside.device->label, params});
    Rates& rates = entry->second;
    if (!fresh) return rates;

    Task task{};
    task.workload = PluginFile{(shipped_plugin_folder() / (plugin + ".so")).string()};
    task.device = *beside.device;
    task.size = size;
    task.params = params;
    const double timeout_s = std::clamp(beside.settings().seconds("timeout"), 10.0, 30.0);
    std::string fault;
    workers_->retire_worker();
    try {
        const std::unique_ptr<Worker> worker = workers_->start(task.device);
        Reply reply = worker->ask(Request::open, task, timeout_s).get<Reply>();
        for (const Request request : {Request::sample, Request::close}) {
            if (!reply.ended)
                reply = worker->ask(request, Sampling{reply.handle, 8}, timeout_s).get<Reply>();
        }
        for (const Phase& timed : reply.outcome.phases) {
            if (timed.min_ns > 0)
                rates[timed.name] = static_cast<double>(timed.items) * 1e9 / timed.min_ns;
        }
        if (!rates.empty()) return rates;
        fault = reply.outcome.reason;
    } catch (const Interrupted&) {
        // The case that wanted them has been measured, and must still be stored.
        return rates;
    } catch (const CaseFailure& failure) {
        fault = failure.reason;
    }
    warn_(fmt::format("the roofs of {} were not measured: {}", task.device.label, fault));
    return rates;
}

}  // namespace runner

#include "model/circumstances.hpp"

namespace runner {

constexpr std::size_t shown_digits = 12;

TextMap circumstances_of(const RecordedDevice& device) {
    TextMap all{{"name", device.name}, {"driver", device.driver}};
    if (device.library_digest.empty()) return all;
    all.insert({{"library", device.library_digest.substr(0, shown_digits)},
                {"environment", settings_text(device.env)},
                {"compute units", std::to_string(device.compute_units)}});
    return all;
}

TextMap circumstances_of(const Record& record) {
    if (record.status != Status::passed) return {};
    TextMap all = record.method;
    all.insert({{"kernel digest", record.kernel_digest.substr(0, shown_digits)},
                {"results", record.verified ? "verified" : "unverified"},
                {"route", name_of(record.build_route)},
                {"seed", std::to_string(record.seed)}});
    for (const Phase& phase : record.phases) all[phase.name + " clock"] = name_of(phase.clock);
    if (record.tune) {
        all["winner"] = record.tune->winner;
    } else {
        for (const auto& [name, value] : record.params) all["params." + name] = to_text(value);
    }
    return all;
}

TextMap circumstances_of(const RunInfo& run) {
    return {{"host", run.host.name},
            {"processor", run.host.processor},
            {"threads", std::to_string(run.host.threads)},
            {"system", run.host.os},
            {"runner", run.runner_version}};
}

std::vector<std::string> changes_between(const TextMap& before, const TextMap& now) {
    const auto shown = [](const std::string& value) { return value.empty() ? "none" : value; };
    std::vector<std::string> changes;
    for (const auto& [name, was] : before) {
        if (const auto is = now.find(name); is != now.end() && is->second != was)
            changes.push_back(fmt::format("{}: {} -> {}", name, shown(was), shown(is->second)));
    }
    return changes;
}

}  // namespace runner

#include "model/record.hpp"

#include "text/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace runner {

RecordedDevice recorded(const Device& device) {
    return {device.label,
            device.name,
            device.type,
            device.platform,
            device.driver,
            device.uuid,
            device.pci,
            0,
            device.library,
            device.library_digest,
            device.env,
            device.compute_units,
            device.timer_resolution_ns};
}

std::vector<std::string> device_changes(const RecordedDevice& before, const RecordedDevice& now) {
    std::vector<std::string> changes;
    const auto note = [&](const char* what, const std::string& was, const std::string& is) {
        if (was != is)
            changes.push_back(fmt::format("{}: {} -> {}", what, was.empty() ? "none" : was,
                                          is.empty() ? "none" : is));
    };
    note("name", before.name, now.name);
    note("driver", before.driver, now.driver);
    if (before.library_digest.empty() || now.library_digest.empty()) return changes;
    note("library", before.library_digest.substr(0, 12), now.library_digest.substr(0, 12));
    note("environment", settings_text(before.env), settings_text(now.env));
    note("compute units", std::to_string(before.compute_units), std::to_string(now.compute_units));
    return changes;
}

std::string ratio_text(const Ratio& ratio) {
    return fmt::format("{:.3f}x ({:.3f} to {:.3f})", ratio.ratio, ratio.low, ratio.high);
}

void Outcome::warn(const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

std::string Record::status_text() const {
    return name_of(status) + (reason.empty() ? "" : ": " + first_line(reason));
}

void Record::hold_against_expectations() {
    expected = is_failure(status) &&
               (!expect_failure.empty() || (expectation && expectation->allows(status)));
}

std::string Record::outcome_word() const {
    if (passed_unexpectedly()) return "unexpected pass";
    return flaky ? "flaky" : name_of(status);
}

std::string Record::expectation_text() const {
    if (!expect_failure.empty() && (expected || (status == Status::passed && !expectation)))
        return (expected ? "expected: " : "expect_failure can go: ") + expect_failure;
    if (!expectation) return flaky ? "not listed as flaky" : "";
    const std::string& why = expectation->why();
    if (fails_the_run())
        return fmt::format("but listed as {}: {}", joined(expectation->status, " or "), why);
    return is_failure(status) || flaky ? "expected: " + why : "";
}

std::string Record::fault_text() const {
    constexpr std::size_t most_frames = 8;
    std::string text =
        status == Status::passed && !earlier_failure.empty() ? notes().front() : reason;
    for (std::size_t i = 0; i < std::min(backtrace.size(), most_frames); ++i)
        text += fmt::format("\n#{} {}", i, backtrace[i]);
    return text;
}

std::string Record::cause() const {
    std::vector<std::string> words = split(fault_text(), " \n\t[](),:");
    std::erase_if(words, [](const std::string& word) {
        return word.find_first_of("0123456789") != std::string::npos;
    });
    return outcome_word() + (fails_the_run() ? ": " : ", expected: ") + joined(words, " ");
}

std::vector<std::string> Record::notes() const {
    std::vector<std::string> all = warnings;
    if (telemetry.throttled.value_or(false)) {
        all.push_back("throttled" + (telemetry.clock_mhz > 0
                                         ? fmt::format(", at {:.0f} MHz", telemetry.clock_mhz)
                                         : ""));
    }
    if (!verified) all.insert(all.begin(), "unverified: nothing has checked its results");
    if (const Phase* main = main_phase();
        versus && main != nullptr && versus->phases.contains(main->name)) {
        const Ratio& found = versus->phases.at(main->name);
        all.push_back(fmt::format("{}, {} against {}", name_of(found.verdict), ratio_text(found),
                                  versus->against_value));
    }
    if (tune && tune->best)
        all.push_back(fmt::format("the best of {} trials: {}", tune->tried, tune->winner));
    if (!earlier_failure.empty()) {
        all.insert(all.begin(),
                   fmt::format("passed on attempt {}; was {}", attempt, earlier_failure));
    }
    return all;
}

double Record::tick_ns(const Phase& which) const {
    if (which.clock != PhaseClock::device) return 0;
    // NVIDIA's driver names a microsecond, and ticks every 32 ns.
    auto tick = static_cast<double>(device.timer_resolution_ns);
    std::vector<double> sorted = which.samples_ns;
    std::ranges::sort(sorted);
    for (std::size_t i = 1; i < sorted.size(); ++i) {
        if (sorted[i] > sorted[i - 1]) tick = std::min(tick, sorted[i] - sorted[i - 1]);
    }
    return tick;
}

bool Record::lost_versus() const {
    return versus && std::ranges::any_of(versus->phases, [](const auto& entry) {
               return entry.second.verdict == Verdict::slower;
           });
}

std::string Record::build_text() const {
    const bool implied = build_route == Route::unknown || build_route == Route::source;
    return name_of(build) + (implied ? "" : " (" + name_of(build_route) + ")");
}

const Phase* Record::phase(std::string_view wanted) const {
    const auto found = std::ranges::find(phases, wanted, &Phase::name);
    return found == phases.end() ? nullptr : &*found;
}

const Phase* main_phase_of(const std::vector<Phase>& phases) {
    if (phases.empty()) return nullptr;
    const auto kernel = std::ranges::find(phases, "kernel", &Phase::name);
    return kernel == phases.end() ? phases.data() : &*kernel;
}

double Record::share_of_peak(const Phase& which) const {
    const bool known = which.name == "kernel" && device.peak_bytes_per_s > 0;
    return known ? which.bytes_per_s() / device.peak_bytes_per_s : 0;
}

double Record::speed_up_over(const Phase& which) const {
    const Phase* kernel = phase("kernel");
    const bool same_work = kernel != nullptr && kernel != &which &&
                           which.clock == PhaseClock::host && which.items > 0 &&
                           which.items == kernel->items && which.unit == kernel->unit;
    return same_work && kernel->median_ns > 0 ? which.median_ns / kernel->median_ns : 0;
}

Record blank_record(const Case& which) {
    const Job& job = *which.job;
    Record record;
    record.id = which.id;
    record.name = job.name;
    record.plugin = job.plugin->name;
    record.size = which.size;
    record.size_unit = job.plugin->size_unit;
    record.params = job.plugin->with_defaults(which.params);
    record.settings = id_settings(which);
    for (const auto& [key, value] : record.settings) {
        const Parameter* parameter = job.plugin->parameter(key);
        if (which.params.contains(key) ? parameter->tuning
                                       : find_setting(key)->has(trait::tuning)) {
            record.tuning.push_back(key);
        }
    }
    record.device = recorded(*which.device);
    const Settings settings = which.settings();
    record.build = settings.choice<Build>("build");
    if (record.build == Build::source) record.build_route = Route::source;
    record.seed = settings.count("seed");
    record.expect_failure = settings.text("expect_failure");
    if (which.expectation) record.expectation = *which.expectation;
    return record;
}

std::string settings_text(const TextMap& settings) {
    std::string text;
    for (const auto& [key, value] : settings) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", key, value);
    }
    return text;
}

}  // namespace runner

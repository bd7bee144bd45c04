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

std::string ratio_text(const Ratio& ratio) {
    return fmt::format("{:.3f}x ({:.3f} to {:.3f})", ratio.ratio, ratio.low, ratio.high);
}

void Outcome::warn(const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
}

void Outcome::fail(const CaseFailure& cause, Stage stage) {
    // A compiler's log can be endless, and its first errors are the ones that matter.
    constexpr std::size_t longest = 16384;
    status = cause.status;
    reason = cause.reason.empty() ? "the plugin gave no reason" : cause.reason.substr(0, longest);
    if (cause.reason.size() > longest) reason += "\n[cut short]";
    failure = cause.failure;
    failure.stage = stage;
    phases.clear();
    kernels.clear();
    outputs.clear();
}

std::string Record::status_text() const {
    return name_of(status) + (reason.empty() ? "" : ": " + first_line(reason));
}

void Record::hold_against_expectations() {
    expected = is_failure(status) && expectation && expectation->allows(status);
}

std::string Record::outcome_word() const {
    if (passed_unexpectedly()) return "unexpected pass";
    return flaky ? "flaky" : name_of(status);
}

std::string Record::expectation_text() const {
    if (!expectation) return flaky ? "not listed as flaky" : "";
    const std::string& why = expectation->why();
    if (expectation->may_pass && status == Status::passed) return "expect_failure can go: " + why;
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
        all.push_back(fmt::format("{}, {} the time of {}", name_of(found.verdict),
                                  ratio_text(found), versus->against_value));
    }
    if (tune && tune->best)
        all.push_back(fmt::format("the best of {} trials: {}", tune->tried, tune->winner));
    if (!earlier_failure.empty()) {
        all.insert(all.begin(),
                   fmt::format("passed on attempt {}; was {}", attempt, earlier_failure));
    }
    return all;
}

double Record::tick_ns(const Phase& timed) const {
    const auto reported = static_cast<double>(device.timer_resolution_ns);
    return timed.clock == PhaseClock::device ? std::min(reported, timed.smallest_gap_ns) : 0;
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
    return kernel == phases.end() || phases.front().name == "wall" ? phases.data() : &*kernel;
}

double Record::share_of_peak(const Phase& timed) const {
    const bool known = timed.name == "kernel" && device.peak_bytes_per_s > 0;
    return known ? timed.bytes_per_s() / device.peak_bytes_per_s : 0;
}

bool Record::fits_a_roofline() const {
    const Phase* kernel = phase("kernel");
    return kernel != nullptr && kernel->bytes_per_s() > 0 && kernel->unit == "FLOP";
}

std::optional<NearestRoof> Record::nearest_roof(const Phase& timed) const {
    if (!roofs || roofs->flop_per_s <= 0 || share_of_peak(timed) <= 0) return std::nullopt;
    double launches = 0;
    for (const auto& [kernel, facts] : kernels) launches += static_cast<double>(facts.launches);
    const double if_empty_ns =
        roofs->first_launch_ns + std::max(launches - 1, 0.0) * roofs->launch_ns;
    return std::ranges::max({NearestRoof{Bound::memory, share_of_peak(timed)},
                             {Bound::arithmetic, timed.items_per_s() / roofs->flop_per_s},
                             {Bound::launch, if_empty_ns / timed.median_ns}},
                            {}, &NearestRoof::share);
}

double Record::speed_up_over(const Phase& timed) const {
    const Phase* kernel = phase("kernel");
    const bool same_work = kernel != nullptr && kernel != &timed &&
                           timed.clock == PhaseClock::host && timed.items > 0 &&
                           timed.items == kernel->items && timed.unit == kernel->unit;
    return same_work && kernel->median_ns > 0 ? timed.median_ns / kernel->median_ns : 0;
}

Record blank_record(const Case& test_case) {
    const Job& job = *test_case.job;
    Record record;
    record.id = test_case.id;
    record.name = job.name;
    record.plugin = job.workload->name;
    record.size = test_case.size;
    record.size_unit = job.workload->size_unit;
    record.params = job.workload->with_defaults(test_case.params);
    record.settings = id_settings(test_case);
    for (const auto& [key, value] : record.settings) {
        const Parameter* parameter = job.workload->parameter(key);
        if (test_case.params.contains(key) ? parameter->tuning
                                           : find_setting(key)->has(trait::tuning)) {
            record.tuning.push_back(key);
        }
    }
    record.device = recorded(*test_case.device);
    const Settings settings = test_case.settings();
    record.build = settings.choice<Build>("build");
    if (record.build == Build::source) record.build_route = Route::source;
    record.seed = settings.count("seed");
    for (const Setting& row : setting_table) {
        if (row.has(trait::method)) record.method[row.name] = settings.text(row);
    }
    record.expect_failure = settings.text("expect_failure");
    if (test_case.expectation) record.expectation = *test_case.expectation;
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

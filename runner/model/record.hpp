// The result of one case: one line of results.jsonl.
#pragma once

#include "model/case.hpp"
#include "model/failure.hpp"
#include "model/profile.hpp"
#include "model/telemetry.hpp"

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace runner {

inline constexpr int results_format = 1;

struct Phase {
    std::string name;
    PhaseClock clock = PhaseClock::device;
    std::vector<double> samples_ns;
    double median_ns = 0;
    double mean_ns = 0;
    double min_ns = 0;
    double spread = 0;          ///< The interquartile range over the median.
    double command_sum_ns = 0;  ///< The median sum of the commands' own times.
    double wall_ns = 0;         ///< The median time that the host waited.
    double lead_in_ns = 0;      ///< The median untimed run before the first launch.
    std::uint64_t bytes = 0;
    std::uint64_t items = 0;
    std::string unit;

    /// Of the same iterations as `samples_ns`. Only their medians are stored.
    std::vector<double> command_sums_ns;
    std::vector<double> walls_ns;
    std::vector<double> lead_ins_ns;
    double smallest_gap_ns = HUGE_VAL;  ///< Between two samples that differ.

    /// 0 where nothing moved or no time passed.
    [[nodiscard]] double bytes_per_s() const { return per_second(bytes); }
    [[nodiscard]] double items_per_s() const { return per_second(items); }

private:
    [[nodiscard]] double per_second(std::uint64_t amount) const {
        return median_ns > 0 ? static_cast<double>(amount) * 1e9 / median_ns : 0;
    }
};

/// The phase that stands for a case: a program's "wall", or "kernel", or else the first. Null if
/// there is none.
const Phase* main_phase_of(const std::vector<Phase>& phases);

/// One kernel's part in an iteration.
struct KernelFacts {
    std::uint64_t launches = 0;
    double median_ns = 0;  ///< Of all its launches together; 0 without the device's clock.
    std::uint64_t local_bytes = 0;
    std::uint64_t private_bytes = 0;
    std::uint64_t registers = 0;     ///< 0 if the driver does not tell.
    std::vector<double> times_ns{};  ///< Only their median is stored.
};

struct RecordedDevice {
    std::string label;
    std::string name;
    DeviceType type = DeviceType::other;
    std::string platform;
    std::string driver;
    std::string uuid;
    std::string pci;
    double peak_bytes_per_s = 0;  ///< 0 if it was not measured.
    std::string library{};
    std::string library_digest{};  ///< Empty in a record that also lacks those below.
    TextMap env{};
    std::uint64_t compute_units = 0;
    std::uint64_t timer_resolution_ns = 0;
};

RecordedDevice recorded(const Device& device);

/// What a kernel's time is held against, besides the peak bandwidth.
struct Roofs {
    std::string precision;  ///< Of the arithmetic: f32 or f64.
    double flop_per_s = 0;
    double launch_ns = 0;  ///< Of each in a row of empty launches.
    /// Of one alone. It can be far less, since no gap between launches is in it.
    double first_launch_ns = 0;
};

enum class Bound : std::uint8_t { memory, arithmetic, launch };
constexpr auto names_of(Bound /*set*/) {
    return std::array{"memory", "arithmetic", "launch"};
}

/// The limit that needs the most time for a phase's work, and that time over the phase's own.
struct NearestRoof {
    Bound bound;
    double share;
};

/// A time over another, with its 95% interval.
struct Ratio {
    double ratio = 1;
    double low = 1;
    double high = 1;
    Verdict verdict = Verdict::noisy;
};

/// "0.971x (0.965 to 0.977)"
std::string ratio_text(const Ratio& ratio);

/// A case against the first of those with which it took turns.
struct Versus {
    std::string axis;
    std::string against;  ///< An id.
    std::string value;    ///< On the axis.
    std::string against_value;
    std::uint64_t rounds = 0;
    std::uint64_t process_pairs = 0;  ///< 0 if the sides shared a process.
    bool in_blocks = false;           ///< They did not fit in memory together.
    std::map<std::string, Ratio> phases;
};

/// What a worker finds out.
struct Outcome {
    Status status = Status::error;
    std::string reason;
    Failure failure;
    std::optional<FirstWrong> first_wrong;
    Values params;  ///< All of them, with `auto` settled.
    Route build_route = Route::unknown;
    double build_ns = 0;
    BuildCache build_cache = BuildCache::unknown;
    std::string kernel_digest;
    std::string build_log;  ///< The compiler's warnings.
    std::vector<Phase> phases;
    std::map<std::string, KernelFacts> kernels;
    bool verified = true;                   ///< Of a case that has passed.
    std::uint64_t verified_iterations = 0;  ///< Untimed ones too.
    TextMap outputs;
    std::optional<bool> guarded;  ///< Whether a write outside any buffer would have been seen.
    std::uint64_t pinned_threads = 0;
    /// On a device that shares the host's cores: the time spent waiting for one, over that spent
    /// running.
    double core_wait = 0;
    Telemetry telemetry;
    std::optional<Profile> profile;  ///< Of a program's last run, also one that has failed.
    std::vector<std::string> warnings;

    /// Each is kept once.
    void warn(const std::string& warning);
    /// A case that has not passed has no results.
    void fail(const CaseFailure& cause, Stage stage);
};

struct Record : Outcome {
    std::string id;
    std::string name;
    std::string plugin;
    std::uint64_t size = 0;
    std::string size_unit;
    TextMap settings;                 ///< Those asked for, as in the id.
    std::vector<std::string> tuning;  ///< Which of those leave the result as it is.
    RecordedDevice device;
    Build build = Build::source;
    ExperimentKind experiment = ExperimentKind::single;
    std::uint64_t iterations = 0;
    Stopped stopped = Stopped::unknown;
    std::uint64_t seed = 0;
    TextMap method;  ///< The settings that can move a time and are not in the id.
    std::uint64_t attempt = 1;
    bool not_run = false;         ///< Its device was dead, so a resumed run tries it.
    std::string earlier_failure;  ///< Of a case that passed in the end. Readers fill it in.
    Validity validity =
        Validity::unknown;  ///< Of a case that fails where the trusted device does not.
    std::string expect_failure;
    std::optional<Expectation> expectation;
    bool expected = false;               ///< It did not pass, and `expectation` allows for that.
    bool flaky = false;                  ///< It passed when `retries` ran it again.
    std::vector<std::string> backtrace;  ///< Of a crash; the innermost frame first.
    std::string log;                     ///< The tail of the worker's output.
    std::string host;
    std::string started;
    double duration_s = 0;
    std::string reproduce;
    std::optional<Versus> versus;
    std::optional<TuneSummary> tune;
    std::optional<Roofs> roofs;  ///< If it has a place in a roofline, and they were measured.

    [[nodiscard]] bool failed_unexpectedly() const { return is_failure(status) && !expected; }
    /// Sets `expected`, once the status is known.
    void hold_against_expectations();
    [[nodiscard]] bool passed_unexpectedly() const {
        return status == Status::passed && expectation && !expectation->is_flaky() &&
               !expectation->may_pass;
    }
    [[nodiscard]] bool is_new_flake() const {
        return flaky && !(expectation && expectation->is_flaky());
    }
    [[nodiscard]] bool fails_the_run() const {
        return failed_unexpectedly() || passed_unexpectedly() || is_new_flake();
    }
    [[nodiscard]] bool needs_a_look() const {
        return is_failure(status) || flaky || passed_unexpectedly();
    }
    /// The status, or "flaky" or "unexpected pass". Every table and report has this word.
    [[nodiscard]] std::string outcome_word() const;
    /// How that stands to what is known of the case; "" if nothing is.
    [[nodiscard]] std::string expectation_text() const;
    /// The reason with the top of any backtrace, or of a flake its earlier failure.
    [[nodiscard]] std::string fault_text() const;

    /// "wrong: " and the reason's first line.
    [[nodiscard]] std::string status_text() const;
    /// The same with the whole reason.
    [[nodiscard]] std::string full_status_text() const {
        return name_of(status) + (reason.empty() ? "" : ": " + reason);
    }
    /// What a reader of its times should know: an earlier failure first, if there was one.
    [[nodiscard]] std::vector<std::string> notes() const;
    /// The step of the clock that timed the phase; 0 if it is not known. NVIDIA's driver reports a
    /// microsecond and ticks every 32 ns, so the samples have a say.
    [[nodiscard]] double tick_ns(const Phase& timed) const;

    /// "source", or the build with its route: "spirv (ptx)".
    [[nodiscard]] std::string build_text() const;
    [[nodiscard]] const Phase* phase(std::string_view wanted) const;
    [[nodiscard]] const Phase* main_phase() const { return main_phase_of(phases); }
    /// A kernel phase's bytes per second over the device's peak; 0 where either is unknown.
    [[nodiscard]] double share_of_peak(const Phase& timed) const;
    /// Whether it has a kernel phase with bytes and FLOP.
    [[nodiscard]] bool fits_a_roofline() const;
    /// Empty for any other phase than that, and without `roofs`.
    [[nodiscard]] std::optional<NearestRoof> nearest_roof(const Phase& timed) const;
    /// For a host phase that does the kernel phase's work: its time over the kernel's. Else 0.
    [[nodiscard]] double speed_up_over(const Phase& timed) const;
    [[nodiscard]] bool served_from_cache(const Phase& timed) const {
        return share_of_peak(timed) > 1.05;
    }
};

/// A record of the case that has yet to get its outcome.
Record blank_record(const Case& test_case);

/// "a=1 b=2"
std::string settings_text(const TextMap& settings);

}  // namespace runner

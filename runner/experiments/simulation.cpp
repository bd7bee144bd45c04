#include "experiments/simulation.hpp"

#include "config/named_drivers.hpp"
#include "described/layout.hpp"
#include "experiments/single.hpp"
#include "supervisor/drivers.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>

namespace runner {
namespace {

/// In work-items. The first is a few groups, which Oclgrind takes a fraction of a second for.
constexpr double usual_cost = 1024;
constexpr double cost_if_slow = 128;
constexpr double most_cost = 32768;
constexpr double time_limit_s = 4;
constexpr double aim_s = 1.5;

struct SizeToTry {
    std::uint64_t size;
    double cost;
    bool is_rounded_up = false;
};

/// Nothing if the case is not meant for that size, or cannot be set up at it.
std::optional<SizeToTry> size_to_try(const Case& test_case, std::uint64_t size) {
    constexpr double bytes_for_an_item = 32;
    if (size != test_case.size && !is_meant_for_its_size(resized(test_case, size)))
        return std::nullopt;
    const Description* description = test_case.job->workload->description();
    if (description == nullptr) return SizeToTry{size, static_cast<double>(size)};
    try {
        Layout layout{*description, size, test_case.params};
        const LaunchTotals launches = rehearse(layout.steps);
        double bytes = 0;
        for (const BufferShape& buffer : layout.scope.buffers)
            bytes += static_cast<double>(buffer.own_bytes());
        return SizeToTry{size, std::max(launches.items, bytes / bytes_for_an_item),
                         launches.is_rounded_up};
    } catch (const Refusal&) {
        return std::nullopt;
    }
}

/// The case's own, and then its halves, so that what divides it goes on doing so.
std::vector<SizeToTry> falling_sizes(const Case& test_case) {
    std::vector<SizeToTry> sizes{
        size_to_try(test_case, test_case.size).value_or(SizeToTry{test_case.size, 0})};
    for (std::uint64_t size = test_case.size / 2; size > 0 && why_size_is_fixed(test_case).empty();
         size /= 2) {
        // A kernel that gets only whole groups need not test its index.
        const std::optional<SizeToTry> next = size_to_try(test_case, size);
        if (next && (!next->is_rounded_up || sizes.front().is_rounded_up)) sizes.push_back(*next);
    }
    return sizes;
}

/// Or else one that costs little more than the smallest.
SizeToTry largest_within(const std::vector<SizeToTry>& sizes, double cost) {
    const double least = std::ranges::min(sizes, {}, &SizeToTry::cost).cost;
    return *std::ranges::find_if(
        sizes, [&](const SizeToTry& one) { return one.cost <= std::max(cost, 1.25 * least); });
}

class Simulation {
public:
    Simulation(const Tried& passed, Device simulator)
        : passed_{&passed}, simulator_{std::move(simulator)} {}

    /// The last of them is the one to report, if it has not passed.
    Tried run_sizes() {
        const std::vector<SizeToTry> sizes = falling_sizes(passed_->test_case);
        SizeToTry size = largest_within(sizes, usual_cost);
        Tried tried = run(size.size);
        if (const SizeToTry smaller = largest_within(sizes, cost_if_slow);
            tried.record.status == Status::timeout && smaller.size < size.size)
            tried = run((size = smaller).size);
        if (tried.record.status == Status::timeout && has_one_launch()) {
            simulator_.driver_env["OCLGRIND_QUICK"] = added_variables_["OCLGRIND_QUICK"] = "1";
            limits_.insert("only the first and the last work-group");
            tried = run(size.size);
        }
        if (tried.record.status != Status::passed) return tried;

        std::vector<std::uint64_t> further;
        const std::uint64_t odd = size.size + 1 + size.size % 2;
        if (why_size_is_fixed(passed_->test_case).empty() && size_to_try(passed_->test_case, odd))
            further.push_back(odd);
        // The work of a matrix product grows with its work-items to the power of 1.5.
        const double growth = std::pow(aim_s / iteration_seconds(tried.record), 1 / 1.5);
        if (const SizeToTry larger = largest_within(sizes, std::min(most_cost, size.cost * growth));
            larger.size > size.size)
            further.push_back(larger.size);
        for (const std::uint64_t next : further) {
            if (Tried other = run(next); other.record.failure.kind == FailureKind::invalid_kernel)
                return other;
        }
        return tried;
    }

    [[nodiscard]] const std::vector<std::string>& clean_sizes() const { return clean_sizes_; }
    [[nodiscard]] std::string limits() const {
        return joined({limits_.begin(), limits_.end()}, "; ");
    }

    /// With the name that needs no definition.
    [[nodiscard]] std::string command(Case test_case) const {
        Device shown = simulator_;
        shown.env.clear();
        shown.driver_env = added_variables_;
        test_case.device = std::make_shared<const Device>(shown);
        return replaced(command_for(varied(test_case, "timeout", "")),
                        shell_word(shown.driver_name + "=" + shown.library), shown.driver_name);
    }

private:
    [[nodiscard]] bool has_one_launch() const {
        const auto& kernels = passed_->record.kernels;
        return passed_->test_case.job->workload->description() && kernels.size() == 1 &&
               kernels.begin()->second.launches == 1;
    }

    [[nodiscard]] Case case_at(std::uint64_t size) const {
        Case test_case = with_job(
            moved_to(briefly(*passed_), std::make_shared<const Device>(simulator_)), [](Job& job) {
                job.trusted = nullptr;
                job.settings.set("expect_from", "");
            });
        test_case.comparing = {};
        const Workload& workload = *passed_->test_case.job->workload;
        // The same kernels as on the real device, whatever `auto` would take here.
        for (const Parameter& parameter : workload.parameters) {
            if (parameter.type == ParameterType::choice && parameter.tuning &&
                passed_->record.params.contains(parameter.name))
                test_case.params[parameter.name] = passed_->record.params.at(parameter.name);
        }
        test_case = varied(test_case, "verify",
                           name_of(workload.description() ? Verify::none : Verify::last));

        return resized(varied(test_case, "timeout", time_limit_s), size);
    }

    Tried run(std::uint64_t size) {
        const Case test_case = case_at(size);
        Tried tried{test_case, SingleExperiment{}.measure(test_case, workers_)};
        for (const std::string& warning : tried.record.warnings) {
            if (warning.find("Oclgrind") != std::string::npos) limits_.insert(warning);
        }
        if (tried.record.status == Status::passed) clean_sizes_.push_back(std::to_string(size));
        return tried;
    }

    const Tried* passed_;
    Device simulator_;
    TextMap added_variables_;
    std::set<std::string> limits_;
    std::vector<std::string> clean_sizes_;
    Workers workers_{ignore_warning};
};

}  // namespace

std::shared_ptr<const Device> oclgrind_device() {
    static const std::shared_ptr<const Device> device = [] {
        constexpr double timeout_s = 30;
        const std::optional<Driver> driver = oclgrind_driver();
        if (!driver)
            throw Refusal{
                "it is not installed, so races and out-of-bounds reads go unseen; its package is "
                "called oclgrind"};
        const Inventory inventory = take_inventory(*driver, timeout_s);
        if (inventory.devices.empty()) throw Refusal{"{}", inventory.failures.at(0).message};
        return inventory.devices.front();
    }();
    return device;
}

Simulated simulate(const Tried& ran) {
    std::shared_ptr<const Device> simulator;
    try {
        simulator = oclgrind_device();
    } catch (const Refusal& refusal) {
        return {.why_unknown = refusal.what()};
    }
    Simulation simulation{ran, *simulator};
    Simulated found{.last = simulation.run_sizes()};
    found.clean_sizes = simulation.clean_sizes();
    found.limits = simulation.limits();
    found.command = simulation.command(found.last.test_case);
    const Record& record = found.last.record;
    const std::uint64_t size = found.last.test_case.size;
    if (record.status == Status::passed) {
        found.validity = Validity::valid;
    } else if (record.status == Status::wrong &&
               record.failure.kind == FailureKind::invalid_kernel) {
        found.validity = Validity::invalid;
    } else if (record.status == Status::timeout) {
        found.why_unknown =
            fmt::format("it did not finish size {} within {}", size, duration_text(time_limit_s));
    } else {
        found.why_unknown =
            fmt::format("at size {}: {}", size,
                        record.status == Status::skipped ? record.reason : record.status_text());
    }
    return found;
}

std::string Simulated::text() const {
    if (validity == Validity::unknown)
        return "Oclgrind cannot tell whether the kernel is valid: " + why_unknown;
    if (validity == Validity::invalid)
        return fmt::format(
            "The kernel is not valid (at size {}), so the driver is not to blame. {}",
            last.test_case.size, last.record.reason);
    return fmt::format(
        "Oclgrind finds the kernel valid (at size {}{}), so the fault is likely the driver's",
        joined(clean_sizes), limits.empty() ? "" : "; " + limits);
}

}  // namespace runner

#include "report/formats.hpp"
#include "text/refusal.hpp"

namespace runner {
namespace {

const char* invalidity(const Trial& trial) {
    switch (trial.status) {
        case Status::passed: return "correct";
        case Status::wrong: return "correctness";
        case Status::timeout: return "timeout";
        case Status::skipped: return "constraints";
        default: return trial.failure.kind == FailureKind::build ? "compile" : "runtime";
    }
}

Json result_of(const Trial& trial) {
    constexpr double ns_per_ms = 1e6;
    Json configuration = trial.params;
    configuration.update(trial.settings);
    Json times = Json::array();
    for (const double time_ns : trial.samples_ns) times.push_back(time_ns / ns_per_ms);
    const bool passed = trial.status == Status::passed;
    Json measurements = Json::array();
    if (passed)
        measurements.push_back(
            {{"name", "time"}, {"value", trial.median_ns / ns_per_ms}, {"unit", "ms"}});
    return {{"timestamp", trial.started},
            {"case", trial.id},
            {"configuration", configuration},
            // The format's schema has the first name, and Kernel Tuner's tools read the second.
            {"times",
             {{"compilation_time", trial.build_ns / ns_per_ms},
              {"compilation", trial.build_ns / ns_per_ms},
              {"runtimes", times}}},
            {"invalidity", invalidity(trial)},
            {"correctness", passed ? 1 : 0},
            {"measurements", measurements},
            {"objectives", Json::array({"time"})}};
}

}  // namespace

std::string t4_report(const Report& report) {
    Json results = Json::array();
    for (const Trial& trial : read_trials(report.latest.folder, report.warn))
        results.push_back(result_of(trial));
    if (results.empty())
        throw Refusal{"{} has no trials; the format t4 is for a run with 'tune'",
                      report.latest.folder};
    return json_text({{"schema_version", "1.0.0"},
                      {"metadata", {{"timeunit", "milliseconds"}}},
                      {"results", results}},
                     1) +
           "\n";
}

}  // namespace runner

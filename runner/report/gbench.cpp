// Google Benchmark's JSON: one row per sample. Its tools read a failed benchmark as infinitely
// fast, so a case that did not pass has no row, and is named in the context.
#include "report/formats.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

void add_gbench_rows(const Record& record, const Phase& phase, std::size_t family, Json& rows) {
    const std::string name = one_line(record.id + "/" + phase.name);
    const std::string notes = one_line(joined(record.notes(), "; "));
    for (std::size_t i = 0; i < phase.samples_ns.size(); ++i) {
        const double nanoseconds = phase.samples_ns[i];
        Json row{{"name", name},
                 {"family_index", family},
                 {"per_family_instance_index", 0},
                 {"run_name", name},
                 {"run_type", "iteration"},
                 {"repetitions", phase.samples_ns.size()},
                 {"repetition_index", i},
                 {"threads", 1},
                 {"iterations", 1},
                 {"real_time", nanoseconds},
                 {"cpu_time", nanoseconds},
                 {"time_unit", "ns"}};
        for (const auto& [key, amount] :
             {std::pair{"bytes_per_second", phase.bytes}, {"items_per_second", phase.items}}) {
            if (amount > 0 && nanoseconds >= 1)
                row[key] = static_cast<double>(amount) * 1e9 / nanoseconds;
        }
        if (!notes.empty()) row["label"] = notes;
        rows.push_back(std::move(row));
    }
}

}  // namespace

std::string gbench_report(const Report& report) {
    const Run& run = report.latest;
    Json rows = Json::array();
    std::vector<std::string> left_out;
    std::size_t family = 0;
    for (const Record& record : run.records) {
        if (record.status != Status::passed) {
            left_out.push_back(one_line(record.id) + " (" + name_of(record.status) + ")");
            continue;
        }
        for (const Phase& phase : record.phases) add_gbench_rows(record, phase, family++, rows);
    }
    for (const std::string& id : run.info.not_run) left_out.push_back(one_line(id) + " (not run)");
    const Json context{{"date", run.info.started},
                       {"host_name", run.info.host.name},
                       {"executable", "runner " + run.info.runner_version},
                       {"num_cpus", run.info.host.threads},
                       {"mhz_per_cpu", 0},
                       {"cpu_scaling_enabled", false},
                       {"caches", Json::array()},
                       {"library_build_type", "release"},
                       {"cases_without_timings", joined(left_out, "; ")}};
    return json_text({{"context", context}, {"benchmarks", std::move(rows)}}, 1) + "\n";
}

}  // namespace runner

// Google Benchmark's JSON. Its tools read a failed benchmark as infinitely
// fast, so a case that did not pass has no row, and is named in the context.
#include "report/formats.hpp"
#include "text/text.hpp"

#include <cmath>

namespace runner {
namespace {

/// What all rows of a phase have.
Json gbench_row(const Record& record, const Phase& phase, std::size_t family, double nanoseconds) {
    const std::string name = one_line(record.id + "/" + phase.name);
    Json row{{"name", name},
             {"family_index", family},
             {"per_family_instance_index", 0},
             {"run_name", name},
             {"run_type", "iteration"},
             {"repetitions", 1},
             {"repetition_index", 0},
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
    if (const std::string notes = one_line(joined(record.notes(), "; ")); !notes.empty())
        row["label"] = notes;
    return row;
}

void add_median_row(const Record& record, const Phase& phase, std::size_t family, Json& rows) {
    rows.push_back(gbench_row(record, phase, family, phase.median_ns));
    rows.back()["iterations"] = phase.samples_ns.size();
}

void add_all_rows(const Record& record, const Phase& phase, std::size_t family, Json& rows) {
    const std::size_t count = phase.samples_ns.size();
    double squares = 0;
    for (std::size_t i = 0; i < count; ++i) {
        rows.push_back(gbench_row(record, phase, family, phase.samples_ns[i]));
        rows.back().update({{"repetitions", count}, {"repetition_index", i}});
        squares += std::pow(phase.samples_ns[i] - phase.mean_ns, 2);
    }
    const double deviation = count > 1 ? std::sqrt(squares / static_cast<double>(count - 1)) : 0;
    for (const auto& [aggregate, time] : {std::pair<std::string, double>{"mean", phase.mean_ns},
                                          {"median", phase.median_ns},
                                          {"stddev", deviation}}) {
        Json row = gbench_row(record, phase, family, time);
        row.erase("repetition_index");
        if (aggregate == "stddev") {
            row.erase("bytes_per_second");
            row.erase("items_per_second");
        }
        row.update({{"name", row["name"].get<std::string>() + "_" + aggregate},
                    {"run_type", "aggregate"},
                    {"repetitions", count},
                    {"iterations", count},
                    {"aggregate_name", aggregate},
                    {"aggregate_unit", "time"}});
        rows.push_back(std::move(row));
    }
}

std::string gbench_document(const Report& report, decltype(add_all_rows)* add_rows) {
    const Run& run = report.latest;
    Json rows = Json::array();
    std::vector<std::string> left_out;
    std::size_t family = 0;
    for (const Record& record : run.records) {
        if (record.status != Status::passed) {
            left_out.push_back(one_line(record.id) + " (" + name_of(record.status) + ")");
            continue;
        }
        for (const Phase& phase : record.phases) add_rows(record, phase, family++, rows);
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

}  // namespace

std::string gbench_report(const Report& report) {
    return gbench_document(report, add_all_rows);
}

std::string gbench_medians_report(const Report& report) {
    return gbench_document(report, add_median_row);
}

}  // namespace runner

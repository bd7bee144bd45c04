// Results with chosen times, for tests of what reads them.
#pragma once

#include <fmt/format.h>

#include "results/reading.hpp"
#include "support/sandbox.hpp"

namespace test {

/// A passed case of one phase, whose samples lie within 0.2% of `kernel_ns`.
inline Record made_record(std::uint64_t size, double kernel_ns,
                          const std::string& device = "acme-gpu0") {
    Record record;
    record.id = fmt::format("scan/{}/source/{}", size, device);
    record.name = record.plugin = "scan";
    record.size = size;
    record.size_unit = "elements";
    record.build_route = Route::source;
    record.status = Status::passed;
    record.kernel_digest = "0123456789abcdef";
    record.device = {device, "Acme Z100", DeviceType::gpu, "Acme Compute", "1.0", "", "", 1e12};
    record.reproduce = fmt::format("runner --set plugin=scan --set size={}", size);
    Phase& phase = record.phases.emplace_back();
    phase.name = "kernel";
    phase.bytes = 8 * size;
    phase.median_ns = phase.mean_ns = kernel_ns;
    phase.min_ns = 0.998 * kernel_ns;
    for (const double factor : {0.998, 0.999, 1.0, 1.001, 1.002}) {
        phase.samples_ns.push_back(factor * kernel_ns);
    }
    return record;
}

inline Record made_failure(std::uint64_t size, Status status, const std::string& reason) {
    Record record = made_record(size, 0);
    record.phases.clear();
    record.status = status;
    record.reason = reason;
    return record;
}

inline Run made_run(int day, std::vector<Record> records) {
    RunInfo info;
    info.started = fmt::format("2026-01-{:02}T02:00:00Z", day);
    info.host.name = "bench";
    info.cases = records.size();
    info.complete = true;
    return {fmt::format("day{}", day), info, std::move(records)};
}

inline void store(const Run& run) {
    std::string lines;
    for (const Record& record : run.records) lines += json_text(record) + "\n";
    write(fs::path{run.folder} / records_file, lines);
    write(fs::path{run.folder} / run_file, json_text(run.info));
}

}  // namespace test

#include "results/reading.hpp"

#include "model/error.hpp"
#include "system/host.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <future>
#include <unordered_map>

namespace runner {
namespace {

std::ifstream open_records(const fs::path& path) {
    std::ifstream in{path, std::ios::binary};
    if (!in) throw Refusal{"cannot read {}: {}", path.string(), system_error_text()};
    return in;
}

/// Follows a case's attempts, to tell of the failure that a pass has put an end to.
class EarlierFailures {
public:
    std::string before(const Record& record) {
        if (is_failure(record.status) && !record.not_run) by_id_[record.id] = record.status_text();
        const auto found = by_id_.find(record.id);
        return record.status == Status::passed && found != by_id_.end() ? found->second : "";
    }

private:
    std::unordered_map<std::string, std::string> by_id_;
};

Record parse_record(const Line& line) {
    const Json json = parse_json(line.text);
    check_format(json.at("format"), line.place);
    return json.get<Record>();
}

void unless_damaged(const Line& line, const Warn& warn, const std::function<void()>& use) {
    try {
        use();
    } catch (const Refusal&) {
        throw;
    } catch (const std::exception& error) {
        warn(fmt::format("{}: a damaged line is left out: {}", line.place, error.what()));
    }
}

/// Visits them in their order.
void parse_at_once(const std::vector<Line>& lines, const Warn& warn,
                   const std::function<void(Record&&)>& visit) {
    std::vector<std::packaged_task<Record()>> tasks;
    tasks.reserve(lines.size());
    for (const Line& line : lines) tasks.emplace_back([&line] { return parse_record(line); });
    std::atomic<std::size_t> next = 0;
    on_all_cores([&] {
        for (std::size_t i = next++; i < tasks.size(); i = next++) tasks[i]();
    });
    for (std::size_t i = 0; i < lines.size(); ++i)
        unless_damaged(lines[i], warn, [&] { visit(tasks[i].get_future().get()); });
}

}  // namespace

/// Inside a JSON string the quotes would be escaped, so this text can
/// only be the key.
void drop_samples(std::string& line) {
    constexpr std::string_view opening = R"("samples_ns":[)";
    for (std::size_t at = line.find(opening); at != std::string::npos;
         at = line.find(opening, at)) {
        at += opening.size();
        line.erase(at, line.find(']', at) - at);
    }
}

void check_format(const Json& format, const std::string& where) {
    if (!format.is_number() || format < 1) throw std::invalid_argument{"it has no format number"};
    if (format > results_format) {
        throw Refusal{
            "{} has results format {}, and this runner reads up to format {}; use a "
            "newer clrunner",
            where, json_text(format), results_format};
    }
}

RunInfo read_run_file(const fs::path& folder) {
    const fs::path path = folder / run_file;
    if (!is_file(path)) {
        throw Refusal{"{} is not a results folder: it has no {}", folder.string(), run_file};
    }
    try {
        const Json info = parse_json(read_file(path));
        check_format(info.at("format"), path);
        return info.get<RunInfo>();
    } catch (const Refusal&) {
        throw;
    } catch (const std::exception& error) {
        throw Refusal{"{} is damaged: {}", path.string(), error.what()};
    }
}

bool is_stub(const fs::path& folder) {
    const auto is_ours = [](const fs::path& file) {
        return file.filename() == records_file || file.filename() == lock_file ||
               file.extension() == ".partial";
    };
    return is_folder(folder) && std::ranges::all_of(entries_of(folder), is_ours);
}

void for_each_line(const fs::path& folder, const Warn& warn,
                   const std::function<void(Line&)>& parse, const char* file) {
    const fs::path path = folder / file;
    std::ifstream in = open_records(path);
    Line line;
    std::streamoff next = 0;
    for (std::size_t number = 1; std::getline(in, line.text); ++number) {
        line.offset = std::exchange(next, next + std::ssize(line.text) + 1);
        line.place = fmt::format("{}:{}", path.native(), number);
        if (trimmed(line.text).empty()) continue;
        unless_damaged(line, warn, [&] { parse(line); });
    }
    if (in.bad()) throw Refusal{"cannot read {}: {}", path.string(), system_error_text()};
}

void for_each_record(const fs::path& folder, const Warn& warn, const RecordVisitor& visit) {
    EarlierFailures failures;
    for_each_line(folder, warn, [&](const Line& line) {
        Record record = parse_record(line);
        record.earlier_failure = failures.before(record);
        visit(std::move(record), line);
    });
}

LastAttempts::LastAttempts(const fs::path& folder, const Warn& warn)
    : file_{folder / records_file} {
    std::map<std::string, std::size_t> device_order;
    std::unordered_map<std::string, std::size_t> positions;
    std::vector<std::pair<std::size_t, std::streamoff>> cases;
    for_each_record(folder, warn, [&](const Record& record, const Line& line) {
        const auto device = device_order.emplace(record.device.label, device_order.size()).first;
        const auto [position, fresh] = positions.emplace(record.id, cases.size());
        if (fresh) cases.emplace_back();
        cases[position->second] = {device->second, line.offset};
        if (!record.earlier_failure.empty())
            earlier_failures_[line.offset] = record.earlier_failure;
    });
    std::ranges::stable_sort(cases, {}, [](const auto& entry) { return entry.first; });
    offsets_.reserve(cases.size());
    for (const auto& entry : cases) offsets_.push_back(entry.second);
}

void LastAttempts::for_each(const std::function<void(const Record&)>& visit) const {
    std::ifstream in = open_records(file_);
    std::string line;
    for (const std::streamoff offset : offsets_) {
        std::getline(in.seekg(offset), line);
        auto record = parse_json(line).get<Record>();
        if (earlier_failures_.contains(offset))
            record.earlier_failure = earlier_failures_.at(offset);
        visit(record);
    }
}

Run read_run(const fs::path& folder, const Warn& warn, Samples samples) {
    Run run{folder, read_run_file(folder), {}};
    // Pages that stay untouched cost nothing, and growing would double the peak.
    run.records.reserve(std::min<std::uint64_t>(run.info.cases, 1U << 18U));
    std::unordered_map<std::string, std::size_t> positions;
    EarlierFailures failures;
    const auto add = [&](Record&& record) {
        record.earlier_failure = failures.before(record);
        const auto [position, fresh] = positions.emplace(record.id, run.records.size());
        if (fresh) run.records.emplace_back();
        Record& last = run.records[position->second];
        if (last.status == Status::passed) run.earlier_passes[last.id].push_back(last);
        last = std::move(record);
    };
    constexpr std::size_t batch_lines = 2000;
    std::vector<Line> batch;
    for_each_line(folder, warn, [&](Line& line) {
        if (samples == Samples::dropped) drop_samples(line.text);
        batch.push_back(line);
        if (batch.size() == batch_lines) parse_at_once(std::exchange(batch, {}), warn, add);
    });
    parse_at_once(batch, warn, add);
    // A resumed run that was then killed has results for some of those that it listed.
    std::erase_if(run.info.not_run, [&](const std::string& id) { return positions.contains(id); });
    const std::uint64_t known = run.records.size() + run.info.not_run.size();
    run.unlisted_gaps = run.info.cases - std::min(run.info.cases, known);
    return run;
}

}  // namespace runner

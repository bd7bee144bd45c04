#include "results/reading.hpp"

#include "results/migration.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <fstream>

namespace runner {
namespace {

std::ifstream open_lines(const fs::path& path) {
    std::ifstream in{path, std::ios::binary};
    if (!in) throw Refusal{"cannot read {}: {}", path.string(), system_error_text()};
    return in;
}

/// Returns why the text is damaged, which is whatever `use` throws but a `Refusal`; or else "".
std::string use_json(std::string_view text, const std::string& place, const auto& use) {
    try {
        Json json = parse_json(text);
        if (const Json format = json.value("format", Json(1));
            format > results_format && format.is_number()) {
            throw Refusal{
                "{} has results format {}, and this runner reads up to format {}; use a newer "
                "clrunner",
                place, json_text(format), results_format};
        }
        use(json);
        return "";
    } catch (const Refusal&) {
        throw;
    } catch (const std::exception& error) {
        return error.what();
    }
}

void require_format(const Json& json) {
    const Json& format = json.at("format");
    if (!format.is_number() || format < 1) throw std::invalid_argument{"it has no format number"};
}

/// Leaves of each list of samples only enough to show the clock's tick, so that it parses sooner.
void cut_samples(std::string& line) {
    constexpr std::string_view key = "\"samples_ns\":[";
    constexpr std::size_t kept_characters = 64;
    for (std::size_t at = line.find(key); at != std::string::npos; at = line.find(key, at + 1)) {
        const std::size_t end = line.find(']', at);
        const std::size_t cut = line.find(',', at + key.size() + kept_characters);
        if (end != std::string::npos && cut < end) line.erase(cut, end - cut);
    }
}

void for_each_line(const fs::path& path, const Warn& warn,
                   const std::function<void(Json&, std::streamoff)>& use,
                   Samples samples = Samples::kept) {
    std::ifstream in = open_lines(path);
    std::streamoff next = 0;
    std::string line;
    for (std::size_t number = 1; std::getline(in, line); ++number) {
        const std::streamoff offset = std::exchange(next, next + std::ssize(line) + 1);
        if (line.find_first_not_of(" \t\r") == std::string::npos) continue;
        if (samples == Samples::dropped) cut_samples(line);
        const std::string place = fmt::format("{}:{}", path.native(), number);
        const std::string damage = use_json(line, place, [&](Json& json) { use(json, offset); });
        if (!damage.empty()) warn(fmt::format("{}: a damaged line is left out: {}", place, damage));
    }
    if (in.bad()) throw Refusal{"cannot read {}: {}", path.string(), system_error_text()};
}

Record record_from(Json& json) {
    require_format(json);
    migrate_record(json);
    return json.get<Record>();
}

}  // namespace

void read_stored(const fs::path& file, const std::function<void(Json&)>& use) {
    const std::string damage = use_json(read_file(file), file, [&](Json& json) {
        require_format(json);
        use(json);
    });
    if (!damage.empty()) throw Refusal{"{} is damaged: {}", file.string(), damage};
}

RunInfo read_run_file(const fs::path& folder) {
    if (!is_file(folder / run_file))
        throw Refusal{"{} is not a results folder: it has no {}", folder.string(), run_file};
    RunInfo info;
    read_stored(folder / run_file, [&](Json& json) {
        migrate_run_file(json);
        json.get_to(info);
    });
    return info;
}

void for_each_record(const fs::path& folder, const Warn& warn,
                     const std::function<void(StoredRecord&)>& visit, Samples samples) {
    std::unordered_map<std::string, std::string> failures;
    const auto use = [&](Json& json, std::streamoff offset) {
        StoredRecord stored{record_from(json), std::move(json), offset};
        Record& record = stored.record;
        if (is_failure(record.status) && !record.not_run)
            failures[record.id] = record.status_text();
        if (record.status == Status::passed && failures.contains(record.id))
            record.earlier_failure = failures.at(record.id);
        if (samples == Samples::dropped)
            for (Phase& phase : record.phases) phase.samples_ns = std::vector<double>{};
        visit(stored);
    };
    for_each_line(folder / records_file, warn, use, samples);
}

std::vector<Trial> read_trials(const fs::path& folder, const Warn& warn) {
    std::vector<Trial> trials;
    if (!is_file(folder / trials_file)) return trials;
    std::map<std::tuple<std::string, std::uint64_t, TunedValues>, std::size_t> positions;
    for_each_line(folder / trials_file, warn, [&](Json& json, std::streamoff /*offset*/) {
        migrate_trial(json);
        const auto trial = json.get<Trial>();
        const auto [position, fresh] =
            positions.try_emplace({trial.id, trial.attempt, trial}, trials.size());
        (fresh ? trials.emplace_back() : trials[position->second]) = trial;
    });
    return trials;
}

LastAttempts::LastAttempts(const fs::path& folder, const Warn& warn)
    : file_{folder / records_file} {
    std::map<std::string, std::size_t> device_order;
    std::unordered_map<std::string, std::size_t> positions;
    std::map<std::pair<std::size_t, std::size_t>, decltype(lines_)::value_type> sorted;
    for_each_record(
        folder, warn,
        [&](const StoredRecord& stored) {
            const Record& record = stored.record;
            sorted[{device_order.emplace(record.device.label, device_order.size()).first->second,
                    positions.emplace(record.id, positions.size()).first->second}] = {
                stored.offset, record.earlier_failure};
        },
        Samples::dropped);
    for (auto& [order, line] : sorted) lines_.push_back(std::move(line));
}

void LastAttempts::for_each(const std::function<void(const Record&)>& visit) const {
    std::ifstream in = open_lines(file_);
    std::string line;
    for (const auto& [offset, earlier_failure] : lines_) {
        std::getline(in.seekg(offset), line);
        Json json = parse_json(line);
        Record record = record_from(json);
        record.earlier_failure = earlier_failure;
        visit(record);
    }
}

Run read_run(const fs::path& folder, const Warn& warn, Samples samples) {
    Run run{folder, read_run_file(folder), {}};
    // Pages that stay untouched cost nothing, and growing would double the peak.
    run.records.reserve(std::min<std::uint64_t>(run.info.cases, 1U << 18U));
    std::unordered_map<std::string, std::size_t> positions;
    for_each_record(
        folder, warn,
        [&](StoredRecord& stored) {
            const auto [position, fresh] = positions.emplace(stored.record.id, run.records.size());
            Record& last = fresh ? run.records.emplace_back() : run.records[position->second];
            if (last.status == Status::passed) run.earlier_passes[last.id].push_back(last);
            last = std::move(stored.record);
            // Only a comparison looks at it, and that takes the samples too.
            if (samples == Samples::dropped) last.method.clear();
        },
        samples);
    // A resumed run that was then killed has results for some of those that it listed.
    std::erase_if(run.info.not_run, [&](const std::string& id) { return positions.contains(id); });
    const std::uint64_t known = run.records.size() + run.info.not_run.size();
    run.unlisted_gaps = run.info.cases - std::min(run.info.cases, known);
    return run;
}

}  // namespace runner

#include "results/history.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>
#include <set>
#include <thread>

namespace runner {
namespace {

/// Picks a few fields out of a record without building it.
class TrendReader : public nlohmann::json_sax<Json> {
public:
    Json format;
    std::string id;

    [[nodiscard]] double entry() const {
        const Status status = Json(status_).get<Status>();
        if (status == Status::passed) return median_ns_;
        return is_failure(status) ? trend_failed : trend_absent;
    }

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t value) override { return number(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override {
        return number(value);
    }
    bool string(string_t& value) override {
        if (depth_ == 1 && keys_[1] == "id") id = value;
        if (depth_ == 1 && keys_[1] == "status") status_ = value;
        return true;
    }
    bool key(string_t& name) override {
        if (depth_ < keys_.size()) keys_.at(depth_) = name;
        return true;
    }
    bool start_object(std::size_t /*size*/) override { return ++depth_ > 0; }
    bool start_array(std::size_t /*size*/) override { return ++depth_ > 0; }
    bool end_object() override { return depth_-- > 0; }
    bool end_array() override { return depth_-- > 0; }
    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::detail::exception& /*error*/) override {
        return false;
    }

private:
    bool number(auto value) {
        if (depth_ == 1 && keys_[1] == "format") format = value;
        if (depth_ == 3 && keys_[1] == "phases" && keys_[3] == "median_ns" &&
            (median_ns_ < 0 || keys_[2] == "kernel")) {
            median_ns_ = static_cast<double>(value);
        }
        return true;
    }

    std::size_t depth_ = 0;
    std::array<std::string, 4> keys_;
    std::string status_;
    double median_ns_ = trend_absent;
};

/// Samples are most of a line. Inside a JSON string the quotes would be escaped, so this text can
/// only be the key.
void drop_samples(std::string& line) {
    constexpr std::string_view opening = R"("samples_ns":[)";
    for (std::size_t at = line.find(opening); at != std::string::npos;
         at = line.find(opening, at)) {
        at += opening.size();
        line.erase(at, line.find(']', at) - at);
    }
}

std::unordered_map<std::string, double> read_times(const std::string& folder, const Warn& warn) {
    std::unordered_map<std::string, double> times;
    for_each_line(folder, warn, [&](Line& line) {
        drop_samples(line.text);
        TrendReader reader;
        if (!Json::sax_parse(line.text, &reader)) throw std::invalid_argument{"not valid JSON"};
        check_format(reader.format, line.place);
        if (reader.id.empty()) throw std::invalid_argument{"it has no id"};
        times[reader.id] = reader.entry();
    });
    return times;
}

}  // namespace

std::vector<DatedFolder> in_time_order(const std::vector<std::string>& folders, const Warn& warn) {
    std::vector<DatedFolder> runs;
    std::set<fs::path> seen;
    for (const std::string& folder : folders) {
        if (is_stub(folder)) {
            warn(fmt::format("{} is passed over: its run wrote no {}", folder, run_file));
            continue;
        }
        const std::string started = read_run_file(folder).started;
        if (seen.insert(resolved_path(fs::path{folder} / run_file)).second) {
            runs.push_back({folder, started});
        }
    }
    std::ranges::stable_sort(runs, {}, &DatedFolder::started);
    return runs;
}

Trends read_trends(const std::vector<DatedFolder>& runs, const Warn& warn) {
    Trends trends;
    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    const auto read_some = [&] {
        for (std::size_t run = next++; run < runs.size(); run = next++) {
            const auto times = read_times(runs[run].folder, [&](const std::string& warning) {
                const std::scoped_lock lock{mutex};
                warn(warning);
            });
            const std::scoped_lock lock{mutex};
            for (const auto& [id, time] : times) {
                trends.try_emplace(id, runs.size(), trend_absent).first->second[run] = time;
            }
        }
    };
    std::vector<std::future<void>> readers(std::max(1U, std::thread::hardware_concurrency()));
    for (auto& reader : readers) reader = std::async(std::launch::async, read_some);
    for (auto& reader : readers) reader.get();
    return trends;
}

}  // namespace runner

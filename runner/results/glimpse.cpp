#include "results/glimpse.hpp"

#include "system/host.hpp"

#include <atomic>
#include <mutex>

namespace runner {
namespace {

class GlimpseReader : public nlohmann::json_sax<Json> {
public:
    Json format;
    std::string status;
    Glimpse glimpse;

    bool null() override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t value) override {
        if (is_of("telemetry", "pcie_width")) glimpse.telemetry.pcie_width = value;
        if (is_of("device", "compute_units")) glimpse.device.compute_units = value;
        if (is_of("device", "timer_resolution_ns")) glimpse.device.timer_resolution_ns = value;
        return number(value);
    }
    bool number_float(number_float_t value, const string_t& /*text*/) override {
        return number(value);
    }
    bool boolean(bool value) override {
        if (is_of("telemetry", "throttled")) glimpse.telemetry.throttled = value;
        if (is("expected")) glimpse.expected = value;
        if (is("not_run")) glimpse.not_run = value;
        return true;
    }
    bool string(string_t& value) override {
        if (is("id")) glimpse.id = value;
        if (is("status")) status = value;

        if (is("kernel_digest")) glimpse.kernel_digest = value;
        if (is_of("tune", "winner")) glimpse.winner = value;
        RecordedDevice& device = glimpse.device;
        if (is_of("device", "label")) device.label = value;
        if (is_of("device", "name")) device.name = value;
        if (is_of("device", "driver")) device.driver = value;
        if (is_of("device", "library_digest")) device.library_digest = value;
        if (is_of("device", "type"))
            device.type = choice_named<DeviceType>(value).value_or(DeviceType::other);
        if (depth_ == 3 && keys_[1] == "device" && keys_[2] == "env") device.env[keys_[3]] = value;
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
    [[nodiscard]] bool is(std::string_view key) const { return depth_ == 1 && keys_[1] == key; }
    [[nodiscard]] bool is_of(std::string_view outer, std::string_view key) const {
        return depth_ == 2 && keys_[2] == key && keys_[1] == outer;
    }

    bool number(auto value) {
        if (is("format")) format = value;
        if (is_of("telemetry", "clock_mhz"))
            glimpse.telemetry.clock_mhz = static_cast<double>(value);
        if (depth_ == 3 && keys_[3] == std::string_view{"median_ns"} && keys_[1] == "phases") {
            glimpse.medians_ns.emplace_back(keys_[2], static_cast<double>(value));
        }
        return true;
    }

    std::size_t depth_ = 0;
    std::array<std::string, 4> keys_;
};

std::vector<Glimpse> glimpse_run(const std::string& folder, const Warn& warn) {
    std::vector<Glimpse> all;
    std::unordered_map<std::string, std::size_t> positions;
    for_each_line(folder, warn, [&](Line& line) {
        drop_samples(line.text);
        GlimpseReader reader;
        if (!Json::sax_parse(line.text, &reader)) throw std::invalid_argument{"not valid JSON"};
        check_format(reader.format, line.place);
        if (reader.glimpse.id.empty()) throw std::invalid_argument{"it has no id"};
        Json(reader.status).get_to(reader.glimpse.status);
        const auto [position, fresh] = positions.emplace(reader.glimpse.id, all.size());
        if (fresh) all.emplace_back();
        all[position->second] = std::move(reader.glimpse);
    });
    return all;
}

}  // namespace

void glimpse_runs(const std::vector<DatedFolder>& runs, const Warn& warn,
                  const std::function<void(std::size_t run, const Glimpse&)>& visit) {
    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    on_all_cores([&] {
        for (std::size_t run = next++; run < runs.size(); run = next++) {
            const std::vector<Glimpse> all =
                glimpse_run(runs[run].folder, [&](const std::string& warning) {
                    const std::scoped_lock lock{mutex};
                    warn(warning);
                });
            const std::scoped_lock lock{mutex};
            for (const Glimpse& glimpse : all) visit(run, glimpse);
        }
    });
}

}  // namespace runner

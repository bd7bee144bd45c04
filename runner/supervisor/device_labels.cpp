#include "supervisor/device_labels.hpp"

#include "json/json.hpp"
#include "system/host.hpp"
#include "system/output.hpp"
#include "text/text.hpp"

#include <fmt/core.h>

#include <map>

namespace runner {
namespace {

/// The number of platforms, and each device's label without its count.
using Offer = std::pair<std::uint32_t, std::vector<std::string>>;
using Offers = std::map<std::string, Offer>;

std::string platform_label(const std::string& platform) {
    const std::string lower = lower_case(platform);
    if (lower.starts_with("portable computing language")) return "pocl";
    const std::string word =
        lower.substr(0, lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789"));
    return word.empty() ? "opencl" : word;
}

Offer offer_of(const DriverListing& listing) {
    Offer offer{listing.platforms, {}};
    for (const Device& device : listing.devices) {
        offer.second.push_back(platform_label(device.platform) + "-" + name_of(device.type));
    }
    return offer;
}

const std::string& key_of(const ListedDriver& driver) {
    return driver.source.ends_with(".icd") ? driver.source : driver.library;
}

/// By host, since a cluster's nodes share a home.
fs::path offers_file() {
    return fmt::format("drivers-{}.json", host_name());
}

Offers read_offers() {
    try {
        return parse_json(read_cache(offers_file())).get<Offers>();
    } catch (const std::exception&) {
        return {};
    }
}

/// A driver that has never been seen to work is taken for another build of one whose platform its
/// library is named after.
Offer guessed_offer(const ListedDriver& absent, const std::vector<ListedDriver>& drivers) {
    const std::string name = lower_case(fs::path{absent.library}.filename().string());
    for (const ListedDriver& other : drivers) {
        if (!absent.failed || other.listing.devices.empty()) continue;
        if (name.find(platform_label(other.listing.devices.front().platform)) !=
            std::string::npos) {
            return offer_of(other.listing);
        }
    }
    return {1, {}};
}

}  // namespace

std::vector<std::shared_ptr<const Device>> label_devices(std::vector<ListedDriver> drivers) {
    const Offers known = read_offers();
    Offers offers = known;
    std::vector<std::shared_ptr<const Device>> devices;
    std::map<std::string, int> counts;
    std::uint32_t platforms = 0;
    for (ListedDriver& driver : drivers) {
        std::vector<Device>& own = driver.listing.devices;
        if (!own.empty()) offers[key_of(driver)] = offer_of(driver.listing);
        const auto found = offers.find(key_of(driver));
        const Offer offer = found != offers.end() ? found->second : guessed_offer(driver, drivers);
        for (std::size_t i = 0; i < offer.second.size(); ++i) {
            const std::string label = offer.second[i] + std::to_string(counts[offer.second[i]]++);
            if (own.empty()) continue;
            own[i].label = label;
            own[i].index = fmt::format("{}:{}", platforms + own[i].platform_in_library,
                                       own[i].device_in_platform);
            devices.push_back(std::make_shared<const Device>(own[i]));
        }
        platforms += std::max(offer.first, driver.listing.platforms);
    }
    // A driver that stands alone shifts no other.
    if (offers != known && drivers.size() > 1) write_cache(offers_file(), json_text(offers) + "\n");
    return devices;
}

}  // namespace runner

#include "supervisor/drivers.hpp"

#include "supervisor/device_labels.hpp"
#include "supervisor/worker_process.hpp"
#include "text/text.hpp"

#include <future>
#include <set>

namespace runner {
namespace {

struct Registration {
    std::string library;
    std::string source;  ///< The .icd file or variable that names it.
};

void register_icd_file(const fs::path& file, std::vector<Registration>& found) {
    std::string library;
    try {
        const std::vector<std::string> lines = split(read_file_start(file, 4096), "\n");
        if (!lines.empty()) library = trimmed(lines.front());
    } catch (const Refusal&) {
        // Listing the file itself as the library then reports why it cannot be read.
        library = file;
    }
    if (!library.empty()) found.push_back({library, fs::absolute(file)});
}

/// What either ICD loader would load, so that a machine behaves the same with both.
std::vector<Registration> registered_drivers() {
    std::vector<Registration> found;
    for (const std::string& library : split(environment("OCL_ICD_FILENAMES"), ":")) {
        found.push_back({library, "OCL_ICD_FILENAMES"});
    }
    const std::string vendor_path = environment("OPENCL_VENDOR_PATH");
    const fs::path usual = vendor_path.empty() ? "/etc/OpenCL/vendors" : vendor_path;
    const std::string chosen = environment("OCL_ICD_VENDORS");
    std::error_code unreadable;
    if (chosen.empty() || fs::is_directory(chosen, unreadable)) {
        const fs::directory_iterator entries{chosen.empty() ? usual : fs::path{chosen}, unreadable};
        for (const fs::path& file : std::set<fs::path>{begin(entries), end(entries)}) {
            if (file.extension() == ".icd") register_icd_file(file, found);
        }
    } else if (chosen.ends_with(".icd")) {
        register_icd_file(is_file(usual / chosen) ? usual / chosen : fs::path{chosen}, found);
    } else if (chosen.find(".so") != std::string::npos) {
        found.push_back({chosen, "OCL_ICD_VENDORS"});
    }
    return found;
}

DriverListing list_driver(const std::string& library, double timeout_s) {
    WorkerProcess worker{library};
    try {
        return worker.ask(Request::devices, library, timeout_s);
    } catch (const CaseFailure& failure) {
        throw Refusal{"{}", with_output(failure, worker)};
    }
}

}  // namespace

Inventory take_inventory(double timeout_s) {
    const std::vector<Registration> drivers = registered_drivers();
    std::vector<std::future<DriverListing>> listings;
    listings.reserve(drivers.size());
    for (const Registration& driver : drivers) {
        listings.push_back(std::async(std::launch::async, list_driver, driver.library, timeout_s));
    }
    Inventory inventory;
    std::set<std::string> seen;
    std::vector<ListedDriver> listed;
    for (std::size_t i = 0; i < drivers.size(); ++i) {
        ListedDriver driver{drivers[i].library, drivers[i].source, {}};
        const std::string title =
            fmt::format("the driver {} (from {})", driver.library, driver.source);
        try {
            driver.listing = listings[i].get();
            if (!seen.insert(driver.listing.real_path).second) continue;
            if (driver.listing.devices.empty()) {
                inventory.warnings.push_back(title + " offers no device");
            }
        } catch (const Refusal& failure) {
            if (!seen.insert(driver.library).second) continue;
            driver.failed = true;
            inventory.failures.push_back(
                {driver.library, title + " failed to list its devices: " + failure.what()});
        }
        listed.push_back(std::move(driver));
    }
    inventory.devices = label_devices(std::move(listed));
    for (const auto& device : inventory.devices) {
        if (device->available) continue;
        inventory.warnings.push_back(
            fmt::format("{} is not available, so `auto` passes it over", device->label));
    }
    return inventory;
}

}  // namespace runner

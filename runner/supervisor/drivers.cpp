#include "supervisor/drivers.hpp"

#include "config/named_drivers.hpp"
#include "supervisor/device_labels.hpp"
#include "supervisor/worker_process.hpp"
#include "system/secrets.hpp"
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
        library = library_in_icd(file);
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
    const fs::path usual = vendors_folder();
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

/// The worker starts in the calling thread, since it dies with the thread that started it.
std::future<DriverListing> list_driver(const Driver& driver, double timeout_s,
                                       const std::string& wrap = "", IdleWorkers* idle = nullptr) {
    const auto ask = [=](std::unique_ptr<Worker> worker) {
        try {
            DriverListing listing = worker->ask(Request::devices, driver.library, timeout_s);
            // What a driver prints as it starts belongs in the log of a case, for `fail_on_log`.
            if (idle != nullptr && worker->log->bytes() == 0) idle->add(driver, std::move(worker));
            return listing;
        } catch (const CaseFailure& failure) {
            std::string text = worker->with_output(failure);
            Secrets::known(driver.env, wrap).hide_in(text);
            throw Refusal{"{}", text};
        }
    };
    return std::async(std::launch::async, ask, std::make_unique<WorkerProcess>(driver, wrap));
}

/// "env A=1 ", or "": what a command needs, in any folder, to meet this device's driver as it is
/// here. Secrets are left for the shell that runs it to have.
std::string environment_prefix(const Case& test_case) {
    const Device& device = *test_case.device;
    // With a trusted driver, the arguments have these.
    TextMap variables = test_case.job->trusted ? TextMap{} : device.driver_env;
    const auto inherit = [&](const std::string& name) {
        const std::string value = environment(name.c_str());
        if (!value.empty())
            variables.emplace(name, with_whole_paths(name, value, fs::current_path()));
    };
    for (const auto& entry : device.env) inherit(entry.first);
    inherit("LD_LIBRARY_PATH");
    if (device.driver_name.empty()) {
        for (const char* name : {"OCL_ICD_VENDORS", "OCL_ICD_FILENAMES", "OPENCL_VENDOR_PATH"})
            inherit(name);
    }
    std::string prefix;
    for (const auto& [name, value] : variables) {
        if (!is_secret(name, value)) prefix += shell_word(fmt::format("{}={}", name, value)) + " ";
    }
    return prefix.empty() ? "" : "env " + prefix;
}

}  // namespace

Inventory take_inventory(double timeout_s, const std::string& wrap, IdleWorkers* idle) {
    const bool simulated = std::ranges::any_of(
        split(wrap, " "), [](const fs::path& word) { return word.filename() == "oclgrind"; });
    const std::vector<Registration> drivers =
        simulated ? std::vector<Registration>{{"", "--wrap"}} : registered_drivers();
    std::vector<std::future<DriverListing>> listings;
    listings.reserve(drivers.size());
    for (const Registration& driver : drivers) {
        listings.push_back(
            list_driver({.library = driver.library}, timeout_s, simulated ? wrap : "", idle));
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

Inventory take_inventory(const Driver& driver, double timeout_s, IdleWorkers* idle) {
    const auto failed = [&](const std::string& cause) {
        return Inventory{{},
                         {{driver.name, fmt::format("the driver {} ({}) {}", driver.name,
                                                    driver.library, cause)}},
                         {}};
    };
    DriverListing listing;
    try {
        listing = list_driver(driver, timeout_s, "", idle).get();
    } catch (const Refusal& failure) {
        const std::string cause = failure.what();
        if (cause.find(": " + driver.library + ": cannot open shared object file: No such") !=
            std::string::npos)
            throw Refusal{
                "{}: there is no library {}, beside it or where the system keeps libraries",
                driver.place, driver.library};
        return failed("failed to list its devices: " + cause);
    }
    if (listing.devices.empty()) return failed("offers no device");
    Inventory inventory;
    std::map<DeviceType, int> counts;
    for (Device& device : listing.devices) {
        device.label =
            fmt::format("{}-{}{}", driver.name, name_of(device.type), counts[device.type]++);
        device.index = fmt::format("{}:{}", device.platform_in_library, device.device_in_platform);
        if (!driver.library.starts_with('/')) device.library = listing.real_path;
        device.driver_name = driver.name;
        device.driver_env = driver.env;
        for (const auto& [name, value] : driver.env)
            device.env[name] = is_secret(name, value) ? hidden_value : printable(value);
        inventory.devices.push_back(std::make_shared<const Device>(std::move(device)));
    }
    return inventory;
}

std::vector<std::string> libraries_in_loader_order(const std::function<const Inventory&()>& list,
                                                   double timeout_s) {
    std::vector<std::string> libraries;
    std::ranges::transform(registered_drivers(), std::back_inserter(libraries),
                           &Registration::library);
    if (libraries.size() < 2) return libraries;
    const Inventory& inventory = list();
    if (!inventory.failures.empty()) return libraries;
    const std::vector<Device> listed = list_driver({}, timeout_s).get().devices;
    std::map<std::string, std::ptrdiff_t> places;
    for (const std::string& library : libraries) places[library] = std::ssize(listed);
    for (const auto& device : inventory.devices)
        places[device->library] =
            std::ranges::find(listed, device->platform, &Device::platform) - listed.begin();
    std::ranges::stable_sort(libraries, {}, [&](const std::string& name) { return places[name]; });
    return libraries;
}

std::string command_for(const Case& test_case, const std::string& wrap,
                        const std::vector<std::string>& subcommand) {
    static const std::string program = shell_word(runner_as_typed());
    std::string start = program;
    for (const std::string& word : subcommand) start += " " + shell_word(word);
    const bool is_shipped =
        fs::path{test_case.job->workload->plugin_path()}.parent_path() == shipped_plugin_folder();
    std::string command = environment_prefix(test_case) + start +
                          reproduce_arguments(test_case, !is_shipped) +
                          (wrap.empty() ? "" : " --wrap " + shell_word(wrap));
    Secrets secrets = Secrets::known(test_case.device->driver_env, wrap);
    if (const ProgramCommand* own = test_case.job->workload->program())
        secrets.add_from_arguments(own->words);
    secrets.hide_in(command);
    return command;
}

}  // namespace runner

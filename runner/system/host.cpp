#include "system/host.hpp"

#include "text/text.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <unistd.h>
#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <future>
#include <vector>

namespace runner {
namespace {

utsname system_names() {
    utsname names{};
    uname(&names);
    return names;
}

}  // namespace

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

std::map<std::string, std::string> environment() {
    std::map<std::string, std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text{*entry};
        variables.emplace(text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    }
    return variables;
}

std::string with_whole_paths(const std::string& name, const std::string& value,
                             const fs::path& folder) {
    constexpr std::array endings{"PATH", "_DIR", "PRELOAD", "_FILENAMES", "_VENDORS"};
    if (std::ranges::none_of(endings, [&](const char* ending) { return name.ends_with(ending); }))
        return value;
    std::vector<std::string> parts = split(value, ":");
    for (std::string& part : parts) {
        const fs::path path = folder / part;
        if (!part.starts_with('/') && (is_file(path) || is_folder(path)))
            part = resolved_path(path);
    }
    return joined(parts, ":");
}

std::string host_name() {
    return system_names().nodename;
}

std::string operating_system() {
    return replaced(line_after("/etc/os-release", "PRETTY_NAME="), "\"", "") + ", Linux " +
           system_names().release;
}

std::string processor_name() {
    const std::string model = line_after("/proc/cpuinfo", "model name\t:");
    return model.empty() ? system_names().machine : model;
}

std::uint64_t usable_cores() {
    cpu_set_t given{};
    return sched_getaffinity(0, sizeof(given), &given) == 0
               ? static_cast<std::uint64_t>(CPU_COUNT(&given))
               : 1;
}

void on_all_cores(const std::function<void()>& work) {
    std::vector<std::future<void>> threads(std::min<std::uint64_t>(usable_cores(), 16));
    for (auto& thread : threads) thread = std::async(std::launch::async, work);
    for (auto& thread : threads) thread.get();
}

void in_parts_on_all_cores(std::uint64_t count, std::uint64_t worth_a_thread,
                           const std::function<void(std::uint64_t, std::uint64_t)>& work) {
    const std::uint64_t threads =
        count < 2 * worth_a_thread ? 1 : std::min(usable_cores(), count / worth_a_thread);
    if (threads < 2) return work(0, count);
    std::vector<std::future<void>> parts;
    parts.reserve(threads);
    for (std::uint64_t i = 0; i < threads; ++i) {
        parts.push_back(
            std::async(std::launch::async, work, count * i / threads, count * (i + 1) / threads));
    }
    for (auto& part : parts) part.get();
}

std::string utc_now(const char* format) {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    gmtime_r(&now, &parts);
    std::array<char, 64> text{};
    return {text.data(), std::strftime(text.data(), text.size(), format, &parts)};
}

const char* runner_version() {
    return CLRUNNER_VERSION;
}

fs::path runner_path() {
    // Read once: the link gains " (deleted)" if the program is rebuilt during a run.
    static const fs::path path = fs::read_symlink("/proc/self/exe");
    return path;
}

std::string runner_as_typed() {
    for (const std::string& folder : split(environment("PATH"), ":")) {
        const fs::path candidate = fs::path{folder} / "runner";
        if (!is_file(candidate)) continue;
        return resolved_path(candidate) == runner_path() ? "runner" : runner_path().string();
    }
    return runner_path();
}

fs::path install_root() {
    return runner_path().parent_path().parent_path();
}

}  // namespace runner

#include "system/host.hpp"

#include "text/text.hpp"

#include <sys/utsname.h>

#include <array>
#include <charconv>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <optional>

namespace runner {
namespace {

/// The rest of the file's first line that begins with `key`.
std::string line_after(const fs::path& file, std::string_view key) {
    std::ifstream in{file};
    for (std::string line; std::getline(in, line);) {
        if (line.starts_with(key)) return trimmed(line.substr(key.size()));
    }
    return "";
}

std::optional<std::uint64_t> number_after(const fs::path& file, std::string_view key = "") {
    const std::string text = line_after(file, key);
    std::uint64_t number = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
    return parsed.ec == std::errc{} ? std::optional{number} : std::nullopt;
}

/// What the tightest of a cgroup and its parents leaves. Cached files count as free.
std::uint64_t cgroup_headroom(const fs::path& root, fs::path group, const char* limit_file,
                              const char* anonymous_key) {
    std::uint64_t headroom = UINT64_MAX;
    while (true) {
        const fs::path folder = root / group.relative_path();
        if (const auto limit = number_after(folder / limit_file)) {
            const auto used = number_after(folder / "memory.stat", anonymous_key).value_or(0);
            headroom = std::min(headroom, *limit - std::min(*limit, used));
        }
        if (!group.has_relative_path()) return headroom;
        group = group.parent_path();
    }
}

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

std::uint64_t total_memory_bytes() {
    return number_after("/proc/meminfo", "MemTotal:").value_or(0) * 1024;
}

std::uint64_t available_memory_bytes() {
    const auto free_kib = number_after("/proc/meminfo", "MemAvailable:");
    std::uint64_t available = free_kib ? *free_kib * 1024 : UINT64_MAX;
    std::ifstream groups{"/proc/self/cgroup"};
    for (std::string line; std::getline(groups, line);) {
        const fs::path group = line.substr(line.find(':', line.find(':') + 1) + 1);
        if (line.starts_with("0::")) {
            available = std::min(available,
                                 cgroup_headroom("/sys/fs/cgroup", group, "memory.max", "anon "));
        } else if (line.find(":memory:") != std::string::npos) {
            available = std::min(available, cgroup_headroom("/sys/fs/cgroup/memory", group,
                                                            "memory.limit_in_bytes", "total_rss "));
        }
    }
    return available;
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

#include "text/units.hpp"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <span>

namespace runner {
namespace {

constexpr std::array byte_units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

std::string scaled(double value, double step, std::span<const char* const> units) {
    std::size_t unit = 0;
    for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= step;
    int decimals = value < 9.995 ? 2 : 1;
    if (value >= 99.95 || (unit == 0 && value >= 1)) decimals = 0;
    return fmt::format("{:.{}f} {}", value, decimals, units[unit]);
}

}  // namespace

std::string time_text(double nanoseconds) {
    return scaled(nanoseconds, 1000, std::array{"ns", "us", "ms", "s"});
}

std::string duration_text(double seconds) {
    if (seconds < 60) return fmt::format("{:.3g} s", seconds);
    const auto whole = static_cast<std::uint64_t>(seconds);
    if (whole < 3600) return fmt::format("{}m {:02}s", whole / 60, whole % 60);
    return fmt::format("{}h {:02}m", whole / 3600, whole / 60 % 60);
}

std::string bytes_text(std::uint64_t bytes) {
    return scaled(static_cast<double>(bytes), 1024, byte_units);
}

std::string rate_text(double per_second, std::string_view unit) {
    return scaled(per_second, 1000, std::array{"", "k", "M", "G", "T", "P"}).append(unit);
}

std::string size_text(std::uint64_t size, std::string_view size_unit) {
    if (size_unit == "bytes") {
        std::size_t unit = 0;
        for (; size != 0 && size % 1024 == 0; ++unit) size /= 1024;
        return fmt::format("{}{}", size, byte_units.at(unit));
    }
    const bool power = size >= 1024 && std::has_single_bit(size);
    return power ? fmt::format("2^{}", std::countr_zero(size)) : std::to_string(size);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace runner

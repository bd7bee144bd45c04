// Quantities for people to read: three digits and a unit.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace runner {

/// "71.0 us"
std::string time_text(double nanoseconds);
/// "1h 05m"
std::string duration_text(double seconds);
/// "1.50 GiB"
std::string bytes_text(std::uint64_t bytes);
/// "43.8 GB/s" for the unit "B/s", "27.6 G" for none.
std::string rate_text(double per_second, std::string_view unit);
/// A size as a config could spell it: "2^20", "8MiB", "1000003".
std::string size_text(std::uint64_t size, std::string_view size_unit);
/// "1 case", "2 cases"
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace runner

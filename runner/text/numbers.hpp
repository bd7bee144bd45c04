// Numbers as people write them. Each function refuses, with the cause, rather than guess.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace runner {

/// 1048576, 1_048_576, 0x100000, 2^20, 2**20, 1<<20, 1Mi, 1e6, 1M; with `in_bytes` also 8MiB.
std::int64_t parse_integer(std::string_view text, bool in_bytes = false);

/// One integer, or a range "A..B" that doubles from A while it is at most B.
std::vector<std::int64_t> parse_integers(std::string_view text, bool in_bytes = false);

double parse_real(std::string_view written);

/// 90, 90s, 500ms, 5m, 1.5h, 1h30m
double parse_seconds(std::string_view text);

}  // namespace runner

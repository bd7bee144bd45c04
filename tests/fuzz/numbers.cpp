#include "text/numbers.hpp"

#include <cmath>

#include "target.hpp"

void try_input(std::string_view bytes) {
    if (bytes.starts_with('t')) return require(runner::parse_seconds(bytes.substr(1)) > 0);
    if (bytes.starts_with('r')) return require(std::isfinite(runner::parse_real(bytes.substr(1))));
    for (const std::int64_t value : runner::parse_integers(bytes, true)) {
        require(runner::parse_integer(std::to_string(value)) == value);
    }
}

#include "text/numbers.hpp"

#include "text/refusal.hpp"
#include "text/text.hpp"

#include <charconv>
#include <cmath>
#include <map>
#include <string>

namespace runner {
namespace {

__extension__ using Wide = unsigned __int128;

/// Reads an integer exactly: a double would round large ones and take 1.5 for whole.
class IntegerReader {
public:
    IntegerReader(std::string_view written, bool in_bytes)
        : written_{trimmed(written)}, in_bytes_{in_bytes} {}

    [[nodiscard]] std::int64_t read() const {
        std::string text = lower_case(written_);
        if (text.empty()) throw Refusal{"the value is empty"};
        const bool negative = text.front() == '-';
        if (negative || text.front() == '+') text.erase(0, 1);
        const Wide magnitude = unsigned_value(text);
        if (magnitude > INT64_MAX) refuse("is too large");
        return static_cast<std::int64_t>(magnitude) * (negative ? -1 : 1);
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        throw Refusal{"'{}' {}", written_, cause};
    }

    [[noreturn]] void refuse_spelling() const {
        if (written_.find(',') != std::string_view::npos) {
            refuse("has a comma; write a list as [1, 2], and group digits as 1_000");
        }
        refuse("is not a whole number; write it like 1048576, 2^20, 1Mi or 1e6");
    }

    [[nodiscard]] Wide product(Wide first, Wide second) const {
        Wide result = 0;
        if (__builtin_mul_overflow(first, second, &result)) refuse("is too large");
        return result;
    }

    [[nodiscard]] Wide power(Wide base, Wide exponent) const {
        if (base <= 1) return exponent == 0 ? 1 : base;
        Wide result = 1;
        for (; exponent > 0; --exponent) result = product(result, base);
        return result;
    }

    [[nodiscard]] Wide digits(std::string_view text, int base = 10) const {
        if (text.starts_with('_') || text.ends_with('_')) refuse_spelling();
        const std::string plain = replaced(text, "_", "");
        std::uint64_t value = 0;
        const auto [end, error] =
            std::from_chars(plain.data(), plain.data() + plain.size(), value, base);
        if (error == std::errc::result_out_of_range) refuse("is too large");
        if (error != std::errc{} || end != plain.data() + plain.size()) refuse_spelling();
        return value;
    }

    [[nodiscard]] Wide decimal_digits(std::string_view text) const {
        const Wide value = digits(text);
        if (text.size() > 1 && text.front() == '0') {
            refuse(
                fmt::format("has a leading zero, which some read as octal; write {}, or if it "
                            "is part of a longer number, group digits as 1_048_576",
                            static_cast<std::uint64_t>(value)));
        }
        return value;
    }

    [[nodiscard]] Wide unsigned_value(std::string_view text) const {
        for (const std::string_view sign : {"^", "**", "<<"}) {
            const std::size_t at = text.find(sign);
            if (at == std::string_view::npos) continue;
            const Wide left = decimal_digits(trimmed(text.substr(0, at)));
            const Wide right = decimal_digits(trimmed(text.substr(at + sign.size())));
            return sign == "<<" ? product(left, power(2, right)) : power(left, right);
        }
        return text.starts_with("0x") ? digits(text.substr(2), 16) : scaled_decimal(text);
    }

    static std::string_view take(std::string_view& text, std::string_view allowed) {
        const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
        text.remove_prefix(taken.size());
        return taken;
    }

    static bool skip(std::string_view& text, char expected) {
        const bool found = text.starts_with(expected);
        if (found) text.remove_prefix(1);
        return found;
    }

    [[nodiscard]] Wide scaled_decimal(std::string_view text) const {
        const std::string_view whole = take(text, "0123456789_");
        Wide numerator = decimal_digits(whole);
        Wide denominator = 1;
        if (skip(text, '.')) {
            const std::string_view fraction = take(text, "0123456789");
            if (text.empty() && fraction == "000" && whole.size() <= 3) {
                refuse(fmt::format("could mean {0} or {0}000; write one of those", whole));
            }
            denominator = power(10, fraction.size());
            numerator = product(numerator, denominator) + (fraction.empty() ? 0 : digits(fraction));
        }
        if (skip(text, 'e')) {
            Wide& scaled = skip(text, '-') ? denominator : numerator;
            skip(text, '+');
            scaled = product(scaled, power(10, digits(take(text, "0123456789"))));
        }
        numerator = product(numerator, unit_factor(trimmed(text)));
        if (numerator % denominator != 0) refuse("is not a whole number");
        return numerator / denominator;
    }

    [[nodiscard]] Wide unit_factor(std::string_view unit) const {
        const bool bytes = unit.ends_with('b');
        if (bytes) unit.remove_suffix(1);
        Wide factor = 1;
        if (!unit.empty()) {
            const std::size_t step = std::string_view{"kmgtp"}.find(unit.front());
            const bool binary = unit.substr(1) == "i";
            if (step == std::string_view::npos || (unit.size() > 1 && !binary)) refuse_spelling();
            factor = power(binary ? 1024 : 1000, step + 1);
        }
        if (bytes && !in_bytes_) {
            refuse(fmt::format("is in bytes, but this is not; for that many, write {}",
                               trimmed(written_.substr(0, written_.size() - 1))));
        }
        return factor;
    }

    std::string written_;
    bool in_bytes_;
};

std::vector<std::int64_t> stepped(std::string_view text, std::int64_t first, std::int64_t last,
                                  std::int64_t step) {
    constexpr std::uint64_t most_values = 100'000;
    if (step < 1) throw Refusal{"the range '{}' must go by 1 or more", text};
    const std::uint64_t steps =
        (static_cast<std::uint64_t>(last) - static_cast<std::uint64_t>(first)) /
        static_cast<std::uint64_t>(step);
    if (steps >= most_values)
        throw Refusal{"the range '{}' has more than the limit of {} values", text, most_values};
    std::vector<std::int64_t> values{first};
    while (values.size() <= steps) values.push_back(values.back() + step);
    return values;
}

}  // namespace

std::int64_t parse_integer(std::string_view text, bool in_bytes) {
    return IntegerReader{text, in_bytes}.read();
}

std::vector<std::int64_t> parse_integers(std::string_view text, bool in_bytes) {
    const std::size_t dots = text.find("..");
    if (dots == std::string_view::npos) return {parse_integer(text, in_bytes)};
    const std::string from = trimmed(text.substr(0, dots));
    const std::size_t by = lower_case(text).find(" by ", dots);
    const std::string to = trimmed(text.substr(0, by).substr(dots + 2));
    if (from.empty() || to.empty() || to.starts_with('.')) {
        throw Refusal{"'{}' is not a range; write it like 2^10..2^20, or 16..128 by 16", text};
    }
    const std::int64_t first = parse_integer(from, in_bytes);
    const std::int64_t last = parse_integer(to, in_bytes);
    if (first < 1 && by == std::string::npos)
        throw Refusal{"the range '{}' doubles, so it must start at 1 or more; 'by 1' counts", text};
    if (first > last) throw Refusal{"the range '{}' runs backwards; write {}..{}", text, to, from};
    if (by != std::string::npos)
        return stepped(text, first, last, parse_integer(text.substr(by + 4), in_bytes));
    std::vector<std::int64_t> values{first};
    while (values.back() <= last / 2) values.push_back(2 * values.back());
    return values;
}

double parse_real(std::string_view written) {
    const std::string text = trimmed(written);
    const char* last = text.data() + text.size();
    const bool plus = text.starts_with('+') && !text.starts_with("+-");
    double value = 0;
    const auto [end, error] = std::from_chars(text.data() + (plus ? 1 : 0), last, value);
    if (error != std::errc{} || end != last || !std::isfinite(value)) {
        throw Refusal{"'{}' is not a number; write it like 2.5 or 1e-3", text};
    }
    return value;
}

double parse_seconds(std::string_view text) {
    static const std::map<std::string_view, double> units{
        {"ms", 1e-3},    {"s", 1},     {"sec", 1},     {"second", 1}, {"seconds", 1},
        {"m", 60},       {"min", 60},  {"minute", 60}, {"h", 3600},   {"hour", 3600},
        {"hours", 3600}, {"d", 86400}, {"minutes", 60}};
    const std::string lower = lower_case(trimmed(text));
    const auto not_a_time = [&] {
        return Refusal{"'{}' is not a length of time; write it like 90s, 5m or 8h", text};
    };
    double seconds = 0;
    for (std::string_view rest = lower; !rest.empty();) {
        double amount = 0;
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), amount);
        const auto length = static_cast<std::size_t>(end - rest.data());
        const bool leading_zero = length > 1 && rest[0] == '0' && rest[1] != '.';
        if (error != std::errc{} || amount < 0) throw not_a_time();
        if (length == lower.size() && leading_zero) throw not_a_time();
        rest.remove_prefix(length);
        const std::string_view unit = rest.substr(0, rest.find_first_of("0123456789"));
        rest.remove_prefix(unit.size());
        const auto factor = units.find(length == lower.size() ? "s" : trimmed(unit));
        if (factor == units.end()) throw not_a_time();
        seconds += amount * factor->second;
    }
    constexpr double year = 365 * 86400.0;
    if (!(seconds > 0 && seconds <= year)) {
        throw Refusal{"'{}' must be more than zero and at most a year", text};
    }
    return seconds;
}

}  // namespace runner

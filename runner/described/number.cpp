#include "described/number.hpp"

#include "text/numbers.hpp"
#include "text/refusal.hpp"
#include "text/text.hpp"

#include <charconv>
#include <cmath>
#include <cstdint>

namespace runner {
namespace {

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

template <class T>
std::optional<T> read_all(std::string_view text, auto format) {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value, format);
    return error == std::errc{} && end == text.end() ? std::optional{value} : std::nullopt;
}

Number exactly(Whole value) {
    return {static_cast<double>(value), value};
}

Number unsigned_number(const std::string& written) {
    const std::string plain = replaced(lower_case(written), "_", "");
    const bool hex = plain.starts_with("0x");
    const std::string digits = plain.substr(hex ? 2 : 0);
    const bool octal = !hex && digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
    if (!octal && !written.ends_with('_')) {
        if (const auto whole = read_all<std::uint64_t>(digits, hex ? 16 : 10))
            return exactly(*whole);
        const auto format = hex ? std::chars_format::hex : std::chars_format::general;
        if (const auto real = read_all<double>(digits, format)) return {*real};
        if (plain.ends_with('f') && read_all<double>(digits.substr(0, digits.size() - 1), format)) {
            throw Refusal{"'{}' needs no f here", written};
        }
    }
    return exactly(parse_integer(written, true));
}

}  // namespace

std::optional<Whole> Number::whole() const {
    if (exact) return exact;
    if (value != std::floor(value) || std::abs(value) > 0x1p100) return std::nullopt;
    return static_cast<Whole>(value);
}

std::string Number::text() const {
    const std::optional<Whole> integer = whole();
    const bool fits = integer && std::abs(value) <= 0x1p64;
    return fits ? fmt::format("{}", *integer) : fmt::format("{}", value);
}

std::size_t number_length(std::string_view text) {
    const std::size_t first_digit = text.starts_with('.') ? 1 : 0;
    if (text.size() <= first_digit || !is_digit(text[first_digit])) return 0;
    const std::string_view exponent = lower_case(text.substr(0, 2)) == "0x" ? "pP" : "eE";
    std::size_t length = 1;
    for (; length < text.size(); ++length) {
        const char next = text[length];
        const bool sign = (next == '+' || next == '-') &&
                          exponent.find(text[length - 1]) != std::string_view::npos;
        if (!sign && next != '.' && !is_name_character(next)) break;
    }
    return length;
}

std::optional<Number> parse_number(std::string_view text) {
    std::string rest = trimmed(text);
    const bool negative = rest.starts_with('-');
    if (negative || rest.starts_with('+')) rest.erase(0, 1);
    Number number;
    // With a point, as YAML spells them.
    const std::string word = lower_case(rest.substr(rest.starts_with('.') ? 1 : 0));
    if (word == "inf" || word == "nan") {
        number.value = word == "inf" ? HUGE_VAL : std::nan("");
    } else if (!rest.empty() && number_length(rest) == rest.size()) {
        number = unsigned_number(rest);
    } else {
        return std::nullopt;
    }
    if (negative) number.value = -number.value;
    if (negative && number.exact) number.exact = -*number.exact;
    return number;
}

}  // namespace runner

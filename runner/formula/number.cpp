#include "formula/number.hpp"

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

bool has_single_suffix(std::string_view lower) {
    return lower.ends_with('f') && lower.find("inf") == std::string_view::npos &&
           (lower.find("0x") == std::string_view::npos ||
            lower.find('p') != std::string_view::npos);
}

/// A number such as 1e18, whose double may not be all that it says.
std::optional<Number> whole_with_exponent(std::string_view digits) {
    constexpr std::uint64_t most_digits = 38;
    const std::size_t e = digits.find('e');
    if (e == std::string_view::npos) return std::nullopt;
    const auto mantissa = read_all<std::uint64_t>(digits.substr(0, e), 10);
    const auto exponent = read_all<std::uint64_t>(replaced(digits.substr(e + 1), "+", ""), 10);
    if (!mantissa || !exponent || *exponent > most_digits || e + *exponent > most_digits)
        return std::nullopt;
    Whole whole = *mantissa;
    for (std::uint64_t power = 0; power < *exponent; ++power) whole *= 10;
    return Number::of(whole);
}

Number unsigned_number(const std::string& written) {
    const std::string plain = replaced(lower_case(written), "_", "");
    const bool hex = plain.starts_with("0x");
    const std::string digits = plain.substr(hex ? 2 : 0);
    const bool octal = !hex && digits.size() > 1 && digits[0] == '0' && is_digit(digits[1]);
    if (!octal && !written.ends_with('_')) {
        if (const auto whole = read_all<std::uint64_t>(digits, hex ? 16 : 10))
            return Number::of(*whole);
        if (const auto whole = hex ? std::nullopt : whole_with_exponent(digits)) return *whole;
        const auto format = hex ? std::chars_format::hex : std::chars_format::general;
        if (const auto real = read_all<double>(digits, format))
            return {.value = *real,
                    .rounded = digits.find_first_of(hex ? ".p" : ".e") == std::string::npos};
        const auto single = read_all<float>(digits.substr(0, digits.size() - 1), format);
        if (single && has_single_suffix(plain)) return {*single};
    }
    return Number::of(parse_integer(written, true));
}

}  // namespace

std::optional<Whole> Number::whole() const {
    if (exact) return exact;
    if (rounded || value != std::floor(value) || std::abs(value) > 0x1p100) return std::nullopt;
    return static_cast<Whole>(value);
}

std::string Number::text() const {
    const std::optional<Whole> integer = whole();
    const bool fits = exact || (integer && std::abs(value) <= 0x1p64);
    return fits ? fmt::format("{}", *integer) : fmt::format("{}", value);
}

std::string Number::why_not_whole() const {
    if (rounded) return ", which has lost digits; // divides whole numbers exactly";
    return std::isfinite(value) && value != std::floor(value)
               ? ", which is not a whole number; //, floor() or ceil() makes one"
               : "";
}

Spelling spelling_of(std::string_view number) {
    const std::string lower = lower_case(trimmed(number));
    if (has_single_suffix(lower)) return Spelling::single_float;
    const std::optional<Number> read = parse_number(lower);
    return read && read->exact ? Spelling::integer : Spelling::double_float;
}

std::string c_literal(const Number& number, Spelling spelling) {
    if (std::isnan(number.value)) return "NAN";
    if (std::isinf(number.value)) return number.value < 0 ? "-INFINITY" : "INFINITY";
    if (spelling == Spelling::integer) return number.text();
    const bool single = spelling == Spelling::single_float;
    std::string text = single ? fmt::format("{}", static_cast<float>(number.value))
                              : fmt::format("{}", number.value);
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return single ? text + "f" : text;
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

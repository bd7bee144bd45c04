// Random formulas against an evaluator of the test's own, in fractions of any length.
#include "described/expression.hpp"
#include "support/checks.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <random>

using namespace test;

BOOST_AUTO_TEST_SUITE(formula_properties)

using Big = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                          boost::multiprecision::et_off>;

/// With only the brackets that Python needs, and its value for each `i`.
struct Made {
    std::string text;
    std::vector<Big> values;
    int binding = 20;
};

struct Sign {
    const char* text;
    int binding;
    Big (*apply)(const Big&, const Big&);
};

Big floored(const Big& x, const Big& y) {
    const Big quotient = x / y;
    return quotient * y != x && (x < 0) != (y < 0) ? quotient - 1 : quotient;
}

/// Bit by bit, from the lowest.
Big on_bits(Big x, Big y, bool wants_both) {
    Big result = 0;
    Big bit = 1;
    for (; x != floored(x, 2) || y != floored(y, 2); bit *= 2) {
        if (wants_both ? x % 2 != 0 && y % 2 != 0 : x % 2 != 0 || y % 2 != 0) result += bit;
        x = floored(x, 2);
        y = floored(y, 2);
    }
    return (wants_both ? x < 0 && y < 0 : x < 0 || y < 0) ? result - bit : result;
}

Big truth(bool holds) {
    return holds ? 1 : 0;
}

constexpr std::array signs{
    Sign{"or", 1, [](const Big& x, const Big& y) { return truth(x != 0 || y != 0); }},
    Sign{"and", 2, [](const Big& x, const Big& y) { return truth(x != 0 && y != 0); }},
    Sign{"<", 4, [](const Big& x, const Big& y) { return truth(x < y); }},
    Sign{"!=", 4, [](const Big& x, const Big& y) { return truth(x != y); }},
    Sign{"|", 5, [](const Big& x, const Big& y) { return on_bits(x, y, false); }},
    Sign{"&", 6, [](const Big& x, const Big& y) { return on_bits(x, y, true); }},
    Sign{"+", 8, [](const Big& x, const Big& y) { return x + y; }},
    Sign{"-", 8, [](const Big& x, const Big& y) { return x - y; }},
    Sign{"*", 9, [](const Big& x, const Big& y) { return x * y; }},
    Sign{"//", 9, floored},
    Sign{"%", 9, [](const Big& x, const Big& y) { return x % y; }}};

constexpr std::size_t indices = 12;

class Maker {
public:
    Made make(int depth) {
        if (depth == 0) return leaf();
        Made left = make(depth - 1);
        const Made right = make(static_cast<int>(pick(static_cast<std::size_t>(depth))));
        const Made made = pick(3) == 0 ? other(left, right)
                                       : joined_by(signs.at(pick(signs.size())), left, right);
        const auto is_huge = [](const Big& value) { return abs(value) >= Big{1} << 240U; };
        return made.values.empty() || std::ranges::any_of(made.values, is_huge) ? left : made;
    }

private:
    std::size_t pick(std::size_t count) { return random_() % count; }

    static Made each(std::string text, int binding, const std::function<Big(std::size_t)>& value) {
        Made made{std::move(text), {}, binding};
        for (std::size_t i = 0; i < indices; ++i) made.values.push_back(value(i));
        return made;
    }

    static std::string operand(const Made& one, int least) {
        return one.binding < least ? "(" + one.text + ")" : one.text;
    }

    Made leaf() {
        if (pick(3) == 0) return each("i", 20, [](std::size_t i) { return Big{i}; });
        const std::uint64_t number = pick(2) == 0 ? pick(10) : random_() >> pick(40);
        return each(std::to_string(number), 20, [&](std::size_t /*i*/) { return Big{number}; });
    }

    static Made joined_by(const Sign& sign, const Made& left, const Made& right) {
        const bool divides = sign.binding == 9 && *sign.text != '*';
        if (divides && std::ranges::count(right.values, 0) > 0) return {};
        return each(
            fmt::format("{} {} {}", operand(left, sign.binding + (sign.binding == 4 ? 1 : 0)),
                        sign.text, operand(right, sign.binding + 1)),
            sign.binding,
            [&](std::size_t i) { return sign.apply(left.values[i], right.values[i]); });
    }

    Made other(const Made& left, const Made& right) {
        const std::vector<Big>& x = left.values;
        const std::vector<Big>& y = right.values;
        const auto places = static_cast<unsigned>(pick(70));
        switch (pick(8)) {
            case 0: return each("-" + operand(left, 10), 10, [&](std::size_t i) { return -x[i]; });
            case 1:
                return each("~" + operand(left, 10), 10, [&](std::size_t i) { return -x[i] - 1; });
            case 2:
                return each(operand(left, 12) + "^2", 11,
                            [&](std::size_t i) { return x[i] * x[i]; });
            case 3:
                return each(fmt::format("{} >> {}", operand(left, 7), places), 7,
                            [&](std::size_t i) { return floored(x[i], Big{1} << places); });
            case 4:
                return each(fmt::format("i % 3 ? {} : {}", left.text, right.text), 0,
                            [&](std::size_t i) { return i % 3 != 0 ? x[i] : y[i]; });
            case 5:
                return each(fmt::format("sum(k, i, k * {})", operand(left, 10)), 20,
                            [&](std::size_t i) { return x[i] * (Big{i} * (Big{i} - 1) / 2); });
            case 6:
                return each(fmt::format("{} <= i < {}", operand(left, 5), operand(right, 5)), 4,
                            [&](std::size_t i) { return truth(x[i] <= i && i < y[i]); });
            default:
                return each(fmt::format("ceil({} / 7)", operand(left, 9)), 20,
                            [&](std::size_t i) { return floored(x[i] + 6, 7); });
        }
    }

    std::mt19937_64 random_{3};
};

BOOST_AUTO_TEST_CASE(whole_numbers_are_exact_one_at_a_time_and_in_blocks) {
    Maker maker;
    const Scope scope{1, {}};
    for (int round = 0; round < 1500; ++round) {
        const Made made = maker.make(1 + round % 6);
        const Expression formula{{"(" + made.text + ") % 2^63"}, scope, {"i"}};
        std::array<std::int64_t, indices> filled{};
        formula.fill({{Scalar::i64}, indices, reinterpret_cast<std::byte*>(filled.data())}, 0, {},
                     [&](std::uint64_t /*i*/, const Number& /*value*/) { BOOST_ERROR(made.text); });
        for (std::size_t i = 0; i < indices; ++i) {
            const std::string right = (made.values[i] % (Big{1} << 63U)).str();
            const Number index = Number::of(i);
            BOOST_TEST_REQUIRE(formula({{&index, 1}}).text() == right, made.text << " at " << i);
            BOOST_TEST_REQUIRE(std::to_string(filled.at(i)) == right,
                               made.text << " in a block at " << i);
        }
    }
}

/// With its value by C++'s own arithmetic.
std::pair<std::string, double> make_real(std::mt19937& random, int depth, double i) {
    if (depth == 0) {
        const double number = static_cast<double>(1 + random() % 40) / 4;
        return random() % 3 == 0 ? std::pair{std::string{"(i + 0.5)"}, i + 0.5}
                                 : std::pair{fmt::format("{}", number), number};
    }
    const auto [left, x] = make_real(random, depth - 1, i);
    const auto [right, y] = make_real(random, depth - 1, i);
    const std::array<std::pair<const char*, double>, 7> forms{
        {{"({} + {})", x + y},
         {"({} - {})", x - y},
         {"({} * {})", x * y},
         {"({} / (1 + abs({})))", x / (1 + std::abs(y))},
         {"max({}, {})", std::max(x, y)},
         {"({} < 3 ? floor({}) : 2)", x < 3 ? std::floor(y) : 2},
         {"(sin({}) - {} % 3)", std::sin(x) - std::fmod(y, 3)}}};
    const auto [form, value] = forms.at(random() % forms.size());
    return {fmt::format(fmt::runtime(form), left, right), value};
}

BOOST_AUTO_TEST_CASE(fractions_are_those_of_doubles_one_at_a_time_and_in_blocks) {
    std::mt19937 random{5};
    const Scope scope{1, {}};
    for (int round = 0; round < 2000; ++round) {
        const Number index = Number::of(round % 7);
        const auto [text, right] = make_real(random, 1 + round % 3, index.value);
        const Expression formula{{text}, scope, {"i"}};
        std::array<double, 7> filled{};
        formula.fill({{Scalar::f64}, filled.size(), reinterpret_cast<std::byte*>(filled.data())}, 0,
                     {}, {});
        BOOST_TEST(formula({{&index, 1}}).value == right, text);
        BOOST_TEST(filled.at(static_cast<std::size_t>(round % 7)) == right, text);
    }
}

BOOST_AUTO_TEST_SUITE_END()

#include <cmath>
#include <random>

#include "described/expression.hpp"
#include "support/checks.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(expressions)

const Scope& usual_scope() {
    static const Scope scope{1024,
                             {{"a", 2.5}, {"N", std::int64_t{7}}, {"real", "double"}},
                             {{"x", {Scalar::i32, 3}, 5, true}},
                             {"x"}};
    return scope;
}

Number value_of(const std::string& text) {
    return Expression{{text, "c.yaml:1:2"}, usual_scope()}();
}

std::string fault_of(const std::string& text) {
    return refusal_from([&] { value_of(text); });
}

BOOST_AUTO_TEST_CASE(operators_and_functions) {
    for (const auto& [text, value] :
         std::map<std::string, double>{{"size / 2048", 0.5},
                                       {"-7 % 3", -1},
                                       {"2^3^2", 512},
                                       {"-2 ** 2", -4},
                                       {"1 << N - 4", 8},
                                       {"1Ki + 0x10 + 1_000", 2040},
                                       {"1 < 2 == 1", 1},
                                       {"not 0 && !(a > N)", 1},
                                       {"N > 9 ? 1 : N > 5 ? 2 : 3", 2},
                                       {"min(N, a, 3)", 2.5},
                                       {"clamp(-1, 0, N) + clamp(9, 0, N)", 7},
                                       {"round(a) + floor(-a)", 0},
                                       {"log2(size)", 10},
                                       {"length(x) * sizeof(real) + sizeof(int3)", 56},
                                       {"sum(k, 4, sum(j, k, j + 1))", 10},
                                       {"sum(k, 0, 1)", 0},
                                       {"2 * 9 / 6", 3},
                                       {"0x1.8p1", 3},
                                       {"1e-3", 0.001}}) {
        BOOST_TEST(value_of(text).value == value, text);
    }
    BOOST_TEST(value_of("0xffffffffffffffff").text() == "18446744073709551615");
    BOOST_TEST(value_of("-9223372036854775807").text() == "-9223372036854775807");
    BOOST_TEST(std::isnan(value_of("nan").value));
    BOOST_TEST(value_of("-inf").value < -1e308);
}

BOOST_AUTO_TEST_CASE(faults_are_named_at_their_place) {
    for (const auto& [text, part] : TextMap{{"a = 1", "write =="},
                                            {"sise", "did you mean 'size'?"},
                                            {"n", "did you mean 'N'?"},
                                            {"min(a", "quotes"},
                                            {"a +", "missing"},
                                            {"a N", "missing"},
                                            {"a ? 1", "needs its :"},
                                            {"sqr(a)", "'sqrt'"},
                                            {"real + 1", "is the text 'double'"},
                                            {"x + 1", "x[INDEX]"},
                                            {"1,000", "comma"},
                                            {"010", "010"},
                                            {"a & 1", "bits"},
                                            {"sum(k, a, k)", "2.5 terms"}}) {
        BOOST_TEST(mentions(fault_of(text), "c.yaml:1:2: ", part));
    }
}

/// A random expression, with only the brackets that C needs, and its value by C++'s own arithmetic.
struct Made {
    std::string text;
    double value;
    int binding = 9;
};

Made make_expression(std::mt19937& random, int depth) {
    if (depth == 0) {
        const auto number = static_cast<double>(1 + random() % 9);
        return random() % 4 == 0 ? Made{"a", 2.5} : Made{fmt::format("{}", number), number};
    }
    const Made left = make_expression(random, depth - 1);
    const Made right =
        make_expression(random, static_cast<int>(random() % static_cast<unsigned>(depth)));
    const double x = left.value;
    const double y = right.value;
    const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
    const std::vector<Made> operators{{"||", truth(x != 0 || y != 0), 1},
                                      {"&&", truth(x != 0 && y != 0), 2},
                                      {"==", truth(x == y), 3},
                                      {"!=", truth(x != y), 3},
                                      {"<", truth(x < y), 4},
                                      {">=", truth(x >= y), 4},
                                      {"+", x + y, 5},
                                      {"-", x - y, 5},
                                      {"*", x * y, 6},
                                      {"/", x / y, 6},
                                      {"%", std::fmod(x, y), 6}};
    Made made = operators[random() % operators.size()];
    const auto operand = [](const Made& one, int least) {
        return one.binding < least ? "(" + one.text + ")" : one.text;
    };
    made.text = operand(left, made.binding) + (random() % 2 == 0 ? " " : "") + made.text +
                operand(right, made.binding + 1);
    return made;
}

BOOST_AUTO_TEST_CASE(random_expressions_mean_what_they_do_in_c) {
    std::mt19937 random{3};
    for (int i = 0; i < 2000; ++i) {
        const Made made = make_expression(random, 1 + i % 5);
        const double value = value_of(made.text).value;
        BOOST_TEST((value == made.value || (std::isnan(value) && std::isnan(made.value))),
                   made.text << " gave " << value);
    }
}

BOOST_AUTO_TEST_SUITE_END()

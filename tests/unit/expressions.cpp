#include <cmath>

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
    return Expression{{text, "c.yaml:1:2", 3}, usual_scope()}();
}

std::string fault_of(const std::string& text) {
    return refusal_from([&] { value_of(text); });
}

BOOST_AUTO_TEST_CASE(operators_and_functions) {
    for (const auto& [text, value] : std::map<std::string, double>{
             {"size / 2048", 0.5},
             {"-7 % 3", -1},
             {"2^3^2", 512},
             {"-2 ** 2", -4},
             {"1 << N - 4", 8},
             {"1Ki + 0x10 + 1_000", 2040},
             {"(1 < 2) == 1", 1},
             {"4 <= 20 <= 16", 0},
             {"not 1 == 2", 1},
             {"!1 == 2", 0},
             {"-7 // 2", -4},
             {"7.5 // 2", 3},
             {"1 | 6 & 3 == 3", 1},
             {"xor(~5, -1)", 5},
             {"2^-2", 0.25},
             {"2^300", 0x1p300},
             {"0.1f", 0.1F},
             {"largest(k, 5, k * (3 - k)) - smallest(k, 5, k * (3 - k))", 6},
             {"isnan(0 / 0) + erf(0)", 1},
             {"N > 9 ? 1 << -1 : 4", 4},
             {"sizeof(unsigned int)", 4},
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

BOOST_AUTO_TEST_CASE(whole_numbers_are_exact_or_marked) {
    for (const auto& [text, value] :
         TextMap{{"0xffffffffffffffff * 0xffffffffffffffff >> 64", "18446744073709551614"},
                 {"floor((2^64 - 1) * 3 / 2^32)", "12884901887"},
                 {"(2^62 + 2) / 2", "2305843009213693953"},
                 {"1e18 + 1", "1000000000000000001"},
                 {"sum(k, 3, 2^60 + k)", "3458764513820540931"},
                 {"2^53 + 1 > 2^53", "1"},
                 {"floor(3 + 1 / (1 + exp(50))) + (1.5e30 * 2 > 1)", "4"}}) {
        BOOST_TEST(value_of(text).text() == value, text);
    }
    for (const char* text : {"(2^62 + 1) / 2", "(2^60 + 1) * 1.0", "3^200 - 3^200", "1 / 3 * 3^40",
                             "2.0^60 + 1", "floor(exp(40) * 3)"})
        BOOST_TEST(!value_of(text).whole().has_value(), text);
    BOOST_TEST(mentions(fault_of("(2^62 + 1) / 2 % 2"), "lost digits"));
}

BOOST_AUTO_TEST_CASE(faults_are_named_at_their_column) {
    for (const auto& [text, column, part] : std::vector<std::tuple<std::string, int, std::string>>{
             {"a = 1", 5, "write =="},
             {"1 + sise", 7, "did you mean 'size'?"},
             {"n", 3, "did you mean 'N'?"},
             {"min(a", 6, "quotes"},
             {"a +", 6, "missing"},
             {"a N", 5, "missing"},
             {"a ? 1", 8, "needs its :"},
             {"sqr(a)", 3, "'sqrt'"},
             {"clamp(a, 1)", 3, "takes 3"},
             {"real + 1", 3, "is the text 'double'"},
             {"x + 1", 3, "x[INDEX]"},
             {"1,000", 4, "comma"},
             {"010", 3, "010"},
             {"a & 1", 5, "bits"},
             {"1 < 2 == 1", 9, "add brackets"},
             {"sum(k, 2^41, k)", 3, "limit"},
             {"sum(k, a, k)", 3, "2.5 terms"}}) {
        BOOST_TEST(mentions(fault_of(text), fmt::format("c.yaml:1:{}: ", column), part));
    }
}

BOOST_AUTO_TEST_SUITE_END()

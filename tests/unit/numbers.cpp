#include "text/numbers.hpp"

#include "support/checks.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(numbers)

BOOST_AUTO_TEST_CASE(large_numbers_are_exact) {
    BOOST_TEST(parse_integer("9007199254740993") == 9007199254740993);
    BOOST_TEST(parse_integer("9007199254740993.0") == 9007199254740993);
    BOOST_TEST(parse_integer("1.5Ki") == 1536);
    BOOST_TEST(parse_integer("2500e-2") == 25);
    BOOST_TEST(parse_integer("-2^4") == -16);
}

BOOST_AUTO_TEST_CASE(what_is_unclear_is_refused_with_its_cause) {
    const std::map<std::string, std::string> causes{
        {"010", "leading zero"}, {"1,024", "has a comma"},      {"1.5", "not a whole number"},
        {"1.000", "1 or 1000"},  {"2^63", "too large"},         {"1e400", "too large"},
        {"1<<64", "too large"},  {"8MiB", "write 8Mi"},         {"1 024", "not a whole number"},
        {"", "empty"},           {"0x", "not a whole number"},  {"--1", "not a whole number"},
        {"2^-1", "not a whole"}, {"12Q", "not a whole number"}, {"1_", "not a whole number"}};
    for (const auto& [text, cause] : causes) {
        const std::string& written = text;
        BOOST_TEST(mentions(refusal_from([&] { parse_integer(written); }), cause));
    }
}

BOOST_AUTO_TEST_CASE(a_range_doubles) {
    BOOST_TEST((parse_integers("2^2..2^4") == std::vector<std::int64_t>{4, 8, 16}));
    BOOST_TEST((parse_integers("3 .. 20") == std::vector<std::int64_t>{3, 6, 12}));
    BOOST_TEST(parse_integers("1..9223372036854775807").size() == 63U);
    BOOST_TEST(mentions(refusal_from([] { parse_integers("8..2"); }), "write 2..8"));
    BOOST_TEST(mentions(refusal_from([] { parse_integers("0..8"); }), "start at 1"));
    BOOST_TEST(mentions(refusal_from([] { parse_integers("1...8"); }), "not a range"));
}

BOOST_AUTO_TEST_CASE(lengths_of_time) {
    const std::map<std::string, double> seconds{{"90", 90},     {"90s", 90},     {"5m", 300},
                                                {"8H", 28800},  {"1h30m", 5400}, {"250ms", 0.25},
                                                {"1.5 min", 90}};
    for (const auto& [text, right] : seconds) BOOST_TEST(parse_seconds(text) == right);
    for (const char* text : {"", "0", "-5", "5x", "1h30", "1,5s", "010", "nan", "inf", "1:30"}) {
        BOOST_CHECK_THROW(parse_seconds(text), Refusal);
    }
}

BOOST_AUTO_TEST_CASE(reals) {
    BOOST_TEST(parse_real("+2.5") == 2.5);
    BOOST_TEST(parse_real("1e-3") == 0.001);
    for (const char* text : {"2,5", "nan", "inf", "1e999", "", "1x", "+-1"}) {
        BOOST_CHECK_THROW(parse_real(text), Refusal);
    }
}

BOOST_AUTO_TEST_SUITE_END()

#include <clrunner/verify.hpp>

#include "support/checks.hpp"

BOOST_AUTO_TEST_SUITE(float_bounds)

clrunner::ReferenceSum<float> sum_of(std::initializer_list<double> terms, std::uint64_t depth = 8) {
    clrunner::ReferenceSum<float> sum{depth};
    for (const double term : terms) sum.add(term);
    return sum;
}

BOOST_AUTO_TEST_CASE(the_bound_follows_the_depth_and_the_terms_magnitudes) {
    BOOST_TEST(sum_of({3, -1}).bound() == 4 * 8 * 0x1p-24, boost::test_tools::tolerance(1e-3));
    BOOST_TEST(sum_of({3, -1}).accepts(2.000001F));
    BOOST_TEST(!sum_of({3, -1}).accepts(2.00001F));
    BOOST_TEST(sum_of({3, -1}, 80).accepts(2.00001F));
}

BOOST_AUTO_TEST_CASE(nan_and_infinity_pass_only_where_the_terms_lead_to_them) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    BOOST_TEST(!sum_of({1}).accepts(nan));
    BOOST_TEST(!sum_of({1}).accepts(infinity));
    BOOST_TEST(sum_of({1, infinity}).accepts(infinity));
    BOOST_TEST(!sum_of({1, infinity}).accepts(-infinity));
    BOOST_TEST(!sum_of({1, infinity}).accepts(1));
    BOOST_TEST(sum_of({infinity, -infinity}).accepts(nan));
    BOOST_TEST(!sum_of({nan}).accepts(0));
    BOOST_TEST(sum_of({3e38, 3e38, -3e38}).accepts(infinity));
}

BOOST_AUTO_TEST_CASE(the_first_difference_is_reported_whichever_thread_finds_it) {
    std::vector<float> values(1U << 19U, 1);
    values[200'000] = std::numeric_limits<float>::quiet_NaN();
    values.back() = 2;
    BOOST_CHECK_EXCEPTION(clrunner::expect_near(
                              "x", values, [](std::uint64_t) { return 1.0F; }, 1e-6),
                          clrunner::Wrong, [](const auto& wrong) {
                              return test::contains(wrong.what(), "x[200000] is nan");
                          });
}

BOOST_AUTO_TEST_CASE(sums_whose_terms_cancel_are_held_to_the_terms_size) {
    const auto check = [](float actual) {
        clrunner::expect_sums("x", std::vector{actual}, 2, [](std::uint64_t, auto& sum) {
            sum.add(1000);
            sum.add(-1000);
        });
    };
    BOOST_CHECK_NO_THROW(check(1e-4F));
    BOOST_CHECK_THROW(check(1e-3F), clrunner::Wrong);
}

BOOST_AUTO_TEST_SUITE_END()

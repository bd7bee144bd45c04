// The expected values come from NumPy and SciPy, or can be worked out by hand.
#include "stats/significance.hpp"
#include "stats/summary.hpp"
#include "support/checks.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(statistics, *boost::unit_test::tolerance(1e-5))

BOOST_AUTO_TEST_CASE(summaries) {
    const std::vector<double> samples{12, 7, 3, 21, 9, 15, 4, 30};
    BOOST_TEST(median(samples) == 10.5);
    BOOST_TEST(quantile(samples, 0.25) == 6.25);
    BOOST_TEST(mean(samples) == 12.625);
    BOOST_TEST(relative_spread(samples) == 0.97619048);
    BOOST_TEST(sample_variance(samples) == 84.267857);
    BOOST_TEST(robust_deviation(samples) == 8.1543122);
}

BOOST_AUTO_TEST_CASE(a_new_value_against_a_sample) {
    const std::vector<double> old{10.1, 9.8, 10.3, 9.9, 10.0};
    const Difference plain = test_new_values(old, {10.9}, {});
    BOOST_TEST(plain.estimate == 0.88);
    BOOST_TEST(plain.high == 0.88 + 0.58503329);
    BOOST_TEST(plain.p == 0.01396000);

    const Difference doubtful = test_new_values(old, {10.9}, {.deviation = 0.5, .weight = 8});
    BOOST_TEST(doubtful.low == 0.88 - 1.00980394);
    BOOST_TEST(doubtful.p == 0.08190261);
}

BOOST_AUTO_TEST_CASE(holms_correction) {
    const std::vector<double> adjusted{0.03, 0.06, 0.06, 0.02};
    BOOST_TEST(holm_adjusted({0.01, 0.04, 0.03, 0.005}) == adjusted,
               boost::test_tools::per_element());
    BOOST_TEST(holm_adjusted({0.6, 0.7}).front() == 1.0);
}

BOOST_AUTO_TEST_CASE(several_new_values_narrow_the_interval) {
    const Difference three =
        test_new_values(std::vector{10.1, 9.8, 10.3, 9.9, 10.0}, {10.8, 10.9, 15}, {});
    BOOST_TEST(three.estimate == 0.88);
    // t(0.975, 4) * sqrt(0.037 * (1/3 + 1/5))
    BOOST_TEST(three.high == 0.88 + 0.39002219);
}

BOOST_AUTO_TEST_CASE(a_stable_median_takes_ten_close_samples_and_bears_outliers) {
    std::vector<double> samples(9, 100);
    BOOST_TEST(!median_is_stable(samples));
    samples.push_back(900);
    BOOST_TEST(median_is_stable(samples));
    BOOST_TEST(!median_is_stable({95, 96, 97, 98, 99, 101, 102, 103, 104, 105}));
}

BOOST_AUTO_TEST_CASE(the_medians_interval_covers_at_least_95_of_100) {
    for (std::size_t count = 10; count <= 200; ++count) {
        const auto coverage = [count](std::size_t outside) {
            double chance = std::pow(0.5, count);
            double missed = 0;
            for (std::size_t below = 0; below <= outside; ++below) {
                missed += 2 * chance;
                chance *= static_cast<double>(count - below) / static_cast<double>(below + 1);
            }
            return 1 - missed;
        };
        const std::size_t rank = median_interval_rank(count);
        BOOST_TEST((coverage(rank) >= 0.95 && coverage(rank + 1) < 0.95), count);
    }
}

BOOST_AUTO_TEST_SUITE_END()

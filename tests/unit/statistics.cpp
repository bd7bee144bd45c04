// The expected values come from NumPy and SciPy, or can be worked out by hand.
#include "stats/paired.hpp"
#include "stats/significance.hpp"
#include "stats/summary.hpp"
#include "support/checks.hpp"

#include <random>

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

BOOST_AUTO_TEST_CASE(students_interval_and_test) {
    const Variance seen{0.037, 4};
    BOOST_TEST(seen.times(1.2).half_width() == 0.58503329);
    BOOST_TEST(seen.times(1.2).p_of(0.88) == 0.01396000);
    BOOST_TEST(seen.pooled_with({0.25, 8}).times(1.2).p_of(-0.88) == 0.08190261);
}

BOOST_AUTO_TEST_CASE(holms_correction) {
    const std::vector<double> adjusted{0.03, 0.06, 0.06, 0.02};
    BOOST_TEST(holm_adjusted({0.01, 0.04, 0.03, 0.005}) == adjusted,
               boost::test_tools::per_element());
    BOOST_TEST(holm_adjusted({0.6, 0.7}).front() == 1.0);
}

BOOST_AUTO_TEST_CASE(a_paired_interval_holds_the_truth_although_it_is_looked_at_often) {
    std::mt19937 random{1};
    std::student_t_distribution<double> noise{3};
    for (const double truth : {0.0, 0.01, 0.03}) {
        int held = 0;
        int significant = 0;
        for (int trial = 0; trial < 500; ++trial) {
            std::vector<double> rounds;
            for (std::size_t look = 16; look < 300; look = next_look(look)) {
                while (rounds.size() < look) rounds.push_back(truth + 0.05 * noise(random));
                if (PairedRatio{rounds, 0}.is_settled(0.01)) break;
            }
            const PairedRatio found{rounds, 0};
            held += std::abs(found.value() - truth) <= found.half_width() ? 1 : 0;
            significant += found.is_significant() ? 1 : 0;
        }
        BOOST_TEST(held >= 465, held);
        BOOST_TEST(held <= 490, held);
        BOOST_TEST((truth == 0 ? significant <= 10 : truth < 0.03 || significant >= 450),
                   significant);
    }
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
        BOOST_TEST(coverage(rank) >= 0.95, count);
        BOOST_TEST(coverage(rank + 1) < 0.95, count);
    }
}

BOOST_AUTO_TEST_SUITE_END()

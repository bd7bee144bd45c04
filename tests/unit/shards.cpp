#include "run/shards.hpp"

#include <random>
#include <set>

#include "support/config_sandbox.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(shards, ConfigSandbox)

std::set<std::string> ids_in(const std::vector<Case>& cases) {
    std::set<std::string> ids;
    for (const Case& test_case : cases) ids.insert(test_case.id);
    return ids;
}

BOOST_AUTO_TEST_CASE(random_matrices_are_covered_once_evenly_and_in_any_order) {
    std::mt19937 random{11};
    for (int round = 0; round < 25; ++round) {
        std::vector<Case> cases =
            matrix(fmt::format("plugin: scan\ndevice: all\nsizes: {}..2^{}\n"
                               "params: {{work_group_size: 1..{}}}",
                               1 + random() % 1000, 10 + random() % 20, 1 + random() % 8))
                .cases;
        const std::uint64_t count = 1 + random() % 12;
        std::multiset<std::string> taken;
        std::vector<double> loads;
        double dearest = 0;
        for (std::uint64_t index = 1; index <= count; ++index) {
            const std::vector<Case> shard = take_shard(cases, {index, count});
            std::ranges::shuffle(cases, random);
            BOOST_TEST(ids_in(take_shard(cases, {index, count})) == ids_in(shard));
            double& load = loads.emplace_back();
            for (const Case& test_case : shard) {
                taken.insert(test_case.id);
                load += estimated_cost(test_case);
                dearest = std::max(dearest, estimated_cost(test_case));
            }
        }
        BOOST_TEST(std::ranges::equal(taken, ids_in(cases)));
        BOOST_TEST(std::ranges::max(loads) - std::ranges::min(loads) <= dearest + 1e-3);
    }
}

BOOST_AUTO_TEST_CASE(a_shard_counts_from_one) {
    BOOST_TEST(parse_shard("2/3").index == 2U);
    for (const char* text : {"0/3", "4/3", "1", "1/", "/2", "1/0", "1/2x", "-1/2", ""}) {
        BOOST_CHECK_THROW(parse_shard(text), Refusal);
    }
}

BOOST_AUTO_TEST_SUITE_END()

#include <random>

#include "../../plugins/merklize/blake3.hpp"
#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(host_blake3, Sandbox)

BOOST_AUTO_TEST_CASE(random_pairs_hash_as_with_b3sum) {
    std::mt19937 random{1};
    std::string ours;
    for (int i = 0; i < 100; ++i) {
        std::vector<merklize::Node> pair(2);
        for (merklize::Node& node : pair) std::ranges::generate(node, std::ref(random));
        write_values(fmt::format("{:03}", i), pair);
        ours += merklize::hex(merklize::hash_pair(pair[0], pair[1])) + "\n";
    }
    BOOST_TEST(expect(0, "b3sum --no-names *").out == ours);
}

BOOST_AUTO_TEST_SUITE_END()

// Cache levels from the latency of a load.
#include "report/sheet.hpp"
#include "support/checks.hpp"
#include "text/units.hpp"

using namespace test;

namespace {

/// The latencies are for working sets that double from 8 KiB.
std::string levels_of(const std::vector<double>& latencies_ns) {
    std::map<std::uint64_t, double> by_size;
    for (const double latency_ns : latencies_ns)
        by_size.emplace(std::uint64_t{8192} << by_size.size(), latency_ns);
    Texts levels;
    for (const MemoryLevel& level : memory_levels(by_size))
        levels.push_back(level.name + " " + size_text(level.bytes, "bytes"));
    return joined(levels);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(cache_levels)

BOOST_AUTO_TEST_CASE(plateaus_are_levels_and_the_slopes_between_them_are_not) {
    BOOST_TEST(levels_of({1, 1, 1, 3, 3, 3, 3.5, 6, 11, 12, 13, 15, 50, 110, 120, 130, 150, 170}) ==
               "level 1 32KiB, level 2 512KiB, level 3 16MiB, memory 1GiB");
    BOOST_TEST(levels_of({1.6, 1.6, 2.3, 3.3, 3.8, 8.9, 15, 17, 18, 19, 21, 74, 93, 129, 122, 133,
                          135, 147}) == "level 1 32KiB, level 2 128KiB, level 3 8MiB, memory 1GiB");
    BOOST_TEST(levels_of({20, 20, 20, 20, 20, 80, 150, 150, 150, 150, 150, 150, 220, 330, 342, 342,
                          342, 342}) == "level 1 128KiB, level 2 32MiB, memory 1GiB");
}

BOOST_AUTO_TEST_CASE(a_level_is_not_said_to_hold_what_spills_out_of_it) {
    // A Xeon whose first level has 48 KiB.
    BOOST_TEST(levels_of({2.8, 2.8, 2.9, 5.3, 7.2, 7.4, 8, 8.6}) == "level 1 32KiB, level 2 1MiB");
}

BOOST_AUTO_TEST_CASE(a_short_curve_claims_no_memory) {
    BOOST_TEST(levels_of({1, 1, 1, 3, 3}) == "level 1 32KiB, level 2 128KiB");
    BOOST_TEST(levels_of({1}) == "");
}

BOOST_AUTO_TEST_SUITE_END()

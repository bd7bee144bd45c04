#include <set>

#include "search/search.hpp"
#include "support/config_sandbox.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(searching, ConfigSandbox)

/// The trials on a bowl of 12^3 points, of which a third fail.
std::vector<double> trials_on_a_bowl(std::uint64_t budget, std::uint64_t seed) {
    Space space{{3, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}}, {}};
    for (std::uint32_t i = 0; i < 12 * 12 * 12; ++i)
        space.configurations.push_back({i % 12, i / 12 % 12, i / 144});
    Search search{space, budget, seed, 7};
    std::set<std::size_t> seen;
    std::vector<double> times;
    while (const auto next = search.propose()) {
        BOOST_REQUIRE((seen.insert(*next).second && (!times.empty() || *next == 7)));
        const Configuration& at = space.configurations[*next];
        times.push_back(at[2] > 7 ? HUGE_VAL
                                  : 1 + std::hypot(at[0] - 9.0, at[1] - 2.0, at[2] - 5.0));
        search.report(at[2] > 7 ? std::nullopt : std::optional{times.back()});
    }
    return times;
}

BOOST_AUTO_TEST_CASE(it_learns_and_repeats_itself) {
    for (std::uint64_t seed = 1; seed <= 5; ++seed) {
        const std::vector<double> times = trials_on_a_bowl(80, seed);
        BOOST_TEST(times.size() == 80U, seed);
        BOOST_TEST(std::ranges::min(times) == 1, seed);
    }
    BOOST_TEST(trials_on_a_bowl(30, 1) == trials_on_a_bowl(30, 1));
    BOOST_TEST(trials_on_a_bowl(30, 1) != trials_on_a_bowl(30, 2));
    BOOST_TEST(trials_on_a_bowl(5000, 1).size() == 1728U);
}

constexpr const char* tunable =
    "workload: {code: x, buffers: {x: {type: int, count: 1, expect: 1}}, steps: [{launch: k, "
    "global: a, local: b}]}\n";

BOOST_AUTO_TEST_CASE(where_drops_cases_and_tuned_values_leave_the_id) {
    const std::string start = tunable;
    BOOST_TEST(
        matrix(start + "sizes: 1..2\nparams: {a: 1..8, b: 1..8}\nwhere: [a % b == 0, a * size < 8]")
            .cases.size() == 9U);
    const std::string tuned =
        start + "params: {a: 2}\ntune: {params: {a: 1..8, b: 1..8}, where: a > b}";
    BOOST_TEST(ids(tuned).starts_with("c/workload/1/source/acme"));
    BOOST_TEST(untuned_values(*matrix(tuned).cases.at(0).job).text() == "a=2 b=1");
    BOOST_TEST(matrix(tuned, {"params.a=4"}).cases.at(0).job->tune->axes.size() == 1U);
    BOOST_TEST(!matrix(tuned, {"params.a=4", "params.b=1"}).cases.at(0).job->tune);
}

BOOST_AUTO_TEST_CASE(a_budget_alone_changes_the_search_below_it) {
    const std::string tuned =
        std::string{tunable} + "tune: {params: {a: 1..8, b: 1..8}, trials: 9}";
    const auto search = [&](const Texts& set) { return *matrix(tuned, set).cases.at(0).job->tune; };
    const TuneSpec brief = search({"tune.trials=3", "Tune.Time=1m"});
    BOOST_TEST(brief.axes.size() == 2U);
    BOOST_TEST(brief.trials == 3);
    BOOST_TEST(brief.seconds == 60);
    BOOST_TEST(search({"tune={time: 1s}"}).trials == 9U);
    BOOST_TEST(search({"tune={params: {a: 1..2, b: 1..2}}"}).axes.at(0).values.size() == 2U);
    BOOST_TEST(mentions(refused(tuned, {"tune.trails=3"}), "did you mean 'trials'"));
}

BOOST_AUTO_TEST_CASE(a_search_that_makes_no_sense_is_refused_at_its_place) {
    for (const auto& [rest, part] :
         TextMap{{"tune: {params: {a: 1..8, b: 1..8}, where: a > 8}", "leaves none of the 16"},
                 {"tune: {params: {a: 1..8, b: 1..8}, where: a > c}", "unknown name 'c'"},
                 {"where: a > 8\nparams: {a: 1..8, b: 1}", "leaves no case"},
                 {"params: {a: [1, 2]}\ntune: {params: {a: 1..8, b: 1}}", "both an axis and tuned"},
                 {"tune: {params: {a: 1, b: 1, c: 1}}", "nothing in the workload uses"},
                 {"verify: none\ntune: {params: {a: 1, b: 1}}", "verify: none"},
                 {"tune: {trials: 3}\nparams: {a: 1, b: 1}", "nothing to tune"}}) {
        BOOST_TEST(mentions(refused(tunable + rest), "c.yaml:2:", part));
    }
    BOOST_TEST(mentions(refused("{plugin: scan, tune: {params: {type: [f32, u32]}}}"),
                        "c.yaml:1:", "does not mark it as tuning"));
}

BOOST_AUTO_TEST_SUITE_END()

#include <random>

#include "compare/standing.hpp"
#include "support/checks.hpp"
#include "support/made_runs.hpp"

using namespace test;

struct HistorySandbox : Sandbox {
    /// The first case's times in ms, each with 11 steady cases beside it. 0 is a failure, and -1 no
    /// record.
    void add(const std::vector<double>& times, double whole_machine = 1) {
        std::lognormal_distribution<double> luck{0, 0.01};
        for (const double time : times) {
            std::vector<Record> records;
            if (time == 0) records.push_back(made_failure(1, Status::wrong, "x"));
            for (std::uint64_t size = time > 0 ? 1 : 2; size <= 12; ++size) {
                records.push_back(
                    made_record(size, 1e6 * luck(random) * whole_machine * (size == 1 ? time : 1)));
                records.back().device.library_digest = library;
            }
            Run run = made_run(1, records);
            run.folder = fmt::format("h/n{:03}", ++nights);
            store(run);
        }
    }

    static Standing judged() {
        return read_history("h", 5, [](const std::string& warning) { BOOST_ERROR(warning); });
    }
    static std::string state() {
        const Standing standing = judged();
        return standing.troubles.empty() ? "ok" : standing.troubles.front().state;
    }

    int nights = 0;
    std::string library = "aaaa";
    std::mt19937 random{4};
};

BOOST_FIXTURE_TEST_SUITE(levels, HistorySandbox)

BOOST_AUTO_TEST_CASE(a_step_is_dated_and_stays_red_until_it_is_mended) {
    add({1, 1, 1, 3, 1, 1, 0.5, 1});
    BOOST_TEST((state() == "ok" && judged().steps.empty()));
    library = "bbbb";
    add({14, 14});
    BOOST_TEST((state() == "ok" && judged().unconfirmed.size() == 1));
    add(std::vector<double>(30, 14));
    const Standing standing = judged();
    BOOST_REQUIRE(standing.steps.size() == 1U);
    BOOST_TEST((standing.steps[0].night == 8 && std::abs(standing.steps[0].ratio - 14) < 0.3));
    BOOST_TEST(standing.steps[0].changed == Texts{"library aaaa -> bbbb"});
    BOOST_TEST(state() == "slower");
    BOOST_TEST((standing.accepted_nights.begin()->second.at("kernel") ==
                std::vector<std::size_t>{7, 5, 4, 2, 1, 0}));
    add({2});
    BOOST_TEST(state() == "slower");
    add({1});
    BOOST_TEST(state() == "ok");
}

BOOST_AUTO_TEST_CASE(one_slow_night_is_red_only_if_its_run_found_it_so) {
    add({1, 1, 1, 2});
    Run last = read_run("h/n004", {});
    last.records[0].experiment = Experiment::retest;
    store(last);
    BOOST_TEST(state() == "ok");
    last.info.slower = {last.records[0].id};
    store(last);
    BOOST_TEST(state() == "slower");
}

BOOST_AUTO_TEST_CASE(a_lost_speed_up_is_red) {
    add({2, 2, 1, 1, 1});
    BOOST_TEST(state() == "ok");
    add({2, 2, 2});
    BOOST_TEST(state() == "slower");
}

BOOST_AUTO_TEST_CASE(a_creep_is_caught) {
    for (int night = 0; night < 40; ++night) add({1 + 0.003 * night});
    BOOST_TEST((state() == "slower" && judged().steps.at(0).creep));
}

BOOST_AUTO_TEST_CASE(a_slow_night_of_the_whole_machine_is_no_step_until_it_lasts) {
    add({1, 1, 1, 1, 1, 1});
    add({1}, 1.3);
    BOOST_TEST(
        (state() == "ok" && judged().unconfirmed.empty() && judged().odd_nights.at(0).night == 6));
    add({1, 1}, 1.3);
    BOOST_TEST((judged().troubles.size() == 12 && judged().odd_nights.empty()));
    BOOST_TEST(mentions(expect(1, "runner history h").out, "FAILED: 12 cases slower",
                        "n007  12 of 12 cases", "as a whole"));
}

BOOST_AUTO_TEST_CASE(accepting_makes_it_green_and_rearms_it) {
    add({1, 1, 1, 1, 2, 2, 2});
    expect(1, "runner accept h --filter /2/ && runner history h");
    BOOST_TEST(mentions(
        expect(0, "runner accept h --filter /1/ --note 'a safer kernel' && runner history h").out,
        "OK: ", "a safer kernel", "(accepted)"));
    expect(0, "runner report h/* $(find h -mindepth 1 -maxdepth 1) --out r.html");
    for (const auto& [time, trouble] :
         {std::pair{3.0, "slower"}, {0.0, "failing"}, {-1.0, "gone"}}) {
        add({2, 2, 2});
        BOOST_TEST(state() == "ok");
        add({time, time, time});
        BOOST_TEST(state() == trouble);
        expect(0, "runner accept h");
        add({time});
        BOOST_TEST(state() == "ok");
    }
}

BOOST_AUTO_TEST_CASE(damaged_nights_are_named_and_passed_over) {
    add({1, 1, 1, 1, 1});
    const Ran ran = expect(0,
                           "echo '{' >h/n002/run.json; truncate -s 2000 h/n005/results.jsonl; "
                           "mkdir h/empty; runner history h");
    BOOST_TEST(mentions(ran.err, "h/n002 is passed over", "h/n005 is unfinished",
                        "h/empty is passed over"));
    BOOST_TEST(mentions(refusal("history h/n001"), "is one run"));
}

BOOST_AUTO_TEST_SUITE_END()

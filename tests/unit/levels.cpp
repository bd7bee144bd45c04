#include <random>

#include "judge/history.hpp"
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
                records.back().device.timer_resolution_ns = resolution_ns;
                records.back().phases[0].name = phase;
            }
            Run run = made_run(1, records);
            run.folder = fmt::format("h/n{:03}", ++nights);
            store(run);
        }
    }

    static HistoryVerdict judged() {
        const Warn none = [](const std::string& warning) { BOOST_ERROR(warning); };
        return judge_history({nights_in("h", none), "h", none}, 5);
    }

    /// As a night of --history does, and then deletes all but the last few nights.
    void keep_levels_and(int few) const {
        write(fs::path{fmt::format("h/n{:03}", nights)} / levels_file,
              json_text(kept_levels_json(judged().accepted_levels)));
        for (int night = 1; night <= nights - few; ++night)
            fs::remove_all(fmt::format("h/n{:03}", night));
    }

    static std::string state() {
        const HistoryVerdict verdict = judged();
        return verdict.findings.empty() ? "ok" : name_of(verdict.findings.front().kind);
    }

    int nights = 0;
    std::string library = "aaaa";
    std::string phase = "kernel";
    std::uint64_t resolution_ns = 0;
    std::mt19937 random{4};
};

BOOST_FIXTURE_TEST_SUITE(levels, HistorySandbox)

BOOST_AUTO_TEST_CASE(a_step_is_dated_and_fails_until_it_is_fixed) {
    add({1, 1, 1, 3, 1, 1, 0.5, 1});
    BOOST_TEST(state() == "ok");
    BOOST_TEST(judged().level_changes.empty());
    library = "bbbb";
    add({14, 14});
    BOOST_TEST(state() == "ok");
    BOOST_TEST(judged().unconfirmed.size() == 1U);
    add(std::vector<double>(30, 14));
    const HistoryVerdict standing = judged();
    BOOST_REQUIRE(standing.level_changes.size() == 1U);
    BOOST_TEST(standing.level_changes[0].night == 8);
    BOOST_TEST(std::abs(standing.level_changes[0].ratio - 14) < 0.3);
    BOOST_TEST(standing.level_changes[0].changed == Texts{"library aaaa -> bbbb"});
    BOOST_TEST(state() == "slower");
    BOOST_TEST((standing.accepted_nights.begin()->second.at("kernel") ==
                std::vector<std::size_t>{7, 5, 4, 2, 1, 0}));
    add({2});
    BOOST_TEST(state() == "slower");
    add({1});
    BOOST_TEST(state() == "ok");
}

BOOST_AUTO_TEST_CASE(one_slow_night_fails_only_if_its_run_found_it_so) {
    add({1, 1, 1, 2});
    Run last = read_run("h/n004", {});
    last.records[0].experiment = ExperimentKind::retest;
    store(last);
    BOOST_TEST(state() == "ok");
    last.info.judgement = {exit_failed, {}, {{FindingKind::slower, last.records[0].id, "kernel"}}};
    store(last);
    BOOST_TEST(state() == "slower");
}

BOOST_AUTO_TEST_CASE(a_case_that_has_never_passed_fails_the_history) {
    add({0, 0});
    BOOST_TEST(state() == "failing");
    add({-1});
    BOOST_TEST(state() == "ok");
}

BOOST_AUTO_TEST_CASE(a_rolling_window_of_nights_hides_no_gradual_slowdown_and_invents_none) {
    for (int night = 0; night < 60; ++night) {
        add({1 + 0.005 * std::max(night - 30, 0)});
        if (night < 35) BOOST_TEST(state() == "ok", night);
        keep_levels_and(6);
    }
    BOOST_TEST(judged().findings.size() == 1U);
    BOOST_TEST(judged().findings.at(0).ratio > 1.1);
    expect(0, "runner accept h && runner history h");
}

BOOST_AUTO_TEST_CASE(a_young_history_does_not_blame_a_transfer_for_a_busy_host) {
    phase = "upload";
    add({0.78, 0.79, 1.8, 1.8, 1.8});
    BOOST_TEST(state() == "ok");
    BOOST_TEST(judged().unconfirmed.size() == 1U);
    add({1.8});
    BOOST_TEST(state() == "slower");
}

BOOST_AUTO_TEST_CASE(the_clocks_step_is_the_one_that_the_samples_show) {
    resolution_ns = 100'000;
    add({1, 1, 1, 1, 1.1, 1.1, 1.1});
    BOOST_TEST(state() == "slower");
}

BOOST_AUTO_TEST_CASE(a_lost_speed_up_fails) {
    add({2, 2, 1, 1, 1});
    BOOST_TEST(state() == "ok");
    add({2, 2, 2});
    BOOST_TEST(state() == "slower");
}

BOOST_AUTO_TEST_CASE(a_gradual_slowdown_is_caught) {
    for (int night = 0; night < 40; ++night) add({1 + 0.003 * night});
    BOOST_TEST(state() == "slower");
    BOOST_TEST(judged().level_changes.at(0).gradual);
}

BOOST_AUTO_TEST_CASE(a_slow_night_of_the_whole_machine_is_no_step_until_it_lasts) {
    add({1, 1, 1, 1, 1, 1});
    add({1}, 1.3);
    BOOST_TEST(state() == "ok");
    BOOST_TEST(judged().unconfirmed.empty());
    BOOST_TEST(judged().odd_nights.at(0).night == 6);
    add({1, 1}, 1.3);
    BOOST_TEST(judged().findings.size() == 12U);
    BOOST_TEST(judged().odd_nights.empty());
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

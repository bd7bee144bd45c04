#include <random>

#include "judge/comparison.hpp"
#include "judge/judgement.hpp"
#include "support/checks.hpp"
#include "support/made_runs.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(verdicts)

/// Nights of 50 cases. Each night's median is off by `noise`, which its samples do not show.
struct Nights {
    double noise;
    std::mt19937 random{5};
    std::uint64_t cases = 50;

    Run next(double first_case_factor = 1) {
        std::lognormal_distribution<double> luck{0, noise};
        std::vector<Record> records;
        for (std::uint64_t size = 1; size <= cases; ++size) {
            records.push_back(
                made_record(size, 1e6 * luck(random) * (size == 1 ? first_case_factor : 1)));
        }
        return made_run(1, std::move(records));
    }

    Comparison judged(std::size_t earlier, double first_case_factor, double threshold = 5) {
        std::vector<Run> old;
        while (old.size() < earlier) old.push_back(next());
        return compare_runs(old, next(first_case_factor), threshold);
    }
};

BOOST_AUTO_TEST_CASE(noise_between_nights_seldom_raises_an_alarm) {
    for (const std::size_t earlier : {1U, 5U}) {
        Nights nights{0.08};
        std::size_t alarms = 0;
        for (int night = 0; night < 40; ++night)
            alarms += nights.judged(earlier, 1).count(Verdict::slower);
        BOOST_TEST(alarms <= 3U);
    }
}

BOOST_AUTO_TEST_CASE(a_change_beyond_the_noise_is_called) {
    Nights nights{0.01};
    const Comparison comparison = nights.judged(5, 1.12);
    const PhaseVerdict& first = comparison.phases.front();
    BOOST_TEST(name_of(first.verdict) == "slower");
    BOOST_TEST(first.low < 1.12);
    BOOST_TEST(1.12 < first.high);
    BOOST_TEST(first.low > 1.05);
    BOOST_TEST(comparison.count(Verdict::same) == 49U);
    BOOST_TEST(judge(findings_of(comparison)).exit_code == 1);
    BOOST_TEST(name_of(nights.judged(5, 0.85).phases.front().verdict) == "faster");
}

BOOST_AUTO_TEST_CASE(slower_needs_both_the_threshold_and_significance) {
    BOOST_TEST(name_of(Nights{0.001}.judged(5, 1.04).phases.front().verdict) == "same");
    BOOST_TEST(name_of(Nights{0.001}.judged(5, 1.04, 2).phases.front().verdict) == "slower");
    BOOST_TEST(name_of(Nights{0.2}.judged(5, 1.12).phases.front().verdict) == "noisy");
}

BOOST_AUTO_TEST_CASE(repeats_settle_a_suspect_and_one_that_disagrees_clears_it) {
    Nights nights{0.08};
    std::vector<Run> old;
    while (old.size() < 10) old.push_back(nights.next());
    Run now = nights.next();
    const Record slow = now.records[0] = made_record(1, 1.28e6);
    const auto first = [&] { return compare_runs(old, now, 5).phases.front(); };
    BOOST_TEST(first().suspect);
    BOOST_TEST((first().verdict == Verdict::noisy));
    // Repeats that agree to the digit share the first one's luck.
    now.earlier_passes[slow.id].assign(6, slow);
    BOOST_TEST(name_of(first().verdict) == "noisy");
    now.earlier_passes[slow.id] = {slow};
    for (const double time : {1.15e6, 1.4e6, 1.2e6, 1.38e6, 1.3e6})
        now.earlier_passes[slow.id].push_back(made_record(1, time));
    BOOST_TEST(name_of(first().verdict) == "slower");
    now.records[0] = made_record(1, 0.98e6);
    BOOST_TEST(!first().suspect);
    BOOST_TEST(first().ratio < 1.05);
}

BOOST_AUTO_TEST_CASE(a_slowdown_of_every_case_is_not_taken_for_noise) {
    Nights nights{0.01};
    Run now = nights.next();
    for (Record& record : now.records) record.phases[0].median_ns *= 1.3;
    BOOST_TEST(compare_runs({nights.next()}, now, 5).count(Verdict::slower) == 50U);
}

BOOST_AUTO_TEST_CASE(repeats_within_a_night_do_not_count_as_nights) {
    Nights nights{0.005};
    std::lognormal_distribution<double> luck{0, 0.03};
    const auto night = [&] {
        Run run = nights.next();
        const double factor = luck(nights.random);
        for (Record& record : run.records) {
            record.phases[0].median_ns *= factor;
            run.earlier_passes[record.id].assign(6, record);
        }
        return run;
    };
    int red = 0;
    for (int trial = 0; trial < 100; ++trial)
        red += judge(findings_of(
                         compare_runs({night(), night(), night(), night(), night()}, night(), 2)))
                   .exit_code;
    BOOST_TEST(red <= 5);
}

BOOST_AUTO_TEST_CASE(a_lone_case_is_not_its_own_prior) {
    std::mt19937 random{8};
    std::lognormal_distribution<double> luck{0, 0.05};
    const auto night = [&] { return made_run(1, {made_record(1, 1e6 * luck(random))}); };
    std::size_t verdicts = 0;
    for (int trial = 0; trial < 1000; ++trial) {
        const Comparison comparison = compare_runs({night(), night()}, night(), 5);
        verdicts += comparison.count(Verdict::slower) + comparison.count(Verdict::faster);
    }
    BOOST_TEST(verdicts <= 50U);
}

BOOST_AUTO_TEST_CASE(one_earlier_run_of_many_cases_shows_their_noise) {
    Nights nights{0.01};
    nights.cases = 10'000;
    const Comparison comparison = nights.judged(1, 1.2);
    BOOST_TEST((comparison.phases.front().verdict == Verdict::slower));
    BOOST_TEST((comparison.count(Verdict::slower) == 1));
}

BOOST_AUTO_TEST_CASE(a_coarse_clock_or_a_busy_host_bounds_the_claim) {
    Record before = made_record(1, 40960);
    Record now = made_record(1, 51200);
    const auto verdict = [&] {
        return name_of(
            compare_runs({made_run(1, {before})}, made_run(2, {now}), 5).phases.front().verdict);
    };
    BOOST_TEST(verdict() == "slower");
    now.core_wait = 0.5;
    BOOST_TEST(verdict() == "noisy");
    now.core_wait = 0;
    for (Record* record : {&before, &now}) {
        record->device.timer_resolution_ns = 10240;
        record->phases[0].samples_ns.assign(5, record->phases[0].median_ns);
    }
    BOOST_TEST(verdict() == "noisy");
}

BOOST_AUTO_TEST_CASE(cases_that_come_go_and_change_status) {
    Record known = made_failure(5, Status::crashed, "a known bug");
    known.expected = true;
    const Comparison comparison =
        compare_runs({made_run(1, {made_record(1, 1e6), made_record(2, 1e6),
                                   made_failure(3, Status::wrong, "x"), made_record(5, 1e6)})},
                     made_run(2, {made_failure(1, Status::skipped, "no memory"),
                                  made_record(3, 1e6), made_record(4, 1e6), known}),
                     5);
    Texts changes;
    for (const auto& [kind, id, detail] : comparison.changes)
        changes.push_back(name_of(kind) + " " + id.substr(0, 6) + " " + detail);
    BOOST_TEST(joined(changes) ==
               "stopped_passing scan/1 skipped: no memory, started_passing scan/3 was wrong: x, "
               "new scan/4 passed, expected_failures scan/5 crashed: a known bug, vanished scan/2 "
               "was passed");
    BOOST_TEST(comparison.phases.empty());
}

BOOST_AUTO_TEST_CASE(differences_in_the_environment_are_listed) {
    const Run old = made_run(1, {made_record(1, 1e6)});
    Run now = old;
    now.info.host.name = "other";
    now.records[0].device.driver = "2.0";
    now.records[0].device.peak_bytes_per_s = 5e11;
    now.records[0].kernel_digest = "ffff";
    BOOST_TEST(mentions(joined(compare_runs({old}, now, 5).environment), "host: bench -> other",
                        "driver: 1.0 -> 2.0", "peak: 1.00 TB/s -> 500 GB/s",
                        "kernel digest: 0123456789ab -> ffff"));
}

BOOST_AUTO_TEST_CASE(a_known_failure_that_turns_into_another_is_listed) {
    Record before = made_failure(1, Status::wrong, "sum[0] is 1");
    Record now = made_failure(1, Status::error, "k.cl does not build");
    before.expected = now.expected = true;
    const Comparison comparison = compare_runs({made_run(1, {before})}, made_run(2, {now}), 5);
    BOOST_TEST(comparison.changes.at(0).detail ==
               "error: k.cl does not build; was wrong: sum[0] is 1");
}

BOOST_AUTO_TEST_CASE(two_models_under_one_label_are_not_compared_as_one) {
    const Run old = made_run(1, {made_record(1, 1e6), made_record(2, 1e6)});
    Run now = made_run(2, {made_record(1, 1e6), made_record(2, 3e6)});
    now.records[1].device.name = "Acme Y50";
    const Comparison mixed = compare_runs({old}, now, 5);
    BOOST_TEST(mixed.phases.size() == 1U);
    BOOST_TEST(findings_of(mixed).empty());
    BOOST_TEST(mixed.changes.at(0).detail == "Acme Y50; was Acme Z100");

    // A new driver may rename the device.
    now.records[0].device.name = "Acme Y50";
    BOOST_TEST(compare_runs({old}, now, 5).count(Verdict::slower) == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

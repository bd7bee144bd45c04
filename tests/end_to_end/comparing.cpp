#include "support/checks.hpp"
#include "support/made_runs.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(comparing, FakeSandbox)

BOOST_AUTO_TEST_CASE(the_exit_code_says_whether_anything_got_worse) {
    store(made_run(1, {made_record(1, 1e6), made_record(2, 1e6)}));
    store(made_run(2, {made_record(1, 1e6), made_record(2, 5e5), made_record(3, 1e6)}));
    store(made_run(3, {made_record(1, 2e6), made_record(2, 1e6)}));
    store(made_run(4, {made_record(1, 1e6), made_failure(2, Status::crashed, "SIGSEGV")}));
    store(made_run(5, {made_record(1, 1e6)}));
    BOOST_TEST(
        mentions(expect(0, "runner compare day1 day2").out, "1 faster, 1 same", "1 case new"));
    BOOST_TEST(
        mentions(expect(1, "runner compare day1 day3").out, "slower:", "2.00x (1.92 to 2.08)"));
    BOOST_TEST(mentions(expect(1, "runner compare day1 day4").out, "stopped passing:", "SIGSEGV"));
    BOOST_TEST(mentions(expect(1, "runner compare day1 day5").out, "vanished:\n  scan/2/"));
    expect(0, "runner compare day1 day3 --threshold 150");
    BOOST_TEST(mentions(refusal("compare day1"), "at least one earlier"));
    BOOST_TEST(mentions(refusal("compare day1 absent"), "absent is not a results folder"));
}

BOOST_AUTO_TEST_CASE(json_has_the_ratio_and_its_interval) {
    for (int day = 1; day <= 4; ++day)
        store(made_run(day, {made_record(1, day == 4 ? 1.5e6 : 1e6)}));
    const Json phase = expect(1, "runner compare day* day4 --json").json()["phases"][0];
    BOOST_TEST(phase["verdict"] == "slower");
    BOOST_TEST(phase["old_runs"] == 3);
    BOOST_TEST((phase["interval"][0] < 1.5 && phase["interval"][1] > 1.5));
}

BOOST_AUTO_TEST_CASE(across_devices) {
    store(made_run(1, {made_record(1, 1e6, "a-gpu0"), made_record(1, 3e6, "b-gpu0")}));
    store(made_run(2, {made_record(1, 2e6, "c-gpu0")}));
    BOOST_TEST(mentions(expect(1, "runner compare day1 --across device").out, "3.00x",
                        "a-gpu0 -> b-gpu0"));
    BOOST_TEST(mentions(refusal("compare day1 day2 --across device"), "--old-device"));
    BOOST_TEST(mentions(
        expect(0, "runner compare day1 day2 --across device --old-device b-gpu0").out, "0.667x"));
}

BOOST_AUTO_TEST_CASE(a_baseline_measures_a_suspect_again_before_it_blames_it) {
    write("c.yaml", "{plugin: transmission, size: 9, iterations: 3}");
    // Host copies are timed for real, so the baseline is left without them.
    expect(0, R"(runner c.yaml --out old
                 sed -i 's/"host_copy":{[^}]*},//' old/results.jsonl)");

    expect(0, "touch slow-once; runner c.yaml --out fluke --baseline old");
    BOOST_TEST(column(stored_lines("fluke"), "/phases/kernel/median_ns") == "200000 100000");

    const Ran ran = expect(1, "FAKE_KERNEL_NS=130000 runner c.yaml --out slow --baseline old");
    BOOST_TEST(column(stored_lines("slow"), "/attempt") == "1 2 3");
    BOOST_TEST(mentions(ran.out, "slower:", "1.30x"));
}

BOOST_AUTO_TEST_CASE(a_filtered_run_does_not_miss_what_it_left_out) {
    expect(0, "runner --set plugin=trouble --set sizes=1..2 --out old");
    expect(0, "runner --set plugin=trouble --set sizes=1..2 --filter /2/ --baseline old");
    BOOST_TEST(mentions(expect(1, "runner --set plugin=trouble --set size=2 --baseline old").out,
                        "vanished"));
}

BOOST_AUTO_TEST_SUITE_END()

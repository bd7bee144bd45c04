#include "support/checks.hpp"

using namespace test;

/// A night of three cases, of which the second waits for the file "go".
struct Night : FakeSandbox {
    Night() {
        write("c.yaml", "{plugin: trouble, iterations: 1, params: {act: [pass, wait, chatter]}}");
    }

    void expect_resume_to_finish() const {
        const std::string before = read_file("out/results.jsonl");
        expect(0, "touch go; runner c.yaml --out out --resume");
        BOOST_TEST(
            read_file("out/results.jsonl").starts_with(before.substr(0, before.rfind('\n') + 1)));
        BOOST_TEST(column(stored_lines("out"), "/params/act") == "pass wait chatter");
        BOOST_TEST(Json::parse(read_file("out/run.json"))["complete"] == true);
    }
};

BOOST_FIXTURE_TEST_SUITE(resuming, Night)

BOOST_AUTO_TEST_CASE(a_signal_loses_no_finished_case) {
    for (const auto& [signal, code] : {std::pair{"INT", 130}, {"TERM", 143}, {"KILL", 137}}) {
        expect(code, fmt::format(R"(
            rm -rf out go worker.pid
            runner c.yaml --out out &
            eventually test -f worker.pid
            kill -{} $!
            eventually is_gone $(<worker.pid)
            wait $!)",
                                 signal));
        BOOST_TEST(stored_lines("out").size() == 1U);
        expect_resume_to_finish();
    }
}

BOOST_AUTO_TEST_CASE(a_half_written_line_is_run_again) {
    expect(0, "touch go; runner c.yaml --out out; truncate -s -100 out/results.jsonl");
    expect_resume_to_finish();
}

BOOST_AUTO_TEST_CASE(a_full_disk_leaves_whole_lines) {
    const std::string command = "runner --set plugin=trouble --set sizes=1..2^30 --out out --quiet";
    BOOST_TEST(
        mentions(expect(2, "ulimit -f 8; " + command).err, "cannot write out/results.jsonl"));
    const std::size_t stored = stored_lines("out").size();
    BOOST_TEST((stored > 0 && stored < 31));
    expect(0, command + " --resume");
    BOOST_TEST(stored_lines("out").size() == 31U);
}

BOOST_AUTO_TEST_CASE(max_time_stops_between_cases) {
    const std::string command =
        "runner --set plugin=trouble --set sizes=1..16 --set params.act=nap "
        "--set iterations=1 --no-peak --out out";
    BOOST_TEST(mentions(sh(command + " --max-time 1s").err, "not run", "--resume --out out"));
    BOOST_TEST(stored_lines("out").size() <= 2U);
    expect(0, command + " --resume");
    BOOST_TEST(column(stored_lines("out"), "/size") == "1 2 4 8 16");
}

BOOST_AUTO_TEST_CASE(failures_stay_until_they_are_run_again) {
    write("c.yaml", "{plugin: trouble, params: {act: [wrong_until_mended, skip, pass]}}");
    expect(1, "runner c.yaml --out out");
    expect(1, "touch mended; runner c.yaml --out out --resume");
    BOOST_TEST(
        mentions(expect(0, "runner c.yaml --out out --rerun-failed").out, "2 passed, 1 skipped"));
    BOOST_TEST(column(stored_lines("out"), "/status") == "wrong skipped passed passed");
    BOOST_TEST(column(stored_lines("out"), "/attempt") == "1 1 1 2");
}

BOOST_AUTO_TEST_CASE(a_changed_run_is_refused_with_nothing_overwritten) {
    variables["CLRUNNER_PLUGIN_PATH"] = "plugins";
    expect(
        0,
        "cp -r \"$FIXTURES/trouble\" plugins; touch go; runner c.yaml --out out; cp -r out copy");
    const std::string resume = "runner c.yaml --out out --resume";
    for (const auto& [script, cause] : std::vector<std::pair<std::string, std::string>>{
             {"runner c.yaml --out out", "add --resume"},
             {resume + " --set seed=2", "the config"},
             {resume + " --shard 1/2", "another --shard"},
             {"FAKE_VERSION=2.0 " + resume, "the driver has changed"},
             {"echo >>plugins/trouble.so; " + resume, "the plugin trouble"}}) {
        BOOST_TEST(mentions(expect(2, script).err, cause));
        expect(0, "diff -r out copy");
    }
}

BOOST_AUTO_TEST_CASE(a_second_runner_on_a_folder_is_refused) {
    const Ran ran = expect(0, R"(
        runner c.yaml --out out &
        eventually test -f worker.pid
        runner c.yaml --out out --resume || echo "second: $?"
        touch go && wait $!)");
    BOOST_TEST(mentions(ran.out + ran.err, "second: 2", "another runner is writing to out"));
    BOOST_TEST(stored_lines("out").size() == 3U);
}

BOOST_AUTO_TEST_SUITE_END()

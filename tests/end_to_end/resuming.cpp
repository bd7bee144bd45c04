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
    BOOST_TEST(stored > 0);
    BOOST_TEST(stored < 31);
    expect(0, command + " --resume");
    BOOST_TEST(stored_lines("out").size() == 31U);
}

BOOST_AUTO_TEST_CASE(max_time_stops_between_cases) {
    const std::string command =
        "runner --set plugin=trouble --set sizes=1..16 --set params.act=nap "
        "--set iterations=1 --no-peak --out out";
    BOOST_TEST(mentions(sh(command + " --max-time 1s").err, "not run", "--resume --out out"));
    BOOST_TEST(stored_lines("out").size() <= 2U);
    expect(0,
           "runner --set plugin=trouble --set sizes=1..16 --set params.act=nap --set iterations=1 "
           "--set warmup=0 --out whole");
    const std::string compared = sh("runner compare whole out").out;
    BOOST_TEST(contains(compared, "not run:\n  trouble/"), compared);
    BOOST_TEST(!contains(compared, "vanished"), compared);
    for (const std::string format : {"junit", "markdown", "gbench", "html"}) {
        BOOST_TEST(mentions(expect(0, "runner report out --format " + format).out, "not run"));
    }
    expect(0, command + " --resume");
    BOOST_TEST(column(stored_lines("out"), "/size") == "1 2 4 8 16");
}

BOOST_AUTO_TEST_CASE(failures_stay_until_they_are_run_again) {
    write("c.yaml", "{plugin: trouble, params: {act: [wrong_until_fixed, skip, pass]}}");
    expect(1, "runner c.yaml --out out");
    expect(1, "touch fixed; runner c.yaml --out out --resume");
    BOOST_TEST(
        mentions(expect(0, "runner c.yaml --out out --rerun-failed").out, "2 passed, 1 skipped"));
    BOOST_TEST(column(stored_lines("out"), "/status") == "wrong skipped passed passed");
    BOOST_TEST(column(stored_lines("out"), "/attempt") == "1 1 1 2");
    for (const std::string command :
         {"c.yaml --resume --out out", "report out --format html", "report out --format csv",
          "report out --format junit", "report out --format markdown",
          "report out --format gbench"}) {
        BOOST_TEST(
            mentions(expect(0, "runner " + command).out, "passed on attempt 2; was wrong: broken"));
    }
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
             {"mkdir bin; cp -rs \"$BUILD\"/{lib,share} .; cp \"$BUILD/bin/runner\" bin; echo "
              ">>bin/runner; bin/" +
                  resume,
              "the runner has changed"},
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

BOOST_AUTO_TEST_CASE(a_timeout_may_change_and_an_input_may_not) {
    write_values<float>("in.bin", {1, 2});
    const std::string command =
        "runner --set plugin=scan --set params.input=in.bin --out out --resume";
    variables["OCL_ICD_VENDORS"] = "pocl.icd";
    expect(0, command + "; " + command + " --set timeout=2h");
    write_values<float>("in.bin", {1, 3});
    BOOST_TEST(mentions(expect(2, command).err, "the input in.bin has changed"));
}

BOOST_AUTO_TEST_CASE(an_id_that_is_not_utf8_runs_once) {
    expect(0, R"(echo 'kernel void copy_bytes(' >$'caf\xe9.cl'
                 for i in 1 2; do runner --set plugin=transmission --set size=1 --set kernel=$'caf\xe9.cl' --out out --resume; done)");
    BOOST_TEST(stored_lines("out").size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_full_disk_at_the_start_stops_no_later_night) {
    expect(0, "touch go; runner c.yaml --out results/1");
    BOOST_TEST(mentions(expect(2, "ulimit -f 1; runner c.yaml --out results/2").err, "run.json"));
    BOOST_TEST(!fs::exists("results/2"));
    write("results/2/results.jsonl", "");
    for (const char* command :
         {"c.yaml --baseline results/1 --baseline results/2", "c.yaml --baseline results/2",
          "report results/* --out r.html", "compare results/2 results/1 results/1"}) {
        BOOST_TEST(
            mentions(expect(0, std::string{"runner "} + command).err, "results/2 is passed over"));
    }
}

BOOST_AUTO_TEST_CASE(closed_standard_streams_do_no_harm) {
    expect(0, "touch go; ulimit -f 1000; runner c.yaml --out out <&- >&- 2>&-");
    BOOST_TEST(all_passed(stored_lines("out"), 3));
}

BOOST_AUTO_TEST_CASE(a_suspended_case_runs_again_and_its_worker_stops_too) {
    for (const char* stop : {"kill -TSTP $!", "kill -STOP $! $worker"}) {
        expect(0, fmt::format(R"(
            rm -rf out go worker.pid
            runner c.yaml --set timeout=2s --out out &
            eventually test -f worker.pid
            worker=$(<worker.pid)
            {}
            eventually grep -q '^State:.T' /proc/$worker/status
            sleep 2.5; touch go; kill -CONT $worker $!
            wait $!)",
                              stop));
        const Json all = stored_lines("out");
        BOOST_TEST(all_passed(all, 3));
        BOOST_TEST(all[1]["duration_s"] < 2.5);
    }
}

BOOST_AUTO_TEST_CASE(the_records_themselves_are_not_locked) {
    expect(0, R"(runner c.yaml --out out &
                 eventually test -f worker.pid
                 flock --nonblock out/results.jsonl true
                 touch go; wait $!)");
}

BOOST_AUTO_TEST_SUITE_END()

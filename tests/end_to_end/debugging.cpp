#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(debugging)

BOOST_FIXTURE_TEST_CASE(gdb_stops_in_a_crashing_plugin, FakeSandbox) {
    // Its prompt is answered after the case's timeout.
    const Ran ran = expect(1, R"((echo run; sleep 3; echo backtrace; echo kill) |
        runner --set plugin=trouble --set params.act=segfault --set timeout=1 --wrap 'gdb -q -nx --args' --json)");
    BOOST_TEST(mentions(ran.err, "received signal SIGSEGV", "Trouble::run"));
    BOOST_TEST(ended(ran.json()["results"].at(0), "crashed", "the plugin's run()"));
}

BOOST_FIXTURE_TEST_CASE(each_case_has_a_wrapper_whose_ending_counts, FakeSandbox) {
    write("a tool",
          "#!/bin/sh\necho started >>log; \"$@\"; echo \"$SAY\" >&2; exit \"${CODE:-0}\"\n");
    const std::string run = "--set plugin=trouble --set sizes=1..2 --wrap ";
    expect(0, "chmod +x 'a tool'");
    BOOST_TEST(all_passed(records(run + "'./a\\ tool'"), 2));
    BOOST_TEST(read_file("log") == "started\nstarted\n");
    BOOST_TEST(ended(records(run + "'CODE=9 ./a\\ tool'").at(0), "error", "exited with code 9"));
    BOOST_TEST(ended(records(run + "'SAY=leak ./a\\ tool' --set fail_on_log=leak").at(0), "error",
                     "fail_on_log: leak"));
    BOOST_TEST(mentions(refusal(run + "'no-such-tool -x'"), "no such command"));
}

BOOST_FIXTURE_TEST_CASE(each_side_has_its_own_log_and_its_own_wrapper, FakeSandbox) {
    const std::string run =
        "--set plugin=trouble --set 'params.act=[pass, chatter]' --versus params.act --set "
        "iterations=1 ";
    const Json shared = records(run);
    BOOST_TEST(!shared.at(0).contains("log"));
    BOOST_TEST(mentions(shared.at(1)["log"], "status"));
    BOOST_TEST(column(records(run + "--wrap env --set fail_on_log=status"), "/status") ==
               "passed error");
    write("tool", "\"$@\"; exit 9");
    BOOST_TEST(column(records(run + "--wrap 'sh tool'"), "/failure/kind") == "wrapper wrapper");
}

BOOST_FIXTURE_TEST_CASE(too_much_constant_memory_is_reported_with_both_figures, Sandbox) {
    write("c.yaml", R"(workload:
  code: "kernel void first(constant int* table, global int* y) { y[0] = table[0]; }"
  buffers: {table: {type: int, count: 32768, init: 7}, y: {type: int, count: 1, expect: 7}}
  steps: [{launch: first, args: [table, y], global: 1}])");
    BOOST_TEST(ended(records("c.yaml --wrap oclgrind").at(0), "skipped", "131072 bytes of constant",
                     "65536"));
}

BOOST_FIXTURE_TEST_CASE(oclgrind_is_the_device_of_its_worker, Sandbox) {
    expect(
        0,
        R"(cp "$SOURCE"/configs/examples/saxpy.* .; sed 's/x\[i\]/x[i] + 0 * x[count]/' saxpy.cl >stray.cl)");
    const Json all = records(
        "saxpy.yaml --set size=64 --set iterations=1 --set guards=none --set 'kernel=[saxpy.cl, "
        "stray.cl]' "
        "--wrap 'oclgrind --data-races' --set 'fail_on_log=Invalid (read|write)'");
    BOOST_TEST(ended(all.at(0), "passed"));
    BOOST_TEST(all[0]["device"]["platform"] == "Oclgrind");
    BOOST_TEST(ended(all.at(1), "error", "Invalid read"));
}

BOOST_FIXTURE_TEST_CASE(a_crash_has_a_backtrace, FakeSandbox) {
    const std::string out =
        expect(1, "runner --set plugin=trouble --set 'params.act=[segfault, abort, exit]' --out o")
            .out;
    const Json all = stored_lines("o");
    BOOST_TEST(mentions(all[0]["backtrace"].dump() + out, "Trouble::run", "in trouble.so", "#0 "));
    BOOST_TEST(mentions(all[1]["backtrace"].dump(), "abort in libc"));
    BOOST_TEST(!all[2].contains("backtrace"));
}

BOOST_FIXTURE_TEST_CASE(a_line_of_output_can_fail_its_case_alone, FakeSandbox) {
    const std::string run =
        "--set plugin=trouble --set 'params.act=[complain, chatter]' --set fail_on_log=";
    const Json all = records(run + R"('validation: \w+ \d')");
    BOOST_TEST(ended(all.at(0), "error", "validation: error 7"));
    BOOST_TEST(ended(all.at(1), "passed"));
    BOOST_TEST(mentions(refusal(run + "'a(b'"), "not a regular expression"));
}

BOOST_FIXTURE_TEST_CASE(sensors_are_recorded_and_a_change_in_them_is_named, FakeSandbox) {
    const std::string run = "runner --set plugin=transmission --set size=9 --history h ";
    BOOST_TEST(!records("--set plugin=transmission --set size=9").at(0).contains("telemetry"));
    variables["LD_LIBRARY_PATH"] = build_root() / "tests/fixtures/nvml";
    BOOST_TEST(
        sh(run + "--json").json()["results"][0]["telemetry"].dump() ==
        R"({"clock_mhz":1980.0,"temperature_c":61.0,"power_w":350.5,"pcie_width":16,"throttled":false})");
    const std::string out = expect(1, "FAKE_CLOCK=1000 FAKE_KERNEL_NS=198000 " + run).out;
    BOOST_TEST(mentions(out, "throttled, at 1000 MHz",
                        "clock: 1980 MHz -> 1000 MHz, a likely cause", "PCIe width: x16 -> x8"));
    BOOST_TEST(mentions(sh("export FAKE_CLOCK=1000 FAKE_KERNEL_NS=198000; for night in 3 4; do " +
                           run + "|| true; done; runner history h")
                            .out,
                        "changed: clock 1980 MHz -> 1000 MHz", "changed: PCIe width"));
}

BOOST_AUTO_TEST_SUITE_END()

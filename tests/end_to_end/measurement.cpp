#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(measurement)

BOOST_FIXTURE_TEST_CASE(a_phase_spans_from_first_start_to_last_end, FakeSandbox) {
    // The fake driver's commands take 20,000 ns and lie 500 ns apart.
    const Json phase = record_of(
        "{plugin: trouble, iterations: 2, params: {act: three_commands}}")["phases"]["three"];
    BOOST_TEST(phase["samples_ns"] == Json({61'000, 61'000}));
    BOOST_TEST(phase["command_sum_ns"] == 60'000);
    BOOST_TEST(phase["wall_ns"] > 0);
    BOOST_TEST(!phase.contains("bytes_per_s"));
}

BOOST_FIXTURE_TEST_CASE(a_gpus_launches_have_a_lead_in_that_is_not_timed, FakeSandbox) {
    const Json all = records_of("{plugin: transmission, size: 9, lead_in: [auto, none]}");
    BOOST_TEST(all[0]["phases"]["kernel"]["lead_in_ns"] == 60e9);
    BOOST_TEST(all[0]["phases"]["kernel"]["wall_ns"] == 0);
    BOOST_TEST(!all[0]["phases"]["upload"].contains("lead_in_ns"));
    BOOST_TEST(!all[1]["phases"]["kernel"].contains("lead_in_ns"));
    BOOST_TEST(mentions(all[1]["reproduce"], "lead_in=none"));
    for (const Json& record : all) {
        BOOST_TEST(record["phases"]["kernel"]["median_ns"] == 100'000);
        BOOST_TEST(record["phases"]["kernel"]["command_sum_ns"] == 100'000);
    }
}

BOOST_FIXTURE_TEST_CASE(a_cpu_has_a_lead_in_only_when_asked, Sandbox) {
    const Json all = records_of(
        "{plugin: scan, size: 99, iterations: 2, lead_in: [auto, spin], "
        "queue: [in_order, out_of_order]}");
    BOOST_TEST(all_passed(all, 4));
    for (const Json& record : all) {
        const bool asked = record["settings"]["lead_in"] == "spin";
        BOOST_TEST(record["phases"]["kernel"].contains("lead_in_ns") == asked);
    }
}

BOOST_FIXTURE_TEST_CASE(a_driver_without_a_compiler_runs_modules_without_the_lead_in, FakeSandbox) {
    variables["FAKE_FAULT"] = "no_compiler";
    variables["FAKE_SPIRV"] = "SPIR-V_1.4";
    const Json all =
        records_of("{plugin: transmission, size: 9, build: spirv, lead_in: [auto, none]}");
    BOOST_TEST(ended(all[0], "error", "CL_COMPILER_NOT_AVAILABLE", "Set lead_in: none"));
    BOOST_TEST(ended(all[1], "passed"));
}

BOOST_FIXTURE_TEST_CASE(rates_and_the_share_of_the_peak, FakeSandbox) {
    // Every kernel takes 100 us, and the peak is measured on 4 MiB.
    const Json run =
        expect(0, "runner --json --set plugin=transmission --set 'sizes=[1MiB, 4MiB]'").json();
    BOOST_TEST(run["run"]["peak_bytes_per_s"]["fake-gpu0"] == 41'943'040'000);
    BOOST_TEST(run["results"][0]["phases"]["kernel"]["bytes_per_s"] == 20'971'520'000);
    BOOST_TEST(column(run["results"], "/phases/kernel/share_of_peak") == "0.5 2.0");
    BOOST_TEST(run["results"][1]["phases"]["kernel"]["served_from_cache"] == true);
}

BOOST_FIXTURE_TEST_CASE(one_case_pays_for_the_peak_only_when_asked, FakeSandbox) {
    const std::string command = "runner --json --set plugin=trouble";
    BOOST_TEST(expect(0, command).json()["run"]["peak_bytes_per_s"].empty());
    BOOST_TEST(expect(0, command + " --peak").json()["run"]["peak_bytes_per_s"].size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(automatic_iterations_say_why_they_stopped, FakeSandbox) {
    const Json all = records_of(
        "jobs: [{plugin: trouble, params: {act: [pass, drift]}}, "
        "{name: four, plugin: trouble, iterations: 4}]");
    BOOST_TEST(column(all, "/stopped") == "stable budget fixed");
    BOOST_TEST(all[0]["iterations"] == 11);
    BOOST_TEST(record_of("{plugin: trouble, warmup: 0}")["iterations"] == 11);
    BOOST_TEST(all[2]["phases"]["kernel"]["samples_ns"].size() == 4U);
}

BOOST_FIXTURE_TEST_CASE(the_work_group_follows_the_kernels_multiple_and_limit, FakeSandbox) {
    const Json all =
        records_of("{plugin: transmission, size: 9, params: {work_group_size: [auto, 200, 201]}}");
    BOOST_TEST(all[0]["params"]["work_group_size"] == 192);
    BOOST_TEST(ended(all[1], "passed"));
    BOOST_TEST(ended(all[2], "skipped", "201", "allows it 200"));
}

BOOST_FIXTURE_TEST_CASE(what_the_device_cannot_do_is_skipped, FakeSandbox) {
    const Json all = records_of(R"(jobs:
        - {plugin: transmission, sizes: [20MiB, 14MiB]}
        - {plugin: scan, sizes: [2^62]}
        - {plugin: scan, size: 8, params: {type: f64}}
        - {plugin: scan, size: 8, params: {variant: single_pass_ptx}}
        - {plugin: transmission, size: 8, queue: out_of_order})");
    BOOST_TEST(ended(all[0], "skipped", "20.0 MiB", "one buffer", "16.0 MiB"));
    BOOST_TEST(ended(all[1], "skipped", "28.0 MiB", "device memory", "24.0 MiB"));
    BOOST_TEST(ended(all[2], "skipped", "16.0 EiB"));
    BOOST_TEST(ended(all[3], "skipped", "cl_khr_fp64"));
    BOOST_TEST(ended(all[4], "skipped", "NVIDIA"));
    BOOST_TEST(ended(all[5], "skipped", "out_of_order"));
    BOOST_TEST(mentions(refusal("config.yaml"), "every case was skipped"));
}

BOOST_FIXTURE_TEST_CASE(all_workloads_run_out_of_order_and_on_a_cold_cache, Sandbox) {
    const std::string smoke = "\"$SOURCE/configs/smoke.yaml\" --set iterations=1 --set ";
    BOOST_TEST(all_passed(records(smoke + "queue=out_of_order"), 4));
    BOOST_TEST(all_passed(records(smoke + "cache=cold"), 4));
}

BOOST_FIXTURE_TEST_CASE(the_seed_decides_the_inputs, Sandbox) {
    const auto sum = [&](const std::string& seed) {
        return record_of("{plugin: scan, size: 99, iterations: 1, params: {type: u32}" + seed +
                         "}")["outputs"];
    };
    BOOST_TEST(sum("") == sum(""));
    BOOST_TEST(sum("") != sum(", seed: 2"));
}

BOOST_FIXTURE_TEST_CASE(a_cpu_drivers_threads_get_a_core_each_of_those_given, Sandbox) {
    variables["CLRUNNER_PLUGIN_PATH"] = build_root() / "tests/fixtures/trouble";
    const auto masks = [&](const std::string& command) {
        return expect(0, "rm -rf go worker.pid out; " + command +
                             R"sh( --set plugin=trouble --set params.act=wait --out out >&2 &
            eventually test -f worker.pid
            worker=$(<worker.pid)
            for task in /proc/$worker/task/*; do
                [[ $task == */$worker ]] || sed -n 's/^Cpus_allowed_list:\t//p' $task/status
            done | sort -u | wc -l
            touch go; wait $!)sh")
            .out;
    };
    const std::string cores = expect(0, "nproc").out;
    BOOST_TEST(masks("runner") == cores);
    BOOST_TEST((cores == "1\n" || stored_lines("out")[0]["pinned_threads"] >= 2));
    for (const char* command : {"runner --set affinity=none", "taskset -c 0 runner"}) {
        BOOST_TEST(masks(command) == "1\n");
        BOOST_TEST(!stored_lines("out")[0].contains("pinned_threads"));
    }
}

BOOST_FIXTURE_TEST_CASE(a_driver_that_runs_commands_at_once_is_not_made_to_wait, Sandbox) {
    variables["POCL_DEVICES"] = "basic";
    const Json all = records("\"$SOURCE/configs/smoke.yaml\"");
    BOOST_TEST(all_passed(all, 4));
    BOOST_TEST(mentions(all[0]["device"]["name"], "basic"));
}

BOOST_AUTO_TEST_SUITE_END()

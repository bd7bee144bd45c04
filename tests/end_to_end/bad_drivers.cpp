#include "support/checks.hpp"

using namespace test;

/// PoCL, and after it the fake driver with a fault.
struct TwoDrivers : FakeSandbox {
    TwoDrivers() {
        write("vendors/b.icd", variables["OCL_ICD_VENDORS"] + "\n");
        fs::copy("/etc/OpenCL/vendors/pocl.icd", "vendors/a.icd");
        variables["OCL_ICD_VENDORS"] = folder / "vendors";
        write("c.yaml", "{plugin: trouble, iterations: 1}");
    }
};

BOOST_FIXTURE_TEST_SUITE(bad_drivers, FakeSandbox)

BOOST_AUTO_TEST_CASE(no_driver_or_no_device_says_how_to_get_one) {
    variables["FAKE_DEVICES"] = "0";
    for (const std::string& drivers : Texts{variables["OCL_ICD_VENDORS"], folder}) {
        variables["OCL_ICD_VENDORS"] = drivers;
        BOOST_TEST(mentions(refusal("devices"), "No OpenCL driver", "pocl-opencl-icd"));
        BOOST_TEST(mentions(refusal("--set plugin=scan"), "No OpenCL driver", "pocl-opencl-icd"));
    }
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_case_names_the_call_and_the_error) {
    const std::vector<Texts> faults{
        {"allocation", "error", "clEnqueueNDRangeKernel", "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
        {"failed_wait", "error", "clFinish", "CL_OUT_OF_RESOURCES"},
        {"failed_command", "error", "clGetEventInfo", "CL_OUT_OF_RESOURCES"},
        {"long_kernels", "error", "clGetEventProfilingInfo", "the host waited only"},
        {"build_crash", "crashed", "clBuildProgram", "SIGABRT"},
        {"endless_wait", "timeout", "clFinish", "no answer within 2 s"}};
    for (const Texts& fault : faults) {
        variables["FAKE_FAULT"] = fault[0];
        BOOST_TEST(ended(record_of("{plugin: transmission, size: 9, timeout: 2s}"), fault[1],
                         fault[2], fault[3]));
    }
}

BOOST_AUTO_TEST_CASE(a_driver_starts_once_and_what_it_then_prints_is_not_lost) {
    write("c.yaml", "{plugin: transmission, size: 9, iterations: 1, fail_on_log: firmware}");
    expect(0, "strace -f -e trace=execve -o calls runner c.yaml");
    // One worker reads the plugins, and one lists the devices and then runs the case.
    BOOST_TEST(expect(0, "grep -c /proc/self/exe calls").out == "2\n");
    variables["FAKE_FAULT"] = "complains_at_start";
    BOOST_TEST(ended(records("c.yaml").at(0), "error", "firmware is out of date"));
}

BOOST_AUTO_TEST_CASE(a_driver_that_changes_in_place_gets_another_digest) {
    fs::copy(std::exchange(variables["OCL_ICD_VENDORS"], folder / "own.so"), "own.so");
    for (const char* ending : {"a", "", "b"}) {
        const std::string digest =
            expect(0, fmt::format("printf '{}' >>own.so; sha1sum own.so", ending))
                .out.substr(0, 40);
        BOOST_TEST(record_of("{plugin: transmission, size: 9}")["device"]["library_digest"] ==
                   digest);
    }
}

BOOST_AUTO_TEST_CASE(a_group_past_the_reported_limit_is_left_to_the_driver) {
    variables["FAKE_FAULT"] = "modest_limit";
    const Json all =
        records_of("{plugin: transmission, size: 9, params: {work_group_size: [128, 256, 512]}}");
    BOOST_TEST(ended(all.at(0), "passed"));
    BOOST_TEST(ended(all.at(1), "skipped", "256 work-items", "allows it 64"));
    BOOST_TEST(ended(all.at(2), "skipped", "limit of 256"));
}

BOOST_AUTO_TEST_CASE(guards_that_cannot_see_are_not_claimed) {
    BOOST_TEST(record_of("{plugin: trouble}")["guarded"] == true);
    variables["FAKE_FAULT"] = "bounded_access";
    variables["FAKE_VERSION"] = "2.0";
    const Json record = record_of("{plugin: trouble}");
    BOOST_TEST(record["guarded"] == false);
    BOOST_TEST(mentions(record["warnings"].at(0), "may go unseen"));
}

BOOST_AUTO_TEST_CASE(the_times_of_a_batch_are_not_given_to_each_kernel) {
    variables["FAKE_FAULT"] = "batch_times";
    const Json record = record_of(R"(
verify: none
workload:
  code: kernel void k(global char* x) {}
  buffers: {x: {type: char, count: 4}}
  steps: [{count: 3, do: [{launch: k, args: [x, x, {ulong: 0}], global: 1}]}]
)");
    BOOST_TEST(record["kernels"]["k"]["launches"] == 3);
    BOOST_TEST(!record["kernels"]["k"].contains("median_ns"));
    BOOST_TEST(record["phases"]["kernel"]["median_ns"] == 301500);
    BOOST_TEST(!record["phases"]["kernel"].contains("command_sum_ns"));
    BOOST_TEST(!record["phases"]["kernel"].contains("lead_in_ns"));
}

BOOST_AUTO_TEST_CASE(an_amd_card_is_found_by_its_own_query) {
    BOOST_TEST(expect(0, "FAKE_FAULT=amd runner devices --json").json()[0]["pci"] ==
               "0000:c3:02.1");
}

BOOST_AUTO_TEST_CASE(a_crash_at_exit_is_reported_and_loses_no_result) {
    variables["FAKE_FAULT"] = "exit_crash";
    const Ran ran = expect(0, "runner --set plugin=trouble");
    BOOST_TEST(mentions(ran.out, "1 passed"));
    BOOST_TEST(mentions(ran.err, "at exit", "fake-gpu0", "SIGSEGV"));
}

BOOST_AUTO_TEST_CASE(a_dead_device_ends_its_remaining_cases_at_once) {
    variables["FAKE_FAULT"] = "endless_wait";
    const Json all = records_of("{plugin: trouble, sizes: 1..16, timeout: 0.3s}");
    BOOST_TEST(column(all, "/status") == "timeout timeout timeout error error");
    BOOST_TEST(ended(all[4], "error", "fake-gpu0 is dead"));

    variables.erase("FAKE_FAULT");
    BOOST_TEST(column(records("config.yaml --resume --out results/* --set timeout=1m"),
                      "/status") == "timeout timeout timeout passed passed");
}

BOOST_AUTO_TEST_CASE(a_device_that_answers_the_probe_goes_on) {
    const Json all = records_of(
        "jobs: [{plugin: trouble, sizes: 1..4, timeout: 0.3s, params: {act: wait}}, "
        "{plugin: trouble}]");
    BOOST_TEST(column(all, "/status") == "timeout timeout timeout passed");
}

BOOST_FIXTURE_TEST_CASE(auto_takes_the_gpu_though_it_is_listed_second, TwoDrivers) {
    BOOST_TEST(column(records("c.yaml"), "/device/label") == "fake-gpu0");
    BOOST_TEST(column(records("c.yaml --device all"), "/device/label") == "pocl-cpu0 fake-gpu0");
}

BOOST_FIXTURE_TEST_CASE(a_driver_that_fails_to_list_fails_the_run_and_stops_no_other, TwoDrivers) {
    const std::map<std::string, std::string> causes{
        {"listing_crash", "SIGSEGV"},
        {"listing_hang", "timed out"},
        {"no_start", "clIcdGetPlatformIDsKHR failed with CL_OUT_OF_HOST_MEMORY"},
        {"failed_query", "clGetDeviceInfo failed with CL_OUT_OF_HOST_MEMORY"}};
    for (const auto& [fault, cause] : causes) {
        variables["FAKE_FAULT"] = fault;
        const Ran ran = expect(1, "runner c.yaml --device all --list-timeout 4s");
        BOOST_TEST(mentions(ran.err, "libfake_driver.so", "b.icd", cause));
        BOOST_TEST(mentions(ran.out, "on pocl-cpu0", "1 case: 1 passed", "libfake_driver.so"));
    }
}

BOOST_FIXTURE_TEST_CASE(auto_does_not_drop_to_the_cpu_for_a_failed_driver, TwoDrivers) {
    variables["FAKE_FAULT"] = "listing_crash";
    const Ran ran = expect(1, "runner c.yaml --json");
    BOOST_TEST(ran.json()["results"].empty());
    BOOST_TEST(mentions(ran.err, "nothing runs for device 'auto'"));
    expect(0, "runner c.yaml --device pocl-cpu0");
    expect(1, "runner devices");
}

BOOST_FIXTURE_TEST_CASE(a_driver_whose_library_is_gone_is_named, TwoDrivers) {
    write("vendors/b.icd", "libabsent.so.1");
    BOOST_TEST(mentions(expect(1, "runner c.yaml --device all").err, "libabsent.so.1",
                        "cannot be loaded"));
}

BOOST_AUTO_TEST_CASE(identical_cards_stay_distinct_and_can_run_at_once) {
    variables["FAKE_DEVICES"] = "2";
    write("c.yaml",
          "{plugin: trouble, device: all, min_devices: 2, timeout: 1m, params: {act: meet}}");
    const Json all = records("c.yaml --parallel-devices");
    BOOST_TEST(all_passed(all, 2));
    BOOST_TEST(mentions(column(all, "/id"), "fake-gpu0", "fake-gpu1"));
    BOOST_TEST(all[0]["device"]["pci"] != all[1]["device"]["pci"]);

    variables["FAKE_DEVICES"] = "1";
    BOOST_TEST(mentions(refusal("c.yaml"), "min_devices is 2, but the job has 1 device"));
}

BOOST_AUTO_TEST_CASE(timestamps_that_are_not_real_give_way_to_the_hosts_clock) {
    for (const auto& [fault, cause] : {std::pair{"stub_times", "started at 2 ns and ended at 3 ns"},
                                       {"no_times", "CL_PROFILING_INFO_NOT_AVAILABLE"},
                                       {"zero_times", "started at 0 ns"},
                                       {"reversed_times", "started at"},
                                       {"long_times", "the host waited only"}}) {
        variables["FAKE_FAULT"] = fault;
        const Json all = records_of(
            "{plugin: transmission, size: 9, iterations: 2, clock: [auto, device, host]}");
        BOOST_TEST(all[0]["phases"]["kernel"]["clock"] == "host");
        BOOST_TEST(mentions(all[0]["warnings"][0], "the host's clock", cause));
        BOOST_TEST(ended(all[1], "error", "impossible timestamps", cause));
        BOOST_TEST(all[2]["phases"]["kernel"]["clock"] == "host");
        BOOST_TEST(!all[2].contains("warnings"));
    }
    BOOST_TEST(
        mentions(expect(0, "runner config.yaml --set clock=auto").out, "timestamps are not real"));
}

BOOST_FIXTURE_TEST_CASE(a_library_that_is_no_driver_is_a_failed_one, TwoDrivers) {
    write("vendors/b.icd", "libm.so.6");
    const Ran ran = expect(1, "runner c.yaml --json");
    BOOST_TEST(mentions(ran.err, "libm.so.6", "it has no clIcdGetPlatformIDsKHR"));
    BOOST_TEST(ran.json()["results"].empty());
}

BOOST_FIXTURE_TEST_CASE(a_driver_without_its_hardware_is_a_warning, TwoDrivers) {
    variables["FAKE_FAULT"] = "no_hardware";
    const Ran ran = expect(0, "runner c.yaml");
    BOOST_TEST(mentions(ran.err, "warning: the driver", "libfake_driver.so", "offers no device"));
    BOOST_TEST(mentions(ran.out, "on pocl-cpu0"));
}

BOOST_AUTO_TEST_CASE(a_failed_driver_shifts_no_others_labels_or_indices) {
    expect(0, R"(mkdir vendors
                 for name in a b; do
                     cp "$OCL_ICD_VENDORS" libfake_$name.so; echo "$PWD/libfake_$name.so" >vendors/$name.icd
                 done)");
    variables["OCL_ICD_VENDORS"] = folder / "vendors";
    variables["FAKE_DEVICES"] = "2";
    const auto listed = [&](int code) {
        const Json all = expect(code, "runner devices --json").json();
        return column(all, "/label") + " " + column(all, "/index");
    };
    BOOST_TEST(listed(0) == "fake-gpu0 fake-gpu1 fake-gpu2 fake-gpu3 0:0 0:1 1:0 1:1");
    write("vendors/a.icd", "libabsent.so");
    BOOST_TEST(listed(1) == "fake-gpu2 fake-gpu3 1:0 1:1");
    // On a machine that has never seen it work.
    expect(0, R"(rm -r .cache libfake_a.so; echo "$PWD/libfake_a.so" >vendors/a.icd)");
    BOOST_TEST(listed(1) == "fake-gpu2 fake-gpu3 1:0 1:1");
}

BOOST_FIXTURE_TEST_CASE(a_device_that_is_not_available_is_passed_over, TwoDrivers) {
    variables["FAKE_FAULT"] = "unavailable";
    BOOST_TEST(column(records("c.yaml"), "/device/label") == "pocl-cpu0");
    BOOST_TEST(ended(records("c.yaml --device gpu").at(0), "skipped", "not available"));
}

BOOST_AUTO_TEST_CASE(kernels_that_need_64_bit_integers_are_skipped_without_them) {
    variables["FAKE_FAULT"] = "no_int64";
    const Json all = records("\"$SOURCE/configs/smoke.yaml\"");
    BOOST_TEST(all.size() == 4U);
    for (const Json& record : all) BOOST_TEST(ended(record, "skipped", "64-bit integers"));
    BOOST_TEST(column(records_of("{plugin: trouble, cache: [warm, cold]}"), "/status") ==
               "passed skipped");
}

BOOST_FIXTURE_TEST_CASE(a_cpu_runs_alone_among_parallel_devices, TwoDrivers) {
    BOOST_TEST(
        all_passed(records("c.yaml --device all --parallel-devices --set params.act=alone"), 2));
}

BOOST_AUTO_TEST_CASE(a_crash_keeps_what_was_known_by_then) {
    variables["FAKE_FAULT"] = "build_crash";
    const Json record = record_of("{plugin: transmission, size: 9, lead_in: none}");
    BOOST_TEST(ended(record, "crashed"));
    BOOST_TEST(record["params"]["variant"] == "gpu");
    BOOST_TEST(record["kernel_digest"].get<std::string>().size() == 40U);
}

BOOST_AUTO_TEST_SUITE_END()

#include "support/checks.hpp"

using namespace test;

struct ExportSandbox : Sandbox {
    ExportSandbox() {
        write("edge.cl", R"(#include "edge.h"
            kernel void twice(global const float* in, global float* out, int n) {
                int i = get_global_id(0);
                if (i < n) out[i] = (i == FAULTY_INDEX ? 3 : 2) * in[i];
            })");
        write("edge.h", "#define FAULTY_INDEX 70\n");
        write("edge.yaml", R"(
            size: 1000
            workload:
              source: edge.cl
              buffers:
                in: {type: float, count: size, init: i + 1}
                out: {type: float, count: size, expect: "2 * in[i]"}
              steps: [{launch: twice, args: [in, out, size], global: size}])");
    }

    /// Returns what the program printed, once both compilers have built it without a warning.
    [[nodiscard]] std::string run_export(int code, const std::string& before = "") const {
        expect(0, R"(for cc in gcc clang-15; do
                         make -B -C bug CC=$cc CFLAGS='-std=c11 -O2 -Wall -Wextra -Wpedantic -Werror'
                     done)");
        const Ran ran = sh(before + " make -C bug run");
        BOOST_TEST((ran.code == 0) == (code == 0), ran.out << ran.err);
        if (code == 1) BOOST_TEST(mentions(ran.err, "Error 1"));
        return ran.out + ran.err;
    }

    /// With the fake driver beside PoCL.
    void add_fake_driver(const std::string& fault) {
        write("vendors/fake.icd", (build_root() / "tests/fixtures/libfake_driver.so").string());
        fs::copy("/etc/OpenCL/vendors/pocl.icd", "vendors", fs::copy_options::skip_existing);
        variables["OCL_ICD_VENDORS"] = folder / "vendors";
        variables["FAKE_FAULT"] = fault;
    }

    [[nodiscard]] std::string on_pocl() const {
        const Json device = records("--set plugin=transmission --set size=1 --device cpu").at(0);
        return "DEVICE='" + device["device"]["name"].get<std::string>() + "'";
    }
};

BOOST_FIXTURE_TEST_SUITE(exporting, ExportSandbox)

BOOST_AUTO_TEST_CASE(the_launch_that_reads_a_typedef_is_not_exported) {
    expect(0, R"(echo 'typedef float real;' >>edge.h; sed -i 's/float\*/real*/g' edge.cl
                 runner export edge.yaml --out bug)");
    BOOST_TEST(mentions(run_export(1), "out[70]"));
    BOOST_TEST(expect(1, "grep -rl clrunner_read bug").out.empty());
}

BOOST_AUTO_TEST_CASE(a_wrong_workload_shrinks_and_prints_its_first_wrong_element) {
    BOOST_TEST(mentions(expect(0, "runner export edge.yaml --shrink --out bug").err, "is 71."));
    expect(0, "rm edge.*");
    BOOST_TEST(mentions(run_export(1), "out[70] is 213, expected 142"));
    BOOST_TEST(mentions(read_file("bug/README.md"), "edge/workload/71", "Portable", "out[70]"));
    expect(0, "sed -i s/70/-1/ bug/include*/edge.h");
    BOOST_TEST(mentions(run_export(0), "PASSED"));
    BOOST_TEST(mentions(run_export(3, "DEVICE=absent"), "No device is called 'absent'", "Error 3"));
}

BOOST_AUTO_TEST_CASE(a_stray_write_names_its_buffer) {
    expect(0,
           R"(sed -i s/70/-1/ edge.h; sed -i 's/if (i < n)/if (i == 0) out[n + 2] = 0; &/' edge.cl
                 runner export edge.yaml --out bug)");
    BOOST_TEST(mentions(run_export(1), "past the end of buffer out, guard[8] is 0"));
}

BOOST_AUTO_TEST_CASE(a_drivers_fault_shows_there_and_not_elsewhere) {
    add_fake_driver("short_copy");
    const std::string command =
        "runner export --set plugin=transmission --set size=4000 --device fake --out bug";
    BOOST_TEST(mentions(expect(0, command).out, "CANNOT show a wrong result", "--expect-from"));
    expect(0, "rm -r bug; " + command + " --shrink --expect-from cpu");
    BOOST_TEST(mentions(run_export(1), "[300] is"));
    BOOST_TEST(mentions(run_export(0, on_pocl()), "PASSED"));
}

BOOST_AUTO_TEST_CASE(crashes_failing_calls_and_hangs_are_repeated) {
    const std::vector<Texts> faults{{"launch_crash", "134", ""},
                                    {"build_crash", "134", ""},
                                    {"allocation", "1", "error -4 from clEnqueueNDRangeKernel"},
                                    {"endless_wait", "124", ""}};
    for (const Texts& fault : faults) {
        add_fake_driver(fault[0]);
        expect(0, R"(rm -rf bug
            runner export --set plugin=transmission --set size=9 --set timeout=1s --device fake --out bug
            make -C bug)");
        const Ran ran = expect(std::stoi(fault[1]), "cd bug; timeout 1 ./reproduce; exit $?");
        BOOST_TEST(mentions(ran.out, fault[2]));
        expect(0, on_pocl() + " make -C bug run");
    }
}

BOOST_AUTO_TEST_CASE(every_shipped_plugin_exports) {
    for (const std::string plugin : {"merklize", "scan", "dot_prod", "transmission"}) {
        expect(0, "rm -rf bug; runner export --set size=4096 --out bug --set plugin=" + plugin);
        BOOST_TEST(mentions(expect(0, "make -C bug run").out, "PASSED"));
    }
}

BOOST_AUTO_TEST_CASE(names_and_options_stay_text) {
    const std::string name = R"name($(touch made) `touch made` "%s\ ??' <b>.cl)name";
    fs::copy("edge.cl", name);
    variables["NAME"] = name;
    variables["OPTIONS"] = R"options(-DA=*/ -DB=%n -DC=$(touch) -DD=??<)options";
    expect(
        0,
        R"(runner export edge.yaml --set "kernel=$NAME" --set "build_options=$OPTIONS" --out bug)");
    BOOST_TEST(mentions(run_export(1), "out[70]"));
    BOOST_TEST(!fs::exists("bug/made"));
}

BOOST_AUTO_TEST_CASE(only_one_plain_case_is_taken) {
    BOOST_TEST(mentions(refusal("export edge.yaml --set 'sizes=[1, 2]' --out bug"), "leave 2"));
    BOOST_TEST(mentions(refusal("export edge.yaml --set size=9 --shrink --out bug"), "passes"));
    BOOST_TEST(mentions(refusal("export edge.yaml --expect-from cpu --out bug"), "own device"));
    BOOST_TEST(!fs::exists("bug"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

/// Runs k.cl, a copy kernel that is right if its prelude makes STEP 0.
struct OwnKernel : Sandbox {
    static void write_kernel(const std::string& prelude, const fs::path& file = "k.cl") {
        write(file, prelude +
                        "\nkernel void copy_bytes(global char* a, global char* b, ulong n) { *b = "
                        "*a + STEP; }");
    }

    [[nodiscard]] Json run(const std::string& more = "") const {
        return record_of("{plugin: transmission, size: 1, iterations: 1, kernel: k.cl" + more +
                         "}");
    }
};

BOOST_FIXTURE_TEST_SUITE(building, OwnKernel)

BOOST_AUTO_TEST_CASE(a_failed_build_shows_the_compilers_log) {
    write("bad.cl", "#include \"ïnner file.h\"\n");
    write("ïnner file.h", "\nkernel void copy_bytes(void) { undeclared = 1; }\n");
    const Ran ran = expect(1, "runner --set plugin=transmission --set kernel=bad.cl");
    BOOST_TEST(mentions(ran.out, "CL_BUILD_PROGRAM_FAILURE", "ïnner file.h:2:", "'undeclared'"));
}

BOOST_AUTO_TEST_CASE(a_users_kernel_must_fit_the_plugin) {
    write("other.cl", "kernel void other(global int* a) {}");
    write("short.cl", "kernel void copy_bytes(global int* a) {}");
    const Json all = records_of("{plugin: transmission, size: 9, kernel: [other.cl, short.cl]}");
    BOOST_TEST(ended(all[0], "error", "lacks the kernel 'copy_bytes'; it has other"));
    BOOST_TEST(ended(all[1], "error", "takes 1 arguments, but the plugin passes 3"));
}

BOOST_AUTO_TEST_CASE(the_build_is_timed_apart_and_names_the_cache) {
    const std::string config = "{plugin: transmission, sizes: [1, 2], iterations: 1}";
    const Json all = records_of(config);
    BOOST_TEST(all[0]["build_ns"] > 0);
    BOOST_TEST(column(all, "/build_cache") == "possible worker");
    variables["POCL_KERNEL_CACHE"] = "0";
    variables["CUDA_CACHE_DISABLE"] = "1";
    BOOST_TEST(records_of(config)[0]["build_cache"] == "off");
}

BOOST_AUTO_TEST_CASE(a_changed_include_changes_the_digest_and_the_result) {
    write("k.cl",
          "#include \"the step.h\"\n"
          "kernel void copy_bytes(global char* a, global char* b, ulong n) { *b = *a + STEP; }");
    const std::string config = "{plugin: transmission, size: 1, iterations: 1, kernel: k.cl}";
    write("the step.h", "#define STEP 0");
    const Json before = record_of(config);
    write("the step.h", "#define STEP 1");
    const Json after = record_of(config);
    BOOST_TEST(ended(before, "passed"));
    BOOST_TEST(ended(after, "wrong"));
    BOOST_TEST(before["kernel_digest"] != after["kernel_digest"]);
}

BOOST_AUTO_TEST_CASE(an_include_that_is_switched_off_does_not_use_up_a_pragma_once) {
    write("once.h", "#pragma once\n#define STEP 0");
    write_kernel("#if 0\n#include \"once.h\"\n#endif\n#include \"once.h\"");
    BOOST_TEST(ended(run(), "passed"));
}

BOOST_AUTO_TEST_CASE(guarded_headers_may_all_include_each_other) {
    std::string includes;
    for (int i = 0; i < 24; ++i) {
        write(fmt::format("{}.h", i),
              fmt::format("#ifndef H{0}\n#define H{0}\n{1}#define STEP 0\n#endif", i, includes));
        includes += fmt::format("#include \"{}.h\"\n", i);
    }
    write_kernel(includes);
    BOOST_TEST(ended(run(), "passed"));
}

BOOST_AUTO_TEST_CASE(a_macro_may_name_the_header) {
    write_kernel("#define H \"h.h\"\n#include H");
    write("my inc/h.h", "#define STEP 0");
    BOOST_TEST(ended(run(", build_options: -I \"my inc\""), "passed"));
    write("my inc/h.h", "#define STEP 1");
    BOOST_TEST(ended(run(", build_options: -I \"my inc\""), "wrong"));
}

BOOST_AUTO_TEST_CASE(an_include_folder_is_beside_the_config_and_never_in_the_working_directory) {
    write_kernel("#include \"h.h\"", "proj/k.cl");
    write("proj/job.yaml",
          "{plugin: transmission, size: 1, iterations: 1, kernel: k.cl, build_options: -I inc}");
    BOOST_TEST(
        mentions(refusal("proj/job.yaml"), "job.yaml:1:", "-I inc: there is no such folder"));
    write("h.h", "#error a header in the working directory is none of the kernel's");
    write("inc/h.h", "#define STEP 1");
    BOOST_TEST(mentions(refusal("proj/job.yaml"), "no such folder"));
    BOOST_TEST(ended(records("proj/job.yaml --set include_root=.").at(0), "wrong"));
    write("proj/inc/h.h", "#define STEP 0");
    const Json record = records("proj/job.yaml").at(0);
    BOOST_TEST(ended(record, "passed"));
    expect(0, record["reproduce"]);
}

BOOST_AUTO_TEST_CASE(a_required_work_group_is_taken_and_others_are_skipped) {
    write_kernel("#define STEP 0\n__attribute__((reqd_work_group_size(8, 1, 1)))");
    const Json all = records_of(
        "{plugin: transmission, size: 1, iterations: 1, kernel: k.cl, "
        "params: {work_group_size: [auto, 16]}}");
    BOOST_TEST(ended(all[0], "passed"));
    BOOST_TEST(all[0]["params"]["work_group_size"] == 8);
    BOOST_TEST(ended(all[1], "skipped", "reqd_work_group_size(8, 1, 1)", "(16, 1, 1)"));
}

BOOST_AUTO_TEST_CASE(a_compile_error_is_built_and_printed_once) {
    write_kernel("");
    const std::string out =
        expect(1, "runner --set plugin=transmission --set sizes=1..128 --set kernel=k.cl --out out")
            .out;
    BOOST_TEST(contains(out, "'STEP'"), out);
    BOOST_TEST(out.find("'STEP'") == out.rfind("'STEP'"), out);
    const Json all = stored_lines("out");
    BOOST_TEST(ended(all.at(7), "error", "'STEP'"));
    BOOST_TEST(all[0].contains("log"));
    BOOST_TEST(!all[7].contains("log"));
}

BOOST_FIXTURE_TEST_CASE(a_file_that_changes_stops_the_run, FakeSandbox) {
    write("k.cl", "#include \"h.h\"\nkernel void copy_bytes(");
    write("h.h", "");
    write("c.yaml", R"(jobs: [{plugin: transmission, size: 1, kernel: k.cl},
                              {plugin: trouble, params: {act: wait}},
                              {plugin: transmission, size: 2, kernel: k.cl}])");
    const Ran ran = expect(2, R"(runner c.yaml --out out &
                                 eventually test -f worker.pid
                                 echo >h.h; touch go; wait $!)");
    BOOST_TEST(mentions(ran.err, "h.h has changed during the run"));
    BOOST_TEST(stored_lines("out").size() == 2U);
    BOOST_TEST(mentions(refusal("c.yaml --out out --resume"), "the kernel h.h has changed"));
    expect(0, ": >h.h; runner c.yaml --out out --resume");
}

BOOST_AUTO_TEST_SUITE_END()

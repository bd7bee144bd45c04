// `runner profile`, and jobs that run whole programs.
#include "support/checks.hpp"
#include "support/sandbox.hpp"

using namespace test;

struct ProfileSandbox : Sandbox {
    ProfileSandbox() {
        fs::create_symlink(build_root() / "tests/fixtures/habits", "habits");
        write("headers/step.h", "#define STEP 1\n");
    }

    /// The record that it stores.
    [[nodiscard]] Json profile(const std::string& arguments, const std::string& options = "",
                               int code = 0) {
        last = expect(code, "rm -rf out; runner profile --out out " + options + " -- " + arguments);
        return stored_lines("out").at(0);
    }

    [[nodiscard]] std::string findings(const std::string& arguments) {
        return column(profile(arguments)["profile"]["findings"], "/kind");
    }

    /// Has `edited` be a capture of it with that change.
    void edit(const std::string& change) const {
        expect(0,
               "[ -d taken ] || runner capture --out taken -- ./habits none 2; rm -rf edited; cp "
               "-r taken edited; cd edited; " +
                   change);
    }

    Ran last;
};

BOOST_FIXTURE_TEST_SUITE(profiling, ProfileSandbox)

BOOST_AUTO_TEST_CASE(a_program_meets_no_driver_that_its_loader_ignores) {
    fs::create_directory("none");
    variables["OCL_ICD_FILENAMES"] = split(read_file("/etc/OpenCL/vendors/pocl.icd"), "\n").at(0);
    variables["OCL_ICD_VENDORS"] = folder / "none";
    const Ran alone = sh("./habits none 2");
    for (const std::string tool : {"profile", "capture"})
        BOOST_TEST(sh("runner " + tool + " --out " + tool + " -- ./habits none 2").out == alone.out,
                   tool);
}

BOOST_AUTO_TEST_CASE(it_shows_where_the_time_went_and_leaves_results) {
    const Json record =
        profile("bash -c './habits twins 50; ./habits none 10'", "--trace trace.json");
    BOOST_TEST(last.out == expect(0, "./habits twins 50; ./habits none 10").out);
    BOOST_TEST(mentions(last.err, "wall ", "kernels ", "idle ", "churn#2", "16384", "upload",
                        "clBuildProgram", "capture --kernel churn "));
    BOOST_TEST(std::ranges::count(last.err, '\n') < 45);
    BOOST_TEST(ended(record, "passed"));
    BOOST_TEST(record["plugin"] == "program");
    BOOST_TEST(record["verified"] == false);
    BOOST_TEST(record["kernels"]["churn#2"]["launches"] == 1);
    std::uint64_t launches = 0;
    for (const Json& kernel : record["kernels"])
        launches += kernel["launches"].get<std::uint64_t>();
    BOOST_TEST(launches == 61U);
    BOOST_TEST(record["phases"]["kernel"]["median_ns"] < record["phases"]["wall"]["median_ns"]);
    BOOST_TEST(record["phases"]["transfer"]["bytes"] == 6U << 20U);
    const Json trace = parse_json(read_file("trace.json"))["traceEvents"];
    BOOST_TEST(std::ranges::count(trace, "kernel",
                                  [](const Json& event) { return event.value("cat", ""); }) == 61);
    BOOST_TEST(mentions(read_file("trace.json"), "queue 2", "thread "));
    BOOST_TEST(mentions(expect(0, "runner report out --out page.html; cat page.html").out,
                        "\"device_busy_ns\":"));
    expect(0, record["reproduce"]);
}

BOOST_AUTO_TEST_CASE(the_program_sees_its_own_queues) {
    std::ignore = profile("./habits asks 1");
    BOOST_TEST(last.out.starts_with("0 -7\n2 0\n"), last.out);
}

BOOST_AUTO_TEST_CASE(each_habit_is_found_only_where_it_is) {
    BOOST_TEST(!contains(findings("./habits none"), "builds_at_every_start"));
    BOOST_TEST(findings("./habits none") == "");
    BOOST_TEST(findings("./habits changes") == "");
    BOOST_TEST(findings("./habits builds") == "builds_at_every_start");
    BOOST_TEST(findings("./habits repeats") == "repeated_transfers");
    BOOST_TEST(findings("./habits waits 3000 1") == "waits_after_every_launch");
    BOOST_TEST(findings("./habits allocates") == "makes_buffers_in_a_loop");
    variables["POCL_MAX_PTHREAD_COUNT"] = "4";
    BOOST_TEST(findings("./habits small 20 20000") == "launches_too_small");
}

BOOST_AUTO_TEST_CASE(pageable_memory_costs_only_on_a_device_with_memory_of_its_own) {
    BOOST_TEST(findings("./habits pageable") == "");
    write("no-cache", "");
    const auto on_a_gpu = [&](const std::string& habit) {
        return column(profile("./habits " + habit,
                              "--driver gpu=$FIXTURES/libfake_driver.so")["profile"]["findings"],
                      "/kind");
    };
    BOOST_TEST(mentions(on_a_gpu("pageable 3000 1"), "pageable_transfers"));
    BOOST_TEST(!contains(on_a_gpu("changes"), "pageable_transfers"));
}

BOOST_AUTO_TEST_CASE(a_crash_leaves_the_profile_so_far) {
    const Json record = profile("./habits crashes", "", 134);
    BOOST_TEST(ended(record, "crashed", "SIGABRT"));
    BOOST_TEST(mentions(record["backtrace"].dump(), "abort"));
    BOOST_TEST(record["profile"]["kernels"][0]["total_ns"] > 0);
    BOOST_TEST(mentions(expect(3, "runner profile -- sh -c 'exit 3'").err, "made no OpenCL call"));
    write("mine.json", "{}");
    BOOST_TEST(mentions(refusal("profile --trace mine.json -- touch ran"), "no earlier trace"));
    BOOST_TEST(mentions(refusal("profile --out out -- touch ran"), "already holds results"));
    BOOST_TEST(!fs::exists("ran"));
}

BOOST_AUTO_TEST_CASE(edits_reach_the_program_and_not_its_cache) {
    edit("echo '#define STEP 3' > include*/step.h");
    const std::string usual = expect(0, "./habits none 2").out;
    const std::string edited = expect(0,
                                      "mkdir -p other/headers; cd other; echo '#define STEP 3' > "
                                      "headers/step.h; ../habits none 2")
                                   .out;
    BOOST_TEST(usual != edited);
    for (const char* cache : {"true", "rm cache"}) {
        expect(0, cache);
        std::ignore = profile("./habits none 2", "--edits edited");
        BOOST_TEST(last.out == edited);
        BOOST_TEST(expect(0, "./habits none 2").out == usual);
    }
    edit("echo nonsense >> churn.cl");
    BOOST_TEST(mentions(refusal("profile --edits edited -- ./habits builds"),
                        "an edited source does not build", "nonsense"));
    edit("echo // >> churn.cl; cp $SOURCE/tests/fixtures/application/application.cl ..");
    BOOST_TEST(
        mentions(refusal("profile --edits edited -- $FIXTURES/application application.cl loops"),
                 "churn.cl matches no source"));
    edit("touch stray.cl");
    BOOST_TEST(mentions(refusal("profile --edits edited -- ./habits none"),
                        "stray.cl replaces no source"));
}

BOOST_AUTO_TEST_CASE(a_program_is_a_workload_like_any_other) {
    const std::string sum = trimmed(expect(0, "./habits none 2").out);
    const auto job = [&](const std::string& words, const std::string& rest = "") {
        return record_of(fmt::format(
            "{{program: [{}], prints: '{}', iterations: 2, warmup: 0, {}}}", words, sum, rest));
    };
    const Json passed = job("./habits, none, 2");
    BOOST_TEST(ended(passed, "passed"));
    BOOST_TEST(passed["verified_iterations"] == 2);
    BOOST_TEST(passed["phases"]["wall"]["samples_ns"].size() == 2U);
    BOOST_TEST(ended(job("./habits, none, 3"), "wrong", "no line of its output contains"));
    BOOST_TEST(ended(job("./habits"), "error", "exited with code 1"));
    BOOST_TEST(ended(job("echo, " + sum), "error", "made no OpenCL call"));
    fs::create_directory(variables["TMPDIR"] = folder / "temporary");
    BOOST_TEST(ended(job("sleep, 9", "timeout: 0.3s"), "timeout", "the program"));
    BOOST_TEST(fs::is_empty("temporary"));
    BOOST_TEST(mentions(job("./habits, crashes")["backtrace"].dump(), "abort"));
    BOOST_TEST(mentions(refusal("--set 'program=./habits none'"), "there is no shell"));
    BOOST_TEST(mentions(refusal("--set program=./habits --set build_options=-w"),
                        "cannot act on a program"));
    BOOST_TEST(
        mentions(refusal("--set plugin=scan --set prints=x"), "is for a job with a 'program'"));
}

BOOST_AUTO_TEST_CASE(versus_compare_and_history_name_what_moved) {
    edit("sed -i 's/i < loops/i < 30 * loops/' churn.cl");
    write("job.yaml", "{program: [./habits, none, 10, 100], iterations: 3, warmup: 0}");
    const Json sides =
        records("job.yaml --set 'edits=[\"\", edited]' --versus edits --versus-threshold 20");
    BOOST_TEST(sides.at(1)["versus"]["phases"]["kernel"]["verdict"] == "slower");
    expect(0,
           "for night in 1 2 3; do runner job.yaml --history nights || true; done; sed -i "
           "s/100/3000/ job.yaml");
    BOOST_TEST(mentions(expect(1, "runner job.yaml --history nights").out, "kernel churn "));
    BOOST_TEST(mentions(expect(1, "runner compare nights/2*").out, "kernel churn "));
}

BOOST_AUTO_TEST_SUITE_END()

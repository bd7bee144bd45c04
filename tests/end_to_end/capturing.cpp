#include "support/checks.hpp"

using namespace test;

struct CaptureSandbox : Sandbox {
    CaptureSandbox() {
        fs::copy(source_root() / "tests/fixtures/application/application.cl", "all.cl");
        fs::create_symlink(build_root() / "tests/fixtures/application", "application");
    }

    [[nodiscard]] Ran capture(const std::string& scene, const std::string& options = "",
                              int code = 0) const {
        return expect(code, "rm -rf taken; runner capture --out taken " + options +
                                " -- ./application all.cl " + scene);
    }

    static std::string workload() { return read_file("taken/workload.yaml"); }

    [[nodiscard]] Json replay(const std::string& options = "") const {
        return records("taken/workload.yaml --set iterations=2 " + options).at(0);
    }

    /// The program prints what it does alone, and the workload ends with the same values.
    void expect_faithful(const std::string& scene) const {
        BOOST_TEST_CONTEXT(scene) {
            const Ran ran = capture(scene);
            BOOST_TEST(ran.out == expect(0, "./application all.cl " + scene).out);
            BOOST_TEST(mentions(ran.err, "Its replay on", " passed."));
            BOOST_TEST(ended(replay(), "passed"));
        }
    }
};

BOOST_FIXTURE_TEST_SUITE(capturing, CaptureSandbox)

BOOST_AUTO_TEST_CASE(repeats_become_a_loop_over_named_and_typed_buffers) {
    expect_faithful("loops");
    BOOST_TEST(mentions(workload(), "values: {type: int, count: 256", "defines: {UNUSED: 16}",
                        "for: t\n      count: 12", "{launch: add, args: [values, t]"));
    expect(0, "sed 's/+= amount/-= amount/' all.cl > broken.cl; cp all.cl same.cl");
    BOOST_TEST(ended(replay("--set kernel=broken.cl"), "wrong", "values["));
    expect(0, "runner taken/workload.yaml --set 'kernel=[all.cl, same.cl]' --versus kernel");
    BOOST_TEST(ended(replay("--set 'tune={build_options: [\"\", -cl-mad-enable]}'"), "passed"));
}

BOOST_AUTO_TEST_CASE(every_way_to_change_a_buffer_is_followed) {
    expect_faithful("transfers");
    BOOST_TEST(mentions(workload(), "{fill: {", "{copy: {", "{write: {", "1 write stands in"));
    expect_faithful("parts");
    BOOST_TEST(mentions(workload(), "part_of: ", "offset: 1024"));
    for (const char* scene : {"threads", "user_event", "overtaking", "arguments"})
        expect_faithful(scene);
    BOOST_TEST(mentions(workload(), "{local: 256}, null, {bytes: ", "{int2: [1, 2]}, 0.1]"));
}

BOOST_AUTO_TEST_CASE(each_result_that_the_program_used_or_overwrote_is_checked) {
    BOOST_TEST(mentions(capture("frames", "--kernel shade").err, " passed."));
    for (const std::string frame : {"0", "1", "2", "3", "4"}) {
        expect(0, "sed 's/3 . in.i. + 1/& + (frame == " + frame + ")/' all.cl > broken.cl");
        BOOST_TEST(ended(replay("--set kernel=broken.cl"), "wrong", "out[0]"), frame);
    }
}

BOOST_AUTO_TEST_CASE(an_output_does_not_start_with_the_frame_before) {
    BOOST_TEST(mentions(capture("frames", "--kernel shade --launches 2..2").err, " passed."));
    expect(0, "sed 's/out.i. = 3/if (i < 100) &/' all.cl > broken.cl");
    BOOST_TEST(ended(replay("--set kernel=broken.cl"), "wrong", "out[100] was never written"));
    BOOST_TEST(!fs::exists("taken/data/out.npy"));
}

BOOST_AUTO_TEST_CASE(floats_may_round_otherwise_and_an_unverified_kernel_is_named) {
    const std::string said = capture("floats").err;
    BOOST_TEST(mentions(said, " passed.", "NOTHING VERIFIES the kernel add"));
    BOOST_TEST(!contains(said, "the kernel times"));
    expect(0,
           "sed 's/= factor/& * 1.000001f/' all.cl > rounded.cl; sed 's/= factor/& * 1.001f/' "
           "all.cl > broken.cl");
    BOOST_TEST(ended(replay("--set kernel=rounded.cl"), "passed"));
    BOOST_TEST(ended(replay("--set kernel=broken.cl"), "wrong"));
}

BOOST_AUTO_TEST_CASE(no_tolerance_covers_integers_in_a_buffer_that_also_holds_floats) {
    BOOST_TEST(mentions(capture("mixed").err, " passed.", "x is compared byte for byte",
                        "x_2 is compared byte for byte"));
    expect(0, "sed 's/+= amount/& + 1/' all.cl > broken.cl");
    BOOST_TEST(ended(replay("--set kernel=broken.cl"), "wrong"));
}

BOOST_AUTO_TEST_CASE(linked_programs_bring_their_headers_and_the_folder_can_move) {
    write("headers/outer.h", "#include \"inner/more.h\"\n");
    write("headers/inner/more.h", "#define ON_DISK 4\n");
    expect_faithful("linked");
    BOOST_TEST(mentions(workload(), "link: [{source: ", "-DFACTOR=2"));
    // The job's options follow those of each source.
    BOOST_TEST(ended(replay("--set build_options=-DFACTOR=3"), "wrong"));
    expect(0, "rm -r headers all.cl; mv taken moved; runner moved/workload.yaml");
}

BOOST_AUTO_TEST_CASE(what_cannot_be_said_is_named_and_the_rest_is_written) {
    expect_faithful("pointers");
    BOOST_TEST(mentions(workload(), "launch 2 (sum): its SVM holds pointers"));
    BOOST_TEST(mentions(capture("unrepeatable").err, "FAILED (wrong)"));
}

BOOST_AUTO_TEST_CASE(images_and_svm_are_taken_whole) {
    expect_faithful("images");
    BOOST_TEST(mentions(workload(), "image: [256, 1], channels: r",
                        "{sampler: {filter: nearest, address: clamp",
                        "region: 16, from_origin: 8"));
    expect(0, "mkdir broken; sed 's/] . 2)/] * 3)/' all.cl > broken/from_image.cl");
    BOOST_TEST(ended(replay("--set edits=broken"), "wrong"));
    expect_faithful("svm");
    BOOST_TEST(mentions(workload(), "memory: svm", "offset: 1024}"));
    BOOST_TEST(!contains(workload(), "Left out"));
}

BOOST_AUTO_TEST_CASE(a_binary_is_traced_to_its_source_or_else_kept) {
    fs::create_directory("kernels");
    BOOST_TEST(mentions(capture("cached").err, " passed."));
    BOOST_TEST(mentions(workload(), "source: add.cl"));
    BOOST_TEST(mentions(capture("cached").err, "runs only on this driver", " passed."));
    BOOST_TEST(replay()["build_route"] == "binary");
    BOOST_TEST(ended(replay("--driver oclgrind"), "skipped", "a binary of another driver"));
    fs::copy("all.cl", "kernels");
    BOOST_TEST(
        mentions(capture("cached").err, "the source is taken from", "kernels/all.cl", " passed."));
}

BOOST_AUTO_TEST_CASE(a_part_of_a_pool_costs_its_own_size_and_equal_data_one_file) {
    expect_faithful("pool");
    BOOST_TEST(std::stoi(expect(0, "du -sk taken").out) < 100);
    BOOST_TEST(!contains(workload(), "part_of"));
    BOOST_TEST(entries_of("taken/data").size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_failed_build_leaves_its_source_options_and_log) {
    BOOST_TEST(mentions(capture("failed_build", "", 1).err, "1 build failed", "undeclared"));
    BOOST_TEST(mentions(read_file("taken/failed/build.log"), "Options: -DMORE=1", "undeclared"));
    BOOST_TEST(mentions(read_file("taken/failed/build.cl"), "undeclared(MORE)"));
}

BOOST_AUTO_TEST_CASE(globs_choose_kernels_on_the_driver_that_is_named) {
    BOOST_TEST(mentions(
        capture("images",
                "--kernel 'to_*' --kernel '?rom_image' --driver own=/etc/OpenCL/vendors/pocl.icd")
            .err,
        "3 of the program's 3", "replay on own-cpu0 passed"));
}

BOOST_AUTO_TEST_CASE(launches_are_limited_listed_and_chosen) {
    BOOST_TEST(mentions(capture("many 7", "", 7).err, "Left out launches 1001..1500",
                        "1000 of the program's 1500", " passed."));
    BOOST_TEST(workload().size() < 1000U);
    BOOST_TEST(mentions(expect(0, "runner capture --list -- ./application all.cl many").out,
                        "1..1500", "add"));
    BOOST_TEST(mentions(capture("loops", "--kernel add --launches 3..4").err,
                        "2 of the program's 24", " passed."));
    BOOST_TEST(mentions(workload(), "args: [values, 2]", "args: [values, 3]"));
    BOOST_TEST(mentions(capture("loops", "--kernel addd").err, "No kernel 'addd'", "'add'"));
    BOOST_TEST(!fs::exists("taken"));
}

BOOST_AUTO_TEST_CASE(ten_thousand_irregular_launches_replay) {
    BOOST_TEST(mentions(capture("irregular", "--launches 1..10000").err,
                        "10000 of the program's 10000", " passed."));
}

BOOST_AUTO_TEST_CASE(a_crash_leaves_what_was_launched) {
    BOOST_TEST(mentions(capture("crash", "", 134).err, "SIGABRT", "2 of the program's 2"));
    BOOST_TEST(ended(replay(), "passed"));
}

BOOST_AUTO_TEST_CASE(bad_requests_are_told_so_and_lose_nothing) {
    const Ran ran = expect(0, "echo in | runner capture --out none -- cat");
    BOOST_TEST(ran.out == "in\n");
    BOOST_TEST(mentions(ran.err, "made no OpenCL call"));
    write("full/mine", "");
    BOOST_TEST(mentions(refusal("capture --out full -- touch ran"), "not empty"));
    BOOST_TEST(!fs::exists("ran"));
    BOOST_TEST(mentions(refusal("capture --out x -- ./absent"), "absent"));
    BOOST_TEST(mentions(refusal("capture --out x --launches 0..3 -- true"), "count from 1"));
    BOOST_TEST(mentions(refusal("capture -- true"), "--out"));
}

BOOST_AUTO_TEST_CASE(a_command_line_stays_text) {
    expect(0, R"(ln -s application $'a: {b}\nsizes: 3'
                 runner capture --out taken -- ./$'a: {b}\nsizes: 3' all.cl loops)");
    BOOST_TEST(replay()["size"] == 1);
}

BOOST_AUTO_TEST_SUITE_END()

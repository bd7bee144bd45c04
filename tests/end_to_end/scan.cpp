#include "support/kernel_checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(scan, KernelSandbox)

constexpr const char* portable = "variant: [hillis_steele, multi_pass, single_pass, cpu]";

BOOST_AUTO_TEST_CASE(sizes_around_every_tile_boundary) {
    // With 4 items, a tile is 4 elements for hillis_steele and 256, or 128 of f64, in registers.
    const std::map<std::string, std::string> sizes{
        {"hillis_steele", sizes_around({2, 5, 16, 64, 256})},
        {"multi_pass", sizes_around({2, 128, 256, 16384, 65536})},
        {"single_pass", sizes_around({2, 128, 256, 1024, 1280})},
        {"cpu", sizes_around({2, 8, 32, 16384, 65536})}};
    for (const auto& [variant, list] : sizes) {
        expect_passes(fmt::format("- {{plugin: scan, sizes: {}, params: {{variant: {}, "
                                  "work_group_size: 4, type: [f32, f64, u32], "
                                  "mode: [inclusive, exclusive]}}}}",
                                  list, variant),
                      15UL * 3 * 2);
    }
}

BOOST_AUTO_TEST_CASE(default_and_random_work_group_sizes) {
    expect_passes(fmt::format("- {{plugin: scan, sizes: {}, params: {{{}}}}}",
                              sizes_around({256, 8192, 1U << 20U}), portable),
                  9UL * 4);
    expect_passes(random_jobs("scan", fmt::format("type: [f32, u32], {}", portable), 15), 15UL * 8);
}

BOOST_AUTO_TEST_CASE(a_tile_that_never_answers_is_summed_by_those_that_wait) {
    expect_passes(
        "- {plugin: scan, size: 50_001, build_options: -DPATIENCE=0, params: "
        "{variant: [single_pass, cpu], work_group_size: 16}}",
        2);
}

BOOST_AUTO_TEST_CASE(clean_under_oclgrind) {
    expect_clean_under_oclgrind(
        fmt::format("- {{plugin: scan, sizes: [1, 2501], params: {{{}, work_group_size: 17, "
                    "type: [f32, f64]}}}}\n"
                    "- {{plugin: scan, size: 33_001, params: {{variant: cpu, type: u32}}}}",
                    portable),
        17);
}

BOOST_AUTO_TEST_CASE(broken_kernels_are_wrong) {
    const auto run = [&](const char* fault, const std::string& type) {
        return with_fault("scan", fault,
                          "size: 1000, iterations: 2, params: {variant: cpu, type: " + type + "}");
    };
    for (const char* type : {"f32", "u32", "i32", "u64", "i64"}) {
        BOOST_TEST(ended(run("NONE", type), "passed"));
        BOOST_TEST(ended(run("NO_OP", type), "wrong", "sum[0] is", "never written"));
        BOOST_TEST(ended(run("DROPPED_TAIL", type), "wrong", "sum[999] is"));
        BOOST_TEST(ended(run("SWAPPED_BLOCKS", type), "wrong", "sum[16] is"));
    }
    BOOST_TEST(ended(run("NOT_A_NUMBER", "f32"), "wrong", "sum[500] is", "nan"));
    BOOST_TEST(ended(run("FIRST_LAUNCH_ONLY", "u32"), "wrong", "sum[0] is"));
}

BOOST_AUTO_TEST_CASE(a_fault_in_one_iteration_shows_when_every_one_is_verified) {
    const auto run = [&](const std::string& verify) {
        return with_fault(
            "scan", "SECOND_LAUNCH_SKIPPED",
            "size: 9, iterations: 3, params: {variant: cpu, type: u32}, verify: " + verify);
    };
    BOOST_TEST(ended(run("last"), "passed"));
    BOOST_TEST(ended(run("every"), "wrong"));
}

BOOST_AUTO_TEST_CASE(an_element_lost_within_the_rounding_bound_shows_in_the_exact_pass) {
    BOOST_TEST(ended(
        with_fault("scan", "DROPPED_ELEMENT", "size: 2^20, iterations: 1, params: {variant: cpu}"),
        "wrong", "in the exact pass, sum[786432]"));
}

BOOST_AUTO_TEST_CASE(so_do_inputs_that_were_rounded) {
    BOOST_TEST(ended(
        with_fault("scan", "ROUNDED_INPUTS", "size: 2^20, iterations: 1, params: {variant: cpu}"),
        "wrong", "in the exact pass"));
}

BOOST_AUTO_TEST_CASE(the_host_follows_the_kernels_rows) {
    expect_passes(
        "- {plugin: scan, size: 100_003, build_options: [-DROWS=2, -DROWS=(3*8)], "
        "params: {variant: [multi_pass, single_pass], work_group_size: 32}}",
        4);
}

BOOST_AUTO_TEST_CASE(the_ptx_variant_where_the_device_takes_it) {
    const Json all =
        records_of("{plugin: scan, iterations: 2, verify: every, sizes: " +
                   sizes_around({2, 8192, 1U << 22U}) +
                   ", build_options: ['', -DPATIENCE=0], params: {variant: "
                   "single_pass_ptx, type: [f32, f64, u32, i64], order: [any, fixed]}}");
    const bool nvidia = contains(all.at(0)["device"]["label"], "nvidia");
    for (const Json& record : all) BOOST_TEST(ended(record, nvidia ? "passed" : "skipped"));
}

BOOST_AUTO_TEST_CASE(a_look_back_meets_finished_unfinished_and_silent_tiles) {
    // Every seventh tile never posts, and only every fifth posts its prefix.
    for (const std::string variant : {"single_pass", "single_pass_ptx", "cpu"}) {
        const bool ptx = variant.ends_with("ptx");
        write("k.cl", R"(#include "mailbox.cl"
            #define post(mailboxes, tile, tag, value) \
                do if (tile % 7 != 3 && ((tag) % 4 == 1 || tile % 5 == 0)) post(mailboxes, tile, tag, value); while (0)
            #include ")" + variant +
                          ".cl\"");
        const Json record = record_of(
            "{plugin: scan, size: 1_000_003, iterations: 3, verify: every, kernel: k.cl, "
            "params: {type: u32, work_group_size: 32, variant: " +
            variant + "}}");
        const bool runs = !ptx || contains(record["device"]["label"], "nvidia");
        BOOST_TEST(ended(record, runs ? "passed" : "skipped"));
    }
}

BOOST_AUTO_TEST_CASE(a_file_gives_its_sums) {
    write_values<std::uint32_t>("in.bin", {5, 4294967295, 2, 10});
    const Json record = record_of(
        "{plugin: scan, iterations: 1, params: "
        "{type: u32, mode: exclusive, input: in.bin, output: out.bin}}");
    BOOST_TEST(record["size"] == 4);
    BOOST_TEST(record["outputs"]["last"] == "6");
    BOOST_TEST((read_values<std::uint32_t>("out.bin") == std::vector<std::uint32_t>{0, 5, 4, 6}));

    write("cut.bin", "123456");
    BOOST_TEST(
        mentions(refusal("--set plugin=scan --set params.input=cut.bin"), "cut.bin", "cut short"));
}

BOOST_AUTO_TEST_CASE(a_file_may_hold_infinities_and_nan) {
    std::vector<float> values(40'000, 1.5F);
    values[5] = std::numeric_limits<float>::infinity();
    values[20'000] = -values[5];
    values[30'000] = std::numeric_limits<float>::quiet_NaN();
    write_values("in.bin", values);
    expect_passes(fmt::format("- {{plugin: scan, params: {{input: in.bin, {}, "
                              "mode: [inclusive, exclusive]}}}}",
                              portable),
                  8);
}

BOOST_AUTO_TEST_CASE(wide_and_signed_integers_wrap) {
    expect_passes(fmt::format("- {{plugin: scan, sizes: [1, 129, 70_001], params: {{{}, type: "
                              "[i32, u64, i64], mode: [inclusive, exclusive]}}}}",
                              portable),
                  3UL * 4 * 3 * 2);
    write_values<std::int64_t>("in.bin", {-5, INT64_MAX, 7});
    BOOST_TEST(record_of("{plugin: scan, params: {type: i64, input: in.bin}}")["outputs"]["last"] ==
               "-9223372036854775807");
}

BOOST_AUTO_TEST_CASE(sums_that_differ_between_launches_are_no_fixed_order) {
    const std::string settings = "size: 1000, iterations: 1, params: {variant: cpu, order: ";
    BOOST_TEST(ended(with_fault("scan", "UNSTEADY", settings + "any}"), "passed"));
    BOOST_TEST(ended(with_fault("scan", "UNSTEADY", settings + "fixed}"), "wrong",
                     "the order is not fixed: sum[500]"));
}

BOOST_AUTO_TEST_CASE(new_types_and_the_fixed_order_are_clean_under_oclgrind) {
    expect_clean_under_oclgrind(
        "- {plugin: scan, size: 2501, build_options: -DBATCH=2, params: {variant: single_pass, "
        "work_group_size: 7, order: fixed, type: [f32, i64]}}",
        2);
}

BOOST_AUTO_TEST_SUITE_END()

#include "support/kernel_checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(dot_prod, KernelSandbox)

constexpr const char* variants = "variant: [two_pass, one_pass, cpu]";

BOOST_AUTO_TEST_CASE(sizes_around_every_tile_boundary) {
    expect_passes(
        fmt::format("- {{plugin: dot_prod, sizes: {}, params: {{{}, type: [f32, f64]}}}}",
                    sizes_around({2, 5, 32, 1024, 4096, 8192, 16384, 1U << 20U}), variants),
        24UL * 3 * 2);
}

BOOST_AUTO_TEST_CASE(random_sizes_and_work_group_sizes) {
    expect_passes(random_jobs("dot_prod", variants, 25), 75);
}

BOOST_AUTO_TEST_CASE(the_two_work_sizes_are_made_to_fit_each_other) {
    const auto sizes = [&](const std::string& asked) {
        const Json record = record_of(
            "{plugin: dot_prod, size: 99_999, iterations: 1, params: "
            "{variant: two_pass, " +
            asked + "}}");
        BOOST_TEST(ended(record, "passed"));
        return std::pair<int, int>{record["params"]["global_work_size"],
                                   record["params"]["work_group_size"]};
    };
    BOOST_TEST((sizes("global_work_size: 1001") == std::pair{1001, 143}));
    BOOST_TEST(sizes("work_group_size: 7").first % 7 == 0);
    BOOST_TEST((sizes("global_work_size: 96, work_group_size: 32") == std::pair{96, 32}));
    BOOST_TEST(mentions(
        refusal(
            "--set plugin=dot_prod --set 'params={global_work_size: 100, work_group_size: 32}'"),
        "100 is not a multiple of work_group_size 32"));
}

BOOST_AUTO_TEST_CASE(clean_under_oclgrind) {
    expect_clean_under_oclgrind(
        fmt::format("- {{plugin: dot_prod, sizes: [1, 2503], params: {{{}, work_group_size: 17, "
                    "global_work_size: 51, type: [f32, f64]}}}}",
                    variants),
        12);
}

BOOST_AUTO_TEST_CASE(broken_kernels_are_wrong) {
    const auto run = [&](const char* fault, const std::string& size) {
        return with_fault("dot_prod", fault,
                          "iterations: 1, params: {variant: cpu}, size: " + size);
    };
    BOOST_TEST(ended(run("NONE", "2^20"), "passed"));
    for (const char* fault : {"NO_OP", "NOT_A_NUMBER", "DROPPED_TAIL", "SWAPPED_BLOCKS"}) {
        BOOST_TEST(ended(run(fault, "1000"), "wrong", "dot is"));
    }
    BOOST_TEST(ended(run("DROPPED_ELEMENT", "2^20"), "wrong", "in the exact pass"));
    BOOST_TEST(ended(run("ROUNDED_INPUTS", "2^20"), "wrong", "in the exact pass"));
}

BOOST_AUTO_TEST_CASE(two_files_give_their_product_through_any_memory) {
    write_values<double>("a.bin", {1, 2, 0.1});
    write_values<double>("b.bin", {4, -2, 1});
    const Json all = records_of(
        "{plugin: dot_prod, iterations: 1, params: {type: f64, variant: cpu, "
        "input_a: a.bin, input_b: b.bin, host_memory: [pageable, pinned, mapped]}}");
    BOOST_TEST(all_passed(all, 3));
    for (const Json& record : all) {
        BOOST_TEST(record["outputs"]["dot"] == "0.10000000000000001");
        BOOST_TEST(record["phases"]["host_loop"]["clock"] == "host");
        BOOST_TEST(record["phases"]["host_loop"].contains("kernel_speed_up"));
    }
}

BOOST_AUTO_TEST_CASE(files_may_hold_infinities_and_nan) {
    write_values<float>("a.bin", {1, std::numeric_limits<float>::infinity(), 3});
    write_values<float>("b.bin", {1, 2, 3});
    write_values<float>("zero.bin", {1, 0, 3});
    expect_passes(fmt::format("- {{plugin: dot_prod, params: {{{}, input_a: a.bin, "
                              "input_b: [b.bin, zero.bin]}}}}",
                              variants),
                  6);
}

BOOST_AUTO_TEST_CASE(files_that_do_not_pair_are_refused_by_name) {
    write_values<float>("a.bin", {1, 2, 3});
    write_values<float>("b.bin", {1, 2});
    const std::string first = "--set plugin=dot_prod --set params.input_a=a.bin";
    BOOST_TEST(mentions(refusal(first), "go together", "a.bin"));
    BOOST_TEST(
        mentions(refusal(first + " --set params.input_b=b.bin"), "a.bin has 3", "b.bin has 2"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "support/kernel_checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(transmission, KernelSandbox)

BOOST_AUTO_TEST_CASE(sizes_around_every_boundary_through_any_memory) {
    expect_passes(fmt::format("- {{plugin: transmission, sizes: {}, params: {{variant: [gpu, cpu], "
                              "host_memory: [pageable, pinned, mapped, staged]}}}}",
                              sizes_around({2, 16, 64, 4096, 256U << 10U, 8U << 20U})),
                  18UL * 2 * 4);
}

BOOST_AUTO_TEST_CASE(random_sizes_and_work_group_sizes) {
    expect_passes(random_jobs("transmission", "variant: [gpu, cpu]", 25), 50);
}

BOOST_AUTO_TEST_CASE(clean_under_oclgrind) {
    expect_clean_under_oclgrind(
        "- {plugin: transmission, sizes: [1, 4099], params: "
        "{variant: [gpu, cpu], host_memory: [pageable, mapped, staged], direction: duplex}}",
        12);
}

BOOST_AUTO_TEST_CASE(broken_kernels_are_wrong) {
    const auto run = [&](const char* fault) {
        return with_fault("transmission", fault, "size: 1000, iterations: 1");
    };
    BOOST_TEST(ended(run("NONE"), "passed"));
    BOOST_TEST(ended(run("NO_OP"), "wrong", "byte[0] is 255"));
    BOOST_TEST(ended(run("NOT_A_NUMBER"), "wrong", "byte[0] is"));
    BOOST_TEST(ended(run("DROPPED_TAIL"), "wrong", "byte[999] is 255"));
    BOOST_TEST(ended(run("SWAPPED_BLOCKS"), "wrong", "byte[16] is"));
}

BOOST_AUTO_TEST_CASE(a_mapping_is_timed_with_the_copy_through_it) {
    const Json all = records_of(
        "{plugin: transmission, size: 1MiB, iterations: 1, "
        "params: {host_memory: [pinned, mapped]}}");
    BOOST_TEST(column(all, "/phases/upload/clock") == "device host");
    BOOST_TEST(column(all, "/phases/download/clock") == "device host");
    BOOST_TEST(column(all, "/phases/host_copy/bytes") == "2097152 2097152");
}

BOOST_FIXTURE_TEST_CASE(pageable_memory_is_timed_with_a_discrete_devices_staging, FakeSandbox) {
    const Json all =
        records_of("{plugin: transmission, size: 9, params: {host_memory: [pinned, pageable]}}");
    BOOST_TEST(column(all, "/phases/upload/clock") == "device host");
    BOOST_TEST(column(all, "/phases/download/clock") == "device host");
}

BOOST_AUTO_TEST_CASE(duplex_adds_a_phase_that_moves_both_ways) {
    const Json all = records_of(
        "{plugin: transmission, size: 9_000_001, iterations: 2, verify: every, queue: [in_order, "
        "out_of_order], params: {direction: duplex, host_memory: [pinned, staged]}}");
    BOOST_TEST(all_passed(all, 4));
    BOOST_TEST(column(all, "/phases/duplex/bytes") == "18000002 18000002 18000002 18000002");
    BOOST_TEST(!all[0].contains("warnings"));
    BOOST_TEST(mentions(all[1]["warnings"][0], "one way at a time"));
    BOOST_TEST(ended(with_fault("transmission", "DROPPED_TAIL",
                                "size: 1000, params: {direction: duplex, host_memory: staged}"),
                     "wrong", "byte[999]"));
}

BOOST_AUTO_TEST_CASE(all_four_take_staged_memory) {
    expect_passes("- {config: '" + (source_root() / "configs/smoke.yaml").string() +
                      "', params: {host_memory: staged}, size: 2^18}",
                  4);
}

BOOST_AUTO_TEST_SUITE_END()

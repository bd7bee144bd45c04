#include "support/kernel_checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(large_sizes, KernelSandbox)

BOOST_AUTO_TEST_CASE(at_2_to_the_28_a_right_sum_passes_and_one_lost_element_fails) {
    const std::string once = "size: 2^28, iterations: 1, warmup: 0, params: {variant: cpu}";
    for (const char* plugin : {"scan", "dot_prod"}) {
        BOOST_TEST(ended(record_of(fmt::format("{{plugin: {}, {}}}", plugin, once)), "passed"));
        BOOST_TEST(
            ended(with_fault(plugin, "DROPPED_ELEMENT", once), "wrong", "in the exact pass"));
    }
}

BOOST_AUTO_TEST_CASE(a_buffer_is_poisoned_past_its_first_gibibyte) {
    write("k.cl", R"(kernel void copy_bytes(global uchar* in, global uchar* out, ulong count) {
        const ulong first = get_global_id(0) << 18;
        for (ulong i = first; i < min(first + (1 << 18), count - 1); ++i) out[i] = in[i];
    })");
    BOOST_TEST(ended(record_of("{plugin: transmission, size: 1025MiB, iterations: 1, warmup: 0, "
                               "kernel: k.cl, params: {variant: cpu}}"),
                     "wrong", "byte[1074790399] is 255"));
}

BOOST_AUTO_TEST_CASE(a_tree_larger_than_the_device_streams_through_little_memory) {
    variables["POCL_MEMORY_LIMIT"] = "1";
    const std::string run =
        "runner --set plugin=merklize --set iterations=1 --set warmup=0 --set "
        "params.input=leaves.bin --json ";
    BOOST_TEST(ended(sh("truncate -s 1G leaves.bin; " + run).json()["results"].at(0), "skipped",
                     "the device"));
    const Ran ran = expect(0, run +
                                  "--set params.overlap=chunks --set params.chunk_size=2^18 "
                                  "--wrap 'time -f %M -o peak'");
    BOOST_TEST(ended(ran.json()["results"].at(0), "passed"));
    // In KiB: sixteen chunks of 8 MiB, and the driver with its compiler.
    BOOST_TEST(std::stoul(read_file("peak")) < 600'000U);
    // With the default chunks, of 32 MiB, it still holds less than the leaves alone.
    expect(0, run + "--set params.overlap=chunks --wrap 'time -f %M -o peak'");
    BOOST_TEST(std::stoul(read_file("peak")) < 1U << 20U);
}

BOOST_AUTO_TEST_SUITE_END()

#include "support/kernel_checks.hpp"

using namespace test;

// PoCL takes a minute to compile these scans.
BOOST_FIXTURE_TEST_SUITE(fixed_order, KernelSandbox)

BOOST_AUTO_TEST_CASE(a_fixed_order_gives_the_same_bits_whatever_the_schedule) {
    write("c.yaml",
          "{plugin: scan, size: 300_007, iterations: 2, verify: every, params: {order: fixed, "
          "work_group_size: 32}}");
    const bool nvidia = contains(records("c.yaml").at(0)["device"]["label"], "nvidia");
    for (const char* variant : {"multi_pass", "single_pass", nvidia ? "single_pass_ptx" : "cpu"}) {
        for (const char* type : {"f32", "f64"}) {
            // PoCL takes long to compile this one.
            if (!nvidia && fmt::format("{} {}", variant, type) == "single_pass f64") continue;
            expect(0,
                   fmt::format(R"(run="runner c.yaml --set params.variant={} --set params.type={}"
                POCL_MAX_PTHREAD_COUNT=1 $run --set params.output=a.bin --set build_options=-DBATCH=4
                POCL_MAX_PTHREAD_COUNT=7 $run --set params.output=b.bin --set 'build_options=-DBATCH=4 -DPATIENCE=0'
                cmp a.bin b.bin)",
                               variant, type));
        }
    }
    expect_passes("- {plugin: scan, sizes: " + sizes_around({2, 64, 8192, 8256, 40'000}) +
                      ", params: {order: fixed, variant: single_pass, work_group_size: [1, 5]}}",
                  30);
}

BOOST_AUTO_TEST_SUITE_END()

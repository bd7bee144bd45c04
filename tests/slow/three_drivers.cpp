#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(three_drivers, Sandbox)

BOOST_AUTO_TEST_CASE(the_smoke_run_passes_on_each_with_a_cold_cache) {
    variables.erase("POCL_WORK_GROUP_SPECIALIZATION");
    variables["POCL_CACHE_DIR"] = folder / "pocl";
    expect(
        0,
        R"(cp "$SOURCE/configs/smoke.yaml" .; ln -s "$BUILD/drivers" .; ln -s drivers/pocl/etc/OpenCL/vendors/*.icd forge.icd)");
    write("known.yaml", R"(
- {match: "*/spirv-native/debian-*", status: skip, reason: it takes no SPIR-V}
- {match: "scan/*kernel=*", status: wrong, reason: this kernel writes nothing}
)");
    write("idle.cl",
          R"(kernel void sum_tiles(global float* a, global float* b, ulong c, local float* d) {}
        kernel void scan_tiles(global float* a, global float* b, global float* c, ulong d, uint e, local float* f, local float* g) {})");
    write("c.yaml", R"(
drivers:
  debian: {icd: libpocl.so.2}
  forge: {icd: forge.icd}
  rusticl: {icd: drivers/rusticl/libRusticlOpenCL.so.1, env: {RUSTICL_ENABLE: llvmpipe}}
expectations: known.yaml
defaults: {driver: [debian, forge, rusticl]}
jobs:
  - config: smoke.yaml
  - {plugin: transmission, size: 9, build: spirv-native, driver: [debian, forge]}
  - {plugin: scan, size: 9, kernel: idle.cl, params: {variant: multi_pass}}
)");
    const std::string out = expect(0, "runner c.yaml --no-peak").out;
    BOOST_TEST(mentions(out, "17 cases: 13 passed, 3 wrong, 1 skipped (3 expected failures)"));
    BOOST_TEST(!contains(out, "matches no case"));
}

BOOST_AUTO_TEST_CASE(a_check_ends_under_oclgrind) {
    const Ran ran = expect(
        0,
        R"sh(runner check scan --driver sim="$(find /usr/lib /usr/local/lib -name liboclgrind-rt-icd.so -print -quit)")sh");
    // Whether time or memory ends the climb depends on the host.
    BOOST_TEST(mentions(ran.out, "ok       defaults, at size ", "The plugin passes."));
}

BOOST_FIXTURE_TEST_CASE(a_worker_runs_under_valgrind, FakeSandbox) {
    const Ran ran = expect(
        0, "runner --set plugin=transmission --set size=9 --wrap 'valgrind --error-exitcode=9'");
    BOOST_TEST(mentions(ran.err, "ERROR SUMMARY: 0 errors"));
}

BOOST_AUTO_TEST_SUITE_END()

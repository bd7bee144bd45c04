#include "support/checks.hpp"

using namespace test;

struct OwnModule : Sandbox {
    OwnModule() {
        write(
            "k.cl",
            "#include \"a step.h\"\n"
            "kernel void copy_bytes(global char* a, global char* b, ulong n) { *b = *a + STEP; }");
        write("a step.h", "#define STEP 0");
        expect(0, "clrunner-spirv compile k.cl k.spv");
    }

    [[nodiscard]] Json run(const std::string& kernel = "k.spv") const {
        return record_of("{plugin: transmission, size: 1, iterations: 1, kernel: " + kernel + "}");
    }
};

BOOST_FIXTURE_TEST_SUITE(spirv_builds, Sandbox)

BOOST_AUTO_TEST_CASE(all_plugins_run_through_spir_and_are_paired_with_source) {
    const Ran ran = expect(0,
                           "runner \"$SOURCE/configs/spirv.yaml\" --set size=2^15 "
                           "--set iterations=2 --no-peak --out out");
    const Json all = stored_lines("out");
    BOOST_TEST(all_passed(all, 8));
    BOOST_TEST(column(all, "/build_route") == "source spir source spir source spir source spir");
    BOOST_TEST(all[0]["outputs"]["root"] == all[1]["outputs"]["root"]);
    BOOST_TEST(mentions(ran.out, "merklize on pocl-cpu0, spirv (spir) against source", "of source",
                        "  same"));
    // Either build may have come from the driver's cache.
    BOOST_TEST(!contains(ran.out, "x  same"));
    BOOST_TEST(mentions(expect(0,
                               "POCL_KERNEL_CACHE=0 runner --set plugin=transmission --set size=9 "
                               "--set 'build=[source, spirv]' --no-peak")
                            .out,
                        "x  same"));
}

BOOST_AUTO_TEST_CASE(what_a_module_cannot_do_is_skipped_with_the_reason) {
    write("k.cl", "");
    const Json all = records_of(R"(jobs:
        - {plugin: scan, size: 9, build: spirv-native}
        - {plugin: scan, size: 9, build: spirv, params: {variant: single_pass_ptx}}
        - {plugin: scan, size: 9, build: spirv, build_options: [-DROWS=2, -cl-fast-relaxed-math]}
        - {plugin: scan, size: 9, build: spirv, kernel: k.cl})");
    BOOST_TEST(ended(all[0], "skipped", "the driver takes no SPIR-V"));
    BOOST_TEST(ended(all[1], "skipped", "inline PTX"));
    BOOST_TEST(ended(all[2], "skipped", "-DROWS=2 cannot act"));
    BOOST_TEST(ended(all[3], "skipped", "-cl-fast-relaxed-math cannot act"));
    BOOST_TEST(ended(all[4], "skipped", "needs build: source"));
}

BOOST_FIXTURE_TEST_CASE(the_native_route_takes_a_version_that_fits, FakeSandbox) {
    const std::string config = "{plugin: transmission, size: 9, build: spirv}";
    BOOST_TEST(ended(record_of(config), "skipped", "takes no SPIR-V, nor SPIR or PTX"));
    variables["FAKE_SPIRV"] = "SPIR-V_0.9";
    BOOST_TEST(ended(record_of(config), "skipped", "device takes SPIR-V_0.9"));
    variables["FAKE_SPIRV"] = "SPIR-V_1.2";
    const Json record = record_of(config);
    BOOST_TEST(ended(record, "passed"));
    BOOST_TEST(record["build_route"] == "native");
}

BOOST_AUTO_TEST_CASE(a_stale_module_is_never_used) {
    const std::string config = "{plugin: ./transmission.so, size: 9, build: spirv, iterations: 1}";
    expect(0, "cp -r \"$BUILD\"/lib/clrunner/plugins/transmission.* .");
    BOOST_TEST(ended(record_of(config), "passed"));
    expect(0, "echo >>transmission.kernels/streaming.cl");
    BOOST_TEST(ended(record_of(config), "error", "stale: streaming.cl has changed"));
}

BOOST_AUTO_TEST_CASE(every_shipped_module_is_valid_and_has_its_ptx) {
    BOOST_TEST(std::stoi(expect(0, R"(
        for module in "$BUILD"/lib/clrunner/plugins/*.kernels/spirv/*.spv; do
            spirv-val "$module"
            grep -q '\.entry' "$module.$(sha1sum <"$module" | cut -c1-12).ptx"
            echo
        done | wc -l)")
                             .out) >= 27);
}

BOOST_FIXTURE_TEST_CASE(a_users_module_runs_and_its_digest_is_recorded, OwnModule) {
    const Json record = run();
    BOOST_TEST(ended(record, "passed"));
    BOOST_TEST(record["build_route"] == "spir");
    BOOST_TEST(record["kernel_digest"] == expect(0, "sha1sum k.spv").out.substr(0, 40));
}

BOOST_FIXTURE_TEST_CASE(a_translation_of_an_earlier_module_is_not_used, OwnModule) {
    expect(
        0,
        "echo '#define STEP 1' >'a step.h'; clrunner-spirv compile k.cl new.spv; mv new.spv k.spv");
    BOOST_TEST(ended(run(), "wrong", "The module was translated to spir"));
}

BOOST_FIXTURE_TEST_CASE(only_a_module_without_its_translation_needs_the_tools, OwnModule) {
    variables["CLRUNNER_LLVM_VERSION"] = "0";
    BOOST_TEST(ended(run(), "passed"));
    expect(0, "rm k.spv.*.spir");
    BOOST_TEST(ended(run(), "skipped", "install the packages llvm-spirv-0"));
}

BOOST_FIXTURE_TEST_CASE(files_that_are_not_the_right_module_say_so, OwnModule) {
    write("shader.txt", R"(OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "copy_bytes"
        %void = OpTypeVoid
        %type = OpTypeFunction %void
        %main = OpFunction %void None %type
        %label = OpLabel
        OpReturn
        OpFunctionEnd)");
    expect(0, R"(head -c 400 k.spv >cut.spv
                 cp k.cl text.spv
                 spirv-as shader.txt -o shader.spv
                 clrunner-spirv compile k.cl narrow.spv -target spir
                 clrunner-spirv compile k.cl other.spv -Dcopy_bytes=other)");
    BOOST_TEST(ended(run("cut.spv"), "error", "cut.spv is a truncated"));
    BOOST_TEST(ended(run("text.spv"), "error", "text.spv is a text file"));
    BOOST_TEST(ended(run("shader.spv"), "error", "Vulkan"));
    BOOST_TEST(ended(run("narrow.spv"), "error", "32-bit"));
    BOOST_TEST(ended(run("other.spv"), "error", "lacks the kernel 'copy_bytes'"));
}

BOOST_FIXTURE_TEST_CASE(an_invalid_module_is_not_translated, OwnModule) {
    expect(
        0,
        R"(spirv-dis k.spv | sed '0,/OpLabel/s/.*OpLabel/&\nOpReturn/' | spirv-as -o invalid.spv)");
    BOOST_TEST(ended(run("invalid.spv"), "error", "could not be translated", "not valid SPIR-V"));
}

BOOST_AUTO_TEST_CASE(the_ptx_route_says_that_it_lacks_the_generic_address_space) {
    write("k.cl", "void set(int* p) { *p = 1; } kernel void k(global int* a) { set(a); }");
    expect(0, "clrunner-spirv compile k.cl k.spv -cl-std=CL2.0");
    BOOST_TEST(
        mentions(expect(4, "clrunner-spirv translate k.spv ptx").err, "generic address space"));
}

BOOST_AUTO_TEST_SUITE_END()

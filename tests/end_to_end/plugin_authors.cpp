#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(plugin_authors, Sandbox)

BOOST_AUTO_TEST_CASE(the_commands_that_new_prints_work_as_printed) {
    const Ran ran = expect(0, "runner new my-add | grep '^  ' >commands; bash -e commands");
    BOOST_TEST(mentions(ran.out, "my_add on pocl-cpu0", "spirv (spir) against source",
                        "4 cases: 4 passed", "The plugin passes."));

    // A changed kernel reaches both builds, and until it has, neither runs.
    expect(0, "sed -i 's/a.i. + b/a[i] - b/' my-add/my_add.cl");
    for (const Json& record : records("my-add/my_add.yaml --set size=9")) {
        BOOST_TEST(ended(record, "error", "stale copy", "my-add/my_add.cl has changed"));
    }
    expect(0, "cmake --build my-add/build");
    BOOST_TEST(column(records("my-add/my_add.yaml --set size=9"), "/status") == "wrong wrong");
}

BOOST_AUTO_TEST_CASE(new_overwrites_nothing) {
    write("mine/notes.txt", "kept");
    BOOST_TEST(mentions(refusal("new mine"), "already exists"));
    BOOST_TEST(mentions(refusal("new scan"), "already in use"));
    BOOST_TEST(mentions(refusal("new ../up"), "cannot name a plugin"));
    BOOST_TEST(expect(0, "find . -type f").out == "./mine/notes.txt\n");
}

BOOST_AUTO_TEST_CASE(the_shipped_plugins_and_one_in_plain_c_pass_the_check) {
    for (const std::string plugin :
         {"merklize", "scan", "dot_prod", "transmission", "\"$FIXTURES/plain/plain.so\""}) {
        BOOST_TEST(mentions(expect(0, "runner check " + plugin).out, "ok       exported symbols",
                            "ok       a SPIR-V build",
                            "ok       the verifier notices kernels that do nothing"));
    }
}

BOOST_AUTO_TEST_CASE(the_check_finds_what_an_author_got_wrong) {
    expect(0, R"(cp -r "$FIXTURES"/{careless,unloadable,trouble}/* .
                 cp -r blind.kernels leaky.kernels
                 cp -r "$FIXTURES"/plain/* . && sed -i 's/i \* i/i * i + (get_global_size(0) == 31)/' plain.kernels/*.cl)");
    const std::map<std::string, std::string> faults{
        {"blind", "the verifier notices kernels that do nothing"},
        {"no_poison", "the verifier notices kernels that stop after the warm-up"},
        {"leaky", "exported symbols"},
        {"no_verify", "descriptor"},
        {"plain", "size 31"}};
    for (const auto& [plugin, subject] : faults) {
        BOOST_TEST(
            mentions(expect(1, "runner check ./" + plugin + ".so").out, "FAILED   " + subject));
    }
    BOOST_TEST(mentions(expect(1, "runner check ./trouble.so").out, "one seed gave process="));
}

BOOST_FIXTURE_TEST_CASE(the_check_takes_a_size_that_the_device_can_hold, FakeSandbox) {
    BOOST_TEST(mentions(expect(0, "runner check transmission --set size=32MiB").out,
                        "skipped  defaults", "the device allows 16.0 MiB",
                        "ok       defaults, at size 4194304", "The plugin passes."));
}

BOOST_FIXTURE_TEST_CASE(the_check_takes_a_size_that_the_device_can_finish, FakeSandbox) {
    const Ran ran =
        sh(R"(runner check "$FIXTURES/trouble/trouble.so" --set size=2^20 --set params.act=plod)");
    BOOST_TEST(mentions(ran.out, "ok       defaults, at size 1024, since the device is too slow"));
}

BOOST_AUTO_TEST_CASE(the_check_shows_a_size_that_fails_on_the_way_to_the_default) {
    const Ran ran = expect(1, R"(cp -r "$FIXTURES"/plain/* .
        sed -i 's/i \* i/i * i + (get_global_size(0) == 16384)/' plain.kernels/*.cl
        runner check ./plain.so --set size=2^16)");
    BOOST_TEST(mentions(ran.out, "FAILED   defaults, at size 16384", "a square differs"));
}

BOOST_AUTO_TEST_CASE(without_the_spirv_tools_all_else_works) {
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
        project(plain C)
        find_package(clrunner REQUIRED)
        clrunner_add_plugin(plain SOURCES plain.c KERNELS square.cl))");
    expect(0, R"(cp "$SOURCE"/tests/fixtures/plugins/{plain.c,square.cl} .
                 CLRUNNER_LLVM_VERSION=0 cmake -B build -DCMAKE_PREFIX_PATH="$BUILD"
                 cmake --build build)");
    const Json all = records_of("{plugin: build/plain.so, iterations: 1, build: [source, spirv]}");
    BOOST_TEST(ended(all[0], "passed"));
    BOOST_TEST(ended(all[1], "skipped", "install the packages clang-0 llvm-spirv-0"));
}

BOOST_AUTO_TEST_CASE(a_define_needs_no_value) {
    write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
        project(plain C)
        find_package(clrunner REQUIRED)
        clrunner_add_plugin(plain SOURCES plain.c KERNELS "square.cl WIDE N=1,2" DEFINES FAST))");
    expect(0, R"(cp "$SOURCE"/tests/fixtures/plugins/{plain.c,square.cl} .
                 cmake -B build -DCMAKE_PREFIX_PATH="$BUILD"
                 cmake --build build
                 ls build/plain.kernels/spirv/square-FAST-N_{1,2}-WIDE.spv)");
}

BOOST_AUTO_TEST_SUITE_END()

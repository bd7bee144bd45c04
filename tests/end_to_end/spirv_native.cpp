// Needs the second driver that `./dev test --full` installs.
#include "support/checks.hpp"

using namespace test;

struct SecondDriver : Sandbox {
    SecondDriver() {
        const fs::path vendors = build_root() / "drivers/pocl/etc/OpenCL/vendors";
        variables["OCL_ICD_VENDORS"] = vendors;
        skip_suite_without(vendors, folder);
    }
};

BOOST_FIXTURE_TEST_SUITE(spirv_native, SecondDriver)

BOOST_AUTO_TEST_CASE(all_plugins_run_natively) {
    const Json all = records("\"$SOURCE/configs/smoke.yaml\" --set 'build=[spirv, spirv-native]'");
    BOOST_TEST(all_passed(all, 8));
    for (const Json& record : all) BOOST_TEST(record["build_route"] == "native");
}

BOOST_AUTO_TEST_CASE(only_options_that_act_on_a_module_are_passed_on) {
    const Json all = records_of(
        "{plugin: transmission, size: 9, iterations: 1, build: spirv, "
        "build_options: [-cl-fast-relaxed-math, -DRUN=1]}");
    BOOST_TEST(ended(all[0], "passed"));
    BOOST_TEST(ended(all[1], "skipped", "-DRUN=1 cannot act"));
}

BOOST_AUTO_TEST_SUITE_END()

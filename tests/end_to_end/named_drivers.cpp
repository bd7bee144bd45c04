#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

struct TwoBuilds : FakeSandbox {
    TwoBuilds() {
        expect(
            0,
            R"(mkdir build; cp "$FIXTURES/libfake_driver.so" build/; echo "$PWD/build/libfake_driver.so" >fake.icd)");
        // The system's drivers have no say.
        variables["OCL_ICD_VENDORS"] = "/none/libnone.so";
        write("c.yaml", R"(
drivers:
  Old: {icd: fake.icd}
  new-1: {icd: build/libfake_driver.so, env: {FAKE_KERNEL_NS: 125000, Its_Own: "a b'c"}}
defaults: {driver: [Old, new-1], iterations: 3}
jobs: [{plugin: transmission, size: 9}]
)");
    }

    void change(const std::string& from, const std::string& to) {
        write("c.yaml", replaced(read_file("c.yaml"), from, to));
    }
};

BOOST_FIXTURE_TEST_SUITE(named_drivers, TwoBuilds)

BOOST_AUTO_TEST_CASE(each_has_its_label_its_library_and_its_variables) {
    variables["SECRET"] = "1";
    const Json all = expect(0, "runner c.yaml --json --out o").json()["results"];
    BOOST_TEST(column(all, "/id") ==
               "transmission/9/source/Old-gpu0 transmission/9/source/new-1-gpu0");
    BOOST_TEST(column(all, "/phases/kernel/median_ns") == "100000 125000");
    BOOST_TEST(all[1]["device"]["env"]["Its_Own"] == "a b'c");
    BOOST_TEST(!all[1]["device"]["env"].contains("SECRET"));
    BOOST_TEST(!all[0]["device"]["env"].contains("Its_Own"));
    BOOST_TEST(mentions(sh("runner compare o --across device").out, "1.25x", "Its_Own"));
    BOOST_TEST(column(records("c.yaml --driver new-1"), "/device/label") == "new-1-gpu0");
    BOOST_TEST(column(records("c.yaml --set 'exclude={driver: Old}'"), "/device/label") ==
               "new-1-gpu0");
    BOOST_TEST(mentions(expect(0, "runner devices --driver x=fake.icd").out, "x-gpu0"));
    // A name that the config has keeps its variables.
    BOOST_TEST(column(records("c.yaml --driver new-1=\"$FIXTURES/libfake_driver.so\""),
                      "/phases/kernel/median_ns") == "125000");
}

BOOST_AUTO_TEST_CASE(reproduce_carries_the_driver_into_any_folder) {
    const auto again = [&](const Json& record) {
        return expect(0,
                      "mkdir -p far; cd far; " + record["reproduce"].get<std::string>() + " --json")
            .json()["results"];
    };
    BOOST_TEST(column(again(records("c.yaml").at(1)), "/phases/kernel/median_ns") == "125000");
    const Json of_the_system = expect(0,
                                      "OCL_ICD_VENDORS=build/libfake_driver.so POCL_X=1 runner "
                                      "--set plugin=transmission --set size=9 --json")
                                   .json()["results"]
                                   .at(0);
    BOOST_TEST(again(of_the_system).at(0)["device"]["env"] == of_the_system["device"]["env"]);
}

BOOST_AUTO_TEST_CASE(versus_pairs_their_devices_in_order) {
    variables["FAKE_DEVICES"] = "2";
    const Json all = records("c.yaml --versus driver --device all --shard 1/2");
    BOOST_TEST(column(all, "/device/label") == "Old-gpu0 new-1-gpu0");
    BOOST_TEST(all[1]["versus"]["value"] == "new-1");
    BOOST_TEST(all[1]["versus"]["phases"]["kernel"]["ratio"] == 1.25);
    expect(1, "runner c.yaml --versus driver --fail-slower --parallel-devices");
}

BOOST_AUTO_TEST_CASE(one_that_fails_costs_only_its_own_cases) {
    for (const char* fault : {"no_start", "no_hardware", "listing_crash"}) {
        variables["FAULT"] = fault;
        const Ran ran = expect(
            1,
            R"(sed "s/FAKE_KERNEL_NS: 125000/FAKE_FAULT: $FAULT/" c.yaml >d.yaml; runner d.yaml)");
        BOOST_TEST(mentions(ran.out, "the driver new-1", "1 case: 1 passed"));
    }
}

BOOST_AUTO_TEST_CASE(a_fault_in_the_naming_is_refused_with_its_place) {
    const std::string whole = read_file("c.yaml");
    for (const auto& [from, to, message] : std::vector<std::array<const char*, 3>>{
             {"fake.icd", "none.icd", "c.yaml:3:14: there is no file"},
             {"build/lib", "built/lib", "c.yaml:4:16: there is no library"},
             {"fake.icd", "libnone.so.1", "c.yaml:3:14: there is no library libnone.so.1"},
             {"[Old,", "[old,", "did you mean 'Old'?"},
             {"Old: {icd", "Old: {lib", "unknown key 'lib'"},
             {"Old:", "a/b:", "cannot name a driver"},
             {"Its_Own", "OCL_ICD_VENDORS", "from 'icd'"}}) {
        write("c.yaml", replaced(whole, from, to));
        BOOST_TEST(mentions(refusal("c.yaml --dry-run"), message));
    }
    variables["OCL_ICD_VENDORS"] = "build/libfake_driver.so";
    BOOST_TEST(mentions(refusal("--set plugin=transmission --driver system --driver fake=fake.icd"),
                        "two drivers have a device"));
}

BOOST_AUTO_TEST_CASE(a_changed_build_or_variable_is_named) {
    expect(0, "runner c.yaml --out o");
    change("a b'c", "other");
    BOOST_TEST(mentions(refusal("c.yaml --out o --resume"), "new-1-gpu0", "Its_Own=other"));
    BOOST_TEST(mentions(sh("echo >>build/libfake_driver.so; runner c.yaml --baseline o").out,
                        "Old-gpu0 library: ", "new-1-gpu0 environment: "));
}

BOOST_AUTO_TEST_CASE(a_winner_keeps_its_driver) {
    expect(
        0,
        "runner c.yaml --driver new-1 --set 'tune={params: {work_group_size: [8, 16]}}' --out o");
    BOOST_TEST(column(records("o/best.yaml"), "/phases/kernel/median_ns") == "125000");
}

BOOST_AUTO_TEST_SUITE_END()

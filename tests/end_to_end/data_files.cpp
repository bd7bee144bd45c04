#include "support/checks.hpp"

using namespace test;

struct DataFiles : Sandbox {
    DataFiles() {
        write("make.yaml",
              R"({verify: none, workload: {code: "kernel void k(global long* p) { *p = *p; }",
            steps: [{launch: k, args: [longs], global: 1}], buffers: {
            floats: {type: float4, count: 4, init: i, save: floats.npy},
            longs: {type: long, init: [-3, 1, 1], save: longs.npy}}}})");
        expect(0, "runner make.yaml; tail -c 64 floats.npy >floats.bin");
    }

    [[nodiscard]] Json outputs(const std::string& before, const std::string& arguments) const {
        const Json record =
            expect(0, before + " runner --json --set iterations=1 --set plugin=" + arguments)
                .json()["results"]
                .back();
        return record["outputs"];
    }
};

BOOST_FIXTURE_TEST_SUITE(data_files, DataFiles)

BOOST_AUTO_TEST_CASE(each_plugin_reads_and_writes_numpys_format) {
    BOOST_TEST(
        outputs("", "scan --set 'params={type: i64, input: longs.npy, output: o.npy}'")["last"] ==
        "-1");
    BOOST_TEST(mentions(read_file("o.npy"), "'<i8'", "(3,)"));
    BOOST_TEST(read_values<std::int64_t>("o.npy").at(17) == -2);
    BOOST_TEST(
        outputs("",
                "dot_prod --set 'params={input_a: floats.npy, input_b: floats.bin, output: o.npy}'")
            ["dot"] == "1240");
    BOOST_TEST(mentions(read_file("o.npy"), "'<f4'", "(1,)"));
    BOOST_TEST(read_values<float>("o.npy").back() == 1240);
    BOOST_TEST(outputs("", "merklize --set 'params={input: floats.npy, output: o.npy}'") ==
               outputs("", "merklize --set params.input=floats.bin"));
    BOOST_TEST(mentions(read_file("o.npy"), "'|u1'", "(2, 32)"));
    BOOST_TEST(fs::file_size("o.npy") == 128 + 64);
    expect(0,
           "runner --set plugin=transmission --set 'params={input: floats.npy, output: o.bin}'; "
           "cmp o.bin floats.bin");
}

BOOST_AUTO_TEST_CASE(a_pipe_is_read_once_for_all_cases) {
    const std::string scan =
        "scan --set 'params.variant=[multi_pass, hillis_steele]' --set params.input=";
    BOOST_TEST(outputs("cat floats.npy |", scan + "/dev/stdin")["last"] == "120");
    BOOST_TEST(outputs("<floats.bin", scan + "/dev/stdin")["last"] == "120");
    BOOST_TEST(outputs("mkfifo f; cat floats.bin >f &", scan + "f")["last"] == "120");
    BOOST_TEST(outputs("",
                       "dot_prod --set params.input_a=<(cat floats.bin) --set params.input_b=<(cat "
                       "floats.npy)")["dot"] == "1240");
    BOOST_TEST(mentions(expect(2, "true | runner --set plugin=" + scan + "/dev/stdin").err,
                        "/dev/stdin is empty"));
    BOOST_TEST(mentions(expect(2, "echo 12 | runner --set plugin=" + scan + "/dev/stdin").err,
                        "/dev/stdin is cut short"));
}

BOOST_AUTO_TEST_CASE(a_size_beside_an_input_file_is_said_to_be_unused) {
    const std::string run = "runner --dry-run --set plugin=scan --set params.input=floats.npy";
    BOOST_TEST(mentions(expect(0, run + " --set size=99").err, "the size is not used", "16"));
    BOOST_TEST(!contains(expect(0, run).err, "not used"));
}

BOOST_AUTO_TEST_CASE(what_would_be_misread_is_refused_by_name) {
    expect(0, "cp floats.bin x.csv; cp floats.bin x.npz; head -c -4 floats.npy >cut.npy");
    for (const auto& [file, cause] : TextMap{{"longs.npy", "holds int64"},
                                             {"x.csv", "named as text"},
                                             {"x.npz", "an archive"},
                                             {"cut.npy", "cut short"},
                                             {"/dev/zero", "a device"}})
        BOOST_TEST(mentions(refusal("--set plugin=scan --set params.input=" + file), file, cause));
}

BOOST_AUTO_TEST_SUITE_END()

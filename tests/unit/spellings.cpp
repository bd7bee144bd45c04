#include "support/config_sandbox.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(spellings, ConfigSandbox)

BOOST_AUTO_TEST_CASE(sizes_in_a_file_and_after_set) {
    const std::map<std::string, Texts> by_meaning{
        {"1048576",
         {"1048576", "\"1048576\"", "1_048_576", "0x100000", "2^20", "2**20", "1<<20", "1Mi",
          "1048576.0", "[1048576]", "1 << 20", "2^20..2^20", "1.048576E+06"}},
        {"1000000", {"1e6", "1M"}},
        {"8388608", {"8MiB", "8 MiB", "8 mib"}},
        {"8000000", {"8MB"}}};
    for (const auto& [meaning, all] : by_meaning) {
        const std::string id = "copy/" + meaning + "/source/acme-gpu0";
        for (const std::string& size : all) {
            BOOST_TEST(ids("plugin: copy\nsizes: " + size) == id);
            BOOST_TEST(ids("plugin: copy\nsize: " + size) == id);
            BOOST_TEST(ids("plugin: copy\nsize: 1", {"sizes=" + size}) == id);
        }
    }
}

BOOST_AUTO_TEST_CASE(keys_names_and_choices_ignore_case_and_hyphens) {
    const std::string id = "dot_prod/64/spirv-native/type=u32,work_group_size=32/pocl-cpu0";
    BOOST_TEST(ids("Plugin: Dot-Prod\nDEVICE: CPU\nbuild: SPIR-V_Native\nIterations: Auto\n"
                   "Params: {Type: U32, Work-Group-Size: 32}") == id);
    BOOST_TEST(ids("plugin: scan", {"Plugin=Dot-Prod", "DEVICE=CPU", "build=SPIR-V-native",
                                    "Params.Type=U32", "params.Work-Group-Size=32"}) == id);
}

BOOST_AUTO_TEST_CASE(paths_and_options_stay_as_written) {
    write("My-Kernel #1.cl", "");
    const std::vector<Matrix> both{
        matrix("plugin: scan\nkernel: 'My-Kernel #1.cl'\nbuild_options: -DA-b=C_d"),
        matrix("plugin: scan", {"kernel=My-Kernel #1.cl", "build_options=-DA-b=C_d"})};
    for (const Matrix& read : both) {
        BOOST_TEST(read.cases.at(0).axes.text("kernel") == (folder / "My-Kernel #1.cl").string());
        BOOST_TEST(read.cases.at(0).axes.text("build_options") == "-DA-b=C_d");
    }
}

std::string as_utf16(const std::u16string& text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        const auto low = static_cast<char>(unit % 256);
        const auto high = static_cast<char>(unit / 256);
        bytes += big_endian ? std::string{high, low} : std::string{low, high};
    }
    return bytes;
}

BOOST_AUTO_TEST_CASE(files_as_editors_save_them) {
    const std::string clean = "name: café\nplugin: scan\nsizes:\n  - 4\n";
    const std::u16string wide = u"name: café\r\nplugin: scan\r\nsizes:\r\n  - 4\r\n";
    for (const std::string& saved : Texts{
             clean, replaced(clean, "\n", "\r\n"), replaced(clean, "\n", "\r"), "\uFEFF" + clean,
             "---\n" + clean, "%YAML 1.2\n---\n" + clean + "...\n", replaced(clean, "\n", " \t\n"),
             as_utf16(u"\uFEFF" + wide, false), as_utf16(u"\uFEFF" + wide, true),
             as_utf16(wide, false), "# caf\xe9 in Latin-1\n" + clean,
             R"({"name": "caf\u00e9", "plugin": "scan", "sizes": [4]})"}) {
        BOOST_TEST(ids(saved) == "café/scan/4/source/acme-gpu0");
    }
}

BOOST_AUTO_TEST_CASE(anchors_and_merges) {
    BOOST_TEST(ids("x_common: &common {plugin: scan, sizes: &two [1, 2], device: cpu}\n"
                   "jobs:\n"
                   "  - {<<: *common, size: 8}\n"
                   "  - {<<: [{plugin: copy}, *common], sizes: *two}\n") ==
               "scan/8/source/pocl-cpu0 copy/1/source/pocl-cpu0 copy/2/source/pocl-cpu0");
}

BOOST_AUTO_TEST_CASE(faults_are_named_with_their_place) {
    const std::vector<std::array<std::string, 3>> faults{
        {"iteratons: 3", "2:1", "did you mean 'iterations'"},
        {"type: u32", "2:1", "unknown key 'type'"},
        {"Plugin: copy", "2:1", "repeated; it is also at c.yaml:1:1"},
        {"size: 1\nsizes: 2", "3:1", "repeated"},
        {"size: 010", "2:7", "write 10"},
        {"sizes: [1,048,576]", "2:11", "1_048_576"},
        {"size: -1", "2:7", "at least 1"},
        {"size: 0", "2:7", "at least 1"},
        {"size: 1.5", "2:7", "not a whole number"},
        {"size: 8MiB", "2:7", "in bytes"},
        {"size:", "2:1", "empty value"},
        {"size: ''", "2:7", "empty"},
        {"sizes: []", "2:8", "empty"},
        {"params:\n\ttype: u32", "3:1", "a tab as indent"},
        {"---\nplugin: copy", "2:1", "second document"},
        {"build: sprv", "2:8", "did you mean 'spirv'"},
        {"params: {typ: u32}", "2:10", "did you mean 'type'"},
        {"params: {work_group_size: 0}", "2:27", "at least 1"},
        {"params: {scale: '1,5'}", "2:17", "not a number"},
        {"iterations: [1, 2]", "2:13", "one value"},
        {"timeout: soon", "2:10", "length of time"},
        {"expect_failure: false", "2:17", "the reason"},
        {"kernel: absent.cl", "2:9", "no kernel file"},
        {"name: caf\xe9", "2:7", "UTF-8"},
        {"size:\u00a04", "2:6", "no-break space"},
        {"```", "2:1", "code fence"},
        {"name: !env NAME", "2:7", "!env"},
        {"jobs: [{}]", "1:1", "beside 'jobs'"}};
    for (const auto& [text, place, cause] : faults) {
        BOOST_TEST(mentions(refused("plugin: scan\n" + text), "c.yaml:" + place + ": ", cause));
    }
}

BOOST_AUTO_TEST_CASE(files_that_are_no_config) {
    BOOST_TEST(mentions(refused(""), "c.yaml:1:1", "nothing in it"));
    BOOST_TEST(mentions(refused("{plugin: scan},"), "c.yaml:1:"));
    BOOST_TEST(mentions(refused("plugin: 'scan\n"), "never closed"));
    for (const bool big_endian : {false, true}) {
        BOOST_TEST(mentions(refused(as_utf16(u"\uFEFFname: 'a\r\nplugin: scan\r\n", big_endian)),
                            "never closed"));
    }
    BOOST_TEST(mentions(refused("plugin:scan"), "a space after each colon"));
    BOOST_TEST(mentions(refused("size: 4"), "no 'plugin'"));
    BOOST_TEST(mentions(refused("\x7f"
                                "ELF\x02\x01"),
                        "not a text file"));
}

BOOST_AUTO_TEST_CASE(faults_after_set_name_the_option) {
    const std::map<std::string, std::string> causes{{"size=010", "leading zero"},
                                                    {"sizes=[1,048,576]", "leading zero"},
                                                    {"size=-1", "at least 1"},
                                                    {"size=1.5", "whole number"},
                                                    {"size=", "empty"},
                                                    {"size", "KEY=VALUE"},
                                                    {"sise=4", "did you mean 'size'"},
                                                    {"params.tpye=u32", "did you mean 'type'"}};
    for (const auto& [assignment, cause] : causes) {
        BOOST_TEST(mentions(refused("plugin: scan", {assignment}), "--set " + assignment, cause));
    }
}

BOOST_AUTO_TEST_SUITE_END()

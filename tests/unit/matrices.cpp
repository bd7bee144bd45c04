#include "support/config_sandbox.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(matrices, ConfigSandbox)

BOOST_AUTO_TEST_CASE(only_the_plugin_is_required) {
    const Case test_case = matrix("plugin: scan").cases.at(0);
    BOOST_TEST(test_case.id == "scan/64/source/acme-gpu0");
    BOOST_TEST(test_case.settings().count("iterations") == 0U);
    BOOST_TEST(test_case.settings().seconds("timeout") == 600);
}

BOOST_AUTO_TEST_CASE(every_list_is_an_axis) {
    write("k.cl", "");
    const Matrix all = matrix(R"(
        plugin: scan
        device: [cpu, "1:1"]
        sizes: [1, 4..8]
        build: [source, spirv]
        cache: [warm, cold]
        queue: [in_order, out_of_order]
        lead_in: [spin, none]
        kernel: ["", k.cl]
        build_options: [-DA, -DB]
        params: {type: [f32, u32], work_group_size: 32..128})");
    BOOST_TEST(all.cases.size() == 2U * 3 * 2 * 2 * 2 * 2 * 2 * 2 * 2 * 3);
    BOOST_TEST(all.cases.back().id ==
               "scan/8/spirv/build_options=-DB,cache=cold,kernel=k.cl,lead_in=none,"
               "queue=out_of_order,type=u32,work_group_size=128/acme-gpu1");
}

BOOST_AUTO_TEST_CASE(defaults_exclude_and_include) {
    BOOST_TEST(ids(R"(
        defaults: {device: cpu, build: [source, spirv]}
        jobs:
          - plugin: scan
            size: 4
            params: {type: [f32, u32]}
            exclude: [{build: spirv, params: {type: u32}}]
            include: [{size: 7, build: source, params: {type: f64}}])") ==
               "scan/4/source/type=f32/pocl-cpu0 scan/4/source/type=u32/pocl-cpu0 "
               "scan/4/spirv/type=f32/pocl-cpu0 scan/7/source/type=f64/pocl-cpu0");
}

BOOST_AUTO_TEST_CASE(an_exclude_that_matches_nothing_is_reported) {
    const Matrix read = matrix("plugin: scan\nsizes: [1, 2]\nexclude: [{size: 1}, {size: 3}]");
    BOOST_TEST(ids_of(read) == "scan/2/source/acme-gpu0");
    BOOST_TEST(joined(read.warnings) == "c.yaml:3:22: this exclude matches no case");
}

BOOST_AUTO_TEST_CASE(a_case_is_kept_once_however_it_is_asked_for) {
    BOOST_TEST(ids("jobs: [{plugin: scan, sizes: [4, 2^2]}, "
                   "{plugin: scan, size: 4, cache: warm, params: {type: f32}}]") ==
               "scan/4/source/acme-gpu0");
}

BOOST_AUTO_TEST_CASE(two_cases_with_one_id_are_refused) {
    BOOST_TEST(mentions(refused("jobs: [{plugin: scan, seed: 1}, {plugin: scan, seed: 2}]"),
                        "two different cases", "scan/64/source/acme-gpu0", "'name'"));
}

BOOST_AUTO_TEST_CASE(an_id_does_not_depend_on_the_method) {
    BOOST_TEST(ids("plugin: scan\niterations: 3\nwarmup: 0\ntimeout: 5") == ids("plugin: scan"));
}

BOOST_AUTO_TEST_CASE(another_file_takes_the_defaults_and_keeps_its_own_paths) {
    write("sub/inner.yaml", "plugin: scan\nsize: 8\nparams: {input: data.bin}");
    write("sub/data.bin", "1234");
    const Case test_case =
        matrix("defaults: {size: 2, device: cpu}\njobs: [{config: sub/inner.yaml, cache: cold}]")
            .cases.at(0);
    BOOST_TEST(test_case.id == "scan/8/source/cache=cold,input=data.bin/pocl-cpu0");
    BOOST_TEST(to_text(test_case.params.at("input")) == (folder / "sub/data.bin").string());
}

BOOST_AUTO_TEST_CASE(several_configs_and_filters) {
    write("a.yaml", "plugin: scan\nsizes: [1, 2]");
    write("b.yaml", "plugin: copy\nsizes: [1, 2]");
    BOOST_TEST(ids_of(build_matrix({.configs = {"a.yaml", "b.yaml"}, .filters = {"/2/"}},
                                   catalog)) == "scan/2/source/acme-gpu0 copy/2/source/acme-gpu0");
}

BOOST_AUTO_TEST_CASE(a_shared_parameter_passes_by_plugins_that_lack_it) {
    BOOST_TEST(ids("jobs: [{plugin: scan}, {plugin: copy}]", {"params.type=u32"}) ==
               "scan/64/source/type=u32/acme-gpu0 copy/64/source/acme-gpu0");
    BOOST_TEST(mentions(refused("plugin: copy", {"params.type=u32"}), "unknown parameter 'type'"));
}

BOOST_AUTO_TEST_CASE(files_of_one_name_get_different_ids) {
    write("old/k.cl", "");
    write("new/k.cl", "");
    BOOST_TEST(ids("plugin: scan\nkernel: [old/k.cl, new/k.cl]") ==
               "scan/64/source/kernel=old/k.cl/acme-gpu0 scan/64/source/kernel=new/k.cl/acme-gpu0");
}

BOOST_AUTO_TEST_CASE(device_selectors) {
    const std::map<std::string, std::string> chosen{
        {"auto", "acme-gpu0"},          {"all", "pocl-cpu0 acme-gpu0 acme-gpu1"},
        {"GPU", "acme-gpu0 acme-gpu1"}, {"z100", "acme-gpu0 acme-gpu1"},
        {"portable", "pocl-cpu0"},      {"pocl", "pocl-cpu0"},
        {"acme-gpu1", "acme-gpu1"},     {"1:1", "acme-gpu1"}};
    for (const auto& [selector, labels] : chosen) {
        BOOST_TEST(replaced(ids("plugin: scan\ndevice: " + selector), "scan/64/source/", "") ==
                   labels);
    }
    BOOST_TEST(mentions(refused("plugin: scan\ndevice: radeon"), "no device matches 'radeon'",
                        "1:1  acme-gpu1  Acme Z100", "Pick by indices"));
    BOOST_TEST(mentions(refused("plugin: scan\ndevice: 1"), "as 1:0"));
    BOOST_TEST(mentions(refused("plugin: scan\ndevice: gpu\nmin_devices: 3"), "has 2 devices"));
}

BOOST_AUTO_TEST_CASE(inputs_that_cannot_be_data_are_refused_by_name) {
    write("empty.bin", "");
    fs::create_directory("folder.bin");
    for (const auto& [file, cause] : {std::pair{"empty.bin", "is empty"},
                                      {"folder.bin", "a folder"},
                                      {"absent.bin", "No such file"}}) {
        BOOST_TEST(
            mentions(refused("plugin: scan", {std::string{"params.input="} + file}), file, cause));
    }
}

BOOST_AUTO_TEST_CASE(an_output_is_never_an_input_or_shared) {
    write("data.bin", "1234");
    fs::create_symlink("data.bin", "link.bin");
    fs::create_hard_link("data.bin", "twin.bin");
    for (const std::string output : {"data.bin", "link.bin", "twin.bin", "c.yaml"}) {
        BOOST_TEST(
            mentions(refused("plugin: scan\nparams: {input: data.bin, output: " + output + "}"),
                     output, "an input of this run"));
    }
    BOOST_TEST(mentions(refused("plugin: scan\nsizes: [1, 2]\nparams: {output: out.bin}"),
                        "shared by two cases"));
    BOOST_TEST(mentions(refused("plugin: scan\nparams: {output: absent/out.bin}"), "cannot write"));
}

BOOST_AUTO_TEST_SUITE_END()

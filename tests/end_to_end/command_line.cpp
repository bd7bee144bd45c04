#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(command_line, FakeSandbox)

BOOST_AUTO_TEST_CASE(help_and_version) {
    const std::string help = expect(0, "runner --help").out;
    BOOST_TEST(mentions(help, "--dry-run", "--resume", "Results   runner report", "runner sheet"),
               help);
    BOOST_TEST(std::ranges::count(help, '\n') <= 30, help);
    BOOST_TEST(mentions(expect(0, "runner --help-all").out, "Check the configs", "min_devices"));
    BOOST_TEST(mentions(expect(0, "runner report --help").out, "--format", "Example"));
    BOOST_TEST(mentions(expect(0, "runner --version").out, runner_version()));
}

BOOST_AUTO_TEST_CASE(bad_usage_is_named_and_writes_nothing) {
    write("c.yaml", "plugin: trouble");
    const std::map<std::string, std::string> causes{
        {"", "name a config"},
        {"device", "did you mean 'devices'"},
        {"merklise", "did you mean 'merklize'"},
        {"c", "did you mean 'c.yaml'"},
        {"run c.yaml --quiet", "type\n  runner c.yaml --quiet"},
        {"k.cl", "runner new k --from k.cl"},
        {"c.yaml --set type=u32", "--set params.type="},
        {"c.yaml --device gpu.", "Pick by"},
        {"c.yaml --set name=" + std::string(5000, 'n'), "limit of 4096 bytes"},
        {"--set plugin=merklize --set 'sizes=[2, 3]' --set params.keep=root",
         "has size 3 and keep=root"},
        {"c.yaml --dryrun", "did you mean '--dry-run'"},
        {"absent.yaml", "absent.yaml: No such file"},
        {"./", "Is a directory"},
        {"c.yaml --resume", "need --out"},
        {"c.yaml --shard 0/2", "I from 1"},
        {"c.yaml --max-time later", "length of time"},
        {"c.yaml --filter zzz", "no case to run"},
        {"c.yaml --device cpu", "fake-gpu0"},
        {"c.yaml --out c.yaml/x", "cannot make the folder"},
        {"c.yaml --baseline absent", "not a results folder"},
        {"c.yaml --set plugin=scna", "did you mean 'scan'"}};
    for (const auto& [arguments, cause] : causes) BOOST_TEST(mentions(refusal(arguments), cause));
    BOOST_TEST(mentions(expect(2, "OCL_ICD_VENDORS=/etc/OpenCl runner c.yaml").err,
                        "OCL_ICD_VENDORS is '/etc/OpenCl', which is no folder"));
    BOOST_TEST(!fs::exists("results"));
}

BOOST_AUTO_TEST_CASE(a_shipped_config_is_found_by_name_unless_a_file_has_it) {
    const std::string ids = expect(0, "runner --dry-run \"$SOURCE/configs/scan.yaml\"").out;
    BOOST_TEST(expect(0, "clrunner --dry-run scan").out == ids);
    write("c.yaml", "jobs: [{config: scan}]");
    BOOST_TEST(expect(0, "runner --dry-run c.yaml").out == ids);
    write("scan.yaml", "plugin: trouble");
    BOOST_TEST(
        mentions(expect(0, "runner --dry-run scan").err, "for the file here, type scan.yaml"));
    write("scan", "plugin: trouble");
    BOOST_TEST(expect(0, "runner --dry-run scan").out.starts_with("trouble/"));
}

BOOST_AUTO_TEST_CASE(devices_and_plugins_are_listed) {
    BOOST_TEST(mentions(expect(0, "runner devices").out, "0:0  fake-gpu0  Fake GPU", "gpu",
                        "Fake 1.0", "24.0 MiB", "dedicated", "at most 256 items",
                        "SPIR-V        none"));
    BOOST_TEST(expect(0, "runner devices --json").json()[0]["pci"] == "0000:00:00.0");
    BOOST_TEST(
        column(expect(0, "runner plugins --json").json(), "/name") ==
        "dot_prod merklize scan sheet_arithmetic sheet_memory sheet_overhead transmission trouble");
    BOOST_TEST(mentions(expect(0, "runner plugins Dot-Prod").out, "type: f32 | f64 (default f32)"));
}

BOOST_AUTO_TEST_CASE(a_dry_run_lists_ids_and_writes_nothing_outside_the_cache) {
    const Ran ran = expect(0, "runner --dry-run --set plugin=scan --set sizes=1..2");
    BOOST_TEST(ran.out == "scan/1/source/fake-gpu0\nscan/2/source/fake-gpu0\n");
    fs::remove_all(".cache");
    BOOST_TEST(fs::is_empty(folder));
}

BOOST_AUTO_TEST_CASE(a_config_is_checked_whole_before_its_first_case) {
    write("c.yaml", "jobs:\n- {plugin: trouble}\n- {plugin: merklize, size: 3}");
    BOOST_TEST(mentions(refusal("c.yaml"), "c.yaml:3:28", "not a power of two"));
    BOOST_TEST(!fs::exists("results"));
}

BOOST_AUTO_TEST_CASE(the_results_folder_has_the_promised_fields) {
    expect(0,
           "runner --set plugin=transmission --set size=1KiB --set iterations=2\nmv results/* out");
    const Json run = Json::parse(read_file("out/run.json"));
    BOOST_TEST(run["format"] == 1);
    BOOST_TEST(run["config"]["jobs"][0]["sizes"] == Json::array({1024}));
    BOOST_TEST(run["drivers"]["fake-gpu0"]["driver"] == "1.0");
    BOOST_TEST(run.contains("host"));
    BOOST_TEST(run.contains("runner_version"));
    BOOST_TEST(run.contains("started"));

    const Json record = stored_lines("out").at(0).flatten();
    const Json promised = Json::parse(R"({
        "format": 1, "id": "transmission/1024/source/fake-gpu0", "plugin": "transmission",
        "size": 1024, "params": {"variant": "gpu"}, "build": "source", "build_route": "source",
        "device": {"name": "Fake GPU", "platform": "Fake", "driver": "1.0"},
        "status": "passed", "reason": "", "attempt": 1,
        "phases": {"kernel": {"clock": "device", "median_ns": 100000, "bytes": 2048,
                              "samples_ns": [100000, 100000]}}})")
                              .flatten();
    for (const auto& [pointer, value] : promised.items()) BOOST_TEST(record.at(pointer) == value);
}

BOOST_AUTO_TEST_CASE(a_record_reproduces_just_its_case) {
    write("it's here.cl", "kernel void copy_bytes(");
    const Json record = records_of(R"({name: a job, plugin: transmission, sizes: [5, 6], seed: 9,
        iterations: 3, kernel: "it's here.cl", build_options: ['-DA="x y" -DB=$HOME', "[b]"],
        params: {host_memory: [mapped]}})")[1];
    const std::string command = record["reproduce"];
    const Json again =
        expect(0, "mkdir other && cd other && " + command + " --json").json()["results"];
    BOOST_TEST(again.size() == 1U);
    for (const char* field : {"id", "params", "seed", "iterations", "kernel_digest"}) {
        BOOST_TEST(again[0][field] == record[field]);
    }
}

BOOST_AUTO_TEST_CASE(the_table_has_units_and_fits_100_columns) {
    const Ran ran = expect(0, "runner \"$SOURCE/configs/transmission.yaml\"");
    BOOST_TEST(mentions(ran.out, "median", "100 us", "GB/s", "served from cache", "256MiB skipped",
                        "18 cases: 12 passed, 6 skipped"));
    for (const std::string& line : split(ran.out, "\n")) BOOST_TEST(line.size() <= 100U, line);
    BOOST_TEST(mentions(ran.err, "[1/18] passed transmission/4096/", "[18/18] skipped"));
    BOOST_TEST(!contains(ran.out + ran.err, "\x1b"));
    BOOST_TEST(expect(0, "runner --quiet --set plugin=trouble").err.empty());
}

BOOST_AUTO_TEST_CASE(a_terminal_gets_a_bar_and_colour) {
    const std::string command = "on_terminal 'runner --set plugin=trouble --set sizes=1..4'";
    BOOST_TEST(
        mentions(expect(0, "unset NO_COLOR; " + command).out, "---] 1/3", " left", "\x1b[1m"));
    BOOST_TEST(!contains(expect(0, "export NO_COLOR=1; " + command).out, "\x1b[1m"));
}

BOOST_AUTO_TEST_CASE(a_sweep_marks_its_fastest_case) {
    // Only the first worker is slow; a case of another plugin retires it.
    write("slow-once", "");
    write("c.yaml", R"(jobs:
        - {plugin: transmission, size: 9, params: {work_group_size: 8}}
        - {plugin: trouble}
        - {plugin: transmission, size: 9, params: {work_group_size: [16, 32]}})");
    const std::string tied = expect(0, "runner c.yaml --no-peak").out;
    BOOST_TEST(
        mentions(tied, "200 us", "2 are too close to tell; try --versus params.work_group_size"));
    BOOST_TEST(!contains(tied, "* fastest"));
    const std::string out =
        expect(0, "touch slow-once; FAKE_SLOW_GROUP=32 runner c.yaml --no-peak").out;
    BOOST_TEST(mentions(out, "* fastest of 3"));
    BOOST_TEST(
        mentions(out.substr(out.find("Fastest of each sweep")), "100 us  work_group_size=16"));
}

BOOST_AUTO_TEST_CASE(the_locale_changes_nothing) {
    write("c.yaml", "PLUGIN: TRANSMISSION\nSIZES: 1.5MiB\nITERATIONS: 1\ntimeout: 20.5s");
    const std::string out = expect(0, R"(
        localedef -i tr_TR -f UTF-8 ./tr_TR.UTF-8
        export LOCPATH=$PWD LC_ALL=tr_TR.UTF-8
        [[ $(locale decimal_point) == , ]]
        runner c.yaml --out out && runner report out --format csv)")
                                .out;
    BOOST_TEST(mentions(out, "31.5 GB/s", ",1572864,fake-gpu0,", ",3145728,31457280000,"));
}

BOOST_AUTO_TEST_SUITE_END()

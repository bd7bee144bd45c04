#include <random>

#include "results/folder.hpp"
#include "support/checks.hpp"
#include "support/made_runs.hpp"

using namespace test;

struct WarnedSandbox : Sandbox {
    std::string warnings;
    Warn warn = [this](const std::string& warning) { warnings += warning + "\n"; };
};

BOOST_FIXTURE_TEST_SUITE(stored_records, WarnedSandbox)

Record random_record(std::mt19937_64& random) {
    const auto text = [&] {
        const Texts pieces{"a", "\"", "\\", "\n", "é", "\x01", "😀", "{", "\"samples_ns\":[", " "};
        std::string made = "x";
        while (random() % 6 != 0) made += pieces[random() % pieces.size()];
        return made;
    };
    Record record =
        made_record(random() >> 8U, static_cast<double>(1 + random() % (1ULL << 40U)) / 2);
    record.id += text();
    record.status = static_cast<Status>(random() % 6);
    record.reason = text();
    record.params = {
        {"count", static_cast<std::int64_t>(random())}, {"real", 0.1}, {text(), text()}};
    record.outputs[text()] = text();
    record.seed = random();
    record.method["warmup"] = text();
    record.failure = {Stage::run, FailureKind::call, text()};
    record.expected = random() % 2 == 0;
    return record;
}

BOOST_AUTO_TEST_CASE(random_records_survive_a_round_trip) {
    std::mt19937_64 random{3};
    std::vector<Record> written;
    while (written.size() < 200) written.push_back(random_record(random));
    store(made_run(1, written));

    const Run run = read_run("day1", warn);

    BOOST_TEST_REQUIRE(run.records.size() == written.size());
    for (std::size_t i = 0; i < written.size(); ++i) {
        const Record& before = written[i];
        const Record& after = run.records[i];
        BOOST_TEST(json_text(after) == json_text(before));
        BOOST_TEST((after.params == before.params));
        BOOST_TEST((after.outputs == before.outputs));
        BOOST_TEST(after.seed == before.seed);
        BOOST_TEST(after.size == before.size);
        BOOST_TEST(after.phases.at(0).samples_ns == before.phases[0].samples_ns);
    }
    BOOST_TEST(warnings.empty());
}

BOOST_AUTO_TEST_CASE(the_last_attempt_counts) {
    store(made_run(1, {made_failure(1, Status::wrong, "x"), made_record(2, 5), made_record(1, 7)}));
    const Run run = read_run("day1", warn);
    BOOST_TEST(run.records.size() == 2U);
    BOOST_TEST(run.records[0].phases.at(0).median_ns == 7);
}

BOOST_AUTO_TEST_CASE(a_damaged_line_is_named_and_the_rest_are_read) {
    store(made_run(1, {}));
    write("day1/results.jsonl", json_text(made_record(1, 5)) + "\r\n{\"format\": 1, \"id\n[]\n" +
                                    std::string(100'000, '[') + "\n\n" +
                                    json_text(made_record(2, 5)));
    BOOST_TEST(read_run("day1", warn).records.size() == 2U);
    BOOST_TEST(mentions(warnings, "results.jsonl:2: a damaged", "jsonl:3:", "jsonl:4:"));
    BOOST_TEST(!contains(warnings, "jsonl:5:"));
}

BOOST_AUTO_TEST_CASE(a_newer_format_is_refused_by_name) {
    store(made_run(1, {}));
    write("day1/results.jsonl", R"({"format": 2})");
    BOOST_TEST(mentions(refusal_from([&] { read_run("day1", warn); }), "jsonl:1", "format 2"));
    write("day1/run.json", R"({"format": 3})");
    BOOST_TEST(mentions(refusal_from([&] { read_run("day1", warn); }), "run.json", "format 3"));
}

BOOST_AUTO_TEST_CASE(json_holds_no_nan_and_no_invalid_text) {
    Record record = made_record(1, 0);
    record.phases[0].spread = std::nan("");
    record.reason = "\xff\xfe";
    const Json read = Json::parse(json_text(record));
    BOOST_TEST(read["reason"] == "\uFFFD\uFFFD");
    BOOST_TEST(read["phases"]["kernel"]["spread"].is_null());
    BOOST_TEST(!read["phases"]["kernel"].contains("bytes_per_s"));
}

BOOST_AUTO_TEST_CASE(a_rate_well_above_the_peak_is_marked) {
    const auto stored = [](std::uint64_t size) {
        return Json(made_record(size, 8))["phases"]["kernel"];
    };
    BOOST_TEST(stored(500)["share_of_peak"] == 0.5);
    BOOST_TEST(!stored(1040).contains("served_from_cache"));
    BOOST_TEST(stored(1060)["served_from_cache"] == true);
}

BOOST_AUTO_TEST_CASE(a_whole_last_line_without_its_end_is_kept) {
    store(made_run(1, {}));
    write("day1/results.jsonl", json_text(made_record(1, 5)));
    const ResultsFolder results{"day1"};
    results.drop_unfinished_line(records_file, warn);
    results.append(records_file, made_record(2, 5));
    BOOST_TEST(column(stored_lines("day1"), "/size") == "1 2");
}

BOOST_AUTO_TEST_SUITE_END()

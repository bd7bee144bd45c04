#include "support/checks.hpp"
#include "support/made_runs.hpp"
#include "text/text.hpp"

using namespace test;

/// Two nights; in the second, one case is slower and one fails with hostile text.
struct TwoNights : Sandbox {
    TwoNights() {
        Record hostile = made_failure(
            3, Status::wrong, "=cmd|'/c calc'!A1 </script><b>&\"]]>\x01\x1b[31m\n``` @all [x](y)");
        hostile.name = "+<i>|*";
        store(made_run(1, {made_record(1, 1000.5), made_record(2, 1e6), made_record(3, 1e6)}));
        store(made_run(2, {made_record(1, 1000.5), made_record(2, 2e6), hostile,
                           made_failure(4, Status::skipped, "no fp64"),
                           made_failure(5, Status::timeout, "hung")}));
    }

    [[nodiscard]] std::string report(const std::string& arguments) const {
        return expect(0, "runner report " + arguments).out;
    }
};

BOOST_FIXTURE_TEST_SUITE(reports, TwoNights)

BOOST_AUTO_TEST_CASE(junit_is_well_formed_and_fails_only_what_the_run_failed) {
    expect(0, "runner report day2 day1 --out r.xml");
    const auto query = [&](const std::string& path) {
        return std::string{
            trimmed(expect(0, "xmllint --xpath " + shell_word(path) + " r.xml").out)};
    };
    BOOST_TEST(query("concat(/*/@tests, /*/@failures, /*/@errors, sum(//@skipped))") == "5111");
    // Jenkins refuses it there.
    BOOST_TEST(query("count(/*/@skipped)") == "0");
    BOOST_TEST(query("count(/testsuites/testsuite/testcase)") == "5");
    BOOST_TEST(mentions(query("string(//testcase[contains(@name, '/2/')]/system-out)"),
                        "against earlier runs, slower: kernel 2.00x"));
    BOOST_TEST(mentions(query("string(//testcase[contains(@name, '/3/')]/failure)"),
                        "</script><b>&\"]]>\uFFFD\uFFFD[31m", "runner --set plugin=scan"));
}

BOOST_AUTO_TEST_CASE(csv_has_a_row_per_phase_and_no_formula) {
    const std::string csv = report("day2 --format csv");
    const Texts rows = split(csv, "\r");
    BOOST_TEST(rows.size() == 1U + 5 + 1);
    BOOST_TEST(std::ranges::count(rows[1], ',') == std::ranges::count(rows[0], ','));
    BOOST_TEST(std::ranges::count(rows[4], ',') == std::ranges::count(rows[0], ','));
    BOOST_TEST(mentions(csv, ",kernel,device,5,1000.5,", ",'+<i>|*,", ",\"'=cmd|", "&\"\"]]>"));
}

BOOST_AUTO_TEST_CASE(csv_ends_with_a_column_for_each_parameter) {
    std::vector<Record> records{made_record(1, 1e6), made_record(2, 1e6)};
    records[0].params["type"] = std::string{"u32"};
    records[1].params["tile"] = std::int64_t{16};
    store(made_run(3, records));
    BOOST_TEST(mentions(report("day3 --format csv"), ",notes,params.tile,params.type\r\n",
                        ",,u32\r\n", ",16,\r\n"));
}

BOOST_AUTO_TEST_CASE(markdown_fits_github_with_each_cause_once_and_first) {
    std::vector<Record> records;
    // Long rows fill the page with few records, which are slow to read under the sanitizers.
    const std::string device(600, 'd');
    for (std::uint64_t size = 1; size <= 2000; ++size)
        records.push_back(made_record(size, 1e6, device));
    for (std::uint64_t size = 30'000; size < 30'010; ++size)
        records.push_back(
            made_failure(size, Status::error, "no build\n" + std::string(17'000, 'x')));
    records.push_back(made_failure(40'000, Status::wrong, "a lone fault"));
    store(made_run(3, records));
    const std::string summary = report("day3 --format markdown");
    BOOST_TEST(summary.size() <= 1U << 20U);
    BOOST_TEST(contains(summary, "Left out"));
    const std::string comment = report("day3 --format markdown --max-bytes 65536");
    BOOST_TEST(comment.size() <= 65536U);
    BOOST_TEST(mentions(comment, "FAILED", "no build", "scan/30009/", "a lone fault", "Left out"));
    BOOST_TEST(comment.find("no build") == comment.rfind("no build"));
    BOOST_TEST(mentions(refusal("report day3 --max-bytes 65536"), "for the format markdown"));
}

BOOST_AUTO_TEST_CASE(markdown_says_when_a_run_that_passed_falls_short_of_earlier_ones) {
    store(made_run(3, {made_record(1, 1000.5), made_record(2, 1e6)}));
    BOOST_TEST(
        report("day1 day3 --format md")
            .starts_with(
                "## clrunner: OK: 2 cases: 2 passed; but against earlier runs, 1 case gone\n"));
}

BOOST_AUTO_TEST_CASE(failures_of_two_jobs_are_two_causes) {
    std::vector<Record> records{made_failure(1, Status::wrong, "out[0] is 1"),
                                made_failure(2, Status::wrong, "out[7] is 1"),
                                made_failure(3, Status::wrong, "out[31] is 1")};
    records[2].name = "other";
    store(made_run(3, records));
    BOOST_TEST(mentions(report("day3 --format md"), "    out[0] is 1",
                        "- scan/2/source/acme-gpu0: out\\[7\\]", "    out[31] is 1"));
}

BOOST_AUTO_TEST_CASE(markdown_keeps_outside_text_out_of_the_markup) {
    const std::string text = report("day1 day2 --format markdown");
    BOOST_TEST(mentions(text, "### Failures", "\n    ``` @all", "| slower | scan/2/", "=cmd\\|"));
    for (const std::string& line : split(text, "\n")) {
        BOOST_TEST((line.starts_with("    ") || !contains(line, "<")), line);
    }
}

BOOST_AUTO_TEST_CASE(google_benchmark_json_has_a_row_per_sample_of_passed_cases) {
    const Json json = Json::parse(report("day2 --format gbench"));
    BOOST_TEST(json["benchmarks"].size() == 16U);
    const Json row = json["benchmarks"][10];
    BOOST_TEST(row["name"] == "scan/2/source/acme-gpu0/kernel");
    BOOST_TEST(row["real_time"] == 2e6);
    BOOST_TEST(row["cpu_time"] == 2e6);
    BOOST_TEST(row["time_unit"] == "ns");
    const Json median = json["benchmarks"][14];
    BOOST_TEST(median["aggregate_name"] == "median");
    BOOST_TEST(median["real_time"] == 2e6);
    BOOST_TEST(column(Json::parse(report("day2 --format gbench-medians"))["benchmarks"],
                      "/real_time") == "1000.5 2000000.0");
    BOOST_TEST(
        mentions(json["context"]["cases_without_timings"], "scan/3/source/acme-gpu0 (wrong)"));
}

BOOST_AUTO_TEST_CASE(html_needs_no_other_file_and_no_text_ends_its_script) {
    const std::string page = report("day1 day2");
    BOOST_TEST(mentions(page, "\\u003c/script>\\u003cb>"));
    const std::size_t begin = page.find('{', page.find("id=\"data\""));
    const Json data = Json::parse(page.substr(begin, page.find("</script", begin) - begin));
    BOOST_TEST(mentions(data["cases"][2]["reason"], "</script><b>"));
    const Json& trend = data["cases"][1]["trends"]["kernel"];
    // A history keeps each time's logarithm as a float.
    BOOST_TEST(trend.size() == 2U, trend);
    BOOST_TEST(std::abs(trend[0].get<double>() - 1e6) <= 1, trend);
    BOOST_TEST(std::abs(trend[1].get<double>() - 2e6) <= 2, trend);
    BOOST_TEST(!contains(page, " src="));
    BOOST_TEST(!contains(page, " href="));
}

BOOST_AUTO_TEST_CASE(damage_is_named_once_and_bytes_that_are_not_utf8_do_no_harm) {
    expect(0, R"(sed -i '1s/^/garbage/; 5s/hung/hu\xffng/' day2/results.jsonl)");
    const Ran ran = expect(0, "runner report day1 day2 --format csv");
    BOOST_TEST(mentions(ran.err, "day2/results.jsonl:1: a damaged line"));
    BOOST_TEST(ran.err.find("jsonl:1:") == ran.err.rfind("jsonl:1:"));
    BOOST_TEST(is_utf8(ran.out));
    BOOST_TEST(contains(ran.out, "no fp64"));
}

BOOST_AUTO_TEST_CASE(bad_requests_replace_nothing) {
    BOOST_TEST(mentions(refusal("report day1 --format cvs"), "did you mean 'csv'"));
    BOOST_TEST(
        mentions(refusal("report day1 --out day1/run.json"), "would replace stored results"));
    BOOST_TEST(mentions(refusal("report day1 >/dev/full"), "No space left"));
}

BOOST_AUTO_TEST_CASE(format_1_results_open_whole) {
    const std::string stored = " \"$SOURCE/tests/fixtures/results-format-1\"";
    for (const char* format : {"html", "junit", "markdown", "gbench"}) {
        BOOST_TEST(expect(0, "runner report --format " + (format + stored)).err.empty());
    }
    expect(0, "runner compare" + stored + stored);

    const fs::path fixture = source_root() / "tests/fixtures/results-format-1";
    for (const Json& line : stored_lines(fixture)) {
        const Json now = Json(line.get<Record>()).flatten();
        const Json then = line.flatten();
        for (const auto& [pointer, value] : then.items())
            BOOST_TEST(now.at(pointer) == value, pointer);
    }
    BOOST_TEST(mentions(report("--format csv" + stored), ",passed,", ",wrong,", ",skipped,",
                        ",crashed,", ",timeout,", ",error,", ",spirv,spir,"));
}

BOOST_AUTO_TEST_CASE(a_history_of_release_1_1_opens_whole_but_for_its_secret) {
    expect(0, "cp -r \"$SOURCE/tests/fixtures/history-1.1.0\" h");
    const Ran history = expect(0, "runner history h --threshold 200");
    BOOST_TEST(history.err == "");
    BOOST_TEST(
        mentions(history.out, "OK: 5 cases over 7 runs", "(accepted)", "it spins longer now"));
    expect(1, "mkdir unaccepted; cp -r h/2* unaccepted; runner history unaccepted --threshold 200");

    std::string verdicts;
    for (const fs::path& night : entries_of("h")) {
        if (!is_folder(night)) continue;
        verdicts += report(night.string() + " --format md").substr(13, 1);
        const Run run = read_run(night, [](const std::string& warning) { BOOST_ERROR(warning); });
        for (const Json& line : stored_lines(night)) {
            const Record& record =
                *std::ranges::find(run.records, line["id"].get<std::string>(), &Record::id);
            if (line["attempt"] != record.attempt) continue;
            const Json now = Json(record).flatten();
            const Json then = line.flatten();
            for (const auto& [pointer, value] : then.items()) {
                if (!contains(value.dump(), "made-up-token"))
                    BOOST_TEST(now.at(pointer) == value, pointer);
            }
        }
        for (const char* format : {"html", "junit", "markdown", "csv", "gbench", "t4"})
            BOOST_TEST(!contains(report(night.string() + " --format " + format), "made-up-token"));
    }
    BOOST_TEST(verdicts == "OOOFFFO");
    BOOST_TEST(!contains(report("h") + history.out, "made-up-token"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "model/text.hpp"
#include "model/units.hpp"
#include "report/comparison_text.hpp"
#include "report/formats.hpp"

#include <fmt/core.h>

#include <map>

namespace runner {
namespace {

std::string xml_text(std::string_view outside) {
    std::string text = printable(outside);
    for (const auto& [raw, entity] :
         {std::pair{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}}) {
        text = replaced(text, raw, entity);
    }
    return text;
}

struct TestCase {
    std::string name;
    double seconds = 0;
    std::string problem{};  ///< failure, error, skipped, or "".
    std::string message{};
    std::string detail{};
    std::string output{};
};

struct TestCounts {
    std::map<std::string, std::size_t> problems;
    std::size_t tests = 0;
    double seconds = 0;

    void add(const TestCase& test) {
        ++problems[test.problem];
        ++tests;
        seconds += test.seconds;
    }

    std::string attributes() {
        return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")",
                           tests, problems["failure"], problems["error"], problems["skipped"],
                           seconds);
    }
};

TestCase test_case_of(const Record& record, const std::string& slowdown) {
    TestCase test{record.id, record.duration_s};
    for (const Phase& phase : record.phases) {
        test.output += fmt::format("{}: {}\n", phase.name, time_text(phase.median_ns));
    }
    test.output += record.log;
    if (record.status == Status::passed && slowdown.empty()) return test;

    const std::string reason =
        slowdown.empty() ? name_of(record.status) + ": " + record.reason : "slower:" + slowdown;
    test.problem = record.status == Status::wrong || !slowdown.empty() ? "failure" : "error";
    if (record.status == Status::skipped || record.expected) test.problem = "skipped";
    test.message = record.expected ? "expected failure: " + record.expect_failure : reason;
    test.detail = reason + "\n" + record.reproduce;
    return test;
}

std::string test_case_xml(const std::string& suite, const TestCase& test) {
    std::string xml = fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.3f}">)",
                                  xml_text(suite), xml_text(one_line(test.name)), test.seconds);
    if (!test.problem.empty()) {
        xml += fmt::format(R"(<{0} message="{1}">{2}</{0}>)", test.problem,
                           xml_text(first_line(test.message)), xml_text(test.detail));
    }
    if (!test.output.empty()) xml += "<system-out>" + xml_text(test.output) + "</system-out>";
    return xml + "</testcase>\n";
}

std::map<std::string, std::vector<TestCase>> suites_of(const Report& report) {
    std::map<std::string, std::vector<TestCase>> suites;
    std::map<std::string, std::string> slowdowns;
    if (report.comparison) {
        for (const PhaseVerdict& phase : report.comparison->phases) {
            if (phase.verdict != Verdict::slower) continue;
            slowdowns[phase.id] += fmt::format(" {} {}", phase.phase, ratio_with_interval(phase));
        }
    }
    for (const Record& record : report.latest.records) {
        suites[one_line(record.name + "." + record.device.label)].push_back(
            test_case_of(record, slowdowns[record.id]));
    }
    for (const std::string& problem : run_problems(report)) {
        suites["run"].push_back({first_line(problem), 0, "error", problem, problem});
    }
    return suites;
}

}  // namespace

std::string junit_report(const Report& report) {
    TestCounts all;
    std::string body;
    for (const auto& [name, tests] : suites_of(report)) {
        TestCounts counts;
        std::string cases;
        for (const TestCase& test : tests) {
            all.add(test);
            counts.add(test);
            cases += test_case_xml(name, test);
        }
        body += fmt::format(
            "  <testsuite name=\"{}\" {} timestamp=\"{}\" hostname=\"{}\">\n{}  </testsuite>\n",
            xml_text(name), counts.attributes(),
            xml_text(report.latest.fact("/started").substr(0, 19)),
            xml_text(report.latest.fact("/host/name")), cases);
    }
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"clrunner\" "
        "{}>\n{}</testsuites>\n",
        all.attributes(), body);
}

}  // namespace runner

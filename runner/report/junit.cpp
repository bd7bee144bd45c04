#include "report/formats.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <map>
#include <sstream>

namespace runner {
namespace {

void set_attribute(pugi::xml_node node, const char* name, std::string_view outside) {
    node.append_attribute(name) = one_line(outside).c_str();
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

    void write_to(pugi::xml_node node) {
        node.append_attribute("tests") = tests;
        node.append_attribute("failures") = problems["failure"];
        node.append_attribute("errors") = problems["error"];
        set_attribute(node, "time", fmt::format("{:.3f}", seconds));
    }
};

std::string finding_text(const Finding& finding) {
    return fmt::format("{}: {}", name_of(finding.kind),
                       trimmed(finding.phase + " " + finding.detail));
}

/// `findings` are the judgement's on this case.
TestCase test_case_of(const Record& record, const std::string& findings) {
    TestCase test{record.id, record.duration_s};
    for (const Phase& phase : record.phases) {
        test.output += fmt::format("{}: {}\n", phase.name, time_text(phase.median_ns));
    }
    for (const std::string& note : record.notes()) test.output += note + "\n";
    test.output += record.log;
    if (record.flaky) test.output += "flaky; " + record.expectation_text() + "\n";
    if (record.status == Status::passed && findings.empty() && !record.fails_the_run()) return test;
    std::vector<std::string> parts{record.expectation_text(), record.fault_text()};
    std::erase(parts, "");
    const std::string own = record.outcome_word() + ": " + joined(parts, "; ");
    const bool by_findings = !findings.empty() && !record.fails_the_run();
    test.problem =
        is_failure(record.status) && record.status != Status::wrong ? "error" : "failure";
    if (!by_findings && !record.fails_the_run()) test.problem = "skipped";
    const std::string reason = by_findings ? findings + (record.reason.empty() ? "" : own) : own;
    test.message = test.problem == "skipped" && is_failure(record.status)
                       ? "expected failure: " + record.expectation.value_or(Expectation{}).why()
                       : reason;
    test.detail = reason + "\n" + record.reproduce;
    return test;
}

void write_test_case(pugi::xml_node node, const std::string& suite, const TestCase& test) {
    set_attribute(node, "classname", suite);
    set_attribute(node, "name", test.name);
    set_attribute(node, "time", fmt::format("{:.3f}", test.seconds));
    if (!test.problem.empty()) {
        const pugi::xml_node problem = node.append_child(test.problem.c_str());
        set_attribute(problem, "message", first_line(test.message));
        problem.text() = printable(test.detail).c_str();
    }
    if (test.output.empty()) return;
    node.append_child("system-out").text() = printable(test.output).c_str();
}

/// There is a failure or an error exactly if the run failed.
std::map<std::string, std::vector<TestCase>> suites_of(const Report& report) {
    std::map<std::string, std::vector<TestCase>> suites;
    TextMap findings;
    TextMap remarks;
    for (const Finding& finding : report.judgement.findings) {
        if (!finding.id.empty()) findings[finding.id] += finding_text(finding) + "\n";
    }
    for (const Finding& remark : report.remarks)
        remarks[remark.id] += "against earlier runs, " + finding_text(remark) + "\n";
    for (const Record& record : report.latest.records) {
        const auto own = findings.extract(record.id);
        TestCase test = test_case_of(record, own ? own.mapped() : "");
        if (remarks.contains(record.id)) test.output += remarks.at(record.id);
        suites[one_line(record.name + "." + record.device.label)].push_back(std::move(test));
    }
    for (const auto& [id, text] : findings) suites["run"].push_back({id, 0, "error", text, text});
    for (const std::string& failure : run_failures(report.judgement))
        suites["run"].push_back({first_line(failure), 0, "error", failure, failure});
    for (const std::string& note : run_notes(report))
        suites["run"].push_back({note, 0, "skipped", note, note});
    for (const std::string& sentence : report.latest.info.unused_expectations) {
        suites["run"].push_back({sentence, 0, "skipped", sentence, sentence});
    }
    for (const std::string& id : report.latest.info.not_run) {
        suites["run"].push_back({id, 0, "skipped", "not run", "the run ended before its turn"});
    }
    const auto fails = [](const auto& suite) {
        return std::ranges::any_of(suite.second, [](const TestCase& test) {
            return test.problem == "failure" || test.problem == "error";
        });
    };
    if (report.judgement.exit_code != exit_ok && std::ranges::none_of(suites, fails))
        suites["run"].push_back({"the run", 0, "failure", report.verdict(), report.verdict()});
    return suites;
}

}  // namespace

std::string junit_report(const Report& report) {
    pugi::xml_document document;
    pugi::xml_node declaration = document.append_child(pugi::node_declaration);
    set_attribute(declaration, "version", "1.0");
    set_attribute(declaration, "encoding", "UTF-8");
    pugi::xml_node root = document.append_child("testsuites");
    set_attribute(root, "name", "clrunner");
    TestCounts all;
    for (const auto& [name, tests] : suites_of(report)) {
        pugi::xml_node suite = root.append_child("testsuite");
        set_attribute(suite, "name", name);
        TestCounts counts;
        for (const TestCase& test : tests) {
            all.add(test);
            counts.add(test);
            write_test_case(suite.append_child("testcase"), name, test);
        }
        counts.write_to(suite);
        // The schema of Jenkins's xUnit plugin has no such attribute for the root.
        suite.append_attribute("skipped") = counts.problems["skipped"];
        set_attribute(suite, "timestamp", report.latest.info.started.substr(0, 19));
        set_attribute(suite, "hostname", report.latest.info.host.name);
    }
    all.write_to(root);
    std::ostringstream xml;
    document.save(xml, "  ");
    return xml.str();
}

}  // namespace runner

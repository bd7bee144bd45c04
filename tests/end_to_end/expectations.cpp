#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(expectations, FakeSandbox)

struct Outcome {
    const char* act;
    const char* listed;
    int code;
    const char* word;   ///< In the table and in Markdown.
    const char* junit;  ///< The test case's child.
};

BOOST_AUTO_TEST_CASE(every_outcome_is_the_same_in_the_table_and_in_reports) {
    for (const auto& [act, listed, code, word, junit] :
         std::vector<Outcome>{{"wrong", "wrong", 0, "wrong", "skipped"},
                              {"abort", "[timeout, crashed]", 0, "crashed", "skipped"},
                              {"abort", "wrong", 1, "crashed", "error"},
                              {"pass", "wrong", 1, "unexpected pass", "failure"},
                              {"wrong_once", "", 1, "flaky", "failure"},
                              {"wrong_once", "flaky", 0, "flaky", ""},
                              {"wrong", "flaky", 0, "wrong", "skipped"},
                              {"abort", "[flaky, wrong]", 1, "crashed", "error"},
                              {"hang", "skip", 0, "skipped", "skipped"}}) {
        BOOST_TEST_CONTEXT(act << " listed as " << listed) {
            write("known.yaml",
                  *listed == '\0'
                      ? "# None.\n"
                      : fmt::format("- {{match: 'trouble/1/*', status: {}, reason: a <bug>}}\n",
                                    listed));
            write("c.yaml",
                  fmt::format("{{expectations: known.yaml, defaults: {{plugin: trouble, retries: "
                              "1}}, jobs: [{{params: {{act: {}}}}}, {{size: 2}}]}}",
                              act));
            const std::string table =
                expect(code, "rm -rf o; touch broken; runner c.yaml --out o --no-peak").out;
            const std::string markdown = expect(0, "runner report o --format markdown").out;
            BOOST_TEST(mentions(table, word));
            BOOST_TEST(mentions(markdown, word));
            BOOST_TEST(contains(markdown, fmt::format("**{}**:", word)) == (code == 1));
            BOOST_TEST(trimmed(expect(0,
                                      "runner report o --format junit | xmllint --xpath "
                                      "'name(//testcase/*[@message])' -")
                                   .out) == junit);
            expect(0,
                   "runner report o --format expectations >known.yaml; touch broken; runner c.yaml "
                   "--no-peak");
        }
    }
}

BOOST_AUTO_TEST_CASE(an_entry_that_a_report_writes_matches_only_its_own_id) {
    const std::string run =
        "runner --set plugin=trouble --set params.act=wrong --set expectations=known.yaml ";
    expect(1, "touch known.yaml; " + run + "--set 'name=a*[b]' --out o");
    expect(0, "runner report o --out known.yaml; " + run + "--set 'name=a*[b]'");
    expect(1, run + "--set name=axb");
}

BOOST_AUTO_TEST_CASE(each_retry_is_an_attempt) {
    expect(1,
           "touch broken; runner --set plugin=trouble --set 'params.act=[wrong_once, wrong]' --set "
           "retries=2 --out o");
    const Json lines = stored_lines("o");
    BOOST_TEST(column(lines, "/status") == "wrong passed wrong wrong wrong");
    BOOST_TEST(column(lines, "/attempt") == "1 2 1 2 3");
    BOOST_TEST(lines[1]["flaky"] == true);
}

BOOST_AUTO_TEST_CASE(the_first_match_counts_and_an_idle_entry_is_reported) {
    write("known.yaml",
          "- {match: '*/[12]/*', status: skip}\n- {match: 'trouble/2/*', status: wrong}\n- {match: "
          "'scan/*', status: wrong}\n");
    const std::string run =
        "runner --set plugin=trouble --set sizes=1..4 --set expectations=known.yaml ";
    const std::string out =
        expect(
            0,
            run +
                "--out o; runner report o --format markdown >m; runner report o --format junit >j")
            .out;
    for (const std::string& text : {out, read_file("m"), read_file("j")})
        BOOST_TEST(mentions(text, "known.yaml:2:3: ", "known.yaml:3:3: ", "matches no case"));
    BOOST_TEST(column(stored_lines("o"), "/status") == "skipped skipped passed");
    BOOST_TEST(!contains(expect(0, run + "--filter /4/").out, "matches no case"));
}

BOOST_AUTO_TEST_CASE(a_listed_skip_or_an_excluded_case_is_no_loss) {
    write("known.yaml", "");
    const std::string run =
        "runner --set plugin=trouble --set sizes=1..8 --set expectations=known.yaml --history h ";
    expect(0, run);
    write("known.yaml", "- {match: '*/1/*', status: skip}");
    BOOST_TEST(column(expect(0, run + "--exclude /2/ --exclude /8/ --json").json()["results"],
                      "/size") == "1 4");
}

BOOST_AUTO_TEST_CASE(a_fault_in_the_file_is_refused_with_its_place) {
    for (const auto& [text, message] :
         TextMap{{"- {match: a, status: passed}", "known.yaml:1:22: 'passed' is not a choice"},
                 {"- {match: a}", "needs 'match' and 'status'"},
                 {"- {match: a, status: [skip, wrong]}", "skip goes with no other"},
                 {"- {macth: a, status: skip}", "did you mean 'match'?"},
                 {"{match: a, status: skip}", "expected a list"}}) {
        write("known.yaml", text);
        BOOST_TEST(
            mentions(refusal("--set plugin=trouble --set expectations=known.yaml"), message));
    }
}

BOOST_AUTO_TEST_SUITE_END()

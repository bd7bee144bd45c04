// Tries features in pairs, and checks that all that tells a run's verdict tells the same one.
#include "support/checks.hpp"
#include "text/text.hpp"

#include <random>

using namespace test;

BOOST_FIXTURE_TEST_SUITE(agreement, FakeSandbox)

enum class Feature : std::uint8_t {
    shard,
    merge,
    resume,
    history,
    baseline,
    versus,
    tune,
    where,
    wrap
};
constexpr std::array feature_names{"shard",  "merge", "resume", "history", "baseline",
                                   "versus", "tune",  "where",  "wrap"};

struct Night {
    std::set<Feature> features;
    std::string fault;

    [[nodiscard]] bool has(Feature feature) const { return features.contains(feature); }

    [[nodiscard]] std::string config() const {
        std::string text =
            "defaults: {plugin: transmission, sizes: [400, 500, 600], iterations: 2}\njobs:\n";
        if (has(Feature::where))
            text = replaced(text, "iterations", "where: size != 500, iterations");
        text += "- {name: plain}\n";
        if (has(Feature::versus))
            text +=
                "- {name: pair, size: 9, params: {work_group_size: [16, 50]}, versus: "
                "params.work_group_size}\n";
        if (has(Feature::tune))
            text += "- {name: tuned, size: 400, tune: {params: {work_group_size: [8]}}}\n";
        return text;
    }

    /// Its last command gives the verdict, and leaves the run in `latest`.
    [[nodiscard]] std::string script() const {
        // The host's own copies are timed for real, and no noise of theirs reaches these
        // thresholds.
        std::string run = "runner c.yaml --no-peak --quiet --threshold 400 --versus-threshold 20";
        if (has(Feature::wrap)) run += " --wrap env";
        if (has(Feature::versus)) run += " --fail-slower";
        std::string text = "set +e; rm -rf h old s1 s2 latest\n";
        if (has(Feature::history)) text += (run += " --history h") + " >/dev/null\n";
        if (has(Feature::baseline)) {
            text += run + " --out old >/dev/null\n";
            run += " --baseline old";
        }
        text += fault + "\n";
        const auto into = [&](const std::string& folder, const std::string& options) {
            std::string command = run + options + (has(Feature::history) ? "" : " --out " + folder);
            if (!has(Feature::resume)) return command;
            return command + " --max-time 0.001ms >/dev/null\n" + command + " --resume";
        };
        if (has(Feature::merge))
            return text + into("s1", " --shard 1/2") + " >/dev/null\n" +
                   into("s2", " --shard 2/2") + " >/dev/null\nrunner merge s1 s2 --out latest";
        return text + into("latest", has(Feature::shard) ? " --shard 2/2" : "");
    }
};

void expect_agreement(const Sandbox& sandbox, const Night& night, std::optional<int> right_code) {
    write("c.yaml", night.config());
    const Ran ran = sandbox.sh(night.script());
    BOOST_TEST_REQUIRE(ran.code <= 1, ran.out << ran.err);
    if (right_code) BOOST_TEST(ran.code == *right_code, ran.out << ran.err);
    const bool failed = ran.code != 0;
    BOOST_TEST(contains(ran.out, "FAILED") == failed, ran.out);

    const std::string report =
        night.has(Feature::history) ? "runner report h" : "runner report latest";
    const std::string junit = sandbox.expect(0, report + " --format junit").out;
    BOOST_TEST((contains(junit, "<failure") || contains(junit, "<error")) == failed, junit);
    const std::string word = failed ? "FAILED: " : "OK: ";
    BOOST_TEST(mentions(sandbox.expect(0, report).out, R"("verdict":")" + word,
                        fmt::format(R"("exitCode":{})", ran.code)));
    BOOST_TEST(sandbox.expect(0, report + " --format md").out.starts_with("## clrunner: " + word));
    if (night.has(Feature::history)) sandbox.expect(ran.code, "runner history h");
}

BOOST_AUTO_TEST_CASE(the_exit_code_the_terminal_and_the_reports_agree) {
    std::mt19937 random{1};
    for (std::size_t first = 0; first < feature_names.size(); ++first) {
        for (std::size_t second = first + 1; second < feature_names.size(); ++second) {
            Night night{{static_cast<Feature>(first), static_cast<Feature>(second)}, ""};
            // A history is of whole runs, and picks its own baselines.
            if (night.has(Feature::history) &&
                (night.has(Feature::shard) || night.has(Feature::merge) ||
                 night.has(Feature::baseline)))
                continue;
            const bool sees_slowness = night.has(Feature::history) ||
                                       night.has(Feature::baseline) || night.has(Feature::versus);
            const std::vector<std::pair<std::string, int>> faults{
                {"export FAKE_KERNEL_NS=700000 FAKE_SLOW_GROUP=50", sees_slowness ? 1 : 0},
                {"export FAKE_FAULT=short_copy", 1},
                {"", 0}};
            for (const std::size_t pick : {std::size_t{0}, 1 + random() % 2}) {
                night.fault = faults[pick].first;
                BOOST_TEST_CONTEXT(feature_names[first] << " with " << feature_names[second] << ": "
                                                        << night.fault) {
                    // A lone shard need not have the case that is at fault.
                    const bool is_sure = !night.has(Feature::shard) || night.has(Feature::merge) ||
                                         faults[pick].second == 0;
                    expect_agreement(*this, night,
                                     is_sure ? std::optional{faults[pick].second} : std::nullopt);
                }
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_run_that_may_stop_early_fails_no_report) {
    expect(0,
           "runner --set plugin=trouble --set sizes=1..16 --set params.act=nap --set iterations=1 "
           "--no-peak --max-time 0.7s --out o");
    BOOST_TEST(mentions(expect(0, "runner report o --format junit").out,
                        R"(failures="0" errors="0")", "not run"));
}

BOOST_AUTO_TEST_SUITE_END()

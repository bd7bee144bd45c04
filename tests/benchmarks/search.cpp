// Replays the runner's search on recorded spaces: CSV files with a column for each parameter, and
// then one for the time, which is empty where the configuration failed.
#include "search/search.hpp"

#include <CLI/CLI.hpp>
#include <boost/tokenizer.hpp>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "system/host.hpp"
#include "text/refusal.hpp"
#include "text/text.hpp"

namespace {

using namespace runner;

struct Recorded {
    Space space;
    std::vector<std::optional<double>> times;
    double best = HUGE_VAL;
};

double number_or_nan(const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    return *end == '\0' ? value : NAN;
}

Recorded read_space(const std::string& path) {
    Recorded recorded;
    std::vector<std::map<std::string, std::uint32_t>> positions;
    for (const std::string& line : split(read_file(path), "\r\n")) {
        const boost::tokenizer<boost::escaped_list_separator<char>> tokens{line};
        const std::vector<std::string> cells{tokens.begin(), tokens.end()};
        if (cells.size() < 2 || (!positions.empty() && cells.size() != positions.size() + 1))
            throw Refusal{"{}: '{}' is not parameters and a time", path, line};
        if (positions.empty()) {
            positions.resize(cells.size() - 1);
            recorded.space.axes.resize(positions.size());
            continue;
        }
        Configuration& configuration = recorded.space.configurations.emplace_back();
        for (std::size_t axis = 0; axis < positions.size(); ++axis) {
            const auto [entry, fresh] =
                positions[axis].try_emplace(cells[axis], positions[axis].size());
            if (fresh) recorded.space.axes[axis].push_back(number_or_nan(cells[axis]));
            configuration.push_back(entry->second);
        }
        const bool failed = trimmed(cells.back()).empty();
        recorded.times.push_back(failed ? std::nullopt
                                        : std::optional{number_or_nan(trimmed(cells.back()))});
        if (!(recorded.times.back().value_or(1) > 0))
            throw Refusal{"{}: '{}' is not a time", path, cells.back()};
        recorded.best = std::min(recorded.best, recorded.times.back().value_or(HUGE_VAL));
    }
    if (std::isinf(recorded.best)) throw Refusal{"{} has no time", path};
    return recorded;
}

struct Replay {
    std::uint64_t budget = 100;
    std::uint64_t seeds = 20;
    std::uint64_t ahead = 0;
    double slowest_proposal_s = 0;

    double score(const Recorded& recorded, std::uint64_t seed) {
        Search search{recorded.space, budget, seed};
        std::vector<std::size_t> proposed;
        double found = HUGE_VAL;
        for (std::size_t done = 0;; ++done) {
            while (proposed.size() <= done + ahead) {
                const auto start = Clock::now();
                const std::optional<std::size_t> next = search.propose();
                slowest_proposal_s = std::max(slowest_proposal_s, seconds_since(start));
                if (!next) break;
                proposed.push_back(*next);
            }
            if (done == proposed.size()) return recorded.best / found;
            search.report(recorded.times[proposed[done]]);
            found = std::min(found, recorded.times[proposed[done]].value_or(HUGE_VAL));
        }
    }
};

int replay_spaces(int count, char** arguments) {
    CLI::App app{"Scores the search: the best possible time over the best that it finds."};
    Replay replay;
    std::vector<std::string> files;
    app.add_option("SPACE", files, "CSV files")->required();
    app.add_option("--budget", replay.budget, "Trials (100)")->check(CLI::PositiveNumber);
    app.add_option("--seeds", replay.seeds, "Searches of each space (20)")
        ->check(CLI::PositiveNumber);
    app.add_option("--ahead", replay.ahead,
                   "Proposals made before a result is in, as on a GPU (0)");
    const CLI::Option* json = app.add_flag("--json");
    CLI11_PARSE(app, count, arguments);

    nlohmann::json spaces;
    double total = 0;
    for (const std::string& file : files) {
        const Recorded recorded = read_space(file);
        double score = 0;
        for (std::uint64_t seed = 1; seed <= replay.seeds; ++seed)
            score += replay.score(recorded, seed) / static_cast<double>(replay.seeds);
        spaces[fs::path{file}.stem().string()] = score;
        total += score / static_cast<double>(files.size());
        if (!*json) fmt::print("{:.3f}  {}\n", score, file);
    }
    const double proposal_ms = 1000 * replay.slowest_proposal_s;
    std::cout << (*json ? nlohmann::json{{"score", total},
                                         {"spaces", spaces},
                                         {"slowest_proposal_ms", proposal_ms}}
                              .dump()
                        : fmt::format("{:.3f}  in all; the slowest proposal took {:.1f} ms", total,
                                      proposal_ms))
              << '\n';
    return 0;
}

}  // namespace

int main(int count, char** arguments) {
    try {
        return replay_spaces(count, arguments);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}

#include "report/history_text.hpp"

#include "compare/series.hpp"
#include "stats/summary.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <algorithm>
#include <set>

namespace runner {
namespace {

/// JSON has all of them.
constexpr std::size_t longest_list = 20;

std::string some_lines(const std::vector<std::string>& lines, std::size_t indent) {
    std::string text;
    for (std::size_t i = 0; i < std::min(lines.size(), longest_list); ++i)
        text += wrapped(one_line(lines[i]), indent, 2);
    return lines.size() > longest_list
               ? text + wrapped(fmt::format("and {} more", lines.size() - longest_list), indent)
               : text;
}

std::string section(const std::string& title, const std::string& body, const Style& style) {
    return body.empty() ? "" : style.strong(title + ":") + "\n" + body + "\n";
}

std::string trouble_lines(const Standing& standing, const std::vector<Trouble>& troubles) {
    std::vector<std::string> lines;
    lines.reserve(troubles.size());
    for (const Trouble& trouble : troubles) {
        const std::string what = trouble.phase.empty()
                                     ? trouble.state
                                     : fmt::format("{} {:.2f}x", trouble.phase, trouble.ratio);
        lines.push_back(
            fmt::format("{}  {} since {}", trouble.id, what, standing.nights[trouble.since].name));
    }
    return some_lines(lines, 2);
}

/// Steps of one night, device and direction.
std::string moved_together(const Standing& standing, const std::vector<const LastingStep*>& steps) {
    const LastingStep& first = *steps.front();
    std::set<std::string> ids;
    std::set<std::string> changed;
    bool has_clock = false;
    std::vector<double> ratios;
    std::vector<std::string> lines;
    for (const LastingStep* step : steps) {
        ids.insert(step->id);
        for (const std::string& change : step->changed) {
            // Each case has read its own clock.
            if (!change.starts_with("clock ") || !std::exchange(has_clock, true))
                changed.insert(change);
        }
        ratios.push_back(step->ratio);
        lines.push_back(fmt::format("{:.2f}x  {}  {}{}{}", step->ratio, step->phase, step->id,
                                    step->creep ? ", little by little" : "",
                                    step->accepted && step->ratio > 1 ? " (accepted)" : ""));
    }
    const std::size_t all = standing.cases_on.at(first.device);
    const bool whole = all >= fewest_peers && 4 * ids.size() >= 3 * all;
    const std::string heading = fmt::format(
        "{}  {} of {} on {} {} {:.2f}x{}", standing.nights[first.night].name, ids.size(),
        counted(all, "case"), first.device, first.ratio > 1 ? "slower" : "faster", median(ratios),
        whole ? ": the machine as a whole" : "");
    std::vector<std::string> causes;
    causes.reserve(changed.size());
    for (const std::string& change : changed) causes.push_back("changed: " + change);
    if (causes.empty()) causes.emplace_back("nothing that is recorded changed");
    return wrapped(one_line(heading), 2, 2) + some_lines(causes, 4) + some_lines(lines, 4);
}

Json troubles_json(const Standing& standing, const std::vector<Trouble>& troubles) {
    Json list = Json::array();
    for (const Trouble& trouble : troubles) {
        list.push_back({{"id", trouble.id},
                        {"state", trouble.state},
                        {"since", standing.nights[trouble.since].name}});
        if (!trouble.phase.empty())
            list.back().update({{"phase", trouble.phase}, {"ratio", trouble.ratio}});
    }
    return list;
}

}  // namespace

std::string troubles_text(const Standing& standing, const std::string& folder, const Style& style) {
    std::string text = trouble_lines(standing, standing.troubles);
    if (!text.empty())
        text += "  If that is meant: runner accept " + one_line(shell_word(folder)) +
                " [--filter TEXT] [--note TEXT]\n";
    return section("not as accepted", text, style) +
           section("slower of late, but not yet a step",
                   trouble_lines(standing, standing.unconfirmed), style);
}

std::string history_text(const Standing& standing, const std::string& folder, const Style& style) {
    const std::string troubles = trouble_summary(standing);
    const std::string span = fmt::format("{} over {}", counted(standing.cases, "case"),
                                         counted(standing.nights.size(), "run"));
    const std::string verdict =
        troubles.empty()
            ? style.good(wrapped("OK: " + span + ", and none stands worse than accepted"))
            : style.bad(wrapped("FAILED: " + troubles + ", of " + span));

    std::map<std::tuple<std::size_t, std::string, bool>, std::vector<const LastingStep*>> groups;
    for (const LastingStep& step : standing.steps)
        groups[{step.night, step.device, step.ratio > 1}].push_back(&step);
    std::string steps;
    for (const auto& [key, group] : groups) steps += moved_together(standing, group);
    std::vector<std::string> odd;
    odd.reserve(standing.odd_nights.size());
    for (const OddNight& night : standing.odd_nights) {
        odd.push_back(fmt::format("{}  {} {:.2f}x", standing.nights[night.night].name, night.device,
                                  night.ratio));
    }
    std::vector<std::string> notes;
    notes.reserve(standing.acceptances.size());
    for (const Acceptance& given : standing.acceptances) {
        notes.push_back(fmt::format("{}  {}  {}", given.run,
                                    counted(given.levels_ns.size(), "case"), given.note));
    }
    // The latest first, since a long list is cut.
    std::ranges::reverse(odd);
    std::ranges::reverse(notes);
    return verdict + "\n" + troubles_text(standing, folder, style) +
           section("lasting steps", steps, style) +
           section("runs in which the whole machine was off", some_lines(odd, 2), style) +
           section("accepted", some_lines(notes, 2), style);
}

Json history_json(const Standing& standing) {
    Json json{{"ok", standing.troubles.empty()},
              {"runs", standing.nights.size()},
              {"cases", standing.cases},
              {"troubles", troubles_json(standing, standing.troubles)},
              {"unconfirmed", troubles_json(standing, standing.unconfirmed)},
              {"steps", Json::array()},
              {"odd_runs", Json::array()},
              {"accepted", Json::array()}};
    for (const LastingStep& step : standing.steps) {
        json["steps"].push_back({{"id", step.id},
                                 {"phase", step.phase},
                                 {"run", standing.nights[step.night].name},
                                 {"ratio", step.ratio},
                                 {"changed", step.changed},
                                 {"creep", step.creep},
                                 {"accepted", step.accepted}});
    }
    for (const OddNight& odd : standing.odd_nights) {
        json["odd_runs"].push_back({{"run", standing.nights[odd.night].name},
                                    {"device", odd.device},
                                    {"ratio", odd.ratio}});
    }
    for (const Acceptance& given : standing.acceptances) {
        json["accepted"].push_back({{"at", given.at},
                                    {"run", given.run},
                                    {"cases", given.levels_ns.size()},
                                    {"note", given.note}});
    }
    return json;
}

}  // namespace runner

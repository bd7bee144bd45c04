#include "capture/launch_list.hpp"

#include <algorithm>

#include "text/text.hpp"
#include "text/units.hpp"

#include <fnmatch.h>

namespace runner {
namespace {

struct Stretch {
    SeenLaunch launch;
    std::uint64_t first = 0;
    std::uint64_t last = 0;
    std::uint64_t count = 0;
};

std::string numbers_text(std::uint64_t first, std::uint64_t last) {
    return first == last ? std::to_string(first) : fmt::format("{}..{}", first, last);
}

std::string launches_text(std::uint64_t first, std::uint64_t last) {
    return (first == last ? "launch " : "launches ") + numbers_text(first, last);
}

/// "" if the recording goes on to the last launch that was asked for.
std::string missing_end(const Recording& recording, const LaunchChoice& choice) {
    const auto [first, end] = choice.launches.value_or(std::pair{1, UINT64_MAX});
    std::uint64_t last = first - 1;
    for (const LeftOut& one : recording.left_out) last = std::max(last, one.number);
    for (const RecordedCommand& command : recording.commands) last = std::max(last, command.number);
    const auto chosen = std::ranges::count_if(recording.seen, [&](const SeenLaunch& one) {
        return is_chosen(one.kernel, choice.kernels);
    });
    const std::uint64_t wanted = std::min(
        choice.kernels.empty() ? recording.launches : static_cast<std::uint64_t>(chosen), end);
    if (last >= wanted) return "";
    std::string why = recording.stopped;
    if (why.empty()) {
        why = !choice.launches && last == watch::usual_launches
                  ? fmt::format("the limit is {} launches", last)
                  : "the program ended before they were seen to run";
    }
    return fmt::format("Left out {}: {}.{}", launches_text(last + 1, wanted), why,
                       choice.launches ? "" : " With --launches there is no limit.");
}

std::vector<Stretch> by_kernel(const std::vector<Stretch>& stretches) {
    std::vector<Stretch> kernels;
    for (const Stretch& stretch : stretches) {
        const auto known = std::ranges::find(kernels, stretch.launch.kernel,
                                             [](const Stretch& one) { return one.launch.kernel; });
        if (known == kernels.end()) {
            kernels.push_back(stretch);
            continue;
        }
        known->last = stretch.last;
        known->count += stretch.count;
        if (known->launch != stretch.launch)
            known->launch = {stretch.launch.kernel, "varies", "varies"};
    }
    return kernels;
}

}  // namespace

bool is_chosen(const std::string& kernel, const std::vector<std::string>& globs) {
    return globs.empty() || std::ranges::any_of(globs, [&](const std::string& glob) {
               return fnmatch(glob.c_str(), kernel.c_str(), 0) == 0;
           });
}

std::string launch_list(const Recording& recording, const std::vector<std::string>& globs,
                        std::size_t most_lines) {
    std::vector<Stretch> stretches;
    std::uint64_t number = 0;
    std::size_t widest = 6;
    for (const SeenLaunch& launch : recording.seen) {
        if (!is_chosen(launch.kernel, globs)) continue;
        ++number;
        if (stretches.empty() || stretches.back().launch != launch)
            stretches.push_back({launch, number});
        stretches.back().last = number;
        ++stretches.back().count;
        widest = std::max(widest, launch.kernel.size());
    }
    if (stretches.size() > most_lines) stretches = by_kernel(stretches);
    const auto row = [widest](const auto&... cells) {
        return fmt::format("  {1:<14} {2:>6}  {3:<{0}}  {4:<16} {5}\n", widest, cells...);
    };
    std::string text = row("launches", "count", "kernel", "global", "local");
    for (const auto& [launch, first, last, count] : stretches) {
        text += row(numbers_text(first, last), count, one_line(launch.kernel),
                    replaced(launch.global, " ", "x"),
                    launch.local.empty() ? "any" : replaced(launch.local, " ", "x"));
    }
    if (recording.launches > recording.seen.size())
        text += fmt::format("  and {} more, which are not listed\n",
                            recording.launches - recording.seen.size());
    return text;
}

std::vector<std::string> left_out_sentences(const Recording& recording) {
    std::map<std::pair<std::string, std::string>, std::vector<std::uint64_t>> numbers;
    for (const LeftOut& one : recording.left_out)
        numbers[{one.what, one.why}].push_back(one.number);
    std::vector<std::string> sentences;
    for (const auto& [cause, all] : numbers) {
        const auto [first, last] = std::ranges::minmax(all);
        const std::string subject =
            last - first + 1 == all.size()
                ? launches_text(first, last)
                : fmt::format("{} of the {}", all.size(), launches_text(first, last));
        sentences.push_back(
            first == 0 ? fmt::format("{} of {}: {}", counted(all.size(), "call"),
                                     one_line(cause.first), cause.second)
                       : fmt::format("{} ({}): {}", subject, one_line(cause.first), cause.second));
    }
    return sentences;
}

std::vector<std::string> omissions(const Recording& recording, const LaunchChoice& choice) {
    std::vector<std::string> notes;
    for (const std::string& sentence : left_out_sentences(recording))
        notes.push_back("Left out " + sentence + ".");
    if (std::string end = missing_end(recording, choice); !end.empty())
        notes.push_back(std::move(end));
    if (recording.is_unfinished)
        notes.emplace_back(
            "The last step was not seen to end, so nothing is expected of its buffers.");
    if (const auto found =
            std::ranges::count(recording.commands, watch::Way::found, &RecordedCommand::way);
        found > 0) {
        notes.push_back(
            fmt::format("{} in for changes that were made in other ways, as through a mapped image "
                        "or by launches that were not taken.",
                        counted(static_cast<std::uint64_t>(found), "write") +
                            (found == 1 ? " stands" : " stand")));
    }
    for (const auto& [number, program] : recording.programs) {
        if (!trimmed(program.link_options).empty())
            notes.push_back(fmt::format("Left out the linker's options: {}", program.link_options));
    }
    return notes;
}

}  // namespace runner

#include "capture/launch_list.hpp"

#include <algorithm>

#include "text/text.hpp"
#include "text/units.hpp"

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

std::string launch_list(const Recording& recording, const std::string& kernel,
                        std::size_t most_lines) {
    std::vector<Stretch> stretches;
    std::uint64_t number = 0;
    std::size_t widest = 6;
    for (const SeenLaunch& launch : recording.seen) {
        if (!kernel.empty() && launch.kernel != kernel) continue;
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
            first == 0 ? fmt::format("{}: {}", cause.first, cause.second)
                       : fmt::format("{} ({}): {}", subject, one_line(cause.first), cause.second));
    }
    return sentences;
}

std::string launches_text(std::uint64_t first, std::uint64_t last) {
    return (first == last ? "launch " : "launches ") + numbers_text(first, last);
}

}  // namespace runner

#include "capture/step_folding.hpp"

#include "capture/folding.hpp"
#include "text/text.hpp"

#include <charconv>

namespace runner {
namespace {

std::vector<Written*> formulas_to_change(StepSpec& step) {
    std::vector<Written*> all;
    // They belong to `step`, which is not const.
    for (const Written* formula : formulas_of(step))
        all.push_back(const_cast<Written*>(formula));  // NOLINT
    return all;
}

std::optional<std::int64_t> integer_in(const std::string& text) {
    std::int64_t value = 0;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return std::to_string(value) == text ? std::optional{value} : std::nullopt;
}

/// Each step becomes a number for all in it but its formulas, and a line for each of those.
std::vector<StepText> as_lines(const std::vector<StepSpec>& steps) {
    std::vector<StepSpec> shapes;
    std::vector<StepText> lines;
    for (StepSpec shape : steps) {
        StepText& line = lines.emplace_back();
        for (Written* formula : formulas_to_change(shape)) {
            const std::string text = std::exchange(formula->text, "");
            const std::optional<std::int64_t> integer = integer_in(text);
            (integer ? line << *integer : line << text) << "\n";
        }
        // A step that was last seen further back than any loop reaches may as well be a new one.
        constexpr std::size_t furthest = 1024;
        const auto recent = std::span{shapes}.last(std::min(shapes.size(), furthest));
        const auto same = std::ranges::find(recent, shape);
        const std::size_t number = shapes.size() - static_cast<std::size_t>(recent.end() - same);
        if (number == shapes.size()) shapes.push_back(std::move(shape));
        line << std::to_string(number);
    }
    return lines;
}

std::vector<StepSpec> as_steps(const std::vector<Folded>& folded,
                               const std::vector<StepSpec>& steps) {
    std::vector<StepSpec> made;
    for (const Folded& one : folded) {
        if (one.passes > 0) {
            made.push_back({step::Loop{
                {one.variable}, {std::to_string(one.passes)}, {}, as_steps(one.body, steps)}});
            continue;
        }
        const std::vector<std::string> texts = split(one.line, "\n");
        auto text = texts.begin();
        for (Written* formula : formulas_to_change(made.emplace_back(steps[one.origin])))
            formula->text = *text++;
    }
    return made;
}

}  // namespace

std::vector<StepSpec> folded_into_loops(const std::vector<StepSpec>& steps) {
    return as_steps(fold(as_lines(steps), std::identity{}), steps);
}

}  // namespace runner

#include "config/conditions.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace runner {
namespace {

Scope scope_of(const Case& test_case) {
    return {test_case.size, test_case.job->plugin->with_defaults(test_case.params), {}, {}};
}

}  // namespace

double as_number(const Value& value) {
    if (const auto* whole = std::get_if<std::int64_t>(&value)) return static_cast<double>(*whole);
    return std::holds_alternative<double>(value) ? std::get<double>(value) : NAN;
}

bool meets(const std::vector<Written>& conditions, const Case& test_case) {
    if (conditions.empty()) return true;
    const Scope scope = scope_of(test_case);
    // All are worked out, so that a fault in any shows.
    return std::ranges::count_if(conditions, [&](const Written& condition) {
               return Expression{condition, scope}().value == 0;
           }) == 0;
}

Enumerated for_each_configuration(
    const Case& test_case, const std::function<bool(const std::vector<std::uint32_t>&)>& keep) {
    const std::vector<TunedAxis>& axes = test_case.job->tune->axes;
    const Scope scope = scope_of(test_case);
    Enumerated count;
    std::vector<std::string> names;
    for (const TunedAxis& axis : axes) {
        if (axis.setting == nullptr) names.push_back(axis.name);
        count.combinations *= static_cast<double>(axis.values.size());
    }
    std::vector<Expression> conditions;
    for (const Written& written : test_case.job->tune->where) {
        for (const std::size_t used :
             conditions.emplace_back(written, scope, names).variables_used()) {
            const auto text = std::ranges::find_if(
                axes[used].values, [](const Value& value) { return std::isnan(as_number(value)); });
            if (text != axes[used].values.end())
                written.refuse("the param {} can be the text '{}', and a condition takes numbers",
                               names[used], to_text(*text));
        }
    }

    const bool sampled = count.combinations > most_combinations;
    std::mt19937_64 random{test_case.job->settings.count("seed")};
    std::vector<std::uint32_t> positions(axes.size());
    std::vector<double> values(axes.size());
    while (static_cast<double>(count.visited) <
           std::min<double>(count.combinations, most_combinations)) {
        std::uint64_t rest = count.visited++;
        for (std::size_t axis = axes.size(); axis-- > 0;) {
            const std::uint64_t length = axes[axis].values.size();
            positions[axis] = static_cast<std::uint32_t>((sampled ? random() : rest) % length);
            rest /= length;
            values[axis] = as_number(axes[axis].values[positions[axis]]);
        }
        const bool valid = std::ranges::all_of(
            conditions, [&](Expression& condition) { return condition({values}).value != 0; });
        if (valid && !keep(positions)) break;
    }
    return count;
}

}  // namespace runner

#include "config/draft.hpp"

#include "described/arguments.hpp"
#include "json/json.hpp"
#include "model/settings.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <set>

namespace runner {
namespace {

constexpr std::uint64_t usual_group = 64;

bool is_integer(const KernelParameter& parameter) {
    const auto type = element_type_named(parameter.type);
    return parameter.passing == Passing::value && type && !type->is_float() && type->lanes == 1 &&
           type->scalar_bytes() >= 4;
}

/// The parameter that most likely counts the elements; null if none does.
const KernelParameter* count_of(const Signature& signature) {
    const std::set<std::string> names{"n",      "size",     "count",       "len",
                                      "length", "num",      "numelements", "num_elements",
                                      "nelem",  "elements", "total"};
    std::vector<const KernelParameter*> integers;
    for (const KernelParameter& parameter : signature.parameters) {
        if (!is_integer(parameter)) continue;
        if (names.contains(lower_case(parameter.name))) return &parameter;
        integers.push_back(&parameter);
    }
    return integers.size() == 1 ? integers.front() : nullptr;
}

class Draft {
public:
    explicit Draft(const TextMap& guessed_defines) {
        for (const auto& [name, value] : guessed_defines) {
            defines_.push_back(name + ": " +
                               declare(params_, name, value + "  # a guess: the source needs it"));
        }
    }

    void add(const Signature& signature) {
        steps_ += "    # " + one_line(signature_text(signature)) + "\n";
        if (std::ranges::count(signature.parameters, Passing::other, &KernelParameter::passing) >
            0) {
            steps_ += "    # Left out: images and samplers need a plugin.\n";
            return;
        }
        std::vector<std::uint64_t> group = signature.required_group;
        while (group.size() > 1 && group.back() == 1) group.pop_back();
        if (group.empty() &&
            std::ranges::count(signature.parameters, Passing::local, &KernelParameter::passing) > 0)
            group = {usual_group};
        std::uint64_t items = 1;
        std::vector<std::string> local;
        for (const std::uint64_t side : group) {
            items *= side;
            local.push_back(std::to_string(side));
        }
        std::vector<std::string> arguments;
        arguments.reserve(signature.parameters.size());
        const KernelParameter* count = count_of(signature);
        for (const KernelParameter& parameter : signature.parameters) {
            arguments.push_back(&parameter == count ? "size" : argument_for(parameter, items));
        }
        const std::string extents =
            local.size() > 1 ? fmt::format("global: [{0}], local: [{0}]", joined(local))
                             : "global: size" + (local.empty() ? "" : ", local: " + local.front());
        steps_ += fmt::format("    - {{launch: {}, args: [{}], {}}}\n", signature.kernel,
                              joined(arguments), extents);
        has_launch_ = true;
    }

    [[nodiscard]] std::string text(const std::string& source) const {
        if (!has_launch_)
            throw Refusal{"{} has no kernel that a config could run{}", source,
                          steps_.empty() ? "" : ": images and samplers need a plugin"};
        std::string text =
            "# Made from the kernels' signatures: every count, value and extent here is a guess.\n"
            "sizes: 2^16  # a list, or a range such as 2^16..2^24, gives a case for each\n"
            "verify: none  # remove this line once a buffer has an `expect`\n";
        if (!params_.empty()) text += "params:\n";
        for (const auto& [name, value] : params_) text += fmt::format("  {}: {}\n", name, value);
        text += "workload:\n  source: " + json_text(source) + "\n";
        if (!defines_.empty()) text += "  defines: {" + joined(defines_) + "}\n";
        if (!buffers_.empty()) {
            text +=
                "  buffers:\n"
                "    # Add what each result should be, as in: expect: \"2 * x[i]\", ulps: 1\n"
                "    # Drop the `init` of a buffer that is only written, so that gaps in it "
                "show.\n";
        }
        for (const auto& [name, value] : buffers_) text += fmt::format("    {}: {}\n", name, value);
        return text + "  steps:\n" + steps_ +
               "  # work: {bytes: 12 * size, items: size, unit: FLOP}  # for rates in the table\n";
    }

private:
    using Section = std::vector<std::pair<std::string, std::string>>;

    /// Kernels share a name where they agree on what it is. Returns the name that it got.
    std::string declare(Section& section, std::string name, const std::string& value) {
        const std::set<std::string> reserved{"size", "i", "null", "not", "and", "or", "inf", "nan"};
        if (!is_identifier(name)) name = fmt::format("arg{}", taken_.size() + 1);
        for (;; name += '_') {
            if (std::ranges::count(section, std::pair{name, value}) > 0) return name;
            const Setting* row = find_setting(name);
            if (reserved.contains(lower_case(name)) || (row != nullptr && row->has(trait::axis)))
                continue;
            if (taken_.insert(name).second) break;
        }
        section.emplace_back(name, value);
        return name;
    }

    std::string argument_for(const KernelParameter& parameter, std::uint64_t group_items) {
        const std::optional<ElementType> type = element_type_named(parameter.type);
        const std::uint64_t bytes =
            type ? type->bytes() : std::max<std::uint64_t>(parameter.bytes, 1);
        if (parameter.passing == Passing::local)
            return fmt::format("{{local: {} * {}}}", group_items, bytes);
        if (parameter.passing == Passing::buffer) {
            if (!type)
                return declare(buffers_, parameter.name,
                               fmt::format("{{type: uchar, count: {} * size, init: 0}}  # of {}",
                                           bytes, one_line(parameter.written)));
            // Small integers, since they may be indices.
            return declare(buffers_, parameter.name,
                           fmt::format("{{type: {}, count: size, init: {}}}", type->name(),
                                       type->is_float() ? "random" : "{random: [1, 99]}"));
        }
        if (!type && parameter.bytes > 0)
            return fmt::format("{{bytes: \"{}\"}}", std::string(2 * bytes, '0'));
        if (!type)
            return "{float: " +
                   declare(params_, parameter.name, "1  # its type could not be told") + "}";
        if (type->lanes > 1)
            return fmt::format("{{{}: [{}]}}", type->name(),
                               joined(std::vector<std::string>(type->lanes, "1")));
        return declare(params_, parameter.name, type->is_float() ? "1.5" : "1");
    }

    Section params_;
    Section buffers_;
    std::vector<std::string> defines_;
    std::set<std::string> taken_;
    std::string steps_;
    bool has_launch_ = false;
};

}  // namespace

std::string draft_config(const std::string& source, const KernelFile& file) {
    Draft draft{file.guessed_defines};
    for (const Signature& signature : file.signatures) draft.add(signature);
    return draft.text(source);
}

}  // namespace runner

#include "config/kernel_habits.hpp"

#include "described/element_type.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

/// Stands for `size` where indices are worked out.
constexpr std::int64_t trial_size = 1000;
constexpr std::string_view group_functions = "get_local_id get_local_size";

bool is_one_of(const std::string& word, std::string_view list) {
    return std::ranges::count(split(list, " "), word) > 0;
}

bool has_any_of(CodeSpan words, const std::set<std::string>& names) {
    return std::ranges::any_of(words, [&](const auto& word) { return names.contains(word); });
}

bool casts_to(CodeSpan words, std::string_view types) {
    for (std::size_t at = 1; at < words.size(); ++at) {
        if (words[at] == "*" && word_at(words, at + 1) == ")" && is_one_of(words[at - 1], types))
            return true;
    }
    return false;
}

/// Which dimension a macro's name gives the group's side in.
std::optional<std::size_t> group_side_named(const std::string& name) {
    const bool of_group = has_name_part(name, "block group workgroup wg local threads");
    const bool is_size = has_name_part(name, "size dim threads x y z");
    if (!(of_group && is_size) && !has_name_part(name, "blocksize lws wgs")) return std::nullopt;
    if (has_name_part(name, "sub mem memory tile")) return std::nullopt;
    if (has_name_part(name, "y")) return 1;
    return has_name_part(name, "z") ? 2 : 0;
}

}  // namespace

KernelHabits::KernelHabits(const KernelText& text, const Signature& signature)
    : text_{&text},
      signature_{&signature},
      body_{text.body(signature.kernel)},
      reached_{text.reached_from(signature.kernel)} {
    for (std::size_t dimension = 1; dimension < 3; ++dimension) {
        const bool required =
            dimension < signature.required_group.size() && signature.required_group[dimension] > 1;
        if (required || asks("get_global_id get_group_id get_local_id", dimension))
            dimensions_ = dimension + 1;
    }
}

bool KernelHabits::asks(std::string_view functions, std::size_t dimension) const {
    for (std::size_t at = 0; at < reached_.size(); ++at) {
        if (reached_[at].starts_with("get_") && is_one_of(reached_[at], functions) &&
            text_->constant(bracketed(reached_, at + 1)) == static_cast<std::int64_t>(dimension))
            return true;
    }
    return false;
}

std::optional<KernelHabits::Side> KernelHabits::side_by_macro(std::size_t dimension) const {
    constexpr std::int64_t widest = 256;
    for (const std::string& word : reached_) {
        if (text_->macro(word) == nullptr || group_side_named(word) != dimension) continue;
        const std::int64_t items = text_->constant({&word, 1}).value_or(0);
        if (items > 0 && items <= widest) return Side{static_cast<std::uint64_t>(items), word};
    }
    return std::nullopt;
}

std::vector<KernelHabits::Side> KernelHabits::group(std::uint64_t usual) const {
    constexpr std::uint64_t most_items = 256;
    constexpr std::uint64_t square_side = 16;
    std::vector<Side> sides(dimensions_);
    if (signature_->required_group.size() >= dimensions_) {
        for (std::size_t at = 0; at < dimensions_; ++at)
            sides[at].items = signature_->required_group[at];
        return sides;
    }
    const bool shares =
        std::ranges::count(signature_->parameters, Passing::local, &KernelParameter::passing) > 0;
    if (!shares && !has_any_of(reached_, {"get_local_id", "get_local_size", "get_group_id",
                                          "get_sub_group_id", "get_sub_group_local_id"}))
        return {};
    const bool is_row = !asks(group_functions, 1) && !asks(group_functions, 2);
    std::uint64_t items = 1;
    for (std::size_t at = 0; at < dimensions_; ++at) {
        if (at > 0 && !asks(group_functions, at)) continue;
        const Side side = side_by_macro(at).value_or(Side{is_row ? usual : square_side});
        sides[at] = items * side.items <= most_items ? side : Side{most_items / items};
        items *= sides[at].items;
    }
    return sides;
}

bool KernelHabits::bounds_an_id(const std::string& name) const {
    const std::set<std::string> functions{"get_global_id", "get_group_id"};
    std::set<std::string> ids;
    for (std::size_t at = 0; at < body_.size(); ++at) {
        if (word_at(body_, at + 1) == "=" && has_any_of(clause_from(body_, at + 2), functions))
            ids.insert(body_[at]);
        if (body_[at] != name || !is_one_of(word_at(body_, at - 1), "< >=")) continue;
        if (ids.contains(word_at(body_, at - 2)) || functions.contains(word_at(body_, at - 5)))
            return true;
    }
    return false;
}

IntegerRole KernelHabits::role(const std::string& name) const {
    if (lower_case(name).find("offset") != std::string::npos ||
        has_name_part(name, "off offs ofs start begin first base origin skip pad padding"))
        return IntegerRole::offset;
    if (bounds_an_id(name)) return IntegerRole::count;
    const bool is_stride = has_name_part(name, "stride strides step pitch ld lda ldb ldc inc incx");
    if ((is_stride || has_name_part(name, "nb bytes")) && casts_to(reached_, "char uchar"))
        return IntegerRole::byte_stride;
    if (is_stride) return IntegerRole::stride;
    if (has_name_part(name, "nb bytes") && casts_to(reached_, "float float4 half half4 int"))
        return IntegerRole::byte_stride;
    if (has_name_part(name, "kernel filter window block tile group local per"))
        return IntegerRole::other;
    const bool counts = has_name_part(name,
                                      "n ne size count len length num numel nelem numelements "
                                      "elements total width height depth rows cols columns nrows "
                                      "ncols nx ny nz") ||
                        is_one_of(lower_case(name), "m k w h");
    const auto is_integer = [](const KernelParameter& parameter) {
        const auto type = element_type_named(parameter.type);
        return parameter.passing == Passing::value && type && !type->is_float();
    };
    // Without a source, as for a module, a lone integer is taken for the count.
    const bool lone =
        body_.empty() && std::ranges::count_if(signature_->parameters, is_integer) == 1;
    return counts || lone ? IntegerRole::count : IntegerRole::other;
}

std::optional<std::int64_t> KernelHabits::largest(CodeSpan words,
                                                  const std::set<std::string>& counts,
                                                  int depth) const {
    constexpr int deepest = 6;
    if (depth > deepest) return std::nullopt;
    return integer_value(words, "+*", [&](const std::string& name) -> std::optional<std::int64_t> {
        if (is_one_of(name, "get_global_id(0) get_global_id(1) get_global_id(2)"))
            return trial_size - 1;
        if (counts.contains(name) ||
            is_one_of(name, "get_global_size(0) get_global_size(1) get_global_size(2)"))
            return trial_size;
        return largest_of(name, counts, depth + 1);
    });
}

std::optional<std::int64_t> KernelHabits::largest_of(const std::string& variable,
                                                     const std::set<std::string>& counts,
                                                     int depth) const {
    std::optional<std::int64_t> most;
    for (std::size_t at = 0; at < body_.size(); ++at) {
        if (body_[at] != variable || !is_assigned(body_, at)) continue;
        if (word_at(body_, at + 1) != "=") return std::nullopt;
        const CodeSpan start = clause_from(body_, at + 2);
        std::optional<std::int64_t> value = largest(start, counts, depth);
        // for (k = 0; k < n; ++k)
        const std::size_t test = at + start.size() + 3;
        if (value && word_at(body_, test) == variable && word_at(body_, test + 1) == "<") {
            const CodeSpan bound = clause_from(body_, test + 2);
            value = largest(bound, counts, depth);
            if (value) --*value;
            at = test + bound.size() + 3;
            at += clause_from(body_, at).size();
        }
        if (!value) return std::nullopt;
        most = std::max(most, value);
    }
    return most;
}

std::optional<int> KernelHabits::power_indexed(const std::string& buffer,
                                               const std::set<std::string>& counts) const {
    if (body_.empty() || is_passed_on(buffer)) return std::nullopt;
    std::int64_t most = 0;
    for (std::size_t at = 0; at < body_.size(); ++at) {
        if (body_[at] != buffer || word_at(body_, at + 1) != "[") continue;
        const auto index = largest(bracketed(body_, at + 1), counts, 0);
        // A constant need not lie below a small size.
        if (!index || (*index > 0 && (*index + 1) % trial_size != 0)) return std::nullopt;
        most = std::max(most, *index);
    }
    std::int64_t cells = trial_size;
    for (int power = 1; power <= 3; ++power, cells *= trial_size) {
        if (most == 0 || most == cells - 1) return power;
    }
    return std::nullopt;
}

bool KernelHabits::is_passed_on(const std::string& buffer) const {
    const auto in_body = std::ranges::count(body_, buffer);
    for (std::size_t at = 0; at < body_.size(); ++at) {
        if (body_[at] == buffer && word_at(body_, at + 1) != "[" && word_at(body_, at - 1) != ".")
            return true;
        if (body_[at] == buffer && word_at(body_, at - 1) == "&") return true;
    }
    // A macro may use it.
    return std::ranges::count(text_->macro_texts(), buffer) > 0 &&
           std::ranges::count(reached_, buffer) > in_body;
}

std::set<std::string> KernelHabits::made_from(const std::string& name) const {
    std::set<std::string> names{name};
    for (std::size_t known = 0; known != names.size();) {
        known = names.size();
        for (std::size_t at = 0; at < body_.size(); ++at) {
            const std::size_t end =
                word_at(body_, at + 1) == "[" ? closing_bracket(body_, at + 1) : at;
            if (is_identifier(body_[at]) && is_assigned(body_, end) &&
                has_any_of(clause_from(body_, end + 2), names))
                names.insert(body_[at]);
        }
    }
    return names;
}

bool KernelHabits::steers(const std::string& buffer) const {
    if (body_.empty() || is_passed_on(buffer)) return true;
    const std::set<std::string> values = made_from(buffer);
    std::set<std::string> pointers;
    for (const KernelParameter& parameter : signature_->parameters) {
        if (parameter.passing != Passing::value) pointers.insert(parameter.name);
    }
    for (std::size_t at = 0; at < body_.size(); ++at) {
        const std::string& word = body_[at];
        const std::string& next = word_at(body_, at + 1);
        const bool calls =
            next == "(" && (is_one_of(word, "for while") || word.starts_with("vload") ||
                            text_->macro(word) != nullptr || !text_->parameters(word).empty());
        if ((next == "[" || calls) && has_any_of(bracketed(body_, at + 1), values)) return true;
        if (pointers.contains(word) && next != "[" && has_any_of(clause_from(body_, at), values))
            return true;
    }
    return false;
}

bool KernelHabits::loops() const {
    return has_any_of(reached_, {"for", "while"});
}

bool KernelHabits::casts_to_integers() const {
    return casts_to(reached_, "int uint long ulong int32_t int64_t");
}

bool KernelHabits::is_constant(const std::string& buffer) const {
    const CodeWords words = text_->parameters(signature_->kernel);
    for (std::size_t at = 0; at < words.size();) {
        const CodeSpan parameter = clause_from(words, at);
        if (has_any_of(parameter, {buffer}))
            return has_any_of(parameter, {"constant", "__constant"});
        at += parameter.size() + 1;
    }
    return false;
}

}  // namespace runner

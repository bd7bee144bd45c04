#include "config/missing_macros.hpp"

#include "text/text.hpp"

#include <set>

namespace runner {
namespace {

/// The rest belong to the compiler, or are defined already.
bool may_be_guessed(const std::string& name, const KernelText& text) {
    return is_identifier(name) && text.macro(name) == nullptr && !name.starts_with("__") &&
           !name.starts_with("cl_") && !name.starts_with("CL_") && !name.starts_with("CLK_");
}

std::set<std::string> names_after(const std::string& log, std::string_view lead) {
    std::set<std::string> names;
    for (std::size_t at = log.find(lead); at != std::string::npos; at = log.find(lead, at)) {
        at += lead.size();
        names.insert(log.substr(at, log.find('\'', at) - at));
    }
    return names;
}

/// `#if WIDTH == 1` … `#elif WIDTH == 2`: the first choice, unless being undefined is one.
TextMap first_choices(const KernelText& text) {
    const CodeSpan words = text.conditions();
    TextMap choices;
    for (std::size_t at = 0; at + 2 < words.size(); ++at) {
        const std::string& value = words[at + 2];
        if (words[at + 1] != "==" || !may_be_guessed(words[at], text) || value.size() > 4 ||
            value.find_first_not_of("0123456789") != std::string::npos)
            continue;
        if (!choices.emplace(words[at], value).second && value == "0") choices[words[at]] = value;
    }
    std::erase_if(choices, [](const auto& choice) { return choice.second == "0"; });
    return choices;
}

enum class NameUse : std::uint8_t { number, type, function, variable };

NameUse use_at(CodeSpan words, std::size_t at) {
    const std::string& before = word_at(words, at - 1);
    const std::string& next = word_at(words, at + 1);
    const std::string& after = word_at(words, at + 2);
    const bool casts = before == "(" && next == ")" && (after == "(" || is_identifier(after)) &&
                       !is_identifier(word_at(words, at - 2));
    if (is_identifier(next) || casts || (next == "*" && after == ")")) return NameUse::type;
    if (next == "(") return NameUse::function;
    const bool alone = (before == "{" || before == "}" || before == ";") && next == ";";
    return alone || is_assigned(words, at) || next == "[" || next == "." ? NameUse::variable
                                                                         : NameUse::number;
}

NameUse use_of(const std::string& name, const KernelText& text) {
    for (const CodeSpan words : {text.code(), text.macro_texts()}) {
        for (std::size_t at = 0; at < words.size(); ++at) {
            if (words[at] != name) continue;
            const NameUse use = use_at(words, at);
            // A macro's whole text looks like a statement.
            const bool whole = words.data() != text.code().data() && word_at(words, at + 1) == ";";
            if (use != NameUse::number && !whole) return use;
        }
    }
    return NameUse::number;
}

/// `REAL4` is a float4.
std::string float_named_like(const std::string& name) {
    const std::string lanes = name.substr(name.find_last_not_of("0123456789") + 1);
    const std::set<std::string> widths{"2", "3", "4", "8", "16"};
    return "float" + (widths.contains(lanes) ? lanes : "");
}

std::string number_named_like(const std::string& name) {
    if (has_name_part(name, "offset pad padding")) return "0";
    if (has_name_part(name, "stride dilation z unroll vector vec per")) return "1";
    return has_name_part(name, "filter kernel") ? "3" : "16";
}

}  // namespace

TextMap guess_missing_macros(const std::string& log, const KernelText& text) {
    if (TextMap choices = first_choices(text); !choices.empty()) return choices;
    const std::set<std::string> unknown_types = names_after(log, "unknown type name '");
    std::set<std::string> names = names_after(log, "undeclared identifier '");
    names.merge(names_after(log, "implicit declaration of function '"));
    names.insert(unknown_types.begin(), unknown_types.end());
    TextMap types;
    TextMap values;
    for (const std::string& name : names) {
        if (!may_be_guessed(name, text)) continue;
        const NameUse use = unknown_types.contains(name) ? NameUse::type : use_of(name, text);
        if (use == NameUse::type) types[name] = float_named_like(name);
        if (use == NameUse::function && name.starts_with("CONVERT"))
            values[name] = "convert_" + float_named_like(name);
        if (use == NameUse::number) values[name] = number_named_like(name);
    }
    // Until the types are there, their variables are missing too.
    return types.empty() ? values : types;
}

}  // namespace runner

#include "described/tokens.hpp"

#include "described/number.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <map>

namespace runner {
namespace {

std::string_view first_token(std::string_view text) {
    if (const std::size_t length = number_length(text)) return text.substr(0, length);
    const auto* end = std::ranges::find_if_not(text, is_name_character);
    if (end != text.begin()) return {text.begin(), end};
    for (const std::string_view sign : {"**", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}) {
        if (text.starts_with(sign)) return sign;
    }
    // All the bytes of a character that is not ASCII.
    end =
        std::find_if(text.begin() + 1, text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
    return {text.begin(), end};
}

std::vector<std::string> cut_up(std::string_view text) {
    std::vector<std::string> tokens;
    while (!text.empty()) {
        const std::string_view token = first_token(text);
        if (token.find_first_of(" \t\r\n") != 0) tokens.emplace_back(token);
        text.remove_prefix(token.size());
    }
    return tokens;
}

void refuse_stray_sign(const Written& expression, const std::string& token) {
    if (token == "=")
        expression.refuse("'{}' has a single =; to compare, write ==", expression.text);
    if (token == "&" || token == "|" || token == "~") {
        expression.refuse("'{}' has {}, and there are no operators on bits but << and >>",
                          expression.text, token);
    }
    if (number_length(token) == 0 && !is_identifier(token) &&
        token.find_first_of("+-*/%^<>=!&|?:,()[]") != 0) {
        expression.refuse("'{}' has '{}', which means nothing in an expression", expression.text,
                          token);
    }
}

void refuse_unbalanced(const Written& expression, Tokens tokens) {
    constexpr std::size_t deepest = 64;
    std::string open;
    bool balanced = true;
    for (const std::string& token : tokens) {
        if (token == "(" || token == "[") open += token == "(" ? ')' : ']';
        if (open.size() > deepest)
            expression.refuse("brackets are nested deeper than the limit of {}", deepest);
        if (token != ")" && token != "]") continue;
        balanced = balanced && open.ends_with(token);
        if (balanced) open.pop_back();
    }
    if (balanced && open.empty()) return;
    expression.refuse(
        "'{}' has an unbalanced bracket. YAML cuts an expression at , [ ? or : unless it is in "
        "quotes",
        expression.text);
}

}  // namespace

std::vector<std::string> tokens_of(const Written& expression) {
    constexpr std::size_t longest = 4000;
    if (expression.text.size() > longest) {
        expression.refuse("the expression is longer than the limit of {} characters", longest);
    }
    static const std::map<std::string, std::string> synonyms{
        {"**", "^"}, {"not", "!"}, {"and", "&&"}, {"or", "||"}};
    std::vector<std::string> tokens = cut_up(expression.text);
    for (std::string& token : tokens) {
        if (synonyms.contains(token)) token = synonyms.at(token);
        refuse_stray_sign(expression, token);
    }
    refuse_unbalanced(expression, tokens);
    return tokens;
}

std::size_t closing_bracket(Tokens tokens, std::size_t open) {
    for (int depth = 0;; ++open) {
        if (tokens[open] == "(" || tokens[open] == "[") ++depth;
        if ((tokens[open] == ")" || tokens[open] == "]") && --depth == 0) return open;
    }
}

Operands split_at(Tokens tokens, const std::vector<std::string>& signs) {
    Operands operands;
    std::size_t start = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (tokens[i] == "(" || tokens[i] == "[") i = closing_bracket(tokens, i);
        if (std::ranges::count(signs, tokens[i]) == 0) continue;
        operands.runs.push_back(tokens.subspan(start, i - start));
        operands.signs.push_back(tokens[i]);
        start = i + 1;
    }
    operands.runs.push_back(tokens.subspan(start));
    return operands;
}

std::vector<std::string> names_in(std::string_view text) {
    std::vector<std::string> names = cut_up(text);
    std::erase_if(names, [](const std::string& token) { return !is_identifier(token); });
    return names;
}

}  // namespace runner

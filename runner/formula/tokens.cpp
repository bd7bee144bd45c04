#include "formula/tokens.hpp"

#include "formula/number.hpp"
#include "formula/syntax.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {
namespace {

constexpr std::size_t longest_formula = 4000;
constexpr std::size_t deepest_brackets = 64;

std::string_view first_token(std::string_view text) {
    if (const std::size_t length = number_length(text)) return text.substr(0, length);
    const auto* end = std::ranges::find_if_not(text, is_name_character);
    if (end != text.begin()) return {text.begin(), end};
    for (const std::string_view sign :
         {"**", "//", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"}) {
        if (text.starts_with(sign)) return sign;
    }
    // All the bytes of a character that is not ASCII.
    end =
        std::find_if(text.begin() + 1, text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
    return {text.begin(), end};
}

std::vector<Token> cut_up(std::string_view text) {
    std::vector<Token> tokens;
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view token = first_token(text.substr(at));
        if (token.find_first_of(" \t\r\n") != 0) tokens.push_back({token, at});
        at += token.size();
    }
    return tokens;
}

void refuse_stray_sign(const Written& formula, const Token& token) {
    if (token.text == "=")
        formula.at(token.at).refuse("'{}' has a single =; to compare, write ==", formula.text);
    if (!is_name_character(token.text.front()) &&
        token.text.find_first_of("+-*/%^<>=!&|~?:,.()[]") != 0) {
        formula.at(token.at).refuse("'{}' has '{}', which means nothing in a formula", formula.text,
                                    token.text);
    }
}

void refuse_unbalanced(const Written& formula, const std::vector<Token>& tokens) {
    const auto refuse = [&](const Token& token) {
        formula.at(token.at).refuse(
            "'{}' has an unbalanced bracket. YAML cuts a formula at , [ ? or : unless it is in "
            "quotes",
            formula.text);
    };
    std::vector<Token> open;
    for (const Token& token : tokens) {
        if (token.text == "(" || token.text == "[") open.push_back(token);
        if (open.size() > deepest_brackets) {
            formula.at(token.at).refuse("brackets are nested deeper than the limit of {}",
                                        deepest_brackets);
        }
        if (token.text != ")" && token.text != "]") continue;
        if (open.empty() || (open.back().text == "(") != (token.text == ")")) refuse(token);
        open.pop_back();
    }
    if (!open.empty()) refuse(open.back());
}

}  // namespace

std::vector<Token> tokens_of(const Written& formula) {
    if (formula.text.size() > longest_formula)
        formula.refuse("the formula is longer than the limit of {} characters", longest_formula);
    std::vector<Token> tokens = cut_up(formula.text);
    for (const Token& token : tokens) refuse_stray_sign(formula, token);
    refuse_unbalanced(formula, tokens);
    return tokens;
}

std::vector<std::string> names_in(std::string_view text) {
    std::vector<std::string> names;
    std::string_view before;
    for (const Token& token : cut_up(text)) {
        if (is_identifier(token.text) && before != ".") names.emplace_back(token.text);
        before = token.text;
    }
    return names;
}

}  // namespace runner

#include "config/kernel_structs.hpp"

#include "text/text.hpp"

#include <algorithm>
#include <set>

namespace runner {
namespace {

class StructFinder {
public:
    explicit StructFinder(const KernelText& text) : text_{&text}, code_{text.code()} {}

    [[nodiscard]] std::optional<SourceStruct> find(const std::string& name, int depth) const {
        if (depth > deepest) return std::nullopt;
        for (std::size_t at = 0; at < code_.size(); ++at) {
            if (code_[at] != "struct") continue;
            const CodeSpan declaration = clause_from(code_, at);
            const auto open =
                static_cast<std::size_t>(std::ranges::find(declaration, "{") - declaration.begin());
            // A function may return one.
            if (has(declaration.first(open), "(") && !has(declaration.first(open), "__attribute__"))
                continue;
            const std::size_t close = closing_bracket(declaration, open);
            if (close == declaration.size()) continue;
            if (declaration[open - 1] != name && !has(declaration.subspan(close), name)) continue;
            const bool packed = has(declaration, "packed") || has(declaration, "__packed__");
            return read(name, bracketed(declaration, open), packed, depth);
        }
        const std::string other = meaning(name);
        return other.empty() ? std::nullopt : find(other, depth + 1);
    }

private:
    static constexpr int deepest = 8;

    static bool has(CodeSpan words, const std::string& word) {
        return std::ranges::find(words, word) != words.end();
    }

    static std::string type_name(CodeSpan words) {
        const std::set<std::string> idle{"const", "volatile", "struct", "signed", "unsigned"};
        std::string name;
        for (const std::string& word : words) {
            if (!idle.contains(word) && (word != "int" || name.empty())) name += word;
        }
        if (!has(words, "unsigned")) return name;
        return "u" + (name.empty() ? "int" : name);
    }

    /// What a macro or a typedef of this name stands for; empty if there is none.
    [[nodiscard]] std::string meaning(const std::string& name) const {
        if (const CodeWords* words = text_->macro(name)) return type_name(*words);
        for (std::size_t at = 0; at < code_.size(); ++at) {
            if (code_[at] != "typedef") continue;
            const CodeSpan words = clause_from(code_, at + 1);
            if (words.size() > 1 && words.back() == name)
                return type_name(words.first(words.size() - 1));
        }
        return "";
    }

    [[nodiscard]] std::optional<ElementType> element(std::string name) const {
        for (int depth = 0; depth < deepest && !name.empty(); ++depth, name = meaning(name)) {
            if (const auto type = element_type_named(name)) return type;
        }
        return std::nullopt;
    }

    /// `declarator` is a name and any `[N]`.
    bool add_field(SourceStruct& found, const std::string& type, CodeSpan declarator,
                   int depth) const {
        constexpr std::int64_t longest = 1 << 20;
        const std::string& name = word_at(declarator, 0);
        std::int64_t length = 1;
        for (std::size_t at = 1; at < declarator.size(); at = closing_bracket(declarator, at) + 1) {
            const std::int64_t side = text_->constant(bracketed(declarator, at)).value_or(0);
            if (side < 1 || side > longest / length) return false;
            length *= side;
        }
        if (!is_identifier(name)) return false;
        const bool is_array = declarator.size() > 1;
        if (const auto number = element(type)) {
            found.type.append({name, *number, is_array ? static_cast<std::uint64_t>(length) : 0});
            found.specs.back().fields.push_back(
                {{name}, {number->name() + (is_array ? fmt::format("[{}]", length) : "")}});
            return true;
        }
        const std::optional<SourceStruct> inner = is_array ? std::nullopt : find(type, depth + 1);
        if (!inner) return false;
        found.type.append(name, inner->type);
        found.specs.back().fields.push_back({{name}, inner->specs.back().name});
        found.specs.insert(found.specs.end() - 1, inner->specs.begin(), inner->specs.end());
        return true;
    }

    [[nodiscard]] std::optional<SourceStruct> read(const std::string& name, CodeSpan body,
                                                   bool packed, int depth) const {
        SourceStruct found{{{.name = {name}, .packed = packed}}, {.name = name, .packed = packed}};
        std::string type;
        for (std::size_t at = 0; at < body.size();) {
            const CodeSpan clause = clause_from(body, at);
            const auto named =
                static_cast<std::size_t>(std::ranges::find(clause, "[") - clause.begin());
            if (named == 0) return std::nullopt;
            if (word_at(body, at - 1) != ",") type = type_name(clause.first(named - 1));
            if (!add_field(found, type, clause.subspan(named - 1), depth)) return std::nullopt;
            at += clause.size() + 1;
        }
        return body.empty() ? std::nullopt : std::optional{found};
    }

    const KernelText* text_;
    CodeSpan code_;
};

}  // namespace

std::optional<SourceStruct> struct_in_source(const KernelText& text, const std::string& type) {
    const CodeWords words = split(type, " ");
    return words.empty() ? std::nullopt : StructFinder{text}.find(words.back(), 0);
}

}  // namespace runner

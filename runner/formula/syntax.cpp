#include "formula/syntax.hpp"

#include "formula/number.hpp"
#include "formula/tokens.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <array>

namespace runner {
namespace {

using Kind = Syntax::Kind;

/// From the loosest.
enum class Level : std::uint8_t {
    either,
    both,
    negation,
    comparison,
    bit_or,
    bit_and,
    shift,
    sum,
    product,
    sign
};

struct Sign {
    std::string_view text;
    Level level;
    Operator meaning;
};

constexpr std::array signs{Sign{"||", Level::either, Operator::either},
                           Sign{"or", Level::either, Operator::either},
                           Sign{"&&", Level::both, Operator::both},
                           Sign{"and", Level::both, Operator::both},
                           Sign{"<", Level::comparison, Operator::less},
                           Sign{"<=", Level::comparison, Operator::less_equal},
                           Sign{">", Level::comparison, Operator::greater},
                           Sign{">=", Level::comparison, Operator::greater_equal},
                           Sign{"==", Level::comparison, Operator::equal},
                           Sign{"!=", Level::comparison, Operator::not_equal},
                           Sign{"|", Level::bit_or, Operator::bit_or},
                           Sign{"&", Level::bit_and, Operator::bit_and},
                           Sign{"<<", Level::shift, Operator::shift_left},
                           Sign{">>", Level::shift, Operator::shift_right},
                           Sign{"+", Level::sum, Operator::add},
                           Sign{"-", Level::sum, Operator::subtract},
                           Sign{"*", Level::product, Operator::multiply},
                           Sign{"/", Level::product, Operator::divide},
                           Sign{"//", Level::product, Operator::floor_divide},
                           Sign{"%", Level::product, Operator::remainder},
                           Sign{"-", Level::sign, Operator::negate},
                           Sign{"!", Level::sign, Operator::logical_not},
                           Sign{"~", Level::sign, Operator::invert}};

Level tighter(Level level) {
    return static_cast<Level>(static_cast<int>(level) + 1);
}

Syntax applied(Operator sign, std::size_t at, auto... operands) {
    Syntax tree{sizeof...(operands) == 1 ? Kind::unary : Kind::binary, at, "", {}, {sign}};
    (tree.operands.push_back(std::move(operands)), ...);
    return tree;
}

class Parser {
public:
    explicit Parser(const Written& formula) : formula_{&formula}, tokens_{tokens_of(formula)} {
        tokens_.push_back({"", formula.text.size()});
    }

    Syntax whole() {
        Syntax tree = choice();
        expect("");
        return tree;
    }

private:
    [[nodiscard]] const Token& next() const { return tokens_[position_]; }

    bool take(std::string_view text) {
        const bool found = next().text == text;
        if (found && !text.empty()) ++position_;
        return found;
    }

    const Sign* take_sign(Level level) {
        const auto* sign = std::ranges::find_if(
            signs, [&](const Sign& one) { return one.level == level && one.text == next().text; });
        return sign != signs.end() && take(sign->text) ? sign : nullptr;
    }

    [[noreturn]] void refuse(std::string_view fault) const {
        formula_->at(next().at).refuse("'{}' is not a formula: {}", formula_->text, fault);
    }

    void expect(std::string_view text) {
        if (take(text)) return;
        if (text == ":" || next().text == ":") refuse("each ? needs its :");
        if (next().text == "[" || (next().text == "," && text == "]"))
            refuse("a buffer takes one index, as in x[row * size + column]");
        if (next().text == ",")
            refuse("it has a comma; group digits as 1_000, and write a list as [1, 2]");
        refuse(fmt::format("an operator is missing before '{}'", next().text));
    }

    Syntax choice() {
        Syntax condition = operation(Level::either);
        Syntax tree{Kind::choice, next().at};
        if (!take("?")) return condition;
        tree.operands.push_back(std::move(condition));
        tree.operands.push_back(choice());
        expect(":");
        tree.operands.push_back(choice());
        return tree;
    }

    Syntax operation(Level level) {
        if (level == Level::sign) return signed_power();
        if (level == Level::comparison) return comparisons();
        if (const std::size_t at = next().at; level == Level::negation && take("not"))
            return applied(Operator::logical_not, at, operation(level));
        Syntax tree = operation(tighter(level));
        for (std::size_t at = next().at; const Sign* sign = take_sign(level); at = next().at)
            tree = applied(sign->meaning, at, std::move(tree), operation(tighter(level)));
        return tree;
    }

    Syntax comparisons() {
        Syntax first = operation(Level::bit_or);
        Syntax chain{Kind::comparisons, next().at};
        chain.operands.push_back(std::move(first));
        while (const Sign* sign = take_sign(Level::comparison)) {
            chain.operators.push_back(sign->meaning);
            if ((sign->meaning >= Operator::equal) != (chain.operators[0] >= Operator::equal)) {
                --position_;
                refuse("C and Python read < beside == differently; add brackets, or 'and'");
            }
            chain.operands.push_back(operation(Level::bit_or));
        }
        return chain.operators.empty() ? std::move(chain.operands[0]) : std::move(chain);
    }

    Syntax signed_power() {
        while (take("+")) {
        }
        if (next().text == "not") return operation(Level::negation);
        std::size_t at = next().at;
        if (const Sign* sign = take_sign(Level::sign))
            return applied(sign->meaning, at, signed_power());
        Syntax base = operand();
        at = next().at;
        if (!take("^") && !take("**")) return base;
        return applied(Operator::power, at, std::move(base), signed_power());
    }

    Syntax operand() {
        if (take("(")) return closed_by(")");
        Syntax tree{Kind::number, next().at, std::string{next().text}};
        if (number_length(tree.text) > 0) {
            ++position_;
            return tree;
        }
        tree.kind = Kind::name;
        tree.text = name("an operand is missing");
        if (take("(")) read_arguments(tree);
        if (tree.kind == Kind::name && take("[")) read_indices(tree);
        return tree;
    }

    std::string name(const char* fault) {
        if (!is_identifier(next().text) || next().text == "and" || next().text == "or")
            refuse(fault);
        return std::string{tokens_[position_++].text};
    }

    Syntax closed_by(std::string_view bracket) {
        Syntax inside = choice();
        expect(bracket);
        return inside;
    }

    void read_arguments(Syntax& call) {
        call.kind = Kind::call;
        const bool is_unsigned = call.text == "sizeof" && next().text == "unsigned" &&
                                 tokens_[position_ + 1].text != ")" && take("unsigned");
        call.operands.push_back(choice());
        if (is_unsigned) call.operands[0].text.insert(0, "u");
        while (take(",")) call.operands.push_back(choice());
        expect(")");
    }

    void read_indices(Syntax& read) {
        read.kind = Kind::read;
        read.operands.push_back(closed_by("]"));
        while (take("."))
            read.field += (read.field.empty() ? "" : ".") + name("a field's name is missing");
        if (!read.field.empty() && take("[")) read.operands.push_back(closed_by("]"));
    }

    const Written* formula_;
    std::vector<Token> tokens_;
    std::size_t position_ = 0;
};

std::string c_operand(const Syntax& operand) {
    return operand.kind == Kind::binary ? "(" + as_c(operand) + ")" : as_c(operand);
}

}  // namespace

Syntax parse_formula(const Written& formula) {
    return Parser{formula}.whole();
}

std::string as_c(const Syntax& formula) {
    if (formula.kind == Kind::number || formula.kind == Kind::name) return formula.text;
    const Operator meaning = formula.operators.at(0);
    const std::string_view sign = std::ranges::find(signs, meaning, &Sign::meaning)->text;
    if (meaning == Operator::negate) return "-" + c_operand(formula.operands[0]);
    // C shifts in the type of the left operand, and a small literal is an int.
    const bool shifts = meaning == Operator::shift_left || meaning == Operator::shift_right;
    return fmt::format("{}{} {} {}", shifts ? "(cl_long)" : "", c_operand(formula.operands[0]),
                       sign, c_operand(formula.operands.at(1)));
}

}  // namespace runner

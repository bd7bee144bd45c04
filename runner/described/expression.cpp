#include "described/expression.hpp"

#include "described/arithmetic.hpp"
#include "described/tokens.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

namespace runner {

namespace {

constexpr std::uint64_t most_terms = std::uint64_t{1} << 40U;

/// From the loosest. muparser lacks the shifts, ranks == with <, and works out both sides of && and
/// ||, so each operand of these is put in brackets.
const std::vector<std::vector<std::string>>& loose_operators() {
    static const std::vector<std::vector<std::string>> levels{
        {"?", ":"}, {"||"}, {"&&"}, {"==", "!="}, {"<", ">", "<=", ">="}, {"<<", ">>"}};
    return levels;
}

}  // namespace

class Expression::Compiled {
public:
    Compiled(Written given, const Scope& scope, const std::vector<std::string>& variables)
        : written{std::move(given)}, scope_{&scope}, values_(variables.size()) {
        for (std::size_t i = 0; i < variables.size(); ++i) visible_.emplace_back(variables[i], i);
        outer_variables_ = variables.size();
        alone_ = number(written.text);
        if (alone_) return;
        const std::vector<std::string> tokens = tokens_of(written);
        if (tokens.size() == 1 && is_identifier(tokens[0]) && !variable(tokens[0])) {
            alone_ = constant(tokens[0]);
        } else {
            whole_ = &compile(tokens);
        }
    }

    Number evaluate(const Bindings& moment) {
        if (alone_) return *alone_;
        for (const std::size_t used : variables_used) values_[used] = moment.variables[used];
        reader_ = moment.reader;
        return {whole_->Eval()};
    }

    Written written;
    std::set<std::size_t> buffers_read;
    std::set<std::size_t> variables_used;
    bool has_sum = false;

private:
    /// What a call back from muparser needs to know.
    struct Call {
        Compiled* owner;
        std::size_t index = 0;
        ArithmeticParser* term = nullptr;
    };

    [[nodiscard]] std::optional<Number> number(const std::string& text) const {
        try {
            return scope_->params.contains(text) ? std::nullopt : parse_number(text);
        } catch (const Refusal& misspelt) {
            written.refuse("{}", misspelt.what());
        }
    }

    [[nodiscard]] std::optional<std::size_t> variable(const std::string& name) const {
        // The innermost wins.
        std::optional<std::size_t> found;
        for (const auto& [known, slot] : visible_) {
            if (known == name) found = slot;
        }
        return found;
    }

    [[nodiscard]] Number constant(const std::string& name) const {
        std::vector<std::string> others;
        others.reserve(visible_.size());
        for (const auto& [known, slot] : visible_) others.push_back(known);
        return scope_->constant({name, written.place}, others);
    }

    [[noreturn]] void refuse_form(const char* fault) const {
        written.refuse("'{}' is not an expression: {}", written.text, fault);
    }

    ArithmeticParser& compile(Tokens tokens) {
        ArithmeticParser& parser = parsers_.emplace_back();
        ArithmeticParser* outer = std::exchange(current_, &parser);
        const std::string text = translate(tokens);
        current_ = outer;
        try {
            parser.SetExpr(text);
            // It parses only when it first evaluates.
            trial_ = true;
            parser.Eval();
            trial_ = false;
        } catch (const mu::ParserError& error) {
            const auto code = error.GetCode();
            if (code == mu::ecEXPRESSION_TOO_LONG) refuse_form("it is too long");
            const bool choice = code == mu::ecMISSING_ELSE_CLAUSE || code == mu::ecMISPLACED_COLON;
            refuse_form(choice ? "each ? needs its :" : "an operator or an operand is missing");
        }
        return parser;
    }

    std::string translate(Tokens tokens, std::size_t level = 0) {
        if (tokens.empty()) refuse_form("an operand is missing");
        if (level == loose_operators().size()) return translate_arithmetic(tokens);
        const auto [runs, signs] = split_at(tokens, loose_operators()[level]);
        std::string text = translate(runs.front(), level + 1);
        for (std::size_t i = 0; i < signs.size(); ++i) {
            const std::string right = translate(runs[i + 1], level + 1);
            const std::string& sign = signs[i];
            if (sign == "&&") {
                text = fmt::format("(({})?(!(!({}))):{})", text, right, name_for(0));
            } else if (sign == "||") {
                text = fmt::format("(({})?{}:(!(!({}))))", text, name_for(1), right);
            } else if (sign == "<<" || sign == ">>") {
                text = fmt::format("{}(({}),({}))",
                                   define_call(shift, {this, sign == "<<" ? 0U : 1U}), text, right);
            } else {
                text = fmt::format("{}{}({})", i == 0 || level > 0 ? "(" + text + ")" : text, sign,
                                   right);
            }
        }
        return text;
    }

    std::string translate_arithmetic(Tokens tokens) {
        std::string text;
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const std::string& token = tokens[i];
            const std::string next = i + 1 < tokens.size() ? tokens[i + 1] : "";
            const bool applied = is_identifier(token) && (next == "(" || next == "[");
            if (applied || token == "(") {
                const std::size_t open = applied ? i + 1 : i;
                i = closing_bracket(tokens, open);
                const Tokens inside = tokens.subspan(open + 1, i - open - 1);
                if (!applied) {
                    text += "(" + translate(inside) + ")";
                } else {
                    text +=
                        next == "[" ? translate_read(token, inside) : translate_call(token, inside);
                }
            } else {
                text += translate_token(token);
            }
            text += ' ';
        }
        return text;
    }

    std::string translate_token(const std::string& token) {
        if (token == ",")
            refuse_form("it has a comma; group digits as 1_000, and write a list as [1, 2]");
        if (token == "[") refuse_form("a buffer takes one index, as in x[row * size + column]");
        if (number_length(token) > 0) return name_for(number(token)->value);
        if (!is_identifier(token)) return token;
        const auto slot = variable(token);
        if (!slot) return name_for(constant(token).value);
        if (*slot < outer_variables_) variables_used.insert(*slot);
        std::string name = fmt::format("v{}", *slot);
        current_->DefineVar(name, &values_[*slot]);
        return name;
    }

    std::string translate_read(const std::string& buffer, Tokens index) {
        const std::size_t position = scope_->buffer({buffer, written.place});
        buffers_read.insert(position);
        return define_call(read, {this, position}) + "((" + translate(index) + "))";
    }

    std::string translate_call(const std::string& name, Tokens inside) {
        const Written operand{joined({inside.begin(), inside.end()}, " "), written.place};
        if (name == "sizeof") return name_for(static_cast<double>(scope_->type(operand).bytes()));
        if (name == "length") {
            return name_for(static_cast<double>(scope_->buffers[scope_->buffer(operand)].count));
        }
        const std::vector<Tokens> arguments = split_at(inside, {","}).runs;
        if (name == "sum") return translate_sum(arguments);
        const auto function = functions().find(name);
        if (function == functions().end()) {
            if (scope_->is_buffer(name)) written.refuse("{0} is a buffer; write {0}[INDEX]", name);
            std::vector<std::string> known{"sum", "length", "sizeof"};
            for (const auto& [key, value] : functions()) known.push_back(key);
            written.refuse("unknown function '{}'{}", name, suggestion(name, known));
        }
        const auto [least, most, call] = function->second;
        if (arguments.size() < least || arguments.size() > most) {
            written.refuse("{} takes {}{}, not {}", name, least == 1 ? "1 argument" : "2 arguments",
                           most > least ? " or more" : "", arguments.size());
        }
        current_->DefineFun(name, call);
        std::vector<std::string> parts;
        parts.reserve(arguments.size());
        for (const Tokens argument : arguments) parts.push_back("(" + translate(argument) + ")");
        return name + "(" + joined(parts, ",") + ")";
    }

    std::string translate_sum(const std::vector<Tokens>& arguments) {
        if (arguments.size() != 3 || arguments[0].size() != 1 || !is_identifier(arguments[0][0])) {
            written.refuse("a sum is written sum(k, N, EXPRESSION), for k from 0 to N - 1");
        }
        has_sum = true;
        const std::string count = translate(arguments[1]);
        const std::size_t slot = values_.size();
        values_.emplace_back();
        visible_.emplace_back(arguments[0][0], slot);
        ArithmeticParser& term = compile(arguments[2]);
        visible_.pop_back();
        return define_call(sum, {this, slot, &term}) + "((" + count + "))";
    }

    std::string name_for(double value) {
        std::string name = fmt::format("c{}", ++names_);
        current_->DefineConst(name, value);
        return name;
    }

    std::string define_call(auto function, Call call) {
        std::string name = fmt::format("f{}", ++names_);
        current_->DefineFunUserData(name, function, &calls_.emplace_back(call), false);
        return name;
    }

    static double read(void* data, double index) {
        const auto [owner, position, term] = *static_cast<Call*>(data);
        if (owner->trial_) return 0;
        const BufferShape& buffer = owner->scope_->buffers[position];
        const bool inside = index >= 0 && index < static_cast<double>(buffer.components());
        const auto component = inside ? static_cast<std::uint64_t>(index) : 0;
        if (!inside || static_cast<double>(component) != index) owner->refuse_index(buffer, index);
        const std::byte* bytes = owner->reader_->component(position, component);
        const double value = buffer.type.load(bytes);
        if (std::abs(value) >= 0x1p53 && !buffer.type.is_float() &&
            buffer.type.load_exactly(bytes).exact != static_cast<Whole>(value)) {
            owner->written.refuse(
                "{}[{}] is {}, which a double cannot hold; bound its values, or expect a file or "
                "the reference",
                buffer.name, index, buffer.type.text(bytes));
        }
        return value;
    }

    [[noreturn]] void refuse_index(const BufferShape& buffer, double index) const {
        std::vector<std::string> where;
        for (const auto& [name, slot] : visible_) {
            if (variables_used.contains(slot))
                where.push_back(name + " = " + Number{values_[slot]}.text());
        }
        written.refuse(
            "{}[{}] {}{}", buffer.name, Number{index}.text(),
            index == std::floor(index)
                ? fmt::format("is outside the buffer, which has {} values", buffer.components())
                : "has an index that is not a whole number; floor() drops a fraction",
            where.empty() ? "" : " (at " + joined(where) + ")");
    }

    /// Compensated, so that its own rounding stays far below that of a sum in doubles.
    static double sum(void* data, double count) {
        const auto [owner, slot, term] = *static_cast<Call*>(data);
        if (owner->trial_) return 0;
        if (!(count >= 0 && count <= most_terms) || count != std::floor(count)) {
            owner->written.refuse("a sum cannot have {} terms", Number{count}.text());
        }
        double total = 0;
        double lost = 0;
        double& variable = owner->values_[slot];
        for (auto k = std::uint64_t{0}, end = static_cast<std::uint64_t>(count); k < end; ++k) {
            variable = static_cast<double>(k);
            const double value = term->Eval();
            const double next = total + value;
            lost +=
                std::abs(total) >= std::abs(value) ? total - next + value : value - next + total;
            total = next;
        }
        return std::isfinite(total) ? total + lost : total;
    }

    static double shift(void* data, double value, double places) {
        const auto [owner, to_the_right, term] = *static_cast<Call*>(data);
        if (owner->trial_) return 0;
        if (value != std::floor(value) || places != std::floor(places) || places < 0 ||
            places > 1023) {
            owner->written.refuse("{} cannot be shifted by {}", Number{value}.text(),
                                  Number{places}.text());
        }
        return std::floor(
            std::ldexp(value, static_cast<int>(to_the_right != 0 ? -places : places)));
    }

    const Scope* scope_;
    std::optional<Number> alone_;
    /// muparser keeps their addresses.
    std::deque<double> values_;
    std::deque<Call> calls_;
    std::deque<ArithmeticParser> parsers_;
    ArithmeticParser* whole_ = nullptr;
    ArithmeticParser* current_ = nullptr;
    std::vector<std::pair<std::string, std::size_t>> visible_;
    std::size_t outer_variables_ = 0;
    std::size_t names_ = 0;
    BufferReader* reader_ = nullptr;
    bool trial_ = false;
};

Expression::Expression(const Written& written, const Scope& scope,
                       const std::vector<std::string>& variables)
    : compiled_{std::make_unique<Compiled>(written, scope, variables)} {}
Expression::Expression(Expression&&) noexcept = default;
Expression& Expression::operator=(Expression&&) noexcept = default;
Expression::~Expression() = default;

Number Expression::operator()(const Bindings& moment) {
    if (moment.reader == nullptr && !buffers_read().empty()) {
        written().refuse("only contents and steps can read a buffer; length() gives its count");
    }
    return compiled_->evaluate(moment);
}

std::uint64_t Expression::count(const char* what, std::uint64_t least, const Bindings& moment) {
    const Number number = (*this)(moment);
    const std::optional<Whole> whole = number.whole();
    if (whole && *whole >= least && *whole <= INT64_MAX) return static_cast<std::uint64_t>(*whole);
    const std::string value =
        number.text() == written().text ? number.text() : written().text + " = " + number.text();
    if (std::isfinite(number.value) && number.value != std::floor(number.value)) {
        written().refuse("{} is {}, which is not a whole number; ceil() or floor() makes one", what,
                         value);
    }
    written().refuse("{} is {}, and must be from {} to 2^63 - 1", what, value, least);
}

const Written& Expression::written() const {
    return compiled_->written;
}

const std::set<std::size_t>& Expression::buffers_read() const {
    return compiled_->buffers_read;
}

const std::set<std::size_t>& Expression::variables_used() const {
    return compiled_->variables_used;
}

bool Expression::has_sum() const {
    return compiled_->has_sum;
}

}  // namespace runner

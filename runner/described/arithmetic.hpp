// What muparser is given to compute with.
#pragma once

#include <muParserBase.h>

#include <cmath>
#include <map>
#include <string>

namespace runner {

/// muparser with only its arithmetic, comparisons and `?:`. Numbers and names reach it as made-up
/// names, so that its own spellings and the locale have no say.
class ArithmeticParser : public mu::ParserBase {
public:
    ArithmeticParser() {
        ArithmeticParser::InitCharSets();
        ArithmeticParser::InitOprt();
        // It regroups products, so that 2 * i / 6 would no longer be whole.
        EnableOptimizer(false);
    }

private:
    void InitCharSets() override {
        DefineNameChars("_abcdefghijklmnopqrstuvwxyz0123456789");
        DefineOprtChars("+-*^/?<>=!%&|");
        DefineInfixOprtChars("+-!");
    }
    void InitFun() override {}
    void InitConst() override {}
    void InitOprt() override {
        DefineInfixOprt("-", [](double value) { return -value; });
        DefineInfixOprt("+", [](double value) { return value; });
        DefineInfixOprt("!", [](double value) { return value == 0 ? 1.0 : 0.0; });
        DefineOprt(
            "%", [](double left, double right) { return std::fmod(left, right); }, mu::prMUL_DIV);
    }
};

struct Function {
    std::size_t least;
    std::size_t most;
    mu::multfun_type call;
};

/// By name.
const std::map<std::string, Function>& functions();

}  // namespace runner

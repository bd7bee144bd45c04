// Works out one value of a formula. This is what formulas mean, and where their faults are named.
#pragma once

#include "described/expression.hpp"
#include "described/typed_formula.hpp"

namespace runner {

/// Those that it looks values up in, before it is worked out. For one thread at a time.
void make_tables(const TypedFormula& formula);

/// `term` is the formula's root, or a part of it that uses no variable.
Operand evaluate(const TypedFormula& formula, const Term& term, const Bindings& bindings);

}  // namespace runner

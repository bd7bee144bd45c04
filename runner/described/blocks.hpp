// Works out a formula for many values of its index: a block at a time, in the processor's own
// numbers, on all cores.
#pragma once

#include "described/evaluation.hpp"

namespace runner {

/// As `Expression::fill`. A block for which those numbers do not do, or which has a fault, is left
/// to `evaluate`, and `store_one` gets each of its values with its position in `piece`.
void fill_by_formula(const TypedFormula& formula, const Array& piece, std::uint64_t first,
                     const Bindings& bindings,
                     const std::function<void(std::uint64_t, const Operand&)>& store_one);

}  // namespace runner

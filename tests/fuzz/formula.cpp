#include "described/expression.hpp"
#include "formula/syntax.hpp"
#include "target.hpp"

#include <algorithm>

/// Whole numbers must come out the same in a block as one at a time.
void try_input(std::string_view bytes) {
    using namespace runner;
    const Scope scope{7, {{"a", 2.5}}};
    const Expression formula{{std::string{bytes}, "c.yaml:1:1", 1}, scope, {"i"}};
    // They may take hours by right, and a sum of fractions may round otherwise in a block.
    for (const std::string& name : names_in(bytes)) {
        if (name == "sum" || name == "largest" || name == "smallest") return;
    }
    std::array<std::int64_t, 4> filled{};
    std::array<bool, 4> misfits{};
    formula.fill({{Scalar::i64}, filled.size(), reinterpret_cast<std::byte*>(filled.data())}, 0, {},
                 [&](std::uint64_t i, const Number& /*value*/) { misfits.at(i) = true; });
    for (std::size_t i = 0; i < filled.size(); ++i) {
        const Number index = Number::of(i);
        const Number alone = formula({{&index, 1}});
        if (alone.exact && formula.spelling() == Spelling::integer &&
            bytes.find_first_of("/^.ap") == std::string_view::npos)
            require(misfits.at(i) || alone.exact == filled.at(i));
    }
}

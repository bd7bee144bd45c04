#include "described/arithmetic.hpp"

#include <cstdint>
#include <numeric>

namespace runner {

#define OF_ONE(name)                                                 \
    {                                                                \
        #name, {                                                     \
            1, 1, [](const double* x, int) { return std::name(*x); } \
        }                                                            \
    }

const std::map<std::string, Function>& functions() {
    static const std::map<std::string, Function> all{
        OF_ONE(abs),
        OF_ONE(floor),
        OF_ONE(ceil),
        OF_ONE(round),
        OF_ONE(sqrt),
        OF_ONE(exp),
        OF_ONE(log),
        OF_ONE(log2),
        OF_ONE(sin),
        OF_ONE(cos),
        OF_ONE(tanh),
        {"pow", {2, 2, [](const double* x, int) { return std::pow(x[0], x[1]); }}},
        {"clamp",
         {3, 3, [](const double* x, int) { return std::fmin(std::fmax(x[0], x[1]), x[2]); }}},
        {"min",
         {2, SIZE_MAX,
          [](const double* x, int count) {
              return std::accumulate(x, x + count, *x,
                                     [](double a, double b) { return std::fmin(a, b); });
          }}},
        {"max", {2, SIZE_MAX, [](const double* x, int count) {
                     return std::accumulate(x, x + count, *x,
                                            [](double a, double b) { return std::fmax(a, b); });
                 }}}};
    return all;
}

}  // namespace runner

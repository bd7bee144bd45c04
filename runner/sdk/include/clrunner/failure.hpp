// How a plugin ends a case early: it throws one of these. Any other exception is an `error`.
#pragma once

#include <clrunner/abi.h>

#include <limits>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace clrunner {

/// Joins its arguments as text, whatever the locale. Floats keep every digit.
template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    const auto append = [&out]<class Part>(const Part& part) {
        if constexpr (std::is_floating_point_v<Part>) {
            out.precision(std::numeric_limits<Part>::max_digits10);
        }
        if constexpr (std::is_same_v<Part, unsigned char> || std::is_same_v<Part, signed char>) {
            out << static_cast<int>(part);
        } else {
            out << part;
        }
    };
    (append(parts), ...);
    return out.str();
}

class Failure : public std::runtime_error {
public:
    Failure(clrunner_status status, const std::string& reason)
        : std::runtime_error{reason}, status_{status} {}

    [[nodiscard]] clrunner_status status() const { return status_; }

private:
    clrunner_status status_;
};

template <clrunner_status Status>
struct FailureOf : Failure {
    template <class... Parts>
    explicit FailureOf(const Parts&... reason) : Failure{Status, text(reason...)} {}
};

/// The case cannot be run. From `plan`, this refuses the config.
using Error = FailureOf<CLRUNNER_ERROR>;
/// The device computed a wrong result.
using Wrong = FailureOf<CLRUNNER_WRONG>;
/// This device cannot do what was asked.
using Skip = FailureOf<CLRUNNER_SKIPPED>;

namespace detail {

/// A failure whose reason the runner already holds.
struct RunnerFailure : Failure {
    explicit RunnerFailure(clrunner_status status) : Failure{status, "the runner ended the case"} {}
};

inline void check(clrunner_status status) {
    if (status != CLRUNNER_OK) throw RunnerFailure{status};
}

}  // namespace detail
}  // namespace clrunner

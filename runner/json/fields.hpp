// Gives a struct its JSON from one list of its members. nlohmann's own macros do not serve its
// ordered JSON, and cannot leave a member out.
#pragma once

#include "json/json.hpp"

#include <optional>

#define RUNNER_ALWAYS(member) field(#member, value.member, true);
#define RUNNER_IF_SET(member) field(#member, value.member, false);

/// Where `value` and a `field` are in scope: members that are always written, and members that are
/// left out while they are empty or zero.
#define ALWAYS(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(RUNNER_ALWAYS, __VA_ARGS__))
#define IF_SET(...) NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(RUNNER_IF_SET, __VA_ARGS__))

/// Defines `to_json` and `from_json` from such lists.
#define DEFINE_JSON(Type, lists)                                          \
    void to_json(Json& json, const Type& value) {                         \
        const FieldWriter field{json};                                    \
        lists                                                             \
    }                                                                     \
    void from_json(const Json& json, std::type_identity_t<Type>& value) { \
        const FieldReader field{json};                                    \
        lists                                                             \
    }

namespace runner {

struct FieldWriter {
    Json& json;

    template <class T>
    void operator()(const char* key, const T& value, bool always = false) const {
        if constexpr (requires { value.empty(); }) {
            if (always || !value.empty()) json[key] = value;
        } else if constexpr (std::equality_comparable<T>) {
            if (always || value != T{}) json[key] = value;
        } else {
            json[key] = value;
        }
    }

    template <class T>
    void operator()(const char* key, const std::optional<T>& value, bool /*always*/) const {
        if (value) json[key] = *value;
    }
};

/// A missing field keeps its default, so that a later release can add fields.
struct FieldReader {
    const Json& json;

    template <class T>
    void operator()(std::string_view key, T& value, bool /*always*/) const {
        const auto found = json.find(key);
        if (found == json.end() || found->is_null()) return;
        if (std::is_unsigned_v<T> && found->is_number() && !is_whole(*found)) {
            throw std::invalid_argument{std::string{key} + " is not a count"};
        }
        read(*found, value);
    }

private:
    static bool is_whole(const Json& number) {
        return number.is_number_unsigned() || (number >= 0 && number < 0x1p63);
    }
    static void read(const Json& from, auto& value) { from.get_to(value); }
    template <class T>
    static void read(const Json& from, std::optional<T>& value) {
        from.get_to(value.emplace());
    }
};

}  // namespace runner

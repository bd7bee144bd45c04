// The values that a job or a case gives to rows of the table of settings.
#pragma once

#include "model/setting_table.hpp"
#include "model/value.hpp"

#include <string_view>
#include <utility>
#include <vector>

namespace runner {

/// Null if there is no such row.
constexpr const Setting* find_setting(std::string_view name) {
    for (const Setting& setting : setting_table) {
        if (name == setting.name) return &setting;
    }
    return nullptr;
}

/// A row of the table. A misspelt name does not compile.
struct Key {
    consteval Key(const char* name) : row{&setting_table.at(position(name))} {}
    constexpr Key(const Setting& setting) : row{&setting} {}

    const Setting* row;

private:
    static consteval std::size_t position(std::string_view name) {
        std::size_t at = 0;
        while (at < setting_table.size() && name != setting_table.at(at).name) ++at;
        return at;
    }
};

Value default_of(Key key);

class Settings {
public:
    /// Empty text stands for not asking.
    void set(Key key, Value value);
    /// Null if it was not asked for.
    [[nodiscard]] const Value* asked(Key key) const;
    /// The value asked for, or else the default.
    [[nodiscard]] Value operator[](Key key) const;

    [[nodiscard]] std::string text(Key key) const { return to_text((*this)[key]); }
    [[nodiscard]] double seconds(Key key) const { return std::get<double>((*this)[key]); }
    /// 0 for `auto`.
    [[nodiscard]] std::uint64_t count(Key key) const;
    template <NamedChoice Choice>
    [[nodiscard]] Choice choice(Key key) const {
        return choice_named<Choice>(text(key)).value();
    }

    /// These, with those of `upper` in their place.
    [[nodiscard]] Settings with(const Settings& upper) const;

    /// Over the pairs of row and value that were asked for, in no fixed order.
    [[nodiscard]] auto begin() const { return asked_.begin(); }
    [[nodiscard]] auto end() const { return asked_.end(); }

private:
    std::vector<std::pair<const Setting*, Value>> asked_;
};

}  // namespace runner

#include "model/settings.hpp"

namespace runner {

Value default_of(Key key) {
    return std::visit([](auto held) { return Value{held}; }, key.row->fallback);
}

void Settings::set(Key key, Value value) {
    std::erase_if(asked_, [&](const auto& entry) { return entry.first == key.row; });
    if (value != Value{""}) asked_.emplace_back(key.row, std::move(value));
}

const Value* Settings::asked(Key key) const {
    for (const auto& [row, value] : asked_) {
        if (row == key.row) return &value;
    }
    return nullptr;
}

Value Settings::operator[](Key key) const {
    const Value* value = asked(key);
    return value != nullptr ? *value : default_of(key);
}

std::uint64_t Settings::count(Key key) const {
    const Value value = (*this)[key];
    const auto* number = std::get_if<std::int64_t>(&value);
    return number == nullptr ? 0 : static_cast<std::uint64_t>(*number);
}

Settings Settings::with(const Settings& upper) const {
    Settings both = *this;
    for (const auto& [row, value] : upper) both.set(*row, value);
    return both;
}

}  // namespace runner

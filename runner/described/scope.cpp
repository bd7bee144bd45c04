#include "described/scope.hpp"

#include "text/text.hpp"

#include <algorithm>
#include <numbers>

namespace runner {

bool Scope::is_buffer(const std::string& name) const {
    return std::ranges::count(all_buffers, name) > 0;
}

std::size_t Scope::buffer(const Written& name) const {
    const auto found = std::ranges::find(buffers, name.text, &BufferShape::name);
    if (found != buffers.end()) return static_cast<std::size_t>(found - buffers.begin());
    if (is_buffer(name.text)) name.refuse("the buffer {} must come before this one", name.text);
    name.refuse("unknown buffer '{}'{}", name.text, suggestion(name.text, all_buffers));
}

ElementType Scope::type(const Written& name) const {
    const auto param = params.find(name.text);
    const std::string meant = param == params.end() ? name.text : to_text(param->second);
    if (const auto type = element_type_named(meant)) return *type;
    std::vector<std::string> known;
    for (const ElementType& type : element_types()) {
        if (type.lanes == 1 || type.name().ends_with(meant.empty() ? ' ' : meant.back())) {
            known.push_back(type.name());
        }
    }
    for (const auto& [key, value] : params) {
        if (element_type_named(to_text(value))) known.push_back(key);
    }
    name.refuse("'{}' is not a scalar or vector type that a buffer or an argument can have{}",
                meant, suggestion(meant, known));
}

Number Scope::constant(const Written& name, std::vector<std::string> others) const {
    if (name.text == "size") return {static_cast<double>(size), size};
    if (const auto param = params.find(name.text); param != params.end()) {
        if (const auto* real = std::get_if<double>(&param->second)) return {*real};
        try {
            if (const auto number = parse_number(to_text(param->second))) return *number;
        } catch (const Refusal& misspelt) {
            name.refuse("the param {}: {}", name.text, misspelt.what());
        }
        name.refuse("the param {} is the text '{}', not a number", name.text,
                    to_text(param->second));
    }
    if (const auto special = parse_number(name.text)) return *special;
    if (is_buffer(name.text)) {
        name.refuse("{0} is a buffer; write {0}[INDEX] or length({0}), with the whole in quotes",
                    name.text);
    }
    if (name.text == "pi") return {std::numbers::pi};
    if (name.text == "i") name.refuse("only a buffer's contents have the index i");
    others.insert(others.end(), {"size", "pi"});
    for (const auto& [key, value] : params) others.push_back(key);
    others.insert(others.end(), all_buffers.begin(), all_buffers.end());
    name.refuse("unknown name '{}'{}", name.text, suggestion(name.text, others));
}

}  // namespace runner

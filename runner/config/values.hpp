// Typed values from nodes. Each function refuses at the node's place.
#pragma once

#include "config/node.hpp"
#include "model/settings.hpp"
#include "model/workload.hpp"

#include <string>
#include <vector>

namespace runner {

/// Runs `parse`, and puts the node's place before any refusal.
template <class Parse>
auto at_place(const Node& node, const Parse& parse) {
    const std::string& text = node.scalar();
    try {
        return parse(text);
    } catch (const Refusal& refusal) {
        node.place.refuse("{}", refusal.what());
    }
}

std::int64_t read_integer(const Node& node, const char* what, std::int64_t min, std::int64_t max);

/// Text that is not empty.
const std::string& read_text(const Node& node);

/// Absolute; a relative path starts at the folder of the file that holds it.
std::string read_path(const Node& node);

/// The position in `choices` of the one that the node spells.
std::size_t read_choice(const Node& node, const std::string& what,
                        const std::vector<std::string>& choices);

Value read_setting(const Node& node, const Setting& row);

/// One value, a range, or a list of those.
std::vector<std::uint64_t> read_sizes(const NodePtr& node, const Workload& plugin);
std::vector<Value> read_parameter_values(const NodePtr& node, const Parameter& parameter);

}  // namespace runner

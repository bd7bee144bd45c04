// Predicates for BOOST_TEST that show what they saw when they fail.
#pragma once

#include <boost/test/unit_test.hpp>
#include <sstream>
#include <string>
#include <vector>

#include "model/failure.hpp"
#include "support/sandbox.hpp"
#include "system/host.hpp"

namespace test {

using Check = boost::test_tools::predicate_result;
using Texts = std::vector<std::string>;

inline bool contains(const std::string& text, const std::string& part) {
    return text.find(part) != std::string::npos;
}

/// With each line joined to the one before by a space.
inline std::string unwrapped(const std::string& text) {
    std::istringstream lines{text};
    std::string joined;
    for (std::string line; std::getline(lines >> std::ws, line);) joined += line + " ";
    return joined;
}

/// A part may span lines, since where a sentence wraps depends on the times in it.
template <class... Parts>
Check mentions(const std::string& text, const Parts&... parts) {
    Check result{true};
    for (const std::string& part : Texts{parts...}) {
        if (contains(text, part) || contains(unwrapped(text), part)) continue;
        result = false;
        result.message() << "\n'" << part << "' is not in:\n" << text.substr(0, 4000);
    }
    return result;
}

/// The record has this status, and its reason has these parts. Only a pass has timings.
template <class... Parts>
Check ended(const Json& record, const std::string& status, const Parts&... parts) {
    const bool passed = status == "passed";
    if (record.at("status") == status && record.at("phases").empty() != passed &&
        record.at("reason").get<std::string>().empty() == passed) {
        return mentions(record.at("reason"), parts...);
    }
    Check result{false};
    result.message() << "\n"
                     << record["id"] << " is " << record["status"] << ": "
                     << record["reason"].get<std::string>();
    return result;
}

/// There are `count` records, and each has passed.
inline Check all_passed(const Json& records, std::size_t count) {
    for (const Json& record : records) {
        if (Check result = ended(record, "passed"); !result) return result;
    }
    Check result{records.size() == count};
    result.message() << "\nthere are " << records.size() << " records";
    return result;
}

/// One text field of every record, joined by spaces.
inline std::string column(const Json& records, const std::string& pointer) {
    std::string text;
    for (const Json& record : records) {
        const Json& value = record.at(Json::json_pointer{pointer});
        text += (text.empty() ? "" : " ") +
                (value.is_string() ? value.get<std::string>() : value.dump());
    }
    return text;
}

template <class Action>
std::string refusal_from(const Action& action) {
    try {
        action();
    } catch (const Refusal& refusal) {
        return refusal.what();
    }
    return "(nothing was refused)";
}

}  // namespace test

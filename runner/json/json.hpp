// The model as JSON: the stored format of records, and the messages to and from workers.
#pragma once

#include "model/record.hpp"
#include "model/task.hpp"

#include <nlohmann/json.hpp>

#include <stdexcept>
#include <string>
#include <string_view>

namespace runner {

using Json = nlohmann::ordered_json;

/// Invalid UTF-8 becomes U+FFFD, so that outside text can never stop a record from being written.
std::string json_text(const Json& value, int indent = -1);

/// Throws `std::invalid_argument` for what is no JSON, or is nested beyond reason.
Json parse_json(std::string_view text);

/// Messages are CBOR, which carries paths that are not UTF-8 unchanged.
std::string encode_message(const Json& message);
Json decode_message(std::string_view bytes);

Json values_json(const Values& values);
Values values_from(const Json& object);

template <NamedChoice Choice>
Choice choice_from(const Json& json) {
    const auto name = json.get<std::string>();
    if (const auto choice = choice_named<Choice>(name)) return *choice;
    throw std::invalid_argument{"'" + name + "' is not a known name"};
}

void to_json(Json& json, const Device& device);
void from_json(const Json& json, Device& device);
void to_json(Json& json, const DriverListing& listing);
void from_json(const Json& json, DriverListing& listing);
void to_json(Json& json, const Plugin& plugin);
void from_json(const Json& json, Plugin& plugin);
void to_json(Json& json, const Task& task);
void from_json(const Json& json, Task& task);
void to_json(Json& json, const Outcome& outcome);
void from_json(const Json& json, Outcome& outcome);
void to_json(Json& json, const Record& record);
void from_json(const Json& json, Record& record);

}  // namespace runner

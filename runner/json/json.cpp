#include "json/json.hpp"

#include "text/text.hpp"

#include <simdjson.h>

namespace runner {
namespace {

/// simdjson parses several times as fast, which a year of nights needs.
Json converted(simdjson::dom::element element) {
    using simdjson::dom::element_type;
    switch (element.type()) {
        case element_type::OBJECT: {
            const simdjson::dom::object members = element;
            Json::object_t object;
            object.reserve(members.size());
            for (const auto [key, value] : members) object.emplace_back(key, converted(value));
            return object;
        }
        case element_type::ARRAY: {
            const simdjson::dom::array items = element;
            Json::array_t array;
            array.reserve(items.size());
            for (const simdjson::dom::element item : items) array.push_back(converted(item));
            return array;
        }
        case element_type::INT64:
            return element.is_uint64() ? Json(std::uint64_t{element}) : Json(std::int64_t{element});
        case element_type::UINT64: return std::uint64_t{element};
        case element_type::DOUBLE: return double{element};
        case element_type::STRING: return std::string{std::string_view{element}};
        case element_type::BOOL: return bool{element};
        default: return nullptr;
    }
}

}  // namespace

std::string json_text(const Json& value, int indent) {
    return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string as_stored(const std::string& text) {
    return is_utf8(text) ? text : Json::parse(json_text(text)).get<std::string>();
}

Json parse_json(std::string_view text) {
    thread_local simdjson::dom::parser parser;
    if (text.starts_with("\uFEFF")) text.remove_prefix(3);
    simdjson::dom::element root;
    if (parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS)
        throw std::invalid_argument{"not valid JSON"};
    return converted(root);
}

std::string encode_message(const Json& message) {
    std::string bytes;
    Json::to_cbor(message, bytes);
    return bytes;
}

Json decode_message(std::string_view bytes) {
    return Json::from_cbor(bytes);
}

}  // namespace runner

void nlohmann::adl_serializer<runner::Value>::to_json(runner::Json& json,
                                                      const runner::Value& value) {
    std::visit([&json](const auto& held) { json = held; }, value);
}

void nlohmann::adl_serializer<runner::Value>::from_json(const runner::Json& json,
                                                        runner::Value& value) {
    if (json.is_number_integer()) {
        value = json.get<std::int64_t>();
    } else if (json.is_number()) {
        value = json.get<double>();
    } else {
        value = json.is_string() ? json.get<std::string>() : runner::json_text(json);
    }
}

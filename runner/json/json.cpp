#include "json/json.hpp"

#include "text/text.hpp"

namespace runner {
namespace {

/// Writing and copying JSON recurse, so a damaged file must not choose the depth.
void refuse_deep_nesting(std::string_view text) {
    constexpr int deepest = 100;
    int depth = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char character = text[i];
        if (in_string && character == '\\') {
            ++i;
        } else if (character == '"') {
            in_string = !in_string;
        } else if (!in_string) {
            if (character == '[' || character == '{') ++depth;
            if (character == ']' || character == '}') --depth;
            if (depth > deepest) throw std::invalid_argument{"nested too deeply"};
        }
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
    refuse_deep_nesting(text);
    Json parsed = Json::parse(text, nullptr, false);
    if (parsed.is_discarded()) throw std::invalid_argument{"not valid JSON"};
    return parsed;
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

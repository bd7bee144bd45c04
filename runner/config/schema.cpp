#include "config/schema.hpp"

#include "config/job_spec.hpp"
#include "model/setting_table.hpp"
#include "model/settings.hpp"
#include "system/host.hpp"

namespace runner {
namespace {

Json reference(const std::string& name) {
    return {{"$ref", "#/definitions/" + name}};
}

Json one_or_list(const Json& item) {
    return {{"anyOf", Json::array({item, {{"type", "array"}, {"items", item}}})}};
}

Json value_schema(const Setting& row, const Json& structures) {
    if (row.type == SettingType::structure)
        return reference(structures.contains(row.name) ? row.name : "values");
    Json value = reference("value");
    if (row.type == SettingType::choice)
        value = {{"enum", std::vector<std::string>{row.choices.begin(), row.choices.end()}}};
    if (row.type == SettingType::count)
        value = {{"type", {"number", "string"}}, {"minimum", row.min}, {"maximum", row.max}};
    return row.has(trait::axis) ? one_or_list(value) : value;
}

Json section_schema(Section section, const Json& structures) {
    Json properties = Json::object();
    for (const std::string& key : keys_of(section)) {
        const Setting* row = find_setting(key == "size" ? "sizes" : key);
        if (row == nullptr) {
            properties[key] = reference(key);
            continue;
        }
        // Beside a "$ref", a description would be ignored.
        properties[key] = {{"description", row->help},
                           {"allOf", Json::array({value_schema(*row, structures)})}};
    }
    return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

}  // namespace

Json config_schema() {
    // The keys that hold maps; the table of settings has only their names.
    const Json structures = parse_json(read_file(data_folder() / "schema/structures.json"));
    Json definitions = structures;
    for (const auto& [name, section] : {std::pair{"job", Section::job},
                                        {"defaults", Section::defaults},
                                        {"included", Section::include},
                                        {"excluded", Section::exclude}})
        definitions[name] = section_schema(section, structures);
    Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"},
                {"title", "clrunner config"}};
    schema.update(definitions["job"]);
    schema["properties"]["defaults"] = reference("defaults");
    schema["properties"]["jobs"] = one_or_list(reference("job"));
    schema["patternProperties"]["^x_"] = true;
    schema["definitions"] = std::move(definitions);
    return schema;
}

}  // namespace runner

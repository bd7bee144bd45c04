#include "config/draft_names.hpp"

#include "model/settings.hpp"
#include "text/text.hpp"

#include <algorithm>

namespace runner {

std::string DraftNames::claim(std::string name,
                              const std::function<bool(const std::string&)>& is_same,
                              const std::function<void(const std::string&)>& add) {
    const std::set<std::string> reserved{"size",  "i",      "null",  "not",       "and",   "or",
                                         "inf",   "nan",    "pi",    "true",      "false", "random",
                                         "local", "buffer", "bytes", "reference", room};
    if (!is_identifier(name)) name = fmt::format("arg{}", taken_.size() + 1);
    for (;; name += '_') {
        if (is_same(name)) return name;
        const Setting* row = find_setting(name);
        if (reserved.contains(lower_case(name)) || (row != nullptr && row->has(trait::axis)))
            continue;
        if (taken_.insert(name).second) break;
    }
    add(name);
    return name;
}

std::string DraftNames::param(const std::string& name, const Json& value,
                              const std::string& comment) {
    Json& params = job_->settings["params"];
    return claim(
        name, [&](const std::string& as) { return params.contains(as) && params[as] == value; },
        [&](const std::string& as) {
            params[as] = value;
            if (!comment.empty()) job_->comments["params." + as] = comment;
        });
}

std::string DraftNames::buffer(BufferSpec spec, const std::string& comment, bool may_share) {
    std::vector<BufferSpec>& buffers = job_->workload->buffers;
    return claim(
        spec.name.text,
        [&](const std::string& as) {
            spec.name.text = as;
            return may_share && std::ranges::count(buffers, spec) > 0;
        },
        [&](const std::string& as) {
            buffers.push_back(spec);
            if (!comment.empty()) job_->comments["workload.buffers." + as] = comment;
        });
}

std::string DraftNames::structs(std::vector<StructSpec> specs) {
    std::vector<StructSpec>& declared = job_->workload->structs;
    TextMap names;
    for (StructSpec& spec : specs) {
        for (FieldSpec& field : spec.fields) {
            if (names.contains(field.type.text)) field.type.text = names[field.type.text];
        }
        const std::string own = spec.name.text;
        names[own] = claim(
            own,
            [&](const std::string& as) {
                spec.name.text = as;
                return std::ranges::count(declared, spec) > 0;
            },
            [&](const std::string& /*as*/) { declared.push_back(spec); });
    }
    return specs.back().name.text;
}

}  // namespace runner

#include "described/struct_type.hpp"

#include <algorithm>

namespace runner {
namespace {

std::uint64_t next_multiple(std::uint64_t value, std::uint64_t of) {
    return (value + of - 1) / of * of;
}

}  // namespace

std::uint64_t StructType::make_room(std::uint64_t size, std::uint64_t aligned_to) {
    const std::uint64_t offset = next_multiple(end_of_fields, packed ? 1 : aligned_to);
    if (!packed) alignment = std::max(alignment, aligned_to);
    end_of_fields = offset + size;
    bytes = next_multiple(end_of_fields, alignment);
    return offset;
}

void StructType::append(Field field) {
    field.offset = make_room(field.values() * field.type.bytes(), field.type.bytes());
    fields.push_back(std::move(field));
}

void StructType::append(const std::string& field, const StructType& inner) {
    const std::uint64_t offset = make_room(inner.bytes, inner.alignment);
    for (const Field& own : inner.fields)
        fields.push_back({field + "." + own.name, own.type, own.length, offset + own.offset});
}

const Field* StructType::find(std::string_view field) const {
    const auto found = std::ranges::find(fields, field, &Field::name);
    return found == fields.end() ? nullptr : &*found;
}

std::vector<std::string> StructType::field_names() const {
    std::vector<std::string> names(fields.size());
    std::ranges::transform(fields, names.begin(), &Field::name);
    return names;
}

}  // namespace runner

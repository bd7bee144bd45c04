// Structs, laid out as OpenCL C lays them out.
#pragma once

#include "described/element_type.hpp"

namespace runner {

struct Field {
    std::string name;
    ElementType type;
    std::uint64_t length = 0;  ///< 0 unless it is an array.
    std::uint64_t offset = 0;

    [[nodiscard]] std::uint64_t values() const { return length == 0 ? 1 : length; }
};

struct StructType {
    std::string name;
    /// Those of a struct within it are among them, named `outer.inner`.
    std::vector<Field> fields{};
    std::uint64_t bytes = 0;
    std::uint64_t alignment = 1;
    bool packed = false;

    /// These put it after the last, wherever it says that it lies.
    void append(Field field);
    void append(const std::string& field, const StructType& inner);

    /// Null if it has none of that name.
    [[nodiscard]] const Field* find(std::string_view field) const;
    [[nodiscard]] std::vector<std::string> field_names() const;

    std::uint64_t end_of_fields = 0;

private:
    std::uint64_t make_room(std::uint64_t size, std::uint64_t aligned_to);
};

}  // namespace runner

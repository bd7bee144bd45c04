// The names that a case's formulas can use.
#pragma once

#include "described/struct_type.hpp"
#include "model/description.hpp"
#include "model/images.hpp"
#include "model/value.hpp"

#include <memory>
#include <string>
#include <vector>

namespace runner {

struct BufferShape {
    std::string name;
    ElementType type;  ///< uchar, for structs.
    std::uint64_t count = 0;
    bool has_init = false;
    std::optional<std::size_t> whole{};  ///< The buffer that this one is a part of.
    std::uint64_t offset = 0;            ///< In that, in bytes.
    std::shared_ptr<const StructType> structure{};
    Storage storage = Storage::buffer;  ///< Of a part or a view, that of its whole.
    ImageShape image{};                 ///< Its elements are then its pixels.

    [[nodiscard]] std::uint64_t element_bytes() const {
        return structure ? structure->bytes : type.bytes();
    }
    [[nodiscard]] std::uint64_t bytes() const { return count * element_bytes(); }
    [[nodiscard]] std::uint64_t own_bytes() const { return whole ? 0 : bytes(); }
    [[nodiscard]] std::string type_name() const {
        return structure ? structure->name : type.name();
    }
    /// "soft at x=3, y=4, channel g"; "" unless it is an image.
    [[nodiscard]] std::string pixel_text(std::uint64_t component) const;
    /// Structs are their bytes there.
    [[nodiscard]] Array over(std::byte* data) const { return {type, bytes() / type.bytes(), data}; }

    /// Without a struct, one that has no name and is the whole element.
    [[nodiscard]] std::vector<Field> fields() const {
        return structure ? structure->fields : std::vector{Field{"", type}};
    }
    /// Refuses a field that it does not have.
    [[nodiscard]] Field field(const Written& wanted) const;
    /// That field of `elements` elements at `data`. Without `data`, only its shape.
    [[nodiscard]] Array view(const Field& of, std::uint64_t elements, std::byte* data) const {
        return {of.type, elements, data == nullptr ? nullptr : data + of.offset,
                structure ? structure->bytes : 0, of.values()};
    }
};

/// Answers `x[…]`, for an offset that is known to lie within the buffer.
class BufferReader {
public:
    virtual ~BufferReader() = default;
    /// One scalar's bytes follow there, at the least.
    virtual const std::byte* at(std::size_t buffer, std::uint64_t offset) = 0;
};

/// Reads from copies in the host's memory, on any number of threads.
struct HostReader : BufferReader {
    std::vector<Array> arrays;

    const std::byte* at(std::size_t buffer, std::uint64_t offset) override {
        return arrays[buffer].data + offset;
    }
};

struct SettledLet;

struct Scope {
    std::uint64_t size = 0;
    Values params;
    std::vector<BufferShape> buffers{};  ///< Those that are settled so far.
    std::vector<std::string> all_buffers{};
    std::span<const LetSpec> lets{};
    std::vector<std::shared_ptr<const StructType>> structs{};
    /// The names that a kernel takes as narrower floats. In contents they have those values.
    std::map<std::string, Scalar> narrowed{};
    /// The buffers' initial contents, which `let` reads. Null until they are being made.
    HostReader* initial = nullptr;
    /// By name, and by whether they see narrowed values. Null while one is being settled.
    mutable std::map<std::pair<std::string, bool>, std::shared_ptr<SettledLet>> settled_lets{};

    [[nodiscard]] bool is_buffer(const std::string& name) const;
    /// Null if there is none of that name.
    [[nodiscard]] const LetSpec* let(const std::string& name) const;
    /// The same, by its own name or by that of a param that holds it.
    [[nodiscard]] std::shared_ptr<const StructType> structure(const std::string& name) const;

    /// Each of these refuses at the name's place, with the nearest name that there is.
    [[nodiscard]] std::size_t buffer(const Written& name) const;
    /// By its own name, or by that of a param that holds it.
    [[nodiscard]] ElementType type(const Written& name) const;
    /// `size` or a param. `others` are the names that the caller has tried.
    [[nodiscard]] std::pair<Number, Spelling> constant(const Written& name,
                                                       std::vector<std::string> others) const;
};

}  // namespace runner

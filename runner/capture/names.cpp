#include "capture/names.hpp"

#include "text/text.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace runner {
namespace {

ElementType pixel_type(const ImageShape& image) {
    return {
        element_type_named(row_with_code(channel_types, image.channel_type)->stored).value().scalar,
        row_with_code(channel_orders, image.order)->stored.size()};
}

/// The type through which a launch sees the memory that is its argument at that place.
ElementType type_seen(const Recording& recording, const RecordedCommand& launch,
                      std::size_t index) {
    const RecordedArgument& given = launch.arguments[index];
    if (given.passed == watch::Passed::view)
        return pixel_type(plain_value<ImageShape>(given.value));
    if (const ImageShape& image = recording.buffers.at(given.region.buffer).image)
        return pixel_type(image);
    return element_type_named(recording.parameter(launch, index).type)
        .value_or(ElementType{Scalar::u8});
}

/// For each buffer, the types of the values that kernels may have left in it.
std::map<std::uint64_t, std::set<Scalar>> types_written(const Recording& recording) {
    std::map<std::uint64_t, std::set<Scalar>> written;
    for (const RecordedCommand& command : recording.commands) {
        if (command.kind == watch::Entry::copy)
            written[command.region.buffer].merge(std::set{written[command.source.buffer]});
        for (std::size_t i = 0; i < command.arguments.size(); ++i) {
            const std::uint64_t number = command.arguments[i].region.buffer;
            if (std::ranges::count(command.changed, number, &Region::buffer) > 0 &&
                !recording.parameter(command, i).is_const)
                written[number].insert(type_seen(recording, command, i).scalar);
        }
    }
    return written;
}

/// Compared as floats, other values would pass while wrong: a tolerance covers their low bits, and
/// all small negative integers are NaNs.
void turn_mixed_buffers_into_bytes(Recording& recording) {
    for (auto& [number, types] : types_written(recording)) {
        RecordedBuffer& buffer = recording.buffers.at(number);
        types.insert(buffer.type.scalar);
        buffer.is_mixed = !buffer.image && types.size() > 1 &&
                          std::ranges::any_of(
                              types, [](Scalar scalar) { return ElementType{scalar}.is_float(); });
        if (buffer.is_mixed) buffer.type = {Scalar::u8};
    }
}

/// The names of parameters for which several buffers are first passed.
std::set<std::string> ambiguous_parameters(const Recording& recording) {
    std::set<std::uint64_t> met;
    std::set<std::string> seen;
    std::set<std::string> ambiguous;
    for (const RecordedCommand& launch : recording.commands) {
        for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
            if (!launch.arguments[i].is_memory() ||
                !met.insert(launch.arguments[i].region.buffer).second)
                continue;
            if (const std::string name = recording.parameter(launch, i).name;
                !seen.insert(name).second)
                ambiguous.insert(name);
        }
    }
    return ambiguous;
}

void name_after_parameters(
    Recording& recording, const RecordedCommand& launch, watch::Passed how,
    const std::function<std::string(const RecordedCommand&, const std::string&)>& name_for) {
    for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
        if (launch.arguments[i].passed != how) continue;
        RecordedBuffer& buffer = recording.buffers.at(launch.arguments[i].region.buffer);
        const KernelParameter parameter = recording.parameter(launch, i);
        const ElementType type =
            fitting_type(type_seen(recording, launch, i), {0, 0, buffer.bytes});
        if (buffer.name.empty()) {
            buffer.name = name_for(
                launch, parameter.name.empty() ? fmt::format("argument{}", i + 1) : parameter.name);
            buffer.type = type;
        }
        // The gaps between 3-vectors are not stored, and another type would see them.
        if (buffer.type.lanes == 3 && type != buffer.type) buffer.type.lanes = 4;
        if (buffer.type == ElementType{Scalar::u8}) buffer.type = type;
    }
}

}  // namespace

std::string Names::fresh(const std::string& wanted) {
    std::string stem = wanted.substr(0, 60);
    std::ranges::replace_if(stem, [](char letter) { return !is_name_character(letter); }, '_');
    if (!is_identifier(stem)) stem.insert(stem.begin(), '_');
    std::string name = stem;
    for (int number = 2; !taken_.insert(name).second; ++number)
        name = fmt::format("{}_{}", stem, number);
    return name;
}

ElementType fitting_type(ElementType wanted, const Region& region) {
    for (const ElementType type : {wanted, ElementType{wanted.scalar}}) {
        if (region.offset % type.bytes() == 0 && region.bytes % type.bytes() == 0) return type;
    }
    return {Scalar::u8};
}

void name_buffers(Recording& recording, Names& names, const std::string& whole_suffix) {
    using enum watch::Passed;
    const std::set<std::string> ambiguous = ambiguous_parameters(recording);
    for (const watch::Passed how : {buffer, pointer, part, view}) {
        const auto name_for = [&](const RecordedCommand& launch, const std::string& parameter) {
            return names.fresh(
                (ambiguous.contains(parameter) ? launch.kernel.substr(0, 32) + "_" : "") +
                parameter + (how == part || how == view ? whole_suffix : ""));
        };
        for (const RecordedCommand& command : recording.commands)
            name_after_parameters(recording, command, how, name_for);
    }
    for (const RecordedCommand& command : recording.commands) {
        if (command.kind != watch::Entry::copy) continue;
        const RecordedBuffer& from = recording.buffers.at(command.source.buffer);
        RecordedBuffer& to = recording.buffers.at(command.region.buffer);
        if (!to.name.empty() || from.name.empty()) continue;
        to.name = names.fresh("copy_of_" + from.name);
        to.type = fitting_type(from.type, {0, 0, to.bytes});
    }
    for (auto& [number, other] : recording.buffers) {
        if (other.name.empty()) other.name = names.fresh(other.image ? "image" : "buffer");
        if (other.image) other.type = pixel_type(other.image);
    }
    turn_mixed_buffers_into_bytes(recording);
}

std::optional<std::string> scalar_text(ElementType type, std::string_view bytes) {
    const std::span value = std::as_bytes(std::span{bytes});
    std::string text = type.text(value.data());
    // A whole zero has no sign.
    if (text == "-0") text = "-0.0";
    const std::optional<Number> number = parse_number(text);
    std::array<std::byte, 8> again{};
    if (!number || !std::isfinite(number->value) || !type.store(*number, again.data()) ||
        !std::ranges::equal(value, std::span{again}.first(value.size())))
        return std::nullopt;
    return text;
}

}  // namespace runner

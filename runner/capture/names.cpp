#include "capture/names.hpp"

#include <algorithm>
#include <cmath>

#include "text/text.hpp"

#include <functional>

namespace runner {
namespace {

ElementType pixel_type(const ImageShape& image) {
    return {
        element_type_named(row_with_code(channel_types, image.channel_type)->stored).value().scalar,
        row_with_code(channel_orders, image.order)->stored.size()};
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
        ElementType type = element_type_named(parameter.type).value_or(ElementType{Scalar::u8});
        if (buffer.image) type = pixel_type(buffer.image);
        if (how == watch::Passed::view)
            type = pixel_type(plain_value<ImageShape>(launch.arguments[i].value));
        type = fitting_type(type, {0, 0, buffer.bytes});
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

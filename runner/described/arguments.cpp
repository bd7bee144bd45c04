#include "described/arguments.hpp"

#include "text/text.hpp"
#include "text/units.hpp"

namespace runner {
namespace {

bool alike(ElementType first, ElementType second) {
    return first.with_sign(true) == second.with_sign(true);
}

}  // namespace

std::string parameter_text(const KernelParameter& parameter) {
    const bool pointer =
        parameter.passing == Passing::buffer || parameter.passing == Passing::local;
    const char* space = parameter.passing == Passing::local ? "local " : "global ";
    const bool hidden = !parameter.type.empty() && parameter.type != parameter.written;
    return trimmed(fmt::format("{}{}{} {}{}", pointer ? space : "", parameter.written,
                               pointer ? "*" : "", parameter.name,
                               hidden ? " [" + parameter.type + "]" : ""));
}

std::string signature_text(const Signature& signature) {
    std::vector<std::string> parts;
    parts.reserve(signature.parameters.size());
    for (const KernelParameter& parameter : signature.parameters)
        parts.push_back(parameter_text(parameter));
    return signature.kernel + "(" + joined(parts) + ")";
}

Argument::Argument(const ArgumentSpec& spec, const Scope& scope,
                   const std::vector<std::string>& variables)
    : spec_{&spec} {
    const bool names_buffer = spec.kind == ArgumentKind::bare && spec.values.size() == 1 &&
                              scope.is_buffer(spec.values[0].text);
    if (names_buffer || spec.kind == ArgumentKind::any_buffer) {
        kind_ = Kind::buffer;
        buffer_ = scope.buffer(spec.values.front());
        type_ = scope.buffers[buffer_].type;
    } else if (spec.kind == ArgumentKind::null) {
        kind_ = Kind::null;
    } else if (spec.kind == ArgumentKind::bytes) {
        kind_ = Kind::bytes;
        read_hex();
    } else {
        if (spec.kind == ArgumentKind::local) kind_ = Kind::local;
        if (spec.kind == ArgumentKind::typed) type_ = scope.type(spec.at);
        for (const Written& value : spec.values) values.emplace_back(value, scope, variables);
        if (type_) check_lanes();
    }
}

void Argument::read_hex() {
    const Written& written = spec_->values.front();
    std::string digits = joined(split(lower_case(written.text), " _\n"), "");
    if (digits.starts_with("0x")) {
        written.refuse("bytes are written in their order in memory, without 0x, as \"0100 0000\"");
    }
    if (digits.empty() || digits.size() % 2 != 0 ||
        digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
        written.refuse("'{}' is not bytes of two hex digits each", written.text);
    }
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        bytes_.push_back(static_cast<std::byte>(std::stoul(digits.substr(i, 2), nullptr, 16)));
    }
}

void Argument::check_lanes() const {
    if (values.size() == type_->lanes) return;
    spec_->at.refuse("{} takes {}, not {}", type_->name(), counted(type_->lanes, "value"),
                     values.size());
}

bool Argument::fits(const KernelParameter& parameter) const {
    const std::optional<ElementType> taken = element_type_named(parameter.type);
    if (parameter.passing == Passing::unknown) return true;
    switch (kind_) {
        case Kind::null: return parameter.passing == Passing::buffer;
        case Kind::local: return parameter.passing == Passing::local;
        case Kind::buffer:
            // Kernels read any buffer as bytes, and scalars as vectors.
            return parameter.passing == Passing::buffer &&
                   (!taken || taken->scalar_bytes() == 1 ||
                    spec_->kind == ArgumentKind::any_buffer ||
                    alike({taken->scalar}, {type_->scalar}));
        case Kind::bytes: {
            const std::uint64_t size = taken ? taken->bytes() : parameter.bytes;
            return parameter.passing == Passing::value && (size == 0 || size == bytes_.size());
        }
        case Kind::value: break;
    }
    if (parameter.passing != Passing::value) return false;
    if (!taken) return !type_ || parameter.bytes == 0 || parameter.bytes == type_->bytes();
    return spec_->kind == ArgumentKind::typed ? alike(*taken, *type_)
                                              : taken->lanes == values.size();
}

std::string Argument::text() const {
    switch (kind_) {
        case Kind::null: return "null";
        case Kind::local: return "local memory";
        case Kind::bytes: return counted(bytes_.size(), "byte");
        case Kind::buffer:
            return fmt::format("the buffer {} of {}", spec_->values[0].text, type_->name());
        case Kind::value: break;
    }
    if (spec_->kind == ArgumentKind::typed) return "a value of type " + type_->name();
    return values.size() == 1 ? "the number " + spec_->values[0].text
                              : counted(values.size(), "number");
}

void Argument::fit(const KernelParameter& parameter, const std::string& title) {
    const std::string taken = title + " is " + parameter_text(parameter);
    if (parameter.passing == Passing::other) {
        spec_->at.refuse("{}; images and samplers need a plugin", taken);
    }
    if (!fits(parameter)) {
        std::string advice;
        if (parameter.passing == Passing::local) advice = "; write {local: BYTES}";
        if (parameter.passing == Passing::value && parameter.bytes > 0) {
            advice = "; it has " + counted(parameter.bytes, "byte");
        }
        if (parameter.passing == Passing::buffer && kind_ == Kind::buffer) {
            advice = fmt::format("; if that is meant, write {{buffer: {}}}", spec_->values[0].text);
        }
        spec_->at.refuse("{}, and the step passes {}{}", taken, text(), advice);
    }
    if (kind_ != Kind::value || spec_->kind == ArgumentKind::typed) return;
    type_ = element_type_named(parameter.type);
    either_sign_ = parameter.either_sign;
    if (type_) return;
    spec_->at.refuse(
        "the type of {} cannot be told; write it as {{float: {}}}, or a struct as {{bytes: "
        "\"HEX\"}}",
        parameter.written.empty() ? title : title + ", " + parameter_text(parameter) + ",",
        spec_->values[0].text);
}

std::span<const std::byte> Argument::bytes(const Bindings& moment) {
    if (kind_ == Kind::bytes) return bytes_;
    bytes_.assign(type_ ? type_->bytes() : 0, std::byte{0});
    for (std::size_t lane = 0; lane < values.size(); ++lane) {
        const Number number = values[lane](moment);
        if (!type_) continue;
        const ElementType type = either_sign_ ? type_->with_sign(number.value < 0) : *type_;
        if (!type.store(number, &bytes_[lane * type.scalar_bytes()])) {
            values[lane].written().refuse("{}", type.misfit(number));
        }
    }
    return bytes_;
}

}  // namespace runner

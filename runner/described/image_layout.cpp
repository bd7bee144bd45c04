#include "described/image_layout.hpp"

#include "described/png.hpp"
#include "text/text.hpp"

#include <fmt/ranges.h>

namespace runner {
namespace {

const ChannelType& channel_type_of(const Written& name, const Scope& scope) {
    const std::string meant =
        scope.params.contains(name.text) ? to_text(scope.params.at(name.text)) : name.text;
    if (const ChannelType* type = row_named(channel_types, meant)) return *type;
    std::vector<std::string> known;
    known.reserve(channel_types.size());
    for (const ChannelType& type : channel_types) known.emplace_back(type.name);
    name.refuse("'{}' is not the type of one channel of an image{}", meant,
                suggestion(meant, known));
}

std::array<std::uint64_t, 2> extents_of_a_png(const BufferSpec& spec) {
    for (const auto& contents : {spec.init, spec.expect}) {
        const auto* file = contents ? std::get_if<contents::File>(&contents->form) : nullptr;
        if (file == nullptr || !is_png_path(file->path)) continue;
        try {
            return png_extents(file->path);
        } catch (const Refusal& fault) {
            contents->at.refuse("{}", fault.what());
        }
    }
    spec.name.refuse(
        "image: auto takes the extents of a PNG, and {} has none as its init or expect",
        spec.name.text);
}

void place_view(const memory::Image& image, const Scope& scope, BufferShape& view) {
    const std::size_t position = scope.buffer(image.over);
    const BufferShape& under = scope.buffers[position];
    if (under.image || under.storage != Storage::buffer)
        image.over.refuse("an image can lie only over a plain buffer, which {} is not", under.name);
    if (view.bytes() > under.bytes())
        image.over.refuse("{} takes {} bytes, and {} has only {}", view.name, view.bytes(),
                          under.name, under.bytes());
    view.whole = under.whole.value_or(position);
    view.offset = under.offset;
}

template <std::size_t Count>
void work_out(const std::vector<Expression>& formulas, const char* what, std::uint64_t least,
              const Bindings& bindings, std::array<std::size_t, Count>& numbers) {
    for (std::size_t i = 0; i < formulas.size(); ++i)
        numbers.at(i) = formulas[i].count(what, least, bindings);
}

/// `pixel_bytes` is 0 between two buffers.
bool lies_within(const BufferShape& shape, const Box::Side& side,
                 const std::array<std::size_t, 3>& region, std::uint64_t pixel_bytes) {
    const auto end = [&](std::size_t i) {
        return static_cast<double>(side.origin.at(i)) + static_cast<double>(region.at(i));
    };
    const auto real = [](std::uint64_t number) { return static_cast<double>(number); };
    if (shape.image) {
        const auto whole = shape.image.whole();
        return end(0) <= real(whole[0]) && end(1) <= real(whole[1]) && end(2) <= real(whole[2]);
    }
    if (pixel_bytes != 0)
        return real(side.origin[0]) +
                   real(pixel_bytes) * real(region[0]) * real(region[1]) * real(region[2]) <=
               real(shape.bytes());
    const double row = real(side.pitch[0] == 0 ? region[0] : side.pitch[0]);
    const double slice = side.pitch[1] == 0 ? row * real(region[1]) : real(side.pitch[1]);
    return (end(2) - 1) * slice + (end(1) - 1) * row + end(0) <= real(shape.bytes());
}

}  // namespace

void settle_image(const BufferSpec& spec, const memory::Image& image, const Scope& scope,
                  BufferShape& shape) {
    const ChannelType& type = channel_type_of(spec.type, scope);
    const ChannelOrder& order = *row_named(channel_orders, image.channels);
    shape.type = {element_type_named(type.stored).value().scalar, order.stored.size()};
    const auto number = [&](const Written& written, const char* what) {
        constexpr std::uint64_t beyond_any_device = std::uint64_t{1} << 32U;
        const std::uint64_t value = written.given() ? Expression{written, scope}.count(what, 1) : 0;
        if (value > beyond_any_device)
            written.refuse("{} is {}, which no device takes", what, value);
        return value;
    };
    std::array<std::uint64_t, 3> extents{};
    for (std::size_t i = 0; i < image.extents.size(); ++i)
        extents.at(i) = number(image.extents[i], "an extent");
    if (image.extents.empty()) std::ranges::copy(extents_of_a_png(spec), extents.begin());
    ImageShape& made = shape.image = {0,
                                      order.code,
                                      type.code,
                                      shape.type.bytes(),
                                      extents[0],
                                      extents[1],
                                      extents[2],
                                      number(image.layers, "layers"),
                                      number(image.pitch, "pitch")};
    made.settle_kind(image.over.given());
    if (made.row_pitch != 0 &&
        (made.row_pitch % made.pixel_bytes != 0 || made.row_pitch < made.width * made.pixel_bytes))
        image.pitch.refuse("a pitch counts the bytes of whole pixels, and a row has {}",
                           made.width * made.pixel_bytes);
    const auto whole = made.whole();
    if (Whole{std::max(whole[0] * made.pixel_bytes, made.row_pitch)} * whole[1] * whole[2] >
        INT64_MAX)
        spec.name.refuse("the image {} has more than 2^63 bytes", shape.name);
    shape.count = made.bytes() / made.pixel_bytes;
    if (image.over.given()) return place_view(image, scope, shape);
    shape.storage = Storage::image;
}

Box BoxFormulas::box(const BufferShape& from, const BufferShape& to,
                     const Bindings& bindings) const {
    Box box{.from = {}, .to = {}, .region = {1, 1, 1}};
    work_out(region, "region", 1, bindings, box.region);
    const std::uint64_t pixel_bytes = std::max(from.image.pixel_bytes, to.image.pixel_bytes);
    const auto settle = [&](std::size_t which, const BufferShape& shape, Box::Side& side) {
        work_out(origins.at(which), "an origin", 0, bindings, side.origin);
        work_out(pitches.at(which), "a pitch", 0, bindings, side.pitch);
        const Written& at = region.front().written();
        if (pixel_bytes != 0 &&
            (!pitches.at(which).empty() || (!shape.image && origins.at(which).size() > 1)))
            at.refuse(
                "a copy with an image has no pitch, and a buffer's origin is one offset in bytes");
        if (!lies_within(shape, side, box.region, pixel_bytes))
            at.refuse("the region {} from {} does not lie within {}", fmt::join(box.region, "x"),
                      fmt::join(side.origin, ","), shape.name);
        side.origin[0] += shape.offset;
    };
    settle(0, from, box.from);
    settle(1, to, box.to);
    return box;
}

}  // namespace runner

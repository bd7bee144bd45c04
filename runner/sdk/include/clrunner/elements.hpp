// For plugins with a `type` parameter of f32, f64, u32, i32, u64 or i64, whose kernels take
// TYPE=f32 and so on.
#pragma once

#include <clrunner/context.hpp>

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace clrunner {

inline std::uint64_t element_bytes(const std::string& type) {
    return type.ends_with("64") ? 8 : 4;
}

template <class T>
inline constexpr const char* element_name = nullptr;
template <>
inline constexpr const char* element_name<float> = "f32";
template <>
inline constexpr const char* element_name<double> = "f64";
template <>
inline constexpr const char* element_name<std::uint32_t> = "u32";
template <>
inline constexpr const char* element_name<std::int32_t> = "i32";
template <>
inline constexpr const char* element_name<std::uint64_t> = "u64";
template <>
inline constexpr const char* element_name<std::int64_t> = "i64";

/// "TYPE=f32"
template <class T>
std::string type_define() {
    return std::string{"TYPE="} + element_name<T>;
}

/// Holds the `Workload<T>` that the case's type names, and skips f64 on a device without it.
template <template <class> class Workload, class... Types>
class ByElementType {
public:
    ByElementType(Context& context, const Choice& type) {
        const std::string name = context[type];
        if (name == "f64") context.require("cl_khr_fp64");
        const auto make_if_named = [&]<class T>(T) {
            if (name == element_name<T>) workload_.template emplace<Workload<T>>(context);
        };
        (make_if_named(Types{}), ...);
    }

    /// How many values of the case's type the file holds.
    static std::uint64_t file_elements(const Settings& settings, const Choice& type,
                                       const InputFile& file) {
        return ((settings[type] == element_name<Types> ? settings.file_values<Types>(file) : 0) +
                ...);
    }

    void run(Context& context) {
        visit([&](auto& workload) { workload.run(context); });
    }
    void verify(Context& context) {
        visit([&](auto& workload) { workload.verify(context); });
    }
    void save(Context& context) {
        visit([&](auto& workload) {
            if constexpr (requires { workload.save(context); }) workload.save(context);
        });
    }

private:
    template <class Action>
    void visit(const Action& action) {
        const auto act_if_held = [&](auto* workload) {
            if (workload != nullptr) action(*workload);
        };
        (act_if_held(std::get_if<Workload<Types>>(&workload_)), ...);
    }

    std::variant<std::monostate, Workload<Types>...> workload_;
};

/// Calls `use(piece, first)` for pieces that cover `count` values, with one small scratch array.
template <class T, class Use>
void in_pieces(std::uint64_t count, const Use& use) {
    std::vector<T> scratch(std::min<std::uint64_t>(count, 1U << 22U));
    for (std::uint64_t first = 0; first < count; first += scratch.size()) {
        use(std::span{scratch}.first(std::min<std::uint64_t>(scratch.size(), count - first)),
            first);
    }
}

/// Sets element i of the buffer to `value(i)`, without a full copy on the host.
template <class T, class Value>
void generate(Context& context, const Buffer<T>& buffer, const Value& value) {
    in_pieces<T>(buffer.size(), [&](std::span<T> piece, std::uint64_t first) {
        parallel_for(piece.size(),
                     [&](std::uint64_t i) { piece[i] = static_cast<T>(value(first + i)); });
        context.store(piece, buffer, first);
    });
}

}  // namespace clrunner

// A case as the config gave it, before any device is involved.
#pragma once

#include <clrunner/failure.hpp>
#include <clrunner/parameters.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <span>
#include <string>

namespace clrunner {

constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
    return value / step + (value % step != 0 ? 1 : 0);
}

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
    return divide_up(value, step) * step;
}

namespace detail {

/// Saturates, so that an absurd size is too large instead of wrapping to a small one.
constexpr std::uint64_t bytes_of(std::uint64_t count, std::uint64_t each) {
    std::uint64_t product = 0;
    return __builtin_mul_overflow(count, each, &product) ? UINT64_MAX : product;
}

/// What OpenCL C calls the type; null for one that a data file holds as plain bytes.
template <class T>
constexpr const char* scalar_name() {
    if constexpr (std::is_same_v<T, float>) return "float";
    if constexpr (std::is_same_v<T, double>) return "double";
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        constexpr std::array names{"uchar", "ushort", "uint", "ulong"};
        return &names.at(std::countr_zero(sizeof(T)))[std::is_signed_v<T> ? 1 : 0];
    }
    return nullptr;
}

}  // namespace detail

/// The size and parameters of a case.
class Settings {
public:
    explicit Settings(const clrunner_host& host) : host_{&host} {}

    [[nodiscard]] std::uint64_t size() const { return host_->size; }
    [[nodiscard]] std::uint64_t seed() const { return host_->seed; }

    std::int64_t operator[](const Integer& which) const { return get(host_->get_integer, which); }
    double operator[](const Real& which) const { return get(host_->get_real, which); }
    std::string operator[](const Choice& which) const { return get(host_->get_text, which); }
    std::string operator[](const Text& which) const { return get(host_->get_text, which); }

    /// Whether the config names a file for this parameter.
    [[nodiscard]] bool has(const InputFile& file) const { return !path(file).empty(); }
    [[nodiscard]] bool has(const OutputFile& file) const {
        return *get(host_->get_text, file) != '\0';
    }
    [[nodiscard]] std::string path(const InputFile& file) const {
        return get(host_->get_text, file);
    }
    /// Without the header of a .npy file.
    [[nodiscard]] std::uint64_t file_bytes(const InputFile& file) const {
        return input_bytes(file, nullptr);
    }

    /// Refuses a file that does not hold whole values of that type.
    template <class T>
    [[nodiscard]] std::uint64_t file_values(const InputFile& file) const {
        input_bytes(file, sizeof(T) == 1 ? nullptr : detail::scalar_name<T>());
        return file_values(file, sizeof(T));
    }

    /// How many values of `each` bytes the file holds; refuses a file that ends inside one.
    [[nodiscard]] std::uint64_t file_values(const InputFile& file, std::uint64_t each) const {
        const std::uint64_t bytes = file_bytes(file);
        if (bytes % each != 0) {
            const std::string fault = text(bytes, " bytes are not whole ", each, "-byte values");
            throw Error{path(file), " is cut short or of another type: its ", fault};
        }
        return bytes / each;
    }

    /// Fills `values` from the file's value number `first` on.
    template <class T>
    void read(const InputFile& file, std::span<T> values, std::uint64_t first = 0) const {
        static_assert(std::endian::native == std::endian::little, "data files are little-endian");
        if (sizeof(T) > 1) input_bytes(file, detail::scalar_name<T>());
        call(&clrunner_host::read_input, file.abi.name, first * sizeof(T),
             std::uint64_t{values.size_bytes()}, static_cast<void*>(values.data()));
    }

    /// The C table underneath.
    [[nodiscard]] const clrunner_host& host() const { return *host_; }

protected:
    template <class Function, class... Arguments>
    void call(Function clrunner_host::* function, Arguments... arguments) const {
        detail::check((host_->*function)(host_, arguments...));
    }

private:
    std::uint64_t input_bytes(const InputFile& file,
                              const char* type) const {  // NOLINT(*-nodiscard)
        std::uint64_t bytes = 0;
        call(&clrunner_host::input_bytes, file.abi.name, type, &bytes);
        return bytes;
    }

    template <class T>
    T get(clrunner_status (*getter)(const clrunner_host*, const char*, T*),
          const Parameter& parameter) const {
        T value{};
        detail::check(getter(host_, parameter.abi.name, &value));
        return value;
    }

    const clrunner_host* host_;
};

/// What a plugin's optional `static void plan(Plan&)` works with.
class Plan : public Settings {
public:
    using Settings::Settings;

    void set_size(std::uint64_t size) { call(&clrunner_host::set_size, size); }

    /// One device buffer of `count` values of `each` bytes.
    void device_buffer(std::uint64_t count, std::uint64_t each) {
        call(&clrunner_host::reserve, detail::bytes_of(count, each), std::uint64_t{0});
    }
    void host_array(std::uint64_t count, std::uint64_t each) {
        call(&clrunner_host::reserve, std::uint64_t{0}, detail::bytes_of(count, each));
    }
    /// A device buffer and its copy on the host.
    void mirrored_buffer(std::uint64_t count, std::uint64_t each) {
        device_buffer(count, each);
        host_array(count, each);
    }
};

}  // namespace clrunner

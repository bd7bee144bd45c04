// A case as the config gave it, before any device is involved.
#pragma once

#include <clrunner/failure.hpp>
#include <clrunner/parameters.hpp>

#include <algorithm>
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
    [[nodiscard]] std::string path(const InputFile& file) const {
        return get(host_->get_text, file);
    }
    [[nodiscard]] std::uint64_t file_bytes(const InputFile& file) const {
        return std::filesystem::file_size(path(file));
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

    /// Fills `values` from the start of the file.
    template <class T>
    void read(const InputFile& file, std::span<T> values) const {
        static_assert(std::endian::native == std::endian::little, "data files are little-endian");
        std::ifstream in{path(file), std::ios::binary};
        in.read(reinterpret_cast<char*>(values.data()),
                static_cast<std::streamsize>(values.size_bytes()));
        if (!in) throw Error{"cannot read ", values.size_bytes(), " bytes from ", path(file)};
    }

    /// The C table underneath.
    [[nodiscard]] const clrunner_host& host() const { return *host_; }

protected:
    template <class Function, class... Arguments>
    void call(Function clrunner_host::* function, Arguments... arguments) const {
        detail::check((host_->*function)(host_, arguments...));
    }

private:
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

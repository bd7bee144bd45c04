// What a plugin declares about itself. Config checks and `runner plugins` come from this.
#pragma once

#include <clrunner/abi.h>

#include <array>
#include <cstdint>
#include <limits>

namespace clrunner {

struct Parameter {
    constexpr Parameter(const char* name, const char* help, std::uint64_t type, bool tuning = false,
                        const char* text = "")
        : abi{sizeof(abi), name, help, type, tuning ? CLRUNNER_TUNING : 0, text, 0, 0, 0, 0} {}

    clrunner_parameter abi;
};

struct IntegerOptions {
    std::int64_t fallback = 0;
    std::int64_t min = 0;
    std::int64_t max = std::numeric_limits<std::int64_t>::max();
    bool automatic = false;  ///< The default is `auto`, which reads as 0.
    bool tuning = false;     ///< Changes the speed but not the result.
};

struct Integer : Parameter {
    constexpr Integer(const char* name, const char* help, IntegerOptions options)
        : Parameter{name, help, CLRUNNER_INTEGER, options.tuning} {
        abi.integer = options.fallback;
        abi.min = options.min;
        abi.max = options.max;
        if (options.automatic) abi.flags |= CLRUNNER_AUTOMATIC;
    }
};

struct Real : Parameter {
    constexpr Real(const char* name, const char* help, double fallback)
        : Parameter{name, help, CLRUNNER_REAL} {
        abi.real = fallback;
    }
};

struct ChoiceOptions {
    bool tuning = false;
};

/// `choices` is "a|b|c"; the first is the default.
struct Choice : Parameter {
    constexpr Choice(const char* name, const char* help, const char* choices,
                     ChoiceOptions options = {})
        : Parameter{name, help, CLRUNNER_CHOICE, options.tuning, choices} {}
};

struct Text : Parameter {
    constexpr Text(const char* name, const char* help, const char* fallback = "")
        : Parameter{name, help, CLRUNNER_TEXT, false, fallback} {}
};

struct InputFile : Parameter {
    constexpr InputFile(const char* name, const char* help)
        : Parameter{name, help, CLRUNNER_INPUT_FILE} {}
};

struct OutputFile : Parameter {
    constexpr OutputFile(const char* name, const char* help)
        : Parameter{name, help, CLRUNNER_OUTPUT_FILE} {}
};

/// The parameter that `Context::work_group_size` reads. List it in `describe` to offer it.
inline constexpr Integer work_group_size{
    "work_group_size", "Work-items per work-group", {.min = 1, .automatic = true, .tuning = true}};

struct About {
    const char* name = "";
    const char* summary = "";
    const char* size_unit = "elements";  ///< With "bytes", sizes may be written as 8MiB.
    const char* default_sizes = "2^20";
};

template <std::size_t Count>
struct Description {
    About about;
    std::array<const clrunner_parameter*, Count> parameters;
};

/// The parameters must be static: the runner keeps their addresses.
template <class... Parameters>
constexpr Description<sizeof...(Parameters)> describe(About about, const Parameters&... all) {
    return {about, {&all.abi...}};
}

}  // namespace clrunner

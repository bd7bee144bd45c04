// A scratch folder in which a test writes files and types commands, as a user would.
#pragma once

#include <boost/test/unit_test.hpp>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "json/json.hpp"
#include "system/files.hpp"

namespace test {

using namespace runner;

struct Ran {
    int code = 0;
    std::string out;
    std::string err;

    [[nodiscard]] Json json() const;
};

/// Its name has a space and an accent, so that every test tries those. Commands find `runner` on
/// the PATH, see only PoCL, and have $SOURCE, $BUILD and $FIXTURES, the built fixtures.
class Sandbox {
public:
    Sandbox();
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Runs a bash script.
    [[nodiscard]] Ran sh(const std::string& script) const;
    /// Ends the test unless the script exits with `code`.
    Ran expect(int code, const std::string& script) const;  // NOLINT(*-nodiscard)
    /// The message with which `runner ARGUMENTS` exits with 2.
    [[nodiscard]] std::string refusal(const std::string& arguments) const;

    /// The records of `runner ARGUMENTS`, whatever their status.
    [[nodiscard]] Json records(const std::string& arguments) const;
    /// The records of a config.
    [[nodiscard]] Json records_of(const std::string& yaml) const;
    /// The record of a config of one case.
    [[nodiscard]] Json record_of(const std::string& yaml) const;

    std::map<std::string, std::string> variables;
    fs::path folder;

private:
    fs::path outer_;
};

/// A sandbox whose only driver is the fake one, with the plugin `trouble` on the search path.
struct FakeSandbox : Sandbox {
    FakeSandbox();
};

/// For the drivers that only `./dev test --full` installs.
void skip_suite_without(const fs::path& driver, const fs::path& sandbox);

fs::path source_root();
fs::path build_root();

/// Makes any folders on the way.
void write(const fs::path& file, std::string_view bytes);

template <class T>
void write_values(const fs::path& file, const std::vector<T>& values) {
    write(file, {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)});
}

template <class T>
std::vector<T> read_values(const fs::path& file) {
    const std::string bytes = read_file(file);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
}

/// Every line of a results folder, earlier attempts included.
Json stored_lines(const fs::path& results);

}  // namespace test

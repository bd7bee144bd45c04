// Which environment variables may be recorded, and which must never leave the machine.
#pragma once

#include "model/value.hpp"

#include <vector>

namespace runner {

/// Whether the variable is known to change what a driver does. Places and the choice of devices are
/// left out: they differ from node to node, and change no time.
bool steers_a_driver(const std::string& name);

/// Whether its name or its value looks like that of a password, token or key.
bool is_secret(const std::string& name, const std::string& value);

inline constexpr const char* hidden_value = "HIDDEN";

/// With `$HOME` in place of that folder, which often holds the user's name.
std::string without_home_folder(const std::string& text);

/// Takes the values of secrets out of text.
class Secrets {
public:
    /// Those among this process's variables, these, and those in the command.
    static Secrets known(const TextMap& variables, const std::string& command);

    void add(const std::string& name, const std::string& value) { values_.emplace(name, value); }
    /// `NAME=VALUE`, `--name VALUE`, and the password in a URL.
    void add_from(const std::string& command);
    void add_from_arguments(const std::vector<std::string>& words);
    void hide_in(std::string& text) const;

private:
    void add_words(const std::vector<std::string>& words);
    std::multimap<std::string, std::string> values_;
};

/// A program's arguments, with `hidden_value` in place of the secrets among them.
std::vector<std::string> without_secrets(std::vector<std::string> words);

}  // namespace runner

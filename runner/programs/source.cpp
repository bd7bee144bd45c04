#include "programs/source.hpp"

#include "model/error.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace runner {
namespace {

constexpr std::uint64_t largest_source = 64U << 20U;

/// What follows `#name`, if the line is that directive.
std::optional<std::string> directive(std::string_view text, std::string_view name) {
    std::string line = trimmed(text);
    if (!line.starts_with('#')) return std::nullopt;
    line = trimmed(line.substr(1));
    if (!line.starts_with(name)) return std::nullopt;
    return trimmed(line.substr(name.size()));
}

bool ends_inside_comment(std::string_view line, bool inside) {
    bool in_string = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view two = line.substr(i, 2);
        if (in_string) {
            in_string = line[i] != '"';
            if (line[i] == '\\') ++i;
        } else if (two == (inside ? "*/" : "/*")) {
            inside = !inside;
            ++i;
        } else if (!inside) {
            if (two == "//") break;
            in_string = line[i] == '"';
        }
    }
    return inside;
}

struct SplitOptions {
    std::vector<fs::path> include_folders;
    std::vector<std::string> others;
};

SplitOptions split_options(const std::string& build_options) {
    SplitOptions options;
    const std::vector<std::string> words = option_words(build_options);
    for (std::size_t i = 0; i < words.size(); ++i) {
        if (!words[i].starts_with("-I")) {
            options.others.push_back(words[i]);
            continue;
        }
        const bool apart = words[i] == "-I" && i + 1 < words.size();
        const std::string folder = apart ? words[++i] : words[i].substr(2);
        options.include_folders.emplace_back(replaced(folder, "\"", ""));
    }
    return options;
}

class Expander {
public:
    explicit Expander(std::vector<fs::path> folders) : folders_{std::move(folders)} {}

    void append(const fs::path& file) {
        const fs::path real = resolved_path(file);
        // A file that includes itself has a guard, or could not be compiled anyway.
        if (once_.contains(real) || std::ranges::count(open_, real) > 0) return;
        open_.push_back(real);
        const std::string content = read_file(file, largest_source);
        std::string_view rest = content;
        if (rest.starts_with("\xEF\xBB\xBF")) rest.remove_prefix(3);
        if (rest.find('\0') != std::string_view::npos) {
            throw Refusal{"{} is not OpenCL C text in UTF-8", file.string()};
        }
        mark(file, 1);
        bool in_comment = false;
        for (std::size_t number = 1; !rest.empty(); ++number) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(rest.size(), line.size() + 1));
            const bool began_in_comment = in_comment;
            in_comment = ends_inside_comment(line, in_comment);
            if (began_in_comment || !follow(line, file, number)) {
                text_.append(line) += '\n';
            } else if (in_comment) {
                text_ += "/*\n";
            }
        }
        if (text_.size() > largest_source) {
            throw Refusal{"{} and its includes are larger than 64 MiB", file.string()};
        }
        open_.pop_back();
    }

    [[nodiscard]] const std::string& text() const { return text_; }

private:
    /// Whether the line was a directive that has now been carried out.
    bool follow(std::string_view line, const fs::path& file, std::size_t number) {
        if (directive(line, "pragma").value_or("").starts_with("once")) {
            once_.insert(open_.back());
        } else if (const auto header = included_by(line, file)) {
            append(*header);
        } else {
            return false;
        }
        mark(file, number + 1);
        return true;
    }

    /// An include that is not found stays in the text, for the compiler to find or report.
    [[nodiscard]] std::optional<fs::path> included_by(std::string_view line,
                                                      const fs::path& file) const {
        const std::string quoted = directive(line, "include").value_or("");
        if (quoted.find_first_of("\"<") != 0) return std::nullopt;
        const std::string name = quoted.substr(1, quoted.find_first_of("\">", 1) - 1);
        if (is_file(file.parent_path() / name)) return file.parent_path() / name;
        for (const fs::path& folder : folders_) {
            if (is_file(folder / name)) return folder / name;
        }
        return std::nullopt;
    }

    /// Only the file's name, so that the digest does not depend on where it is installed.
    void mark(const fs::path& file, std::size_t number) {
        const std::string name = replaced(file.filename().string(), "\\", "\\\\");
        text_ += fmt::format("#line {} \"{}\"\n", number, replaced(name, "\"", "\\\""));
    }

    std::vector<fs::path> folders_;
    std::vector<fs::path> open_;
    std::set<fs::path> once_;
    std::string text_;
};

}  // namespace

std::string expanded_source(const fs::path& file, const std::string& build_options,
                            const fs::path& plugin_kernels) {
    std::vector<fs::path> folders = split_options(build_options).include_folders;
    folders.push_back(plugin_kernels);
    Expander expander{std::move(folders)};
    expander.append(file);
    return expander.text();
}

std::vector<std::string> option_words(const std::string& build_options) {
    std::vector<std::string> words{""};
    bool quoted = false;
    for (const char character : build_options) {
        if (character == '"') quoted = !quoted;
        if (quoted || (character != ' ' && character != '\t' && character != '\n')) {
            words.back() += character;
        } else {
            words.emplace_back();
        }
    }
    std::erase(words, "");
    return words;
}

std::string without_include_options(const std::string& build_options) {
    return joined(split_options(build_options).others, " ");
}

}  // namespace runner

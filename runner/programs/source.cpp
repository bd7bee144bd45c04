#include "programs/source.hpp"

#include "model/failure.hpp"
#include "programs/build_options.hpp"
#include "programs/edits.hpp"
#include "system/digest.hpp"
#include "text/text.hpp"

#include <algorithm>
#include <map>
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

/// Only the file's name, so that a digest does not depend on where the file is.
std::string line_mark(const fs::path& file, std::size_t number) {
    const std::string name = replaced(file.filename().string(), "\\", "\\\\");
    return fmt::format("#line {} \"{}\"\n", number, replaced(name, "\"", "\\\""));
}

std::string read_source_text(const fs::path& file) {
    std::string text = read_file(file, largest_source);
    if (text.starts_with("\uFEFF")) text.erase(0, 3);
    if (text.find('\0') != std::string::npos) {
        throw Refusal{"{} is not OpenCL C text in UTF-8", file.string()};
    }
    return text;
}

/// A file as runs of text, each followed by the file that is included there, if any.
struct Outline {
    struct Piece {
        std::string text;
        Outline* included = nullptr;
    };

    std::vector<Piece> pieces;
    bool once = false;
    bool open = false;
    bool seen = false;
};

class Scanner {
public:
    Scanner(Source& source, std::string options, const Edits& edits)
        : source_{&source}, macros_{std::move(options)}, edits_{&edits} {}

    /// Stored digests are of the text with its includes written out. Guarded headers that include
    /// each other make that text explode, and then each file counts once.
    std::string digest(const fs::path& file, const std::string& code) {
        std::vector<Outline*> roots{
            code.empty() ? &scan(file) : &read(file.parent_path() / "code", code, outlines_[""])};
        if (has_computed_include_) std::ranges::copy(guess_computed(), std::back_inserter(roots));
        std::string text;
        for (const bool each_once : {false, true}) {
            text.clear();
            for (auto& [path, outline] : outlines_) outline.seen = false;
            write_out(*roots.front(), each_once, text);
            source_->flattened = text;
            for (Outline* root : std::span{roots}.subspan(1)) write_out(*root, each_once, text);
            if (text.size() <= largest_source) return digest_of(text);
        }
        throw Refusal{"{} and its includes are larger than 64 MiB", file.string()};
    }

private:
    /// `can_be_edited` is false where a driver would not find a stand-in.
    Outline& scan(const fs::path& file, bool can_be_edited = true) {
        const auto [entry, fresh] = outlines_.try_emplace(resolved_path(file));
        if (!fresh) return entry->second;
        source_->files.insert(file);
        if (const fs::path edit = edits_->replacement_of(file); can_be_edited && !edit.empty())
            source_->edited[file] = edit;
        return read(file, read_source_text(source_->stand_in(file)), entry->second);
    }

    Outline& read(const fs::path& file, const std::string& content, Outline& outline) {
        source_->contents.insert(std::hash<std::string>{}(content));
        std::string_view rest = content;
        std::string text = line_mark(file, 1);
        bool in_comment = false;
        for (std::size_t number = 1; !rest.empty(); ++number) {
            const std::string_view line = rest.substr(0, rest.find('\n'));
            rest.remove_prefix(std::min(rest.size(), line.size() + 1));
            const bool is_code = !in_comment;
            in_comment = ends_inside_comment(line, in_comment);
            if (directive(line, "define")) macros_.append(line) += '\n';
            const bool once = is_code && directive(line, "pragma").value_or("").starts_with("once");
            Outline* included = is_code ? included_by(line, file) : nullptr;
            if (!once && included == nullptr) {
                text.append(line) += '\n';
                continue;
            }
            outline.once = outline.once || once;
            outline.pieces.push_back({std::move(text), included});
            text = line_mark(file, number + 1) + (in_comment ? "/*\n" : "");
        }
        outline.pieces.push_back({std::move(text)});
        return outline;
    }

    /// Null also for an include that is not found, which the compiler finds or reports.
    Outline* included_by(std::string_view line, const fs::path& file) {
        const std::optional<std::string> operand = directive(line, "include");
        if (!operand) return nullptr;
        if (operand->find_first_of("\"<") != 0) {
            has_computed_include_ = true;
            macros_ += *operand + '\n';
            return nullptr;
        }
        const std::string name = operand->substr(1, operand->find_first_of("\">", 1) - 1);
        source_->names.insert(name);
        const fs::path beside = file.parent_path() / name;
        if ((operand->starts_with('"') || name.starts_with('/')) && is_file(beside))
            return &scan(beside, !name.starts_with('/'));
        for (const fs::path& folder : source_->folders) {
            if (is_file(folder / name)) return &scan(folder / name);
        }
        if (!is_file(beside)) return nullptr;
        // A preprocessor does not look beside the file for <name>, but kernels may rely on it.
        source_->folders.push_back(file.parent_path());
        return &scan(beside);
    }

    /// What `#include MACRO` may mean: any file that a macro's text names, or, where a name is
    /// pasted together, any header of the folders.
    std::vector<Outline*> guess_computed() {
        std::set<fs::path> found;
        std::vector<Outline*> guessed;
        const auto guess = [&](const fs::path& folder, const std::string& name) {
            if (!is_file(folder / name) || !found.insert(folder / name).second) return;
            source_->names.insert(name);
            if (read_file_start(folder / name, 4096).find('\0') != std::string::npos) return;
            guessed.push_back(&scan(folder / name));
        };
        std::set<fs::path> folders;
        for (std::size_t known = SIZE_MAX; known != source_->files.size();) {
            known = source_->files.size();
            folders.insert(source_->folders.begin(), source_->folders.end());
            for (const fs::path& file : source_->files) folders.insert(file.parent_path());
            for (const char* separators : {"\"<>\n", "\"<>\n\r\t\\ (),="}) {
                for (const std::string& word : split(macros_, separators)) {
                    for (const fs::path& folder : folders) guess(folder, word);
                }
            }
        }
        for (const fs::path& folder : guessed.empty() ? folders : std::set<fs::path>{}) {
            for (const fs::path& file : entries_of(folder)) {
                const std::set<fs::path> headers{".h", ".cl", ".clh", ".inc"};
                if (headers.contains(file.extension())) guess(folder, file.filename());
            }
        }
        return guessed;
    }

    static void write_out(Outline& outline, bool each_once, std::string& text) {
        if (outline.open || (outline.seen && (outline.once || each_once))) return;
        outline.open = outline.seen = true;
        for (const Outline::Piece& piece : outline.pieces) {
            if (text.size() > largest_source) break;
            text += piece.text;
            if (piece.included != nullptr) write_out(*piece.included, each_once, text);
        }
        outline.open = false;
    }

    Source* source_;
    std::string macros_;
    const Edits* edits_;
    bool has_computed_include_ = false;
    std::map<fs::path, Outline> outlines_;
};

}  // namespace

Source read_source(const SourceRequest& request) {
    const fs::path file = fs::absolute(request.file);
    Source source;
    source.name = file.filename();
    source.line_shift = static_cast<std::int64_t>(request.code_line) -
                        std::ranges::count(request.prelude, '\n') - 2;
    source.folders = {file.parent_path()};
    for (const fs::path& folder : parse_build_options(request.options).include_folders) {
        source.folders.push_back(find_include_folder(folder, request.include_root));
    }
    if (is_folder(request.plugin_kernels)) source.folders.push_back(request.plugin_kernels);
    const Edits edits{request.edits};
    source.digest =
        Scanner{source, request.options + "\n" + request.prelude, edits}.digest(file, request.code);
    source.text = request.prelude + line_mark(file, request.code_line) +
                  (request.code.empty() ? read_source_text(source.stand_in(file)) : request.code) +
                  "\n";
    return source;
}

}  // namespace runner

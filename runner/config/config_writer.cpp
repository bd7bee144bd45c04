#include "config/config_writer.hpp"

#include "config/description_writer.hpp"
#include "system/digest.hpp"
#include "text/text.hpp"

#include <yaml-cpp/emitter.h>

#include <set>

namespace runner {
namespace {

std::string whole_path(const std::string& path) {
    return path;
}

/// Nothing for a path that lies outside the folder.
std::optional<std::string> path_within(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    if (relative.empty() || *relative.begin() == "..") return std::nullopt;
    return relative == "." ? "" : relative.string();
}

Json job_tree(const JobToWrite& job, const PathText& path_text) {
    Json tree = job.settings;
    if (job.workload) tree["workload"] = description_tree(*job.workload, path_text);
    return tree;
}

class TreeEmitter {
public:
    explicit TreeEmitter(const TextMap& comments) : comments_{&comments} {
        out_.SetNullFormat(YAML::LowerNull);
    }

    /// `path` is its keys so far, with dots between them.
    void emit(const Json& value, const std::string& path) {
        if (value.is_object()) return emit_map(value, path);
        if (value.is_array()) {
            out_ << (has_lines(value, path) ? YAML::Block : YAML::Flow) << YAML::BeginSeq;
            for (const Json& item : value) emit(item, path == "jobs" ? "" : path + ".");
            out_ << YAML::EndSeq;
        } else if (value.is_null()) {
            out_ << YAML::Null;
        } else {
            emit_text(value.is_string() ? value.get<std::string>() : value.dump());
        }
    }

    [[nodiscard]] std::string text() const { return std::string{out_.c_str()} + "\n"; }

private:
    /// Whether each of its members gets a line of its own.
    static bool has_lines(const Json& value, const std::string& path) {
        static const std::set<std::string> paths{"",
                                                 "jobs",
                                                 "params",
                                                 "workload",
                                                 "workload.let",
                                                 "workload.structs",
                                                 "workload.buffers",
                                                 "workload.steps",
                                                 "workload.reference"};
        const bool is_loop = path.ends_with('.') && value.contains("do") && value.contains("count");
        return !value.empty() && (paths.contains(path) || is_loop || path.ends_with("..do"));
    }

    void emit_map(const Json& map, const std::string& path) {
        out_ << (has_lines(map, path) ? YAML::Block : YAML::Flow) << YAML::BeginMap;
        for (const auto& member : map.items()) {
            const std::string inner = path + (path.empty() ? "" : ".") + member.key();
            emit_text(member.key());
            emit(member.value(), inner);
            if (has_lines(map, path) && !has_lines(member.value(), inner) &&
                comments_->contains(inner))
                out_ << YAML::Comment(one_line(comments_->at(inner)));
        }
        out_ << YAML::EndMap;
    }

    /// The emitter would leave some text bare that reads back as something else, such as "a ? b".
    void emit_text(const std::string& text) {
        const bool is_plain = std::ranges::all_of(text, [](char letter) {
            return is_name_character(letter) ||
                   std::string_view{" .+-*/%^()<>="}.find(letter) != std::string_view::npos;
        });
        out_ << (is_plain ? YAML::Auto : YAML::DoubleQuoted) << text;
    }

    YAML::Emitter out_;
    const TextMap* comments_;
};

}  // namespace

std::string config_yaml(const JobToWrite& job, const fs::path& folder) {
    const fs::path base = folder.empty() ? folder : resolved_path(folder);
    TreeEmitter emitter{job.comments};
    emitter.emit(job_tree(job,
                          [&](const std::string& path) {
                              return fs::path{path}.is_absolute()
                                         ? path_within(path, base).value_or(path)
                                         : path;
                          }),
                 "");
    std::string head;
    for (const std::string& remark : job.remarks) head += trimmed("# " + one_line(remark)) + "\n";
    return head + emitter.text();
}

std::string job_list_entry(const JobToWrite& job) {
    TreeEmitter emitter{job.comments};
    emitter.emit({{"jobs", Json::array({job_tree(job, whole_path)})}}, "");
    const std::string text = emitter.text();
    return text.substr(text.find('\n') + 1);
}

void set_digests(Description& description) {
    const auto digest = [&](const PathText& path_text) {
        return digest_of(encode_message(description_tree(description, path_text)));
    };
    description.origin.identity = digest(whole_path);
    description.origin.digest = digest([&](const fs::path& path) {
        return path_within(path, description.folder).value_or(path.filename());
    });
}

}  // namespace runner

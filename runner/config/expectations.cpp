#include "config/expectations.hpp"

#include "config/limits.hpp"
#include "config/values.hpp"
#include "config/yaml.hpp"
#include "text/globs.hpp"
#include "text/text.hpp"

namespace runner {
namespace {

std::vector<std::string> read_statuses(const NodePtr& node) {
    static const std::vector<std::string> words{"wrong",   "error", "crashed",
                                                "timeout", "flaky", "skip"};
    std::vector<std::string> statuses;
    for (const NodePtr& item : items_of(node))
        statuses.push_back(words[read_choice(*item, "status", words)]);
    if (statuses.size() > 1 && std::ranges::count(statuses, "skip") > 0)
        node->place.refuse("skip goes with no other status");
    return statuses;
}

Expectation read_entry(const Node& node) {
    Expectation entry;
    for (const auto& [key, written, value, merged] : node.map("an entry")) {
        if (key == "match") {
            entry.match = trimmed(read_text(*value));
        } else if (key == "status") {
            entry.status = read_statuses(value);
        } else if (key == "reason") {
            entry.reason = trimmed(value->scalar());
        } else {
            written->place.refuse("unknown key '{}'{}; a reason with a comma needs quotes",
                                  written->text,
                                  suggestion(written->text, {"match", "status", "reason"}));
        }
    }
    if (entry.match.empty() || entry.status.empty())
        node.place.refuse("an entry needs 'match' and 'status'");
    return entry;
}

class ExpectationFile {
public:
    explicit ExpectationFile(const std::string& path) {
        const auto origin = std::make_shared<const Origin>(Origin{fs::proximate(path), ""});
        const NodePtr root =
            parse_yaml_or_nothing(read_file(path, limits::expectation_bytes), origin);
        if (!root) return;
        if (root->kind != Node::Kind::list)
            root->place.refuse("expected a list, as - {{match: \"scan/*\", status: wrong}}");
        std::vector<std::string> globs;
        globs.reserve(root->items.size());
        for (const NodePtr& item : root->items) {
            entries_.push_back(
                {std::make_shared<const Expectation>(read_entry(*item)), item->place});
            globs.push_back(entries_.back().expectation->match);
        }
        globs_ = Globs{std::move(globs)};
    }

    std::shared_ptr<const Expectation> first_for(const std::string& id) {
        const std::optional<std::size_t> first = globs_.first_match(id);
        return first ? entries_[*first].expectation : nullptr;
    }

    void list_unused(std::vector<std::string>& sentences) const {
        for (const auto& [expectation, place] : entries_) {
            if (expectation.use_count() > 1) continue;
            sentences.push_back(
                fmt::format("{}: '{}' matches no case, or only those of earlier entries",
                            place.text(), expectation->match));
        }
    }

private:
    struct Placed {
        std::shared_ptr<const Expectation> expectation;
        Place place;
    };

    std::vector<Placed> entries_;
    Globs globs_{std::vector<std::string>{}};
};

}  // namespace

std::vector<std::string> apply_expectations(std::span<Case> cases) {
    std::map<std::string, ExpectationFile> files;
    for (Case& which : cases) {
        const std::string path = which.job->settings.text("expectations");
        if (path.empty()) continue;
        which.expectation = files.try_emplace(path, path).first->second.first_for(which.id);
        if (which.expectation && which.expectation->skips()) which.contest = 0;
    }
    std::vector<std::string> unused;
    for (const auto& [path, file] : files) file.list_unused(unused);
    return unused;
}

}  // namespace runner

#include "config/expectations.hpp"

#include "config/limits.hpp"
#include "config/values.hpp"
#include "config/yaml.hpp"
#include "text/text.hpp"

#include <fnmatch.h>
#include <unordered_map>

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
        for (const NodePtr& item : root->items) {
            const auto entry = std::make_shared<const Expectation>(read_entry(*item));
            by_text_.emplace(entry->match, entries_.size());
            if (entry->match.find_first_of("*?[\\") != std::string::npos)
                globs_.push_back(entries_.size());
            entries_.push_back({entry, item->place});
        }
    }

    std::shared_ptr<const Expectation> first_for(const std::string& id) {
        std::size_t first = by_text_.contains(id) ? by_text_.at(id) : entries_.size();
        for (const std::size_t glob : globs_) {
            if (glob < first &&
                fnmatch(entries_[glob].expectation->match.c_str(), id.c_str(), 0) == 0)
                first = glob;
        }
        return first < entries_.size() ? entries_[first].expectation : nullptr;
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
    /// Positions in `entries_`. Most entries of a long file are whole ids.
    std::unordered_map<std::string, std::size_t> by_text_;
    std::vector<std::size_t> globs_;
};

}  // namespace

std::vector<std::string> apply_expectations(std::span<Case> cases) {
    std::map<std::string, ExpectationFile> files;
    for (Case& test_case : cases) {
        const std::string path = test_case.job->settings.text("expectations");
        const std::string reason = test_case.job->settings.text("expect_failure");
        if (!path.empty())
            test_case.expectation =
                files.try_emplace(path, path).first->second.first_for(test_case.id);
        if (!test_case.expectation && !reason.empty())
            test_case.expectation =
                std::make_shared<const Expectation>(Expectation::any_failure(reason));
        if (test_case.expectation && test_case.expectation->skips()) test_case.versus_group = 0;
    }
    std::vector<std::string> unused;
    for (const auto& [path, file] : files) file.list_unused(unused);
    return unused;
}

}  // namespace runner

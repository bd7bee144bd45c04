// A job's settings as written, before its plugin is known.
#pragma once

#include "config/node.hpp"

#include <map>
#include <string>
#include <vector>

namespace runner {

struct ParameterSpec {
    Entry entry;
    /// From `defaults` or the command line: it passes by jobs whose plugin has no such parameter.
    bool shared = false;
};

struct JobSpec {
    Place place;
    std::map<std::string, NodePtr> settings{};
    std::map<std::string, ParameterSpec> params{};
    std::vector<NodePtr> include{};
    std::vector<NodePtr> exclude{};

    /// Null if it is not set.
    [[nodiscard]] NodePtr find(const std::string& key) const;

    /// `upper`'s settings replace these; its `include` and `exclude` entries add to them.
    void overlay(const JobSpec& upper);
    void share_params();
};

/// Where a map of settings stands, which decides the keys that it may have.
enum class Section : std::uint8_t { job, defaults, include, exclude };

JobSpec read_job_spec(const Node& map, Section section);

/// The layer that `--set KEY=VALUE` and `--device SELECTOR` put over every job.
JobSpec read_overrides(const std::vector<std::string>& assignments,
                       const std::vector<std::string>& devices);

}  // namespace runner

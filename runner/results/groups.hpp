// Cases that differ in some axes only: a sweep, the builds of a case, a case on two devices.
#pragma once

#include "model/record.hpp"

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace runner {

/// The id less these axes, each "device", "build" or one of the record's `settings`.
std::string id_without(const Record& record, std::span<const std::string> axes);

/// Holds little of each record, so that a large run fits.
class Groups {
public:
    struct Member {
        std::size_t id_hash;
        Build build;
        double median_ns;  ///< Of the main phase.
        double error;      ///< How far that may be off, as a share.
        double build_ns;
        BuildCache build_cache;
        std::string variant;

        [[nodiscard]] bool surely_slower_than(const Member& best) const;
    };

    /// Gives the axes along which a record's group varies.
    using AxesOf = std::vector<std::string> (*)(const Record&);
    explicit Groups(AxesOf axes_of) : axes_of_{axes_of} {}

    /// Passes over a case without timings.
    void add(const Record& record);
    /// The record's group, in the order of adding. Empty for a case without timings.
    [[nodiscard]] std::span<const Member> of(const Record& record) const;

    static Member member(const Record& record);

private:
    [[nodiscard]] std::string key(const Record& record) const;

    AxesOf axes_of_;
    std::map<std::string, std::vector<Member>> groups_;
};

/// The labels that stand for more than one model of device, as in shards from unlike nodes.
std::set<std::string> mixed_labels(std::span<const Record> records);

}  // namespace runner

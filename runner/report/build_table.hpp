// Sets each SPIR-V case beside the source build of the same case.
#pragma once

#include "report/columns.hpp"
#include "results/groups.hpp"

#include <map>
#include <string>

namespace runner {

class BuildTables {
public:
    /// `builds` is the record's group along the axis `build`.
    void add(const Record& record, std::span<const Groups::Member> builds);

    [[nodiscard]] std::string text(const Style& style) const;

private:
    std::map<std::string, Columns> tables_;
};

}  // namespace runner

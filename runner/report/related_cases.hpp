// Cases that differ in one respect: in how they are tuned, or in how they are built.
#pragma once

#include "model/record.hpp"
#include "report/columns.hpp"

#include <map>
#include <string>
#include <vector>

namespace runner {

/// Finds the fastest of each sweep over tuning parameters, kernels or build options.
class Sweeps {
public:
    void add(const Record& record);

    /// The size of the sweep that this case won; 0 if it won none.
    [[nodiscard]] std::size_t won_among(const Record& record) const;

private:
    struct Best {
        std::string id;
        double median_ns = 0;
        std::size_t rivals = 0;
    };

    std::map<std::string, Best> best_;
};

/// Sets each SPIR-V case beside the source build of the same case.
class BuildPairs {
public:
    /// First for every case.
    void note_source(const Record& record);
    /// Then for every case again.
    void pair_with_source(const Record& record);

    [[nodiscard]] std::string text(const Style& style) const;

private:
    struct Source {
        double kernel_ns = 0;
        double build_ns = 0;
        std::string variant;
    };

    std::map<std::string, Source> sources_;
    std::map<std::string, Columns> tables_;
};

}  // namespace runner

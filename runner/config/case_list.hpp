// Gathers a run's cases: has each planned by its plugin, gives it an id, and keeps it once.
#pragma once

#include "config/matrix.hpp"

#include <string>
#include <unordered_map>
#include <vector>

namespace runner {

class CaseList {
public:
    /// A case is kept if it passes the request's filters.
    CaseList(Catalog& catalog, const MatrixRequest& request, std::vector<std::string>& warnings)
        : catalog_{&catalog}, request_{&request}, warnings_{&warnings} {}

    /// `sizes` is where its size was asked for; null if it is the default.
    void add(Case test_case, const Place* sizes);
    std::vector<Case> take();

private:
    void plan_pending();
    void warn_of_unused_size(const Case& test_case);
    void keep(Case test_case);

    Catalog* catalog_;
    const MatrixRequest* request_;
    std::vector<std::string>* warnings_;
    std::vector<Case> pending_;
    const Place* pending_sizes_ = nullptr;
    std::uint64_t text_bytes_ = 0;
    std::vector<Case> cases_;
    /// Hashes to positions in `cases_`, since the texts would double the memory of a large matrix.
    std::unordered_multimap<std::size_t, std::size_t> by_identity_;
    std::unordered_multimap<std::size_t, std::size_t> by_id_;
};

}  // namespace runner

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
    CaseList(Catalog& catalog, const MatrixRequest& request)
        : catalog_{&catalog}, request_{&request} {}

    /// `blamed` is named if the plugin refuses the case.
    void add(Case which, const Place& blamed);
    std::vector<Case> take();

private:
    void plan_pending();
    void keep(Case which);

    Catalog* catalog_;
    const MatrixRequest* request_;
    std::vector<Case> pending_;
    Place pending_place_;
    std::vector<Case> cases_;
    /// Hashes to positions in `cases_`, since the texts would double the memory of a large matrix.
    std::unordered_multimap<std::size_t, std::size_t> by_identity_;
    std::unordered_multimap<std::size_t, std::size_t> by_id_;
};

}  // namespace runner

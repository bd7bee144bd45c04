#include "config/case_list.hpp"

#include "config/described_job.hpp"
#include "json/json.hpp"

#include <algorithm>

namespace runner {

void CaseList::add(Case which, const Place& blamed) {
    constexpr std::size_t batch = 2000;
    if (!pending_.empty() && (pending_.size() >= batch || pending_.front().job != which.job)) {
        plan_pending();
    }
    if (pending_.empty()) pending_place_ = blamed;
    pending_.push_back(std::move(which));
}

std::vector<Case> CaseList::take() {
    if (!pending_.empty()) plan_pending();
    return std::move(cases_);
}

void CaseList::plan_pending() {
    const Plugin& plugin = *pending_.front().job->plugin;
    std::vector<Case> untuned;
    if (pending_.front().job->tune) {
        for (const Case& which : pending_)
            untuned.push_back(with_values(which, untuned_values(*which.job)));
    }
    const std::span<const Case> cases = untuned.empty() ? pending_ : untuned;
    const std::vector<Planned> plans =
        plugin.description ? plan_described(cases) : catalog_->plan(plugin, cases);
    for (std::size_t i = 0; i < pending_.size(); ++i) {
        const Planned& planned = plans.at(i);
        if (!planned.refusal.empty()) pending_place_.refuse("{}: {}", plugin.name, planned.refusal);
        pending_[i].size = planned.size;
        pending_[i].device_bytes = planned.device_bytes;
        keep(std::move(pending_[i]));
    }
    pending_.clear();
}

void CaseList::keep(Case which) {
    which.id = as_stored(case_id(which));
    if (!passes_filters(which.id, request_->filters, request_->excludes)) return;

    const std::string identity = case_identity(which);
    const std::size_t identity_hash = std::hash<std::string>{}(identity);
    for (auto [alike, end] = by_identity_.equal_range(identity_hash); alike != end; ++alike) {
        if (case_identity(cases_[alike->second]) == identity) return;
    }
    const std::size_t id_hash = std::hash<std::string>{}(which.id);
    for (auto [alike, end] = by_id_.equal_range(id_hash); alike != end; ++alike) {
        const Case& other = cases_[alike->second];
        if (other.id != which.id) continue;
        throw Refusal{
            "{}: two different cases have the id {} (the other is from {}); give one "
            "job a 'name' of its own, or exclude one of them",
            which.job->place, which.id, other.job->place};
    }
    by_identity_.emplace(identity_hash, cases_.size());
    by_id_.emplace(id_hash, cases_.size());
    cases_.push_back(std::move(which));
}

}  // namespace runner

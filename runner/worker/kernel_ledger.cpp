#include "worker/kernel_ledger.hpp"

#include "opencl/limits.hpp"
#include "stats/summary.hpp"

#include <algorithm>
#include <cmath>

namespace runner {

std::size_t KernelLedger::note_launch(cl_kernel kernel, const cl::Device& device,
                                      std::uint64_t local_bytes) {
    auto known = known_.find(kernel);
    if (known == known_.end()) {
        const std::string name = kernel_name(kernel);
        const auto position = static_cast<std::size_t>(
            std::ranges::find(entries_, name, &Entry::name) - entries_.begin());
        if (position == entries_.size()) entries_.push_back({name});
        KernelFacts& facts = entries_[position].facts;
        facts.private_bytes = std::max(facts.private_bytes, private_bytes(kernel, device));
        facts.registers = std::max(facts.registers, registers_[kernel]);
        known = known_.emplace(kernel, Known{cl::Kernel{kernel, true}, position}).first;
    }
    Entry& entry = entries_[known->second.entry];
    entry.facts.local_bytes = std::max(entry.facts.local_bytes, local_bytes);
    ++entry.launches;
    return known->second.entry;
}

void KernelLedger::add(const Timing& timing) {
    for (const auto& [tag, time_ns] : timing.tagged_ns) entries_[tag].time_ns += time_ns;
}

void KernelLedger::keep() {
    for (Entry& entry : entries_) {
        entry.launch_counts.push_back(entry.launches);
        entry.facts.times_ns.push_back(entry.time_ns);
    }
}

void KernelLedger::begin_iteration() {
    for (Entry& entry : entries_) entry.launches = entry.time_ns = 0;
}

std::map<std::string, KernelFacts> KernelLedger::summaries() const {
    std::map<std::string, KernelFacts> all;
    for (const Entry& entry : entries_) {
        if (entry.launch_counts.empty()) continue;
        KernelFacts& facts = all[entry.name] = entry.facts;
        facts.launches = static_cast<std::uint64_t>(std::ceil(median(entry.launch_counts)));
        facts.median_ns = median(facts.times_ns);
    }
    return all;
}

}  // namespace runner

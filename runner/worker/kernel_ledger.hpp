// Each kernel's launches, time and resources, iteration by iteration.
#pragma once

#include "model/record.hpp"
#include "opencl/timeline.hpp"

#include <deque>
#include <map>

namespace runner {

class KernelLedger {
public:
    void note_registers(cl_kernel kernel, std::uint64_t registers) {
        registers_[kernel] = registers;
    }
    /// Returns the tag under which its time is to be counted.
    std::size_t note_launch(cl_kernel kernel, const cl::Device& device, std::uint64_t local_bytes);
    void add(const Timing& timing);
    void begin_iteration();
    /// Keeps what has been noted since the iteration began.
    void keep();

    [[nodiscard]] std::map<std::string, KernelFacts> summaries() const;

private:
    struct Entry {
        std::string name;
        KernelFacts facts{};
        double launches = 0;
        double time_ns = 0;
        std::vector<double> launch_counts{};
    };
    struct Known {
        cl::Kernel held;  ///< So that no later kernel gets its handle.
        std::size_t entry;
    };

    std::deque<Entry> entries_;
    std::map<cl_kernel, Known> known_;
    std::map<cl_kernel, std::uint64_t> registers_;
};

}  // namespace runner

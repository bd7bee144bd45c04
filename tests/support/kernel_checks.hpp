// What the tests of the four workloads share.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>

#include "support/checks.hpp"
#include "text/text.hpp"

namespace test {

struct KernelSandbox : Sandbox {
    /// Runs the jobs quickly, with every iteration verified, and expects `count` passes.
    void expect_passes(const std::string& jobs, std::size_t count) const {
        BOOST_TEST(all_passed(
            records_of("defaults: {iterations: 2, warmup: 0, verify: every}\njobs:\n" + jobs),
            count));
    }

    /// The same on the Oclgrind simulator, which must have no complaint.
    void expect_clean_under_oclgrind(const std::string& jobs, std::size_t count) {
        variables["OCL_ICD_VENDORS"] = trimmed(
            expect(0, "find /usr/lib /usr/local/lib -name 'liboclgrind-rt-icd.so' -print -quit")
                .out);
        variables["OCLGRIND_DATA_RACES"] = "1";
        variables["OCLGRIND_CHECK_API"] = "1";
        // Within a guard, it would take a stray read for a valid one.
        const Json all =
            records_of("defaults: {iterations: 1, warmup: 0, guards: none}\njobs:\n" + jobs);
        BOOST_TEST(all_passed(all, count));
        for (const Json& record : all) {
            BOOST_TEST(record["device"]["platform"] == "Oclgrind");
            BOOST_TEST(record.value("log", "") == "", record["id"] << record.value("log", ""));
        }
    }

    /// One case of the plugin's kernel in tests/fixtures/kernels, with a fault of faults.cl.
    [[nodiscard]] Json with_fault(const std::string& plugin, const std::string& fault,
                                  const std::string& settings) const {
        const fs::path kernel = source_root() / "tests/fixtures/kernels" / (plugin + ".cl");
        return record_of(fmt::format("{{plugin: {}, kernel: '{}', build_options: -DFAULT={}, {}}}",
                                     plugin, kernel.string(), fault, settings));
    }

    /// `count` jobs, each with a random size and work-group size.
    std::string random_jobs(const std::string& plugin, const std::string& params, int count) {
        std::string jobs;
        for (int i = 0; i < count; ++i) {
            const std::uint64_t scale = 2ULL << (random() % 17);
            const std::uint64_t size = plugin == "merklize" ? scale : 1 + random() % scale;
            jobs += fmt::format(
                "- {{name: r{}, plugin: {}, size: {}, seed: {}, "
                "params: {{work_group_size: {}, {}}}}}\n",
                i, plugin, size, random(), 1 + random() % 256, params);
        }
        return jobs;
    }

    std::mt19937 random{7};
};

/// A YAML list of each boundary and its two neighbours.
inline std::string sizes_around(std::initializer_list<std::uint64_t> boundaries) {
    std::vector<std::uint64_t> sizes;
    for (const std::uint64_t size : boundaries)
        sizes.insert(sizes.end(), {size - 1, size, size + 1});
    return fmt::format("[{}]", fmt::join(sizes, ", "));
}

}  // namespace test

// A device's limits, and kernels under its roofs.
#include "support/checks.hpp"

using namespace test;

struct SheetSandbox : Sandbox {
    /// The case with a copy of its kernel file, in which sed has made this change.
    [[nodiscard]] Json broken(const std::string& job, const std::string& file,
                              const std::string& change) const {
        expect(
            0,
            fmt::format(
                R"(cp "$SOURCE/kernels/common/streaming.cl" .; sed '{1}' "$SOURCE/kernels/{0}" >broken.cl
! cmp -s "$SOURCE/kernels/{0}" broken.cl)",
                file, change));
        return record_of("{iterations: 1, kernel: broken.cl, " + job + "}");
    }
};

BOOST_FIXTURE_TEST_SUITE(sheet, SheetSandbox)

std::string in_16_kib(const std::string& params) {
    return "plugin: sheet_memory, size: 16KiB, params: {access: " + params + "}";
}

BOOST_AUTO_TEST_CASE(the_sheet_is_one_page_of_verified_records) {
    const Ran ran = expect(0,
                           "runner sheet --set iterations=1 --no-peak --out o --exclude "
                           "memory/1073741824/ --exclude /536870912/ --exclude /268435456/");
    BOOST_TEST(mentions(ran.out, "Limits of pocl-cpu0", "f32 ", "FLOP/s", "working set",
                        "local memory", "atomic add", "from enqueue to its start", "a second",
                        "build a tiny kernel"));
    BOOST_TEST(std::ranges::count(ran.out, '\n') <= 40, ran.out);
    std::set<std::string> jobs;
    for (const Json& record : stored_lines("o")) {
        jobs.insert(record["name"].get<std::string>());
        if (record["status"] == "skipped") {
            BOOST_TEST(ended(record, "skipped", "cl_khr_fp16"));
        } else {
            BOOST_TEST(record["verified"] == true, record["id"]);
        }
    }
    BOOST_TEST(joined({jobs.begin(), jobs.end()}) == "arithmetic, latency, memory, overhead");
    BOOST_TEST(mentions(expect(0, "runner report o --format html").out,
                        "Portable Computing Language", "multiply-add   f16"));
}

BOOST_AUTO_TEST_CASE(arithmetic_that_is_left_out_is_wrong) {
    const std::string job = "plugin: sheet_arithmetic, size: 2^20, params: {lanes: 4}";
    const char* file = "sheet/arithmetic.cl";
    BOOST_TEST(ended(broken(job, file, "s/step += 64/step += 128/"), "wrong", "result[0]"));
    BOOST_TEST(
        ended(broken(job, file, "s/x = x . a + a/x = x + a/"), "wrong", "with the factor -1"));
}

BOOST_AUTO_TEST_CASE(memory_traffic_that_is_left_out_is_wrong) {
    const char* file = "runner/memory_stream.cl";
    BOOST_TEST(ended(broken(in_16_kib("read"), file, "s/uint pass = 0/uint pass = 1/"), "wrong",
                     "the sum of all that was read"));
    for (const char* params : {"write, stores: cached", "copy, stores: cached", "atomic"})
        BOOST_TEST(ended(broken(in_16_kib(params), file, "s/i < end; ++i/i + 1 < end; ++i/"),
                         "wrong", "words are right"),
                   params);
    BOOST_TEST(ended(broken(in_16_kib("local"), "sheet/local.cl", "s/3 . quarter/2 * quarter/"),
                     "wrong", "work-group 0"));
    BOOST_TEST(ended(broken(in_16_kib("chase"), "sheet/chase.cl", "s/done += 16/done += 32/"),
                     "wrong", "the loads"));
}

BOOST_AUTO_TEST_CASE(a_launch_that_does_nothing_is_wrong) {
    BOOST_TEST(ended(
        broken("plugin: sheet_overhead, params: {call: end}", "sheet/count.cl", "s/atomic_add.*//"),
        "wrong", "count to 0"));
}

BOOST_AUTO_TEST_CASE(each_access_fails_without_its_launches) {
    const std::string said =
        expect(0, "runner check sheet --filter memory/16384/ --only broken").out;
    BOOST_TEST(mentions(said, "without read_", "without write_", "without copy_", "without chase"));
}

BOOST_AUTO_TEST_CASE(a_call_that_launches_nothing_does_not_fail_the_check) {
    BOOST_TEST(mentions(expect(0, "runner check sheet --filter call=finish --only broken").out,
                        "there is nothing to remove"));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_measured_says_why) {
    BOOST_TEST(mentions(refusal("--set plugin=sheet_memory --set size=3000"), "a power of two"));
    BOOST_TEST(mentions(refusal("--set plugin=sheet_arithmetic --set params.lanes=3"),
                        "not 1, 2, 4, 8 or 16"));
    BOOST_TEST(ended(record_of("{plugin: sheet_overhead, clock: host, params: {call: start}}"),
                     "skipped", "needs the device's clock"));
}

BOOST_AUTO_TEST_CASE(a_kernel_is_held_against_its_nearest_roof) {
    write("a.yaml", R"(iterations: 2
size: 256
params: {traffic: [1, 2^40], flop: [1, 2^50], real: float}
include: [{params: {traffic: 1, flop: 1, real: double}}]
workload:
  code: 'kernel void k(global REAL* x) { x[get_global_id(0)] = get_global_id(0); }'
  defines: {REAL: real}
  buffers: {x: {type: real, count: size, expect: i}}
  steps: [{launch: k, args: [x], global: size}]
  work: {bytes: traffic, items: flop, unit: FLOP})");
    BOOST_TEST(
        mentions(expect(0, "runner a.yaml --out o").out, "launch-bound, at ", "FLOP/s in f32"));
    const Json all = stored_lines("o");
    for (const Json& record : all) {
        const Json& params = record["params"];
        const char* unless_arithmetic = params["traffic"] == 1 ? "launch" : "memory";
        BOOST_TEST(record["phases"]["kernel"]["bound"] ==
                   (params["flop"] == 1 ? unless_arithmetic : "arithmetic"));
        BOOST_TEST(record["roofs"]["precision"] == (params["real"] == "double" ? "f64" : "f32"));
        if (params["flop"] == 1) continue;
        const Json& kernel = record["phases"]["kernel"];
        BOOST_TEST(
            kernel["share_of_roof"].get<double>() ==
                kernel["items_per_s"].get<double>() / record["roofs"]["flop_per_s"].get<double>(),
            boost::test_tools::tolerance(1e-6));
    }
    BOOST_TEST(!contains(records("a.yaml --no-peak").dump(), "bound"));
}

BOOST_AUTO_TEST_CASE(one_launch_is_not_held_against_the_gaps_between_many) {
    const Json record = expect(0, "runner saxpy --set size=64 --set iterations=2 --peak --json")
                            .json()["results"]
                            .at(0);
    const Json& kernel = record["phases"]["kernel"];
    BOOST_TEST(kernel["bound"] == "launch");
    BOOST_TEST(
        kernel["share_of_roof"].get<double>() ==
            record["roofs"]["first_launch_ns"].get<double>() / kernel["median_ns"].get<double>(),
        boost::test_tools::tolerance(1e-6));
}

BOOST_AUTO_TEST_CASE(devices_list_their_extensions_and_limits) {
    BOOST_TEST(mentions(expect(0, "runner devices --verbose").out, "cl_khr_fp64",
                        "CL_DEVICE_MAX_WORK_ITEM_SIZES[2]", "CL_DEVICE_MAX_CONSTANT_ARGS"));
    BOOST_TEST(!contains(expect(0, "runner devices").out, "cl_khr_fp64"));
}

BOOST_AUTO_TEST_SUITE_END()

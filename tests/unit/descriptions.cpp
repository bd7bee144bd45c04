#include "support/config_sandbox.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(descriptions, ConfigSandbox)

/// The buffer stands on line 5, and the step on line 7.
std::string workload(const std::string& buffer,
                     const std::string& step = "{launch: k, args: [x], global: size}",
                     const std::string& rest = "") {
    return "workload:\n  code: text\n  buffers:\n    x: {type: int, count: size, expect: 1}\n    "
           "y: " +
           buffer + "\n  steps:\n    - " + step + "\n" + rest;
}

constexpr const char* plain_buffer = "{type: float, count: 4}";

BOOST_AUTO_TEST_CASE(names_keep_their_case_and_stand_in_the_id) {
    const std::string yaml =
        workload("{type: real, count: n * N}", "{launch: k, args: [x], global: 1, local: block}",
                 "params: {n: 2, N: 1e3, real: [float, half], block: 1..2}\ndefaults: {params: "
                 "{type: u32}}\n");
    BOOST_TEST(mentions(refused(yaml), "unknown parameter 'type'"));
    const Matrix made = matrix(yaml.substr(0, yaml.find("defaults")), {"params.real=int"});
    BOOST_TEST(made.cases.at(1).id.starts_with("c/workload/1/source/N=1000,block=2,n=2,real=int/"));
    BOOST_TEST(blank_record(made.cases[0]).tuning == Texts{"block"});
    BOOST_TEST(mentions(refused("{plugin: scan, params: {type: u32, Type: f32}}"), "repeated"));
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_buffer_is_refused_at_its_place) {
    write("five.bin", std::string(20, 'x'));
    for (const auto& [buffer, part] :
         TextMap{{"{type: flaot, count: 1}", "did you mean 'float'?"},
                 {"{type: int, count: size / 2}", "0.5, which is not a whole"},
                 {"{type: int, count: 2, init: [1, 2, 3]}", "has 3 values"},
                 {"{type: uchar, init: [1, 256]}", "256"},
                 {"{type: uint, count: 1, init: -1}", "-1"},
                 {"{type: float, count: 1, init: 1e39}", "float"},
                 {"{type: int, count: 4, init: {file: five.bin}}", "has 5 values"},
                 {"{type: int}", "needs a count"},
                 {"{type: int, count: 1, expct: 1}", "did you mean 'expect'?"},
                 {"{type: int, count: 1, expect: 'z[i]'}", "unknown buffer 'z'"},
                 {"{type: int, count: 1, expect: 'x[i]'}", "x has no init"},
                 {"{type: int, count: 1, expect: reference}", "no 'reference'"},
                 {"{type: int, count: 1, ulps: 1}", "no 'expect'"},
                 {"{type: int, count: 1, init: {random: [2, 1]}}", "backwards"},
                 {"{type: int, count: 1, expect: x[i]}", "quotes"},
                 {"{type: int, count: max(1, 2)}", "quotes"},
                 {"{type: int, count: 1, init: !i}", "quotes"},
                 {"{type: int, count: 1, init: ! i}", "quotes"},
                 {"{type: int, count: 1, init: i > 1 ? 1 : 2}", "quotes"}}) {
        BOOST_TEST(mentions(refused(workload(buffer)), "c.yaml:5:", part), buffer);
    }
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_step_is_refused_at_its_place) {
    for (const auto& [step, part] :
         TextMap{{"{lanch: k}", "did you mean 'launch'?"},
                 {"{launch: k}", "needs the key 'global'"},
                 {"{launch: k, args: [xx], global: 1}", "did you mean 'x'?"},
                 {"{launch: k, global: [1, 1], local: 1}", "1 dimension"},
                 {"{launch: k, global: [1, 1, 1, 1]}", "at most 3"},
                 {"{launch: k, args: [{int2: [1]}], global: 1}", "takes 2 values"},
                 {"{launch: k, args: [{char: 200}], global: 1}", "200"},
                 {"{launch: k, args: [{bytes: 123}], global: 1}", "two hex digits"},
                 {"{swap: [x, y]}", "one type and count"},
                 {"{for: t, count: 3, do: [{launch: k, global: t / 2}]}", "0.5"},
                 {"{fill: {x: 0.5}}", "0.5"},
                 {"{count: 2000, do: [{count: 2000, do: [{fill: {x: 0}}]}]}", "limit of 1000000"},
                 {"{for: t, count: 1e15, do: [{launch: k, global: t}]}", "limit of 10000000"}}) {
        BOOST_TEST(mentions(refused(workload(plain_buffer, step)), "c.yaml:7:", part), step);
    }
}

BOOST_AUTO_TEST_CASE(a_fault_in_the_job_is_refused) {
    for (const auto& [rest, part] : TextMap{{"params: {unused: 1}", "nothing in the workload uses"},
                                            {"params: {size: 1}", "cannot be called size"},
                                            {"params: {cache: 1}", "cannot be called cache"},
                                            {"plugin: scan", "not both"},
                                            {"buffers: {}", "goes under 'workload'"}}) {
        BOOST_TEST(
            mentions(refused(workload(plain_buffer, "{fill: {x: 1}}", rest)), "c.yaml:8:", part));
    }
    const std::string blind = "workload: {code: text, steps: [{launch: k, global: 1}]}\n";
    BOOST_TEST(mentions(refused(blind), "expects nothing", "verify: none"));
    BOOST_TEST(matrix(blind + "verify: none").cases.size() == 1U);
    BOOST_TEST(mentions(refused("{plugin: scan, verify: none}"), "only a 'workload'"));
    BOOST_TEST(mentions(
        refused(workload("{type: int, count: 1, save: y.npy}", "{fill: {x: 1}}", "sizes: 1..2")),
        "shared by two cases"));
    BOOST_TEST(mentions(refused(workload("{type: int, count: 1, save: c.yaml}")), "would replace"));
}

BOOST_AUTO_TEST_CASE(a_fault_in_let_or_in_a_struct_is_refused) {
    for (const auto& [rest, part] : TextMap{{"let: {a: b + 1, b: 2 * a}", "a cycle"},
                                            {"let: {x: 1}", "is taken"},
                                            {"let: {a: 'x[0]'}", "x has no init"},
                                            {"let: {a: {count: 2, is: i}, b: a + 1}", "a[INDEX]"},
                                            {"let: {a: {count: 2^40, is: i}}", "at most 2^30"},
                                            {"structs: {s: {a: flaot}}", "did you mean 'float'?"},
                                            {"structs: {s: {a: s}}", "not a scalar"},
                                            {"structs: {float: {a: int}}", "a type of OpenCL C"}}) {
        BOOST_TEST(mentions(refused(workload(plain_buffer, "{fill: {x: 1}}", "  " + rest)),
                            "c.yaml:8:", part),
                   rest);
    }
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_formula_is_refused_at_its_column) {
    BOOST_TEST(mentions(refused(workload("{type: int, count: '1 + sise'}")), "c.yaml:5:32: "));
}

BOOST_AUTO_TEST_CASE(ranges_step_and_conditions_chain) {
    const std::string yaml =
        workload(plain_buffer, "{launch: k, global: a}", "params: {a: 16..128 by 16}\n");
    BOOST_TEST(matrix(yaml).cases.size() == 8U);
    BOOST_TEST(matrix(yaml + "where: 32 <= a <= 64").cases.size() == 3U);
    BOOST_TEST(mentions(refused(replaced(yaml, "by 16", "by 0")), "1 or more"));
    BOOST_TEST(mentions(refused(replaced(yaml, "128 by", "2^60 by")), "limit"));
}

BOOST_AUTO_TEST_SUITE_END()

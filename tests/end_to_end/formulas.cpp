// Exact numbers, `let` and structs, on a device and with the other commands.
#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(formulas, Sandbox)

BOOST_AUTO_TEST_CASE(a_product_of_64_bits_is_exact) {
    const Json all = records_of(R"yaml(
iterations: 1
build_options: [-DWIDE=ulong, -DWIDE=double]
workload:
  code: |
    kernel void k(global uint* a, global ulong* b, global ulong* y, global ulong* z) {
    	const int i = get_global_id(0);
    	y[i] = (WIDE)a[i] * a[i];
    	z[i] = mul_hi(b[i], b[i]) ^ (b[i] * 0x9e3779b97f4a7c15);
    }
  let: {square: {count: 999, is: "b[i]^2"}}
  buffers:
    a: {type: uint, count: 999, init: random}
    b: {type: ulong, count: 999, init: random}
    y: {type: ulong, count: 999, expect: "a[i] * a[i]"}
    z: {type: ulong, count: 999, expect: "xor(square[i] >> 64, b[i] * 0x9e3779b97f4a7c15 % 2^64)"}
  steps: [{launch: k, args: [a, b, y, z], global: 999}]
)yaml");
    BOOST_TEST(column(all, "/status") == "passed wrong");
}

BOOST_AUTO_TEST_CASE(floats_keep_their_type_in_defines_and_are_rounded_as_arguments) {
    const Json all = records_of(R"(
iterations: 1
params: {width: [4.0, 0.5f], factor: 0.1}
workload:
  code: |
    kernel void k(global float* x, global float* y, float factor) {
        x[get_global_id(0)] *= factor;
        y[0] = 1 / WIDTH;
        y[1] = sizeof(WIDTH);
        y[2] = 7 / HALF;
    }
  defines: {WIDTH: width, HALF: 4 / 2}
  buffers:
    x: {type: float, count: 999, init: random, expect: "factor * x[i]"}
    y: {type: float, expect: [1 / width, "width == 4 ? 8 : 4", 3]}
  steps: [{launch: k, args: [x, y, factor], global: 999}]
)");
    BOOST_TEST(all_passed(all, 2));
    BOOST_TEST(mentions(all.at(0)["reproduce"], "params.width=4.0"));
}

constexpr const char* with_structs = R"(
size: 33
iterations: 1
workload:
  code: |
    #include "shapes.h"
    kernel void k(global const tight* in, global outer* out, inner by, global ushort* b) {
        const int i = get_global_id(0);
        out[i].tag = in[i].tag;
        out[i].in.n = in[i].n + by.n;
        out[i].in.v = by.v * in[i].tag;
        for (int j = 0; j < 3; ++j) out[i].last[j] = j + (i == 7 && j == 2 ? FAULT : 0);
        b[i] += 0x80;
    }
  defines: {FAULT: 0}
  structs:
    tight: {tag: char, n: int, packed: true}
    inner: {n: long, v: float3}
    outer: {tag: char, in: inner, unused: int, last: "short[3]"}
  buffers:
    a: {type: tight, count: size, init: random}
    out:
      type: outer
      count: size
      expect: {tag: "a[i].tag", in: {n: "a[i].n + 5", v: "(1 + i % 3) * a[i // 3].tag"}, last: i % 3}
    b: {type: bfloat16, count: size, init: {random: [1, 9]}, expect: "2 * b[i]"}
  steps: [{launch: k, args: [a, out, {inner: {n: 5, v: [1, 2, 3]}}, b], global: size}]
)";

void write_structs() {
    write("c.yaml", with_structs);
    write("shapes.h", R"(
typedef struct __attribute__((packed)) { char tag; int n; } tight;
typedef struct { long n; float3 v; } inner;
typedef struct { char tag; inner in; int unused; short last[3]; } outer;
)");
}

BOOST_AUTO_TEST_CASE(structs_are_laid_out_as_the_compiler_does_and_checked_by_field) {
    write_structs();
    BOOST_TEST(all_passed(records("c.yaml"), 1));
    const Json wrong = records("c.yaml --set workload.defines.FAULT=4").at(0);
    BOOST_TEST(ended(wrong, "wrong", "out[7].last[2] is 6, not 2"));
    BOOST_TEST(mentions(wrong["reproduce"], "--set workload.defines.FAULT=4"));
    BOOST_TEST(ended(records("c.yaml --set workload.buffers.out.expect.unused=0").at(0), "wrong",
                     "out[0].unused was never written"));
    BOOST_TEST(ended(records("c.yaml --set workload.structs.tight.packed=false").at(0), "error",
                     "5 bytes", "8 bytes each"));
    BOOST_TEST(
        ended(records("c.yaml --set workload.steps.0.global=32").at(0), "wrong", "out[32].tag"));
    BOOST_TEST(mentions(expect(2, "runner c.yaml --set workload.steps.1.global=1").err, "from 0"));
    BOOST_TEST(
        mentions(expect(2, "runner --set plugin=scan --set workload.code=x").err, "no job has"));
}

BOOST_AUTO_TEST_CASE(an_exported_program_checks_fields) {
    write_structs();
    BOOST_TEST(mentions(expect(0, "runner export c.yaml --out good >&2 && make -sC good run").out,
                        "PASSED"));
    expect(0, "runner export c.yaml --set workload.defines.FAULT=4 --out bad");
    BOOST_TEST(mentions(expect(2, "make -sC bad run").out, "out[7].last[2] is 6, expected 2"));
}

BOOST_AUTO_TEST_CASE(an_exported_loop_shifts_in_64_bits) {
    write("c.yaml", R"(
workload:
  code: "kernel void k(global ulong* o, ulong v) { o[0] += v; }"
  buffers: {o: {type: ulong, init: [0], expect: [2^40 - 1]}}
  steps: [{for: t, count: 40, do: [{launch: k, args: [o, 1 << t], global: 1}]}]
)");
    BOOST_TEST(
        mentions(expect(0, "runner export c.yaml --out x >&2 && make -sC x run").out, "PASSED"));
}

BOOST_AUTO_TEST_CASE(a_search_finds_the_few_valid_configurations_and_its_winner_its_includes) {
    write_structs();
    std::string axes;
    std::string total = "0";
    for (int axis = 0; axis < 8; ++axis) {
        axes += fmt::format("p{}: 0..19 by 1, ", axis);
        total += fmt::format(" + p{}", axis);
    }
    write("c.yaml",
          replaced(with_structs, "global: size}", "global: size + 0 * (" + total + ")}") +
              fmt::format("tune: {{params: {{{}}}, where: {} < 2, trials: 2}}\n", axes, total));
    BOOST_TEST(records("c.yaml --out found").at(0)["tune"]["space"] == 9);
    BOOST_TEST(all_passed(records("found/best.yaml"), 1));
}

BOOST_AUTO_TEST_CASE(a_long_sum_heeds_a_signal) {
    write("c.yaml",
          "{verify: none, workload: {code: x, steps: [{launch: k, global: 'sum(k, 1e12, k)'}]}}");
    expect(124, "timeout --foreground --kill-after 20 1 runner c.yaml --dry-run");
}

BOOST_AUTO_TEST_SUITE_END()

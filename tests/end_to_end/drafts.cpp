#include "support/checks.hpp"

using namespace test;

struct DraftSandbox : Sandbox {
    /// The draft's text. Both of its cases must pass.
    std::string draft(const std::string& source, const std::string& options = "") {
        write("k.cl", source);
        expect(0, "rm -f d.yaml; runner new d --from k.cl " + options);
        BOOST_TEST(all_passed(records("d.yaml --set iterations=1"), 2));
        return read_file("d.yaml");
    }
};

BOOST_FIXTURE_TEST_SUITE(drafts, DraftSandbox)

BOOST_AUTO_TEST_CASE(a_draft_runs_with_awkward_names_and_paths) {
    write("my: kernels/e.cl",
          "typedef DATA real;\nkernel void add(global const real* a, global real* null, real i, "
          "local int* s, uint2 v, int n) {\n"
          "  size_t at = get_global_id(0); if (at < n) null[at] = a[at] + i * SCALE; }");
    BOOST_TEST(mentions(expect(0, "mkdir sub; runner new sub/e --from 'my: kernels/e.cl'").out,
                        "DATA=float, SCALE=16"));
    const Json record = records("sub/e.yaml").at(0);
    BOOST_TEST(ended(record, "passed"), record.dump());
    BOOST_TEST(record["verified"] == false, record.dump());
    BOOST_TEST(mentions(refusal("new sub/e --from 'my: kernels/e.cl'"), "already exists"));
}

BOOST_AUTO_TEST_CASE(a_slip_is_not_taken_for_a_macro) {
    write("bad.cl", "kernel void k() { oops; }");
    BOOST_TEST(mentions(refusal("new bad --from bad.cl"), "oops", "--build-options"));
    write("bad.cl", "kernel void k(global float* x) { x[0] = mix(x[0], x[1]); }");
    const std::string said = refusal("new bad --from bad.cl");
    BOOST_TEST(mentions(said, "'mix'"));
    BOOST_TEST(!contains(said, "_cl_mix"), said);
    BOOST_TEST(!fs::exists("bad.yaml"));
}

BOOST_AUTO_TEST_CASE(build_options_work_from_the_configs_folder) {
    write("my inc/real.h", "typedef float real;");
    write("src/k.cl",
          "#include \"real.h\"\n"
          "kernel void map(global real* y) { y[get_global_id(0)] = APPLY(y[get_global_id(0)]); }");
    expect(0,
           "mkdir sub; runner new sub/d --from src/k.cl "
           "--build-options '-I \"my inc\" -DAPPLY=fabs'");
    BOOST_TEST(mentions(read_file("sub/d.yaml"), "../my inc", "-DAPPLY=fabs"));
    BOOST_TEST(all_passed(records("sub/d.yaml --set iterations=1"), 2));
    BOOST_TEST(mentions(refusal("new e --from src/k.cl --build-options -Inone"), "no such folder"));
    BOOST_TEST(mentions(refusal("new e --build-options -DX"), "--from"));
}

BOOST_AUTO_TEST_CASE(macros_are_guessed_from_their_use) {
    BOOST_TEST(mentions(draft(R"(
        #if WIDTH == 2
        typedef float2 vector;
        #endif
        kernel void k(global vector* x, global REAL4* y) {
            local vector tile[block_size_x];
            tile[get_local_id(0)] = x[get_global_id(0)];
            y[get_global_id(0)] = CONVERT_REAL4((int4)(radius)) * tile[get_local_id(0)].x;
        })"),
                        "WIDTH: 2", "REAL4: float4", "CONVERT_REAL4: convert_float4", "radius: 16",
                        "local: block_size_x"));
}

BOOST_AUTO_TEST_CASE(integers_are_guessed_from_their_names_and_use) {
    const std::string text = draft(R"(
        kernel void k(global const int* from, global const int* order, global int* to,
                      int fromOffset, int stride, int limit) {
            int at = get_global_id(0);
            if (at < limit) to[at] = from[fromOffset + order[at] * stride];
        })");
    BOOST_TEST(mentions(text, "fromOffset: 0", "stride: 1", "stride, size]", "[-99, 99]",
                        "min(i, 3)", "to: {type: int, count: size,", "count: room"));
}

BOOST_AUTO_TEST_CASE(a_draft_has_the_kernels_dimensions) {
    BOOST_TEST(mentions(draft(R"(
        kernel void product(global float* a, global float* b, global float* c, int n) {
            int row = get_global_id(1), column = get_global_id(0);
            float sum = 0;
            for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
            c[row * n + column] = sum;
        })"),
                        "global: [size, size]", "count: size^2", "[-1, 1]"));
    BOOST_TEST(mentions(draft(R"(
        #define LAYER get_global_id(2)
        kernel void clear(global float* cells, int nx, int ny) {
            cells[(LAYER * ny + get_global_id(1)) * nx + get_global_id(0)] = 0;
        })"),
                        "global: [size, size, size]"));
}

BOOST_AUTO_TEST_CASE(the_odd_size_shows_a_write_past_the_end) {
    write("k.cl",
          "__attribute__((reqd_work_group_size(64, 1, 1)))\n"
          "kernel void k(global float* y, int n) { y[get_global_id(0)] = n; }");
    expect(0, "runner new d --from k.cl; sed -i 's/count: room/count: size/' d.yaml");
    BOOST_TEST(column(records("d.yaml --set iterations=1"), "/status") == "passed wrong");
}

BOOST_AUTO_TEST_CASE(structs_are_drafted_by_field) {
    const std::string text = draft(R"(
        #define BITS 32
        typedef uchar byte;
        typedef struct { float scale; byte bits[BITS / 2]; } block;
        struct span { int offset, n; };
        typedef struct { char tag; struct span along; float2 gain; } shape;
        typedef struct { union { int whole; float real; } either; } odd;
        kernel void k(global const block* x, global float* y, shape s, odd o, global odd* z) {
            int at = get_global_id(0) + s.along.offset;
            if (at < s.along.n) y[at] = x[at].scale * x[at].bits[3] * s.gain.y + o.either.real;
        })");
    BOOST_TEST(mentions(text, "uchar[16]", "type: block", "along.n: size", "along.offset: 0",
                        "bytes:", "of odd"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

struct DescribedSandbox : Sandbox {
    DescribedSandbox() {
        write("k.cl", read_file(source_root() / "tests/fixtures/kernels/described.cl"));
    }

    static std::string config(const std::string& buffers, const std::string& steps,
                              const std::string& rest = "") {
        return "iterations: 2\nworkload:\n  source: k.cl\n  buffers: {" + buffers +
               "}\n  steps: [" + steps + "]\n" + rest;
    }
    [[nodiscard]] Json run(const std::string& buffers, const std::string& steps,
                           const std::string& rest = "") const {
        return record_of(config(buffers, steps, rest));
    }
};

BOOST_FIXTURE_TEST_SUITE(described, DescribedSandbox)

constexpr const char* doubled = "x: {type: float, count: 8, init: random, expect: '2 * x[i]'}";
constexpr const char* doubling = "{launch: scale, args: [x, 2], global: 8}";

BOOST_AUTO_TEST_CASE(every_kind_of_argument_from_source_and_from_spirv) {
    BOOST_TEST(all_passed(
        records_of(
            config("out: {type: long, expect: [1, 65535, -0x7fffffffffffffff, 7, 7]}",
                   "{launch: take_all, args: [out, null, {local: 4}, 65535, -0x7fffffffffffffff, "
                   "{int3: [1, 2, 3]}, {bytes: 05000000 00000040}], global: 1}",
                   "build: [source, spirv]")),
        2));
    BOOST_TEST(
        all_passed(records_of(config("x: {type: real, count: 9, init: i, expect: i * 0.1, ulps: 1}",
                                     "{launch: scale, args: [x, 0.1], global: 9}",
                                     "  defines: {REAL: real}\nparams: {real: [float, "
                                     "double]}\ncache: [warm, cold]\nqueue: out_of_order")),
                   4));
}

BOOST_AUTO_TEST_CASE(every_kind_of_step) {
    BOOST_TEST(ended(run("x: {type: int, count: 16, init: 0, expect: 'i % 4 < 2 ? 0 : 2'}",
                         "{launch: place, args: [x], global: [1, 2, 2], local: [2, 1, 1], offset: "
                         "[2, 0, 0]}, {launch: place, args: [null], global: 0}"),
                     "passed"));
    const Json looped =
        run("v: {type: int, init: [40], expect: 1}, done: {type: int, count: 1}, out: {type: int, "
            "count: 2, expect: 5}",
            "{for: t, count: 99, until: 'done[0] == 1', do: [{launch: halve, args: [v, done], "
            "global: 1},"
            " {launch: set, args: [out, 't + v[0]', 2], global: 2}]}",
            "verify: every");
    BOOST_TEST(ended(looped, "passed"));
    BOOST_TEST(looped["kernels"]["halve"]["launches"] == 5);
    BOOST_TEST(looped["kernels"]["set"]["median_ns"] > 0);
    BOOST_TEST(looped["outputs"]["out"] == "5,5");
    BOOST_TEST(ended(run("a: {type: short3, count: 900, expect: 7}, b: {type: short3, count: 900, "
                         "expect: 'i + 7 * 3'}, c: {type: short, count: 3600, expect: 7},"
                         " total: {type: int, count: 1, expect: 2700 * 7}",
                         "{write: {a: i}}, {fill: {b: 7}}, {count: 3, do: [{write: {a: 'a[i] + "
                         "b[i]'}}]}, {swap: [a, b]}, {copy: {from: a, to: c}},"
                         " {fill: {total: 'sum(k, 2700, a[k])'}}"),
                     "passed"));
}

BOOST_AUTO_TEST_CASE(a_wrong_result_says_what_differs) {
    BOOST_TEST(ended(run(doubled, "{launch: scale, args: [x, 2.001], global: 8}"), "wrong",
                     "x[0] is", "8 of 8 differ", "relative: 0.0005"));
    for (const char* value : {"-1", "3"}) {
        const std::string buffer = fmt::format("x: {{type: int, count: 8, expect: {}}}", value);
        BOOST_TEST(
            ended(run(buffer, fmt::format("{{launch: set, args: [x, {}, 8], global: 8}}", value)),
                  "passed"));
        BOOST_TEST(
            ended(run(buffer, fmt::format("{{launch: set, args: [x, {}, 6], global: 8}}", value)),
                  "wrong", "x[6] was never written", "2 of 8"));
    }
    BOOST_TEST(ended(
        run("x: {type: float, count: 8, expect: nan}", "{launch: scale, args: [x, 1], global: 0}"),
        "wrong", "never written"));
    BOOST_TEST(ended(run(doubled, "{launch: scale, args: [x, 2], global: 8, local: 3}"), "wrong",
                     "past the end of buffer x"));
    BOOST_TEST(ended(run("x: {type: float, count: 8, expect: 0, absolute: 1}",
                         "{launch: scale, args: [x, 1], global: 0}"),
                     "wrong", "never written"));
    BOOST_TEST(
        mentions(run("x: {type: float, count: 8, init: 0, expect: 0}", doubling)["warnings"][0],
                 "already meet"));
}

BOOST_AUTO_TEST_CASE(a_launch_is_held_against_its_kernel) {
    for (const auto& [step, part] : TextMap{
             {"launch: scael, args: [x, 2]", "it has scale, set"},
             {"launch: scale, args: [x]", "takes 2 arguments, and the step passes 1"},
             {"launch: scale, args: [2, x]", "values [float], and the step passes the number 2"},
             {"launch: scale, args: [x, {int: 2}]",
              "factor [float], and the step passes a value of type int"},
             {"launch: set, args: [x, 1, 1]", "the buffer x of float"},
             {"launch: set, args: [{buffer: x}, 0.5, 1]", "0.5"},
             {"launch: scale, args: [x, 'x[8]']", "x[8] is outside"}}) {
        BOOST_TEST(ended(run(doubled, "{" + step + ", global: 8}"), "error", ".yaml:5:", part));
    }
    BOOST_TEST(ended(run("x: {type: float, count: 8, init: 1, expect: 'x[i + 1]'}", doubling),
                     "error", "x[8] is outside", "i = 7"));
    BOOST_TEST(ended(record_of("verify: none\nworkload:\n  code: |\n    kernel void k() {\n      "
                               "oops;\n    }\n  steps: [{launch: k, global: 1}]"),
                     "error", ":5:", "oops"));
}

BOOST_AUTO_TEST_CASE(a_reference_that_is_the_same_proves_nothing) {
    write("copy.cl", read_file("k.cl"));
    write("other.cl",
          replaced(read_file("k.cl"), "*= factor", "= values[get_global_id(0)] * factor"));
    write("broken.cl", replaced(read_file("k.cl"), "*= factor", "+= factor"));
    const Json all = records_of(config(
        "x: {type: float, count: 8, init: random, expect: reference}", doubling,
        fmt::format("  reference: [{}]\nkernel: ['', copy.cl, other.cl, broken.cl]", doubling)));
    BOOST_TEST(all[0]["verified"] == false);
    BOOST_TEST(all[1]["verified"] == false);
    BOOST_TEST(all[2]["verified"] == true);
    BOOST_TEST(ended(all[3], "wrong", "8 of 8"));
}

BOOST_AUTO_TEST_CASE(only_a_verified_result_is_saved_unless_none_is_asked_for) {
    const std::string buffer = "x: {type: float, init: [1, 2], expect: [2, 4], save: x.bin}";
    const std::string step = "{launch: scale, args: [x, 3], global: 2}";
    BOOST_TEST(ended(run(buffer, step), "wrong"));
    BOOST_TEST(!fs::exists("x.bin"));
    write("c.yaml", config(buffer, step, "verify: none"));
    BOOST_TEST(mentions(expect(0, "runner c.yaml --out o").out, "1 passed (1 unverified)"));
    BOOST_TEST(read_values<float>("x.bin") == (std::vector<float>{3, 6}));
    for (const std::string format : {"html", "csv", "junit", "markdown", "gbench"}) {
        BOOST_TEST(mentions(
            expect(0, "runner report o --out r --format " + format + " >/dev/null; cat r").out,
            "unverified: nothing"));
    }
    BOOST_TEST(mentions(expect(1, "runner check c.yaml").out, "passes with its launches removed"));
    BOOST_TEST(read_values<float>("x.bin") == (std::vector<float>{3, 6}));
}

BOOST_AUTO_TEST_CASE(check_says_that_a_second_compiler_may_round_otherwise) {
    write("k.cl", R"(kernel void k(global float* x) {
        x[0] = 1;
        #ifdef __SPIR__
        x[0] += FLT_EPSILON;
        #endif
    })");
    write("c.yaml",
          "workload: {source: k.cl, buffers: {x: {type: float, count: 1, expect: 1}}, "
          "steps: [{launch: k, args: [x], global: 1}]}");
    const std::string said = expect(1, "runner check c.yaml").out;
    BOOST_TEST(mentions(said, "FAILED   a SPIR-V build", "rounding"));
    BOOST_TEST(!contains(said, "build: source"));
}

BOOST_AUTO_TEST_CASE(an_edit_acts_at_once_changes_the_digest_and_stops_a_resume) {
    write("k.cl", "#include \"h.h\"\n" + read_file("k.cl"));
    write("h.h", "");
    write_values<float>("x.bin", {1, 2});
    write("c.yaml", config("x: {type: float, init: {file: x.bin}, expect: '2 * x[i]'}",
                           "{launch: scale, args: [x, 2], global: 2}"));
    std::set<std::string> digests;
    for (const std::string edit : {"echo >>h.h", "echo >>k.cl", "printf 12345678 >x.bin",
                                   "sed -i 's/x, 2/x, 1 + 1/' c.yaml"}) {
        digests.insert(column(records("c.yaml --out o"), "/kernel_digest"));
        expect(0, "runner c.yaml --out o --resume\n" + edit);
        BOOST_TEST(mentions(refusal("c.yaml --out o --resume"), "changed"));
        fs::remove_all("o");
    }
    digests.insert(column(records("c.yaml"), "/kernel_digest"));
    BOOST_TEST(digests.size() == 5U);
}

BOOST_AUTO_TEST_CASE(reproduce_runs_that_case_alone_from_anywhere) {
    write("c.yaml",
          fmt::format(
              "defaults:\n  iterations: 1\n  workload: {{source: k.cl, buffers: {{{}}}, steps: "
              "[{{launch: scale, args: [x, f], global: 8}}]}}\n"
              "jobs:\n- {{name: a, params: {{f: 2}}, seed: 5, build_options: ['', -DX], include: "
              "[{{name: b, seed: 1, params: {{f: 3}}}}]}}\n- {{plugin: transmission, size: 1}}\n",
              doubled));
    const Json all = records("c.yaml --no-peak");
    BOOST_TEST(all.size() == 5U);
    for (const Json& record : all) {
        const Json again =
            sh("mkdir -p far; cd far; " + record["reproduce"].get<std::string>() + " --json")
                .json()["results"];
        BOOST_TEST(again.size() == 1U, record["reproduce"]);
        BOOST_TEST(again[0]["id"] == record["id"], record["reproduce"]);
        BOOST_TEST(again[0]["reason"] == record["reason"], record["reproduce"]);
    }
}

BOOST_AUTO_TEST_CASE(verbose_and_kept_builds_show_the_inside) {
    write("k.cl", "#warning mind this\n" + read_file("k.cl"));
    write("c.yaml", config("x: {type: int, expect: [1]}", "{launch: speak, args: [x], global: 1}",
                           "  defines: {TWICE: 2 * 21}"));
    const std::string plain = expect(0, "runner c.yaml").out;
    BOOST_TEST(mentions(plain, "the compiler warned; --verbose", "printed some output"));
    BOOST_TEST(!contains(plain, "speaks"));
    BOOST_TEST(mentions(expect(0, "runner c.yaml --verbose --keep-builds kept").out, "mind this",
                        "the kernel speaks", "speak: 1 launch"));
    BOOST_TEST(mentions(expect(0, "test -s kept/k-*.bin; cat kept/k-*.cl kept/k-*.log").out,
                        "#define TWICE 42", "warning"));
}

BOOST_AUTO_TEST_SUITE_END()

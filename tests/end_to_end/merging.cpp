#include "support/checks.hpp"

using namespace test;

struct ThreeShards : FakeSandbox {
    ThreeShards() {
        write("c.yaml", "{plugin: trouble, sizes: 1..64}");
        expect(0, "for i in 1 2 3; do runner c.yaml --shard $i/3 --out s$i; done");
    }
};

BOOST_FIXTURE_TEST_SUITE(merging, ThreeShards)

BOOST_AUTO_TEST_CASE(merged_shards_are_the_whole_run) {
    BOOST_TEST(mentions(expect(0, "runner merge s3 s1 s2 --out all").out, "7 cases: 7 passed"));
    expect(0, "runner c.yaml --out all --resume");
    BOOST_TEST(stored_lines("all").size() == 7U);
    BOOST_TEST(mentions(refusal("merge s1 s2 s3 --out all"), "already holds results"));
}

BOOST_AUTO_TEST_CASE(gaps_are_named) {
    BOOST_TEST(mentions(refusal("merge s1 s3 --out all"), "shard 2/3 is missing"));
    expect(0, "sed -i 1d s3/results.jsonl");
    BOOST_TEST(mentions(refusal("merge s1 s2 s3 --out all"), "shard 3/3 (s3) is unfinished"));
    BOOST_TEST(!fs::exists("all"));
    BOOST_TEST(mentions(expect(1, "runner merge s1 s2 s3 --partial --out all").out, "6 cases"));
}

BOOST_AUTO_TEST_CASE(strangers_are_named) {
    expect(0, "runner c.yaml --set seed=5 --shard 2/3 --out other; runner c.yaml --out whole");
    BOOST_TEST(mentions(refusal("merge s1 other s3 --out all"), "other is from another config"));
    BOOST_TEST(mentions(refusal("merge s1 whole --out all"), "whole is not a shard"));
    BOOST_TEST(mentions(refusal("merge s1 s1 --out all"), "both shard 1"));
}

BOOST_AUTO_TEST_CASE(another_condition_or_first_side_makes_another_run) {
    const auto refuses = [&](const std::string& one, const std::string& other) {
        const std::string run =
            "runner --set plugin=transmission --set sizes=1..64 --set iterations=1 --no-peak ";
        expect(0, "rm -rf a b; " + run + one + " --shard 1/2 --out a; " + run + other +
                      " --shard 2/2 --out b");
        BOOST_TEST(mentions(refusal("merge a b --out all"), "another config"));
        expect(2, run + other + " --shard 1/2 --out a --resume");
    };
    refuses("--set 'where=size < 8'", "--set 'where=size > 8'");
    refuses("--set 'cache=[warm, cold]' --versus cache",
            "--set 'cache=[cold, warm]' --versus cache");
}

BOOST_AUTO_TEST_CASE(a_shard_that_was_not_judged_is_a_gap) {
    Json info = Json::parse(read_file("s2/run.json"));
    info.erase("judgement");
    write("s2/run.json", info.dump());
    BOOST_TEST(mentions(refusal("merge s1 s2 s3 --out all"), "before it was judged"));
    BOOST_TEST(mentions(expect(0, "runner report s2 --format md").out, "FAILED"));
}

BOOST_AUTO_TEST_CASE(an_empty_shard_is_fine) {
    expect(0, "for i in 1 2; do runner c.yaml --set size=1 --shard $i/2 --out e$i; done");
    BOOST_TEST(stored_lines("e2").empty());
    BOOST_TEST(mentions(expect(0, "runner merge e1 e2 --out all").out, "1 case: 1 passed"));
}

BOOST_AUTO_TEST_CASE(a_shard_whose_driver_failed_merges_in_part_and_resumes) {
    expect(1, "rm -r s2; FAKE_FAULT=no_start runner c.yaml --shard 2/3 --out s2");
    BOOST_TEST(
        mentions(refusal("merge s1 s2 s3 --out all"), "shard 2/3 (s2) ran without a driver"));
    BOOST_TEST(mentions(expect(1, "runner merge s2 s1 s3 --partial --out part").out, "5 cases"));
    expect(1, "FAKE_FAULT=no_start runner c.yaml --shard 1/3 --out s1 --resume");
    expect(0, "for i in 1 2; do runner c.yaml --shard $i/3 --out s$i --resume; done");
    BOOST_TEST(mentions(expect(0, "runner merge s1 s2 s3 --out all").out, "7 cases: 7 passed"));
}

BOOST_AUTO_TEST_CASE(shards_from_two_models_are_named) {
    expect(0, "rm -r s2; FAKE_NAME='Fake GPU II' runner c.yaml --shard 2/3 --out s2");
    BOOST_TEST(mentions(expect(0, "runner merge s1 s2 s3 --out all").err,
                        "fake-gpu0 was Fake GPU with", "now Fake GPU II"));
    BOOST_TEST(mentions(expect(0, "runner report all --format markdown").out, "several models"));
}

BOOST_AUTO_TEST_CASE(slurms_merge_is_submitted_to_the_cluster_of_its_shards) {
    write("bin/sbatch", "#!/bin/sh\necho \"$@\" >>calls; echo '17;far'");
    expect(0, R"(chmod +x bin/sbatch
                 PATH=$PWD/bin:$PATH SHARD_SBATCH='-M far' "$SOURCE/configs/slurm/submit.sh" 2 out c.yaml)");
    BOOST_TEST(mentions(expect(0, "tail -n 1 calls").out, "afterany:17 ", "--clusters=far"));
}

BOOST_AUTO_TEST_SUITE_END()

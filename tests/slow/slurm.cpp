#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(slurm, FakeSandbox)

BOOST_AUTO_TEST_CASE(an_array_with_a_requeued_task_is_merged_whole) {
    write("c.yaml",
          "jobs: [{plugin: trouble, sizes: 1..64}, {plugin: trouble, params: {act: wait}}]");
    write("night.sh", R"sh(
        . "$SOURCE/tests/support/shell.sh"
        MERGE_SBATCH=--wait "$SOURCE/configs/slurm/submit.sh" 3 out c.yaml &
        eventually test -f worker.pid
        task=$(tr '\0' '\n' <"/proc/$(<worker.pid)/environ" | sed -n 's/^SLURM_ARRAY_TASK_ID=//p')
        # As shortly before the time limit.
        scancel --batch --signal=USR1 "1_$task"
        eventually is_gone "$(<worker.pid)"
        touch go
        wait $!
        cat "out/shard-$task.log")sh");
    const Ran ran = expect(0, "\"$SOURCE/tests/slow/with_slurm.sh\" bash night.sh");
    BOOST_TEST(
        mentions(ran.out, "stopped with 1 case not run", "[1/1] passed trouble/1/source/act=wait"));
    BOOST_TEST(all_passed(stored_lines("out/merged"), 8));
    BOOST_TEST(fs::exists("out/merged/report.html"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "support/checks.hpp"
#include "system/memory.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(host_memory, Sandbox)

BOOST_AUTO_TEST_CASE(a_cgroups_limits_and_its_tmpfs_count_and_its_cached_files_do_not) {
    write("proc/meminfo", "MemAvailable:  1000 kB\n");
    write("proc/self/cgroup", "0::/job/step\n");
    BOOST_TEST(available_memory_bytes(folder) == 1024000U);
    write("sys/fs/cgroup/job/memory.max", "9000\n");
    write("sys/fs/cgroup/job/memory.high", "max\n");
    write("sys/fs/cgroup/job/memory.stat", "anon 1000\nfile 7000\nshmem 5000\n");
    BOOST_TEST(available_memory_bytes(folder) == 3000U);
    write("sys/fs/cgroup/job/memory.high", "6500\n");
    BOOST_TEST(available_memory_bytes(folder) == 500U);

    write("proc/self/cgroup", "4:memory:/\n");
    write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9000\n");
    write("sys/fs/cgroup/memory/memory.stat", "total_rss 1000\ntotal_shmem 9000\n");
    BOOST_TEST(available_memory_bytes(folder) == 0U);
}

BOOST_AUTO_TEST_SUITE_END()

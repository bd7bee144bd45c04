#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(packaging, Sandbox)

/// The tree must serve with no trace of the source or build folder in what it opens.
void expect_working_tree(const Sandbox& sandbox, const std::string& prefix) {
    const Ran ran = sandbox.expect(0, "prefix=$PWD/" + prefix + R"(
        mkdir elsewhere && cd elsewhere
        strace -f -o calls -e trace=%file env -u POCL_CACHE_DIR PATH=/usr/bin:/bin "$prefix/bin/runner" \
            "$prefix/share/clrunner/configs/merklize.yaml" --set 'sizes=[2, 2^10]' \
            --set 'build=[source, spirv]' --out out
        if grep -F -e "$SOURCE/" -e "$BUILD/" calls; then exit 1; fi
        "$prefix/bin/runner" report out --out report.html)");
    BOOST_TEST(mentions(ran.out, "4 cases: 4 passed"));
    sandbox.expect(1, "grep -rlF -e \"$SOURCE/\" -e \"$BUILD/\" " + prefix);
}

BOOST_AUTO_TEST_CASE(an_installed_tree_can_be_moved_and_builds_a_new_plugin) {
    expect(0, "cmake --install \"$BUILD\" --prefix \"$PWD/first\"; mv first moved");
    expect_working_tree(*this, "moved");
    const Ran ran =
        expect(0, "moved/bin/runner new mine | grep '^  ' | tee commands; bash -e commands");
    BOOST_TEST(mentions(ran.out, "4 cases: 4 passed", "The plugin passes."));
    BOOST_TEST(!contains(read_file("mine/build/CMakeCache.txt"),
                         "clrunner_DIR:PATH=" + build_root().string()));
}

BOOST_AUTO_TEST_CASE(the_debian_package_declares_its_needs_and_works) {
    // dpkg-shlibdeps cannot work under a path with a space.
    expect(0, R"(packing=$(mktemp -d)
                 trap 'rm -rf "$packing"' EXIT
                 cpack --config "$BUILD/CPackConfig.cmake" -B "$packing"
                 mv "$packing"/clrunner_*.deb clrunner.deb
                 dpkg --extract clrunner.deb root)");
    BOOST_TEST(mentions(expect(0, "dpkg --field clrunner.deb Depends").out, "libyaml-cpp", "libfmt",
                        "opencl"));
    BOOST_TEST(
        mentions(expect(0, "apt-get install --simulate --no-install-recommends ./clrunner.deb").out,
                 "Inst clrunner"));
    BOOST_TEST(fs::exists("root/usr/include/clrunner/plugin.hpp"));
    BOOST_TEST(fs::exists("root/usr/lib/cmake/clrunner/clrunner-config.cmake"));
    expect_working_tree(*this, "root/usr");
}

BOOST_AUTO_TEST_CASE(a_project_takes_the_sdk_from_a_git_url) {
    expect(0, R"(runner new mine
                 mkdir clrunner && cd clrunner
                 cp -r "$SOURCE"/{CMakeLists.txt,runner} .
                 git init -q -b main && git add .
                 git -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm Copy)");
    write("mine/CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.25)
        project(mine CXX)
        include(FetchContent)
        FetchContent_Declare(clrunner GIT_REPOSITORY "${URL}" GIT_TAG main)
        FetchContent_MakeAvailable(clrunner)
        clrunner_add_plugin(mine SOURCES mine.cpp KERNELS mine.cl INSTALL plugins))");
    expect(0, R"(cmake -S mine -B mine/build -DURL="file://$PWD/clrunner"
                 cmake --build mine/build
                 cmake --install mine/build --prefix "$PWD/installed"
                 rm -rf mine clrunner)");
    BOOST_TEST(all_passed(records("--plugin-path installed/plugins --set plugin=mine "
                                  "--set 'build=[source, spirv]' --set iterations=2"),
                          2));
}

BOOST_AUTO_TEST_SUITE_END()

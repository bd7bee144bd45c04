#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(compatibility, Sandbox)

void expect_working_plugin(const Sandbox& sandbox) {
    BOOST_TEST(all_passed(sandbox.records("vector_add/vector_add.yaml --set iterations=2"), 4));
    sandbox.expect(0, "runner check vector_add/build/vector_add.so");
}

BOOST_AUTO_TEST_CASE(a_plugin_built_with_the_released_sdk) {
    write("old/clrunner-config.cmake", R"(
        set(sdk "$ENV{SOURCE}/tests/fixtures/sdk-1.1.0")
        include("${sdk}/cmake/clrunner-sdk.cmake")
        clrunner_define_sdk("${sdk}/include" "${sdk}/bin/clrunner-spirv"))");
    expect(0, R"(cp -r "$SOURCE/tests/fixtures/sdk-1.1.0/template" vector_add
                 cmake -S vector_add -B vector_add/build -Dclrunner_DIR="$PWD/old"
                 cmake --build vector_add/build --verbose | grep -c sdk-1.1.0/include)");
    expect_working_plugin(*this);
    const Json record = records("vector_add/vector_add.yaml").at(0);
    BOOST_TEST(record["guarded"] == true);
}

BOOST_AUTO_TEST_CASE(released_source_builds_with_other_compilers_and_libraries) {
    const std::map<std::string, std::string> signs{
        {"CXX=clang++-19 CXXFLAGS=-stdlib=libc++", "libc++.so"},
        {"CXX=g++ CXXFLAGS=-D_GLIBCXX_USE_CXX11_ABI=0", "_ZNSs"}};
    for (const auto& [toolchain, sign] : signs) {
        expect(0, "export " + toolchain + R"(
            rm -rf vector_add && cp -r "$SOURCE/tests/fixtures/sdk-1.1.0/template" vector_add
            cmake -S vector_add -B vector_add/build -DCMAKE_PREFIX_PATH="$BUILD"
            cmake --build vector_add/build)");
        BOOST_TEST(contains(read_file("vector_add/build/vector_add.so"), sign));
        expect_working_plugin(*this);
    }
}

BOOST_AUTO_TEST_SUITE_END()

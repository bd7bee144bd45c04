#include "programs/source.hpp"

#include "support/checks.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(kernel_source, Sandbox)

BOOST_AUTO_TEST_CASE(includes_are_written_out_with_their_line_numbers) {
    write("k.cl", "\uFEFFone\n  # include \"a b.h\" // why\r\nthree");
    write("a b.h", "two\n");
    BOOST_TEST(expanded_source("k.cl", "", "plugin") ==
               "#line 1 \"k.cl\"\none\n#line 1 \"a b.h\"\ntwo\n#line 3 \"k.cl\"\nthree\n");
}

BOOST_AUTO_TEST_CASE(includes_are_sought_beside_the_file_then_by_option_then_in_the_plugin) {
    write("k.cl", "#include <h.h>\n");
    const std::string options = "-DA -I \"my folder\"";
    for (const std::string place : {"plugin", "my folder", "."}) {
        write(place + "/h.h", "from " + place);
        BOOST_TEST(mentions(expanded_source("k.cl", options, "plugin"), "from " + place));
    }
    BOOST_TEST(without_include_options(options) == "-DA");
}

BOOST_AUTO_TEST_CASE(comments_cycles_and_pragma_once) {
    write("k.cl", "/*\n#include \"never.h\"\n*/\n#include \"once.h\"\n#include \"once.h\"\n");
    write("never.h", "NEVER");
    write("once.h", "#pragma once\n#include \"k.cl\"\nONCE");
    const std::string source = expanded_source("k.cl", "", "plugin");
    BOOST_TEST(!contains(source, "NEVER"));
    BOOST_TEST((contains(source, "ONCE") && source.find("ONCE") == source.rfind("ONCE")));
}

BOOST_AUTO_TEST_SUITE_END()

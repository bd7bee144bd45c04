#include "programs/source.hpp"

#include "support/checks.hpp"
#include "system/digest.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(kernel_source, Sandbox)

BOOST_AUTO_TEST_CASE(the_digest_is_of_the_text_with_its_includes_written_out) {
    write("k.cl", "\uFEFFone\n  # include \"a b.h\" // why\r\nthree");
    write("a b.h", "two\n");
    BOOST_TEST(
        read_source({"k.cl"}).digest ==
        digest_of("#line 1 \"k.cl\"\none\n#line 1 \"a b.h\"\ntwo\n#line 3 \"k.cl\"\nthree\n"));
}

BOOST_AUTO_TEST_CASE(includes_are_sought_beside_the_file_then_by_option_then_in_the_plugin) {
    write("k.cl", "#include <h.h>\n");
    fs::create_directory("my folder");
    for (const fs::path& place : {folder / "plugin", folder / "my folder", folder}) {
        write(place / "h.h", "");
        const Source source = read_source({"k.cl", "-DA -I \"my folder\"", "", folder / "plugin"});
        BOOST_TEST((source.files == std::set{folder / "k.cl", place / "h.h"}));
    }
}

BOOST_AUTO_TEST_CASE(comments_and_cycles) {
    write("k.cl", "/*\n#include \"never.h\"\n*/\n#include \"once.h\"\n#include \"once.h\"\n");
    write("never.h", "");
    write("once.h", "#pragma once\n#include \"k.cl\"\n");
    BOOST_TEST((read_source({"k.cl"}).files == std::set{folder / "k.cl", folder / "once.h"}));
}

BOOST_AUTO_TEST_CASE(a_header_that_a_macro_names_is_among_the_files) {
    write("h.h", "");
    write("other.h", "");
    for (const auto& [text, options] :
         {std::pair{"#define H \"h.h\"\n#include H", ""}, {"#include TEXT(H)", "-DH=h.h"}}) {
        write("k.cl", text);
        BOOST_TEST(
            (read_source({"k.cl", options}).files == std::set{folder / "k.cl", folder / "h.h"}));
    }
    write("k.cl", "#include TEXT(STEM.h)");
    BOOST_TEST(read_source({"k.cl", "-DSTEM=h"}).files.contains(folder / "h.h"));
}

BOOST_AUTO_TEST_SUITE_END()

#include "text/globs.hpp"

#include "support/checks.hpp"

#include <fnmatch.h>

#include <random>

using namespace test;

BOOST_AUTO_TEST_SUITE(globs)

BOOST_AUTO_TEST_CASE(the_index_finds_what_trying_each_finds) {
    std::mt19937 random{16};
    const auto made_of = [&](const Texts& pieces) {
        std::string text;
        for (auto left = random() % 6; left > 0; --left) text += pieces[random() % pieces.size()];
        return text;
    };
    int matches = 0;
    for (int round = 0; round < 300; ++round) {
        Texts all(8);
        for (std::string& glob : all)
            glob =
                made_of({"*", "*", "?", "a", "scan/1024/", "[ab]", "[!a]", "\\*", "\\a", "]", "/"});
        const Globs index{all};
        for (int trial = 0; trial < 30; ++trial) {
            const std::string text = made_of({"a", "b", "scan/1024/", "*", "/", "[ab]"});
            const auto first = std::ranges::find_if(all, [&](const std::string& glob) {
                return glob == text || fnmatch(glob.c_str(), text.c_str(), 0) == 0;
            });
            matches += first == all.end() ? 0 : 1;
            BOOST_TEST(index.first_match(text).value_or(all.size()) ==
                           static_cast<std::size_t>(first - all.begin()),
                       text);
            BOOST_TEST(Globs{{glob_for(text)}}.first_match(text).has_value());
        }
    }
    BOOST_TEST(matches > 1000);
    BOOST_TEST(!Globs{{glob_for("a*[b]")}}.first_match("axb").has_value());
}

BOOST_AUTO_TEST_SUITE_END()

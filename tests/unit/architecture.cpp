// Holds the tree to what docs/architecture.md says of it.
#include <regex>

#include "model/settings.hpp"
#include "support/checks.hpp"
#include "text/text.hpp"

using namespace test;

BOOST_FIXTURE_TEST_SUITE(architecture, Sandbox)

/// By folder, itself and all that it may use, directly or through others.
std::map<std::string, std::set<std::string>> allowed_uses() {
    std::map<std::string, std::set<std::string>> uses;
    const std::string page = read_file(source_root() / "docs/architecture.md");
    for (const std::string& line : split(page.substr(0, page.find("\n## Tests")), "\n")) {
        if (!line.starts_with("| `") || !contains(line, "/` |")) continue;
        const std::string folder = split(line, "|` /").front();
        std::set<std::string> all{folder};
        for (const std::string& used : split(split(line, "|").back(), ", ")) {
            // So the table has no cycle.
            BOOST_TEST_REQUIRE(uses.contains(used), folder << " stands before " << used);
            all.insert(uses[used].begin(), uses[used].end());
        }
        uses[folder] = all;
    }
    return uses;
}

BOOST_AUTO_TEST_CASE(folders_include_only_what_the_table_allows) {
    const auto uses = allowed_uses();
    const std::regex include{R"(^#include (?:"(\w+)/|<(clrunner|CL)/))"};
    for (const fs::path& part : entries_of(source_root() / "runner")) {
        if (!is_folder(part)) continue;
        BOOST_TEST_REQUIRE(uses.contains(part.filename()), part << " is not in the table");
        for (const fs::path& file : entries_of(part)) {
            if (!is_file(file)) continue;
            for (const std::string& line : split(read_file(file), "\n")) {
                std::smatch found;
                if (!line.starts_with("#include") || !std::regex_search(line, found, include))
                    continue;
                const std::string used = found[1].matched ? found.str(1) : "sdk";
                BOOST_TEST(uses.at(part.filename()).contains(used), file << ": " << line);
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(shipped_plugins_use_only_the_sdk) {
    expect(
        1,
        R"sh(cd "$SOURCE"; grep -rE "#include \"(\.\./)*(runner|$(ls runner | paste -sd'|'))/" plugins)sh");
}

BOOST_AUTO_TEST_CASE(every_setting_is_in_the_manual) {
    const std::string page = read_file(source_root() / "docs/configs.md");
    for (const Setting& row : setting_table)
        BOOST_TEST(mentions(page, fmt::format("`{}`", row.name)));
}

BOOST_AUTO_TEST_CASE(the_frozen_fixtures_are_as_released) {
    for (const auto& [fixture, digest] :
         {std::pair{"sdk-1.1.0", "44e63baf0df4850480055a753bf9949307c9d2ed"},
          {"history-1.1.0", "7a44075564c98a6cfcbda6555914fd875e32fff3"},
          {"results-format-1", "3baa1afda0211fd900d42d87e6e0e9972dfb4e45"}}) {
        const std::string script =
            "cd \"$SOURCE/tests/fixtures/{}\"; find . -type f | LC_ALL=C sort | xargs sha1sum | "
            "sha1sum";
        BOOST_TEST(expect(0, replaced(script, "{}", fixture)).out.substr(0, 40) == digest);
    }
}

BOOST_AUTO_TEST_SUITE_END()

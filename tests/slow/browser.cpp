#include "support/checks.hpp"
#include "support/made_runs.hpp"
#include "text/text.hpp"

using namespace test;

struct Browser : Sandbox {
    /// Opens the report of the folders in Chromium, and returns what the script returns.
    [[nodiscard]] Json evaluate(const std::string& folders, const std::string& script) const {
        const std::string prelude = R"js(
            const all = (selector) => [...document.querySelectorAll(selector)];
            const texts = (selector) => all(selector).map((node) => node.textContent).join("|");
            const firstId = () => all("tr.case td")[0].textContent;
            const type = (words) => {
                all("#filter")[0].value = words;
                all("#filter")[0].dispatchEvent(new Event("input"));
            };)js";
        write("page.html",
              expect(0, "runner report " + folders).out + "<script>{" + prelude +
                  "document.title = encodeURIComponent(JSON.stringify((() => {" + script +
                  "})())).replaceAll('%', '\\\\x'); document.body.remove();}</script>");
        return expect(0, R"sh(
            browser=$(command -v chromium chromium-browser google-chrome | sed -n 1p || true)
            ((EUID == 0)) && as_root=--no-sandbox
            "$browser" --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                --disable-background-networking --disable-component-update $as_root \
                --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/page.html" >dom
            printf %b "$(sed -n 's|.*<title>\(.*\)</title>.*|\1|p' dom)")sh")
            .json();
    }
};

BOOST_FIXTURE_TEST_SUITE(browser, Browser)

BOOST_AUTO_TEST_CASE(findings_come_first_and_outside_text_stays_text) {
    const std::string hostile = "</script><img src=x onerror=alert(1)><!--";
    std::vector<Record> records{made_record(1024, 1e4), made_record(4096, 2e4),
                                made_record(1024, 5e4, "b-gpu0")};
    store(made_run(1, records));
    records[1] = made_record(4096, 6e4);
    records.push_back(made_failure(3, Status::wrong, hostile));
    records.back().id += hostile;
    store(made_run(2, records));

    const Json page = evaluate("day1 day2", R"js(
        all("tr.case")[1].click();
        return {sections: all("section").map((node) => node.id).join(), findings: texts(".finding"),
                images: all("img").length, axes: texts("#charts svg.chart text"),
                lines: all("#charts .series").length, peaks: all("#charts .peak").length,
                shares: all("svg.shares").length, trends: all("svg.trend").length,
                detail: texts("tr.detail"), environment: texts("#environment")};)js");
    BOOST_TEST(page["sections"] == "findings,charts,cases,environment");
    BOOST_TEST(
        mentions(page["findings"], hostile, "slower: scan/4096/", "3.00×", "--set size=4096"));
    BOOST_TEST(page["images"] == 0);
    BOOST_TEST(mentions(page["axes"], "2^10", "2^12", "1 GB/s", "size in elements (log scale)"));
    BOOST_TEST(
        (page["lines"] == 2 && page["peaks"] == 2 && page["shares"] == 3 && page["trends"] == 4));
    BOOST_TEST(mentions(page["detail"], "kernel: 60 µs", "2026-01-01", "2026-01-02"));
    BOOST_TEST(mentions(page["environment"], "bench", "Acme Z100"));
}

BOOST_AUTO_TEST_CASE(five_thousand_cases_sort_and_filter) {
    std::vector<Record> records;
    for (std::uint64_t size = 1; size <= 5000; ++size) {
        records.push_back(made_record(size, size == 4321 ? 5 : 1000.0 + static_cast<double>(size)));
    }
    store(made_run(1, records));
    const Json page = evaluate("day1", R"js(
        const seen = [all("tr.case").length];
        const kernel = all("th button").find((button) => button.textContent === "Kernel");
        kernel.click();
        seen.push(firstId());
        kernel.click();
        seen.push(firstId());
        type("/77/ passed");
        return [...seen, firstId(), all("tr.case").length];)js");
    BOOST_TEST(page == Json({200, "scan/4321/source/acme-gpu0", "scan/5000/source/acme-gpu0",
                             "scan/77/source/acme-gpu0", 1}));
}

BOOST_AUTO_TEST_SUITE_END()

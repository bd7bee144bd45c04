#include "support/checks.hpp"
#include "support/made_runs.hpp"
#include "text/text.hpp"

using namespace test;

struct Browser : FakeSandbox {
    int width = 1280;
    bool dark = false;
    std::string address;

    /// Opens the report of the folders in Chromium, and returns what the script returns.
    [[nodiscard]] Json evaluate(const std::string& folders, const std::string& script) const {
        const std::string prelude = R"js(
            const all = (selector) => [...document.querySelectorAll(selector)];
            const texts = (selector) => all(selector).map((node) => node.textContent).join("|");
            const firstId = () => all("#cases td")[0].textContent;
            const settled = () => new Promise((done) => setTimeout(done, 50));
            const travel = (steps) => new Promise((done) => {
                addEventListener("popstate", done, {once: true});
                history.go(steps);
            });
            const drawn = (selector) => Chart.getChart(all(selector + " canvas")[0]).data.datasets;
            const type = (words) => {
                all("#filter")[0].value = words;
                all("#filter")[0].dispatchEvent(new Event("input"));
                return parseInt(texts("#count"));
            };
            const answer = (value) => {
                top.document.title = encodeURIComponent(JSON.stringify(value)).replaceAll("%", "\\x");
            };)js";
        write("page.html", expect(0, "runner report " + folders).out + "<script>{" + prelude +
                               "settled().then(async () => {" + script +
                               "}).then(answer, (error) => answer(error.stack));}</script>");
        // A window cannot be as narrow as a frame.
        write("frame.html", fmt::format("<iframe width={} height=900 src='page.html#{}'></iframe>",
                                        width, address));
        const Json result = expect(0, fmt::format("light={}", dark ? 0 : 1) + R"sh(
            browser=$(command -v chromium chromium-browser google-chrome | sed -n 1p || true)
            ((EUID == 0)) && as_root=--no-sandbox
            "$browser" --headless --disable-gpu --disable-quic --no-first-run --disable-sync \
                --disable-background-networking --disable-component-update $as_root \
                --allow-file-access-from-files --virtual-time-budget=20000 \
                --blink-settings=preferredColorScheme=$light \
                --user-data-dir="$PWD/profile" --dump-dom "file://$PWD/frame.html" >dom
            printf %b "$(sed -n 's|.*<title>\(.*\)</title>.*|\1|p' dom)")sh")
                                .json();
        BOOST_REQUIRE_MESSAGE(!result.is_string(), result);
        return result;
    }
};

BOOST_FIXTURE_TEST_SUITE(browser, Browser)

BOOST_AUTO_TEST_CASE(failures_are_grouped_and_outside_text_stays_text) {
    const std::string hostile = "</script><img src=x onerror=alert(1)><!--";
    std::vector<Record> records{made_record(1024, 1e4), made_failure(2048, Status::wrong, hostile),
                                made_record(4096, 2e4), made_record(1024, 1e4, "b-gpu0")};
    records[1].id += hostile;
    for (std::uint64_t size = 1; size <= 30; ++size) {
        records.push_back(made_failure(size, Status::error, "it does not build"));
        records.back().name = "other";
    }
    store(made_run(1, records));
    const Json page = evaluate("day1", R"js(
        all(".copy")[0].click();
        const copied = getSelection().toString();
        all("#failures a")[0].click();
        return {verdict: all("#verdict")[0].className + " " + texts("h1"), copied,
                cards: all(".finding").length, failures: texts(".finding"), images: all("img").length,
                line: drawn("#charts")[0].data.map(({y}) => y !== null),
                shapes: drawn("#charts").slice(0, 2).map(({pointStyle}) => pointStyle),
                legend: drawn("#charts").map(({label}) => label).join(),
                detail: texts("dialog"), environment: texts("#environment")};)js");
    BOOST_TEST(mentions(page["verdict"], "bad FAILED"));
    BOOST_TEST(page["cards"] == 2);
    BOOST_TEST(page["images"] == 0);
    BOOST_TEST(mentions(page["failures"], hostile, "29 more with this cause"));
    BOOST_TEST(mentions(page["copied"], "runner --set plugin=scan --set size=2048"));
    BOOST_TEST(page["line"] == Json({true, false, true}));
    BOOST_TEST(page["shapes"][0] != page["shapes"][1]);
    BOOST_TEST(mentions(page["legend"], "b-gpu0 peak", "failed"));
    BOOST_TEST(mentions(page["detail"], hostile, "Acme Z100"));
    BOOST_TEST(mentions(page["environment"], "bench", "Acme Z100"));
}

BOOST_AUTO_TEST_CASE(an_old_regression_is_dated_and_explained) {
    for (int day = 1; day <= 25; ++day) {
        std::vector<Record> records{made_record(1, 1e6), made_record(2, 1e6),
                                    made_record(3, day < 6 ? 1e6 : 3e6)};
        for (Record& record : records) record.device.driver = day < 6 ? "1.0" : "2.0";
        store(made_run(day, records));
    }
    const Json page = evaluate("day*", R"js(
        all("#cases a")[0].click();
        const steady = texts("dialog td");
        all("#regressions a")[0].click();
        await settled();
        return {verdict: all("#verdict")[0].className + " " + texts("h1"), open: texts("#regressions td"),
                steady, rows: texts("#cases td"), steps: texts("#steps td"), marks: drawn("dialog")[1].data};)js");
    BOOST_TEST(mentions(page["verdict"], "warn OK", "but against earlier runs"));
    BOOST_TEST(mentions(page["open"], "scan/3/", "kernel slower"));
    BOOST_TEST(mentions(page["steady"], "1.000× ("));
    BOOST_TEST(mentions(page["rows"], "open regression"));
    BOOST_TEST(mentions(page["steps"], "2026-01-06", "3.00× slower", "1.0 -> 2.0"));
    BOOST_TEST(column(page["marks"], "/x") == "5");
    BOOST_TEST(mentions(page["marks"][0]["tip"], "1.0 -> 2.0"));
}

BOOST_AUTO_TEST_CASE(versus_sweeps_and_searches_show_their_winners) {
    variables["FAKE_SLOW_GROUP"] = "8";
    write("c.yaml", R"(
        defaults: {plugin: transmission, size: 9}
        jobs:
        - {name: sides, params: {work_group_size: [8, 16]}, versus: params.work_group_size}
        - {name: swept, params: {work_group_size: [8, 16, 32]}}
        - {name: tuned, tune: {params: {work_group_size: [8, 16, 256]}}})");
    expect(0, "runner c.yaml --out o");
    address = "phase=kernel";
    const Json page = evaluate("o", R"js(
        all(".search a")[0].click();
        return {versus: texts("#versus td"), sweep: texts(".sweep td, .sweep .effects"),
                search: texts("#rankings .search"), detail: texts("dialog dt, dialog td"),
                best: drawn("#rankings .search")[0].data.at(-1).y};)js");
    BOOST_TEST(mentions(page["versus"], "0.800× (", "faster"));
    BOOST_TEST(
        mentions(page["sweep"], "tied", "work_group_size=8|125 µs|+25%", "work_group_size1.00×"));
    BOOST_TEST(mentions(page["search"], "tried, 1 failed"));
    BOOST_TEST(page["best"] == 100000);
    BOOST_TEST(mentions(page["detail"], "upload", "B/s", "Parameters", "Kernels"));
}

BOOST_AUTO_TEST_CASE(the_address_holds_the_view_of_five_thousand_cases) {
    std::vector<Record> records{made_record(1U << 24U, 2e3),
                                made_failure(9999, Status::timeout, "hung")};
    records[0].phases.push_back(records[0].phases[0]);
    records[0].phases[1].name = "upload";
    records[0].device.name = "NVIDIA H100";
    for (std::uint64_t size = 1; size <= 5000; ++size)
        records.push_back(made_record(size, size == 4321 ? 5 : 1000.0 + static_cast<double>(size)));
    store(made_run(1, records));
    address = "sort=time";
    const Json page = evaluate("day1", R"js(
        const rows = all("#cases tbody tr").length, ids = [firstId()];
        all("#sort-time")[0].click();
        ids.push(firstId());
        all("#cases a")[0].click();
        const link = location.hash, open = [all("dialog")[0].open];
        await travel(-2);
        ids.push(firstId()), open.push(all("dialog")[0].open);
        await travel(2);
        open.push(all("dialog")[0].open);
        const counts = ["2^24", "16Mi", "h100", "upload", "timeout", "/77/ passed", "-passed", "z100 h100"].map(type);
        return {rows, sizes: ids.map((id) => id.split("/")[1]).join(), link, open, counts};)js");
    BOOST_TEST(page["rows"] == 200);
    BOOST_TEST(page["sizes"] == "4321,5000,4321");
    BOOST_TEST(mentions(page["link"], "sort=-time", "case=scan%2F5000"));
    BOOST_TEST(page["open"] == Json({true, false, true}));
    BOOST_TEST(page["counts"] == Json({1, 1, 1, 1, 1, 1, 1, 0}));
}

BOOST_AUTO_TEST_CASE(ids_stay_readable_on_narrow_screens_in_light_and_dark) {
    Record record = made_record(1U << 24U, 1e6);
    record.id = "transmission/16777216/source/nvidia-gpu0/host_memory=pinned,work_group_size=256";
    store(made_run(1, {record}));
    store(made_run(2, {record}));
    for (const int pixels : {400, 800}) {
        width = pixels;
        dark = pixels == 800;
        const Json page = evaluate("day1 day2", R"js(
            const root = document.documentElement, link = all("#cases a")[0];
            link.focus();
            return {overflow: root.scrollWidth - root.clientWidth, focused: document.activeElement === link,
                    lines: link.parentElement.offsetHeight / parseFloat(getComputedStyle(link).lineHeight),
                    paper: getComputedStyle(document.body).backgroundColor};)js");
        BOOST_TEST(page["overflow"] == 0, page);
        BOOST_TEST(page["focused"] == true, page);
        BOOST_TEST(page["lines"] < 3.5, page);
        BOOST_TEST((page["paper"] == "rgb(255, 255, 255)") != dark);
    }
}

BOOST_AUTO_TEST_SUITE_END()

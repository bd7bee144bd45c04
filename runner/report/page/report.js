// The page: what needs attention, then charts, the table and the environment.
/* global html, groupBy, appendInPages, timeText, ratioText, throughputFigure, caseTable */

/** @typedef {{title: string, reason: string, command?: string, mild?: boolean}} Finding */

/** @type {(data: ReportData) => Finding[]} */
const findingsOf = ({ problems, cases, comparison }) => {
  const commands = new Map(cases.map(({ id, reproduce }) => [id, reproduce]));
  const stopped = new Set(comparison?.stopped_passing.map(({ id }) => id));
  const failures = cases
    .filter(({ id, status }) => status !== "passed" && (status !== "skipped" || stopped.has(id)))
    .map(({ id, status, expected, expectation, reason, reproduce }) => ({
      title: `${status}${expected ? ` (expected: ${expectation})` : ""}: ${id}`,
      reason,
      command: reproduce,
      mild: expected,
    }));
  const regressions = (comparison?.phases ?? [])
    .filter(({ verdict }) => verdict === "slower")
    .map((each) => ({
      title: `slower: ${each.id}`,
      reason: `${each.phase}: ${timeText(each.old_ns)} to ${timeText(each.new_ns)}, ${ratioText(each)}`,
      command: commands.get(each.id),
    }));
  const mended = cases
    .filter(({ status, expectation }) => status === "passed" && expectation !== "")
    .map(({ id, expectation }) => ({ title: `now passes: ${id}`, reason: expectation, mild: true }));
  return [
    ...failures.filter(({ mild }) => !mild),
    ...regressions,
    ...problems.map((reason) => ({ title: "The run", reason })),
    ...failures.filter(({ mild }) => mild),
    ...mended,
  ];
};

/** @type {(findings: Finding[]) => Child} */
const findingsSection = (findings) => {
  if (findings.length === 0) return "";
  const list = html("div", {});
  const more = appendInPages(list, findings, 20, ({ title, reason, command, mild }) =>
    html("div", { class: mild ? "finding mild" : "finding" }, html("h3", {}, title), html("pre", {}, reason),
      command ? html("pre", { class: "command" }, command) : ""));
  return html("section", { id: "findings" }, html("h2", {}, "Failures and regressions"), list, more);
};

/** @type {(cases: CaseResult[]) => Child} */
const chartsSection = (cases) => {
  const timed = cases.filter(({ phases }) => phases.length > 0);
  if (timed.length === 0) return "";
  const devices = [...new Set(timed.map(({ device }) => device))];
  const charts = html("div", { class: "charts" });
  const jobs = [...groupBy(timed, ({ job }) => job)];
  const more = appendInPages(charts, jobs, 12, ([job, results]) => throughputFigure(job, results, devices));
  return html("section", { id: "charts" }, html("h2", {}, "Throughput"), charts, more);
};

/** @type {(data: ReportData) => HTMLElement} */
const environmentSection = ({ environment, comparison }) => {
  const changes = (comparison?.environment ?? []).map((change) => ["Changed", change]);
  const rows = [...environment, ...changes].map(([what, value]) =>
    html("tr", {}, html("th", {}, what), html("td", {}, value)));
  return html("section", { id: "environment" }, html("h2", {}, "Environment"), html("table", {}, ...rows));
};

/** @type {(data: ReportData) => Child[]} */
const page = (data) => {
  const findings = findingsOf(data);
  const history = data.comparison ? `Against earlier runs, ${data.comparison.summary}` : "";
  return [
    html("h1", {}, "clrunner report"),
    html("p", { class: findings.some(({ mild }) => !mild) ? "bad" : "good" }, data.summary),
    html("p", { class: "faint" }, `Started ${data.dates[data.dates.length - 1]}. ${history}`),
    findingsSection(findings),
    chartsSection(data.cases),
    caseTable(data),
    environmentSection(data),
  ];
};

document
  .getElementById("report")
  ?.replaceChildren(...page(JSON.parse(document.getElementById("data")?.textContent ?? "")));

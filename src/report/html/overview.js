// The advice, the totals, and the tables of loops, findings and analysts' relations.

const SHOWN_ADVICE = 5;

function bars(node, rows, total) {
  const most = Math.max(...rows.map((row) => row.count));
  for (const { label, count, tone } of rows) {
    node.append(
      make("span", {}, label),
      make("span", { class: `bar ${tone}`, style: `width: ${percent(count, most)}` }),
      make("span", { class: "number" }, pretty(count)),
      make("span", { class: "number faint" }, percent(count, total)),
    );
  }
  if (!rows.length) node.append(make("span", { class: "faint" }, "None."));
}

const LOOP_KINDS = {
  counted: (mark) => mark.loop.count === "exact",
  affine: (mark) => mark.loop.is_affine,
  parallel: (mark) => mark.loop.is_parallel,
};

function showTotals() {
  const tile = (count, label, share) =>
    make("div", { class: "card tile" }, make("b", {}, pretty(count), make("small", {}, share)), label);
  byId("tiles").append(tile(loops.length, `loops, with ${pretty(accesses.length)} accesses`));
  const labels = { counted: "counted exactly", affine: "in an affine region", parallel: "parallel, given their assumptions" };
  for (const [name, test] of Object.entries(LOOP_KINDS)) {
    const count = loops.filter(test).length;
    byId("tiles").append(tile(count, labels[name], percent(count, loops.length)));
  }
  const classes = groupBy(accesses, (mark) => mark.access.strides[0].class);
  const present = Object.entries(CLASSES).filter(([name]) => classes.has(name));
  const ofClass = ([name, { tone }]) => ({ label: words(name), count: classes.get(name).length, tone });
  bars(byId("classes"), present.map(ofClass), accesses.length);
  const obstacles = [...groupBy(loops.flatMap((mark) => mark.loop.obstacles), words)];
  const rows = obstacles.map(([label, all]) => ({ label, count: all.length, tone: "plain" }));
  bars(byId("obstacles"), rows.sort((a, b) => b.count - a.count).slice(0, 7), loops.length);
}

function showLoops() {
  const name = (mark) => report.functions[mark.function];
  const title = (mark) => mark.title.replace("loop ", "");
  const affine = (mark) => (mark.loop.is_affine ? "yes" : "no");
  const runs = (mark) => [tag(mark.loop.count), " ", make("code", {}, mark.loop.runs.length > 48 ? "" : mark.loop.runs)];
  const blockers = (mark) => mark.loop.blockers.map(words).join(", ");
  const iterations = (mark) => [verdictTag(mark), " ", blockers(mark)];
  const part = (name, key) => ({ name, class: "number", text: (mark) => shareOf(mark.share?.[key]), key: (mark) => mark.share?.[key] ?? 0 });
  const columns = [
    { name: "Place", text: fullPlaceOf, cell: (mark) => linkTo(mark, placeOf(mark)) },
    { name: "Function", text: name, cell: (mark) => clipped(name(mark), name(mark)) },
    { name: "Loop", text: title, cell: (mark) => clipped(title(mark), title(mark)) },
    { name: "Depth", class: "minor", text: (mark) => String(mark.loop.depth) },
    { name: "Runs", class: "minor", text: (mark) => `${mark.loop.count} ${mark.loop.runs}`, cell: runs },
    { name: "Affine", class: "minor", text: (mark) => (mark.loop.is_affine ? "affine" : "not affine"), cell: (mark) => tag(affine(mark)) },
    { name: "Iterations", text: (mark) => `${verdictOf(mark)} ${mark.loop.verdict} ${blockers(mark)}`, cell: iterations },
    { name: "Obstacles", class: "minor", text: (mark) => mark.loop.obstacles.map(words).join(", ") },
    part("Own", "own"),
    part("Inclusive", "inclusive"),
  ];
  const both = ([kind, test]) => [[kind, test], [`not ${kind}`, (mark) => !test(mark)]];
  table(byId("loops"), loops, columns, Object.fromEntries(Object.entries(LOOP_KINDS).flatMap(both)));
}

function verdictOf({ loop }) {
  if (loop.verdict === "blocked") return "not parallel";
  return `${loop.verdict === "reduction" ? "parallel reduction" : loop.verdict}${loop.is_conditional ? ", conditionally" : ""}`;
}

const verdictTag = (mark) => tag(verdictOf(mark), mark.loop.verdict === "blocked" ? "plain" : mark.loop.is_conditional ? "fair" : "good");

// Text between backquotes is code.
const withCode = (text) => text.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part));

function adviceEntry(item) {
  const line = (topic, text) => (text ? make("p", {}, make("span", { class: "faint" }, `${topic}: `), text) : null);
  return [
    make("p", {}, tag(item.advice, item.saving ? (item.check ? "fair" : "good") : "plain"), " ", withCode(item.change)),
    line("Why", item.why),
    line("Check", item.check && `that ${item.check}`),
    line("Gain", item.gain),
  ];
}

function showAdvice() {
  const entry = (item) => {
    const mark = marks[item.mark];
    const share = `${shareOf(mark.share.inclusive)} of the ${report.measured ? "samples" : "estimated work"}`;
    const heading = [linkTo(mark, placeOf(mark)), ` ${mark.title} in ${report.functions[mark.function]} `, make("b", {}, share)];
    return make("li", {}, make("p", {}, heading), adviceEntry(item));
  };
  const changes = report.advice.filter((it) => it.saving);
  const rest = report.advice.filter((it, at) => !it.saving || at >= SHOWN_ADVICE);
  const folded = () => make("ol", { start: Math.min(changes.length, SHOWN_ADVICE) + 1 }, rest.map(entry));
  byId("advice").append(changes.length ? make("ol", {}, changes.slice(0, SHOWN_ADVICE).map(entry)) : make("p", {}, "No change is advised."));
  if (rest.length) byId("advice").append(fold(`${rest.length} more, with the serial loops`, folded));
}

function showFindings() {
  const place = (finding) => (finding.mark == null ? "" : placeOf(marks[finding.mark]));
  const columns = [
    { name: "Place", text: (it) => (it.mark == null ? "" : fullPlaceOf(marks[it.mark])), cell: (it) => (it.mark == null ? "" : linkTo(marks[it.mark], place(it))) },
    { name: "Function", text: (it) => it.function, cell: (it) => clipped(it.function, it.function) },
    { name: "Severity", text: (it) => it.severity, cell: (it) => tag(it.severity) },
    { name: "Rule", text: (it) => it.rule, cell: (it) => clipped(it.rule, it.rule) },
    { name: "Message", text: (it) => it.message },
  ];
  const rules = [...new Set(report.findings.map((it) => it.rule))].sort();
  const choices = Object.fromEntries(rules.map((rule) => [`rule ${rule}`, (it) => it.rule === rule]));
  table(byId("findings"), report.findings, columns, choices);
}

function showOverview() {
  byId("failures").hidden = !report.failures.length;
  byId("failures").append(...report.failures.map((text) => make("pre", {}, text)));
  showAdvice();
  showTotals();
  showLoops();
  showFindings();
  for (const [name, rows] of Object.entries(report.relations)) {
    const section = make("section", { class: "card", id: `relation-${tables.size - 1}` }, make("h2", {}, name));
    const columns = (rows[0] ?? []).map((_, at) => ({ name: at ? `Column ${at}` : "Place", text: (row) => row[at] }));
    byId("overview-view").append(section);
    table(section, rows, columns);
  }
}

// The totals, and the tables of loops, findings and analysts' relations.

const PAGE_ROWS = 100;

// A table to sort and filter. A column has a name, a cell's text, and optionally its key for sorting and its content.
function table(section, items, columns, choices = {}) {
  const textOf = (item) => columns.map((it) => it.text(item)).join("\n").toLowerCase();
  let [order, direction, limit] = [null, 1, PAGE_ROWS];
  const restart = () => {
    limit = PAGE_ROWS;
    show();
  };
  const search = make("input", { type: "search", placeholder: "Filter", "aria-label": "Filter", input: restart });
  const options = ["all", ...Object.keys(choices)].map((name) => make("option", {}, name));
  const choice = make("select", { "aria-label": "Show", change: restart, hidden: options.length > 1 ? null : "" }, options);
  const [body, status] = [make("tbody"), make("span", { class: "faint", role: "status" })];
  const more = make("button", { type: "button", click: () => ((limit *= 4), show()) }, "Show more");
  const sortBy = (column) => {
    [order, direction] = [column, order === column ? -direction : 1];
    restart();
  };
  const heads = columns.map((it) => make("th", { scope: "col" }, make("button", { type: "button", click: () => sortBy(it) }, it.name)));
  const collator = new Intl.Collator("en", { numeric: true });

  function show() {
    const wanted = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const isChosen = choices[choice.value] ?? (() => true);
    const rows = items.filter((item) => isChosen(item) && wanted.every((word) => textOf(item).includes(word)));
    const key = order?.key ?? order?.text;
    if (key) rows.sort((a, b) => direction * collator.compare(key(a), key(b)));
    const sorting = direction > 0 ? "ascending" : "descending";
    heads.forEach((head, at) => head.setAttribute("aria-sort", columns[at] === order ? sorting : "none"));
    const row = (item) => make("tr", {}, columns.map((it) => make("td", {}, (it.cell ?? it.text)(item))));
    body.replaceChildren(...rows.slice(0, limit).map(row));
    status.textContent = `${pretty(rows.length)} of ${pretty(items.length)}`;
    more.hidden = rows.length <= limit;
  }
  const head = make("thead", {}, make("tr", {}, heads));
  section.append(make("div", { class: "filters" }, search, choice, status), make("table", {}, head, body), more);
  show();
}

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
  const columns = [
    { name: "Place", text: placeOf, cell: (mark) => linkTo(mark, placeOf(mark)) },
    { name: "Function", text: name, cell: (mark) => clipped(name(mark), name(mark)) },
    { name: "Loop", text: title, cell: (mark) => clipped(title(mark), title(mark)) },
    { name: "Depth", text: (mark) => String(mark.loop.depth) },
    { name: "Runs", text: (mark) => `${mark.loop.count} ${mark.loop.runs}`, cell: runs },
    { name: "Affine", text: affine, cell: (mark) => tag(affine(mark)) },
    { name: "Iterations", text: (mark) => `${words(mark.loop.verdict)} ${blockers(mark)}`, cell: iterations },
    { name: "Obstacles", text: (mark) => mark.loop.obstacles.map(words).join(", ") },
  ];
  const both = ([kind, test]) => [[kind, test], [`not ${kind}`, (mark) => !test(mark)]];
  table(byId("loops"), loops, columns, Object.fromEntries(Object.entries(LOOP_KINDS).flatMap(both)));
}

const verdictTag = (mark) => tag(words(mark.loop.verdict), mark.loop.is_parallel ? "good" : "plain");

function showFindings() {
  const place = (finding) => (finding.mark == null ? "" : placeOf(marks[finding.mark]));
  const columns = [
    { name: "Place", text: place, cell: (it) => (it.mark == null ? "" : linkTo(marks[it.mark], place(it))) },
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
  showTotals();
  showLoops();
  showFindings();
  for (const [name, rows] of Object.entries(report.relations)) {
    const section = make("section", { class: "card" }, make("h2", {}, name));
    const columns = (rows[0] ?? []).map((_, at) => ({ name: at ? `Column ${at}` : "Place", text: (row) => row[at] }));
    byId("overview-view").append(section);
    table(section, rows, columns);
  }
}

// Tables to sort and filter. What the reader has chosen in them is part of the page's address.

const PAGE_ROWS = 100;
const tables = new Map();

const settingsOfTables = () => new URLSearchParams([...tables.values()].flatMap((it) => it.settings()));

// Keeps the view or the mark that the address names, unless another is given.
function renewAddress(name = location.hash.split("?")[0] || "#overview", more = []) {
  const settings = new URLSearchParams([...settingsOfTables(), ...more]).toString();
  history.replaceState(null, "", settings ? `${name}?${settings}` : name);
}

// "not parallel" is one term, and "parallel" does not find it.
function matcher(filter) {
  const terms = filter.toLowerCase().match(/not \S+|\S+/g) ?? [];
  return (text) => terms.every((term) => (term.startsWith("not") ? text : text.replace(/\bnot (parallel|affine)/g, "")).includes(term));
}

// A column has a name and a cell's text, and may have a key for sorting, its content, and a class.
function table(section, items, columns, choices = {}) {
  const textOf = (item) => columns.map((it) => it.text(item)).join("\n").toLowerCase();
  let [order, direction, limit, rows] = [-1, 1, PAGE_ROWS, items];
  const restart = () => {
    limit = PAGE_ROWS;
    show();
    renewAddress();
  };
  const search = make("input", { type: "search", placeholder: "Filter", "aria-label": "Filter", input: restart });
  const options = ["all", ...Object.keys(choices)].map((name) => make("option", {}, name));
  const choice = make("select", { "aria-label": "Show", change: restart, hidden: options.length > 1 ? null : "" }, options);
  const [body, status] = [make("tbody"), make("span", { class: "faint", role: "status" })];
  const more = make("button", { type: "button", click: () => ((limit *= 4), show()) }, "Show more");
  const sortBy = (at) => {
    [order, direction] = [at, order === at ? -direction : 1];
    restart();
  };
  const heads = columns.map((it, at) =>
    make("th", { scope: "col", class: it.class }, make("button", { type: "button", click: () => sortBy(at) }, it.name)));
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));

  function show() {
    const [isChosen, matches] = [choices[choice.value] ?? (() => true), matcher(search.value)];
    rows = items.filter((item) => isChosen(item) && (!search.value || matches(textOf(item))));
    const key = columns[order]?.key ?? columns[order]?.text;
    if (key) rows.sort((a, b) => direction * compare(key(a), key(b)));
    const sorting = direction > 0 ? "ascending" : "descending";
    heads.forEach((head, at) => head.setAttribute("aria-sort", at === order ? sorting : "none"));
    const row = (item) => make("tr", {}, columns.map((it) => make("td", { class: it.class }, (it.cell ?? it.text)(item))));
    body.replaceChildren(...rows.slice(0, limit).map(row));
    status.textContent = `${pretty(rows.length)} of ${pretty(items.length)}`;
    more.hidden = rows.length <= limit;
  }

  const name = section.id;
  tables.set(name, {
    rows: () => rows,
    settings: () => [
      [`${name}.filter`, search.value],
      [`${name}.show`, choice.selectedIndex > 0 ? choice.value : ""],
      [`${name}.sort`, order < 0 ? "" : `${direction < 0 ? "-" : ""}${columns[order].name}`],
    ].filter((it) => it[1]),
    adopt(settings) {
      const sort = settings.get(`${name}.sort`) ?? "";
      search.value = settings.get(`${name}.filter`) ?? "";
      choice.selectedIndex = Math.max(0, options.findIndex((it) => it.value === settings.get(`${name}.show`)));
      [order, direction] = [columns.findIndex((it) => it.name === sort.replace(/^-/, "")), sort.startsWith("-") ? -1 : 1];
      show();
    },
    focus(item) {
      const at = rows.indexOf(item);
      if (at >= limit) (limit = at + PAGE_ROWS), show();
      (body.children[at]?.querySelector("a") ?? search).focus();
    },
  });
  section.append(make("div", { class: "filters" }, search, choice, status), make("table", {}, make("thead", {}, make("tr", {}, heads)), body), more);
  show();
}

// Links, keys and the theme.

async function route() {
  const [name, query] = location.hash.split("?");
  const settings = new URLSearchParams(query);
  const line = settings.get("line");
  settings.delete("line");
  // A link within the page has no settings, and leaves the tables as they are.
  if (settings.size && settings.toString() !== settingsOfTables().toString()) tables.forEach((it) => it.adopt(settings));
  const named = marks[/^#\w+-(\d+)$/.exec(name)?.[1]];
  const mark = named ?? (name === "#source" ? listing.selected ?? marks[report.advice[0]?.mark] ?? marks[0] : null);
  const hasLeftSource = !mark && !byId("source-view").hidden;
  renewAddress(mark ? hashOf(mark) : "#overview", line ? [["line", line]] : []);
  byId("overview-view").hidden = Boolean(mark);
  byId("source-view").hidden = !mark;
  byId(mark ? "to-overview" : "to-source").removeAttribute("aria-current");
  byId(mark ? "to-source" : "to-overview").setAttribute("aria-current", "page");
  if (hasLeftSource) tables.get("loops").focus(loopOf(listing.selected));
  if (mark) {
    listing.selected = mark;
    const [file, number] = line?.split(":").map(Number) ?? [];
    const spot = report.files[file] && number > 0 ? { file, line: number } : mark;
    const [lines, details] = await Promise.all([unpack(`file-${spot.file}`), mark.card == null ? {} : unpack(`function-${mark.function}`)]);
    if (listing.selected !== mark) return;
    listing.faults = showDetails(mark, details);
    showInSource(spot, lines);
    if (document.activeElement !== byId("file")) byId("details").focus();
  }
}

const loopOf = (mark) => (mark?.loop ? mark : marks[mark?.parent]);

// In the order of the table of loops, among those that it shows.
function neighbour(step) {
  const [rows, current] = [tables.get("loops").rows(), loopOf(listing.selected)];
  const at = rows.indexOf(current);
  if (at >= 0) return rows[at + step];
  return step > 0 ? rows.find((it) => it.id > (current?.id ?? -1)) : rows.findLast((it) => it.id < (current?.id ?? marks.length));
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const next = { j: 1, k: -1 }[event.key] && neighbour(event.key === "j" ? 1 : -1);
  if (next) location.hash = hashOf(next);
  if (event.key === "Escape" || event.key === "/") {
    location.hash = "#overview";
    route();
  }
  if (event.key === "/") {
    event.preventDefault();
    byId("loops").querySelector("input").focus();
  }
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
}

setTheme(matchMedia("(prefers-color-scheme: dark)").matches);
byId("theme").addEventListener("click", () => setTheme(document.documentElement.dataset.theme !== "dark"));
byId("title").textContent = report.title;
document.title = `${report.title} · loopfacts`;
showOverview();
prepareSource();
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
route();

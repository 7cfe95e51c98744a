// Links, keys and the theme.

async function route() {
  const named = marks[/^#\w+-(\d+)$/.exec(location.hash)?.[1]];
  const mark = named ?? (location.hash === "#source" ? listing.selected ?? marks[0] : null);
  byId("overview-view").hidden = Boolean(mark);
  byId("source-view").hidden = !mark;
  byId(mark ? "to-overview" : "to-source").removeAttribute("aria-current");
  byId(mark ? "to-source" : "to-overview").setAttribute("aria-current", "page");
  if (mark) {
    listing.selected = mark;
    const [lines, details] = await Promise.all([unpack(`file-${mark.file}`), mark.card == null ? {} : unpack(`function-${mark.function}`)]);
    if (listing.selected !== mark) return;
    showInSource(mark, lines);
    showDetails(mark, details);
    if (document.activeElement !== byId("file")) byId("details").focus();
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const current = listing.selected?.id ?? -1;
  const next = { j: loops.find((it) => it.id > current), k: loops.findLast((it) => it.id < current) }[event.key];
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

// The lines of one file with their marks. Only those near the window are in the page.

const LINE_HEIGHT = 22;
const CHUNK_LINES = 100;
const MARGIN_MARKS = 4;

const marksByLine = groupBy(marks, (mark) => `${mark.file}:${mark.line}`);
const marksOn = (file, line) => marksByLine.get(`${file}:${line}`) ?? [];
const listing = { file: null, lines: [], selected: null, spot: null, faults: new Set(), watcher: null };

// The line with the word at the mark's column underlined. Columns count bytes.
function underlined(text, mark) {
  if (!mark?.column) return text;
  const start = new TextDecoder().decode(new TextEncoder().encode(text).slice(0, mark.column - 1)).length;
  const word = /^\w+|^./u.exec(text.slice(start))?.[0] ?? "";
  return [text.slice(0, start), make("mark", {}, word), text.slice(start + word.length)];
}

function row(text, line) {
  const all = marksOn(listing.file, line);
  const selected = all.find((mark) => mark === listing.selected);
  const shown = all.length > MARGIN_MARKS ? all.slice(0, MARGIN_MARKS - 1) : all;
  const badges = shown.map((mark) => fill(badge(mark), { "aria-current": mark === selected ? "true" : null }, []));
  const [isCurrent, share] = [line === listing.spot.line, Math.max(0, ...all.map((mark) => mark.share?.inclusive ?? 0))];
  const rest = all.slice(shown.length);
  const more = { class: "mark plain", href: rest[0] && hashOf(rest[0]), "aria-label": `${rest.length} more on this line` };
  return make(
    "div",
    { class: `row${isCurrent ? " current" : ""}${listing.faults.has(`${listing.file}:${line}`) ? " fault" : ""}` },
    make("span", { class: "share" }, share >= 0.001 ? shareOf(share) : null),
    make("span", { class: "margin" }, badges, rest.length ? make("a", more, `+${rest.length}`) : null),
    make("span", { class: "line-number" }, String(line)),
    make("span", {}, underlined(text, selected)),
  );
}

function fillChunk(chunk) {
  const first = Number(chunk.dataset.first);
  chunk.replaceChildren(...listing.lines.slice(first, first + CHUNK_LINES).map((text, at) => row(text, first + at + 1)));
}

function showFile(file, lines) {
  if (listing.file === file) return;
  const code = byId("code");
  listing.watcher?.disconnect();
  const update = (entry) => (entry.isIntersecting ? entry.target.firstChild || fillChunk(entry.target) : entry.target.replaceChildren());
  const watcher = new IntersectionObserver((entries) => entries.forEach(update), { root: code, rootMargin: "600px" });
  Object.assign(listing, { file, lines, watcher });
  code.replaceChildren();
  code.scrollTo(0, 0);
  code.style.setProperty("--digits", String(listing.lines.length).length);
  for (let first = 0; first < listing.lines.length; first += CHUNK_LINES) {
    const height = Math.min(CHUNK_LINES, listing.lines.length - first) * LINE_HEIGHT;
    watcher.observe(code.appendChild(make("div", { "data-first": first, style: `height: ${height}px` })));
  }
  byId("file").value = file;
}

function showInSource(mark, lines) {
  const code = byId("code");
  listing.spot = mark;
  showFile(mark.file, lines);
  const top = (mark.line - 1) * LINE_HEIGHT;
  if (top < code.scrollTop || top > code.scrollTop + code.clientHeight - 3 * LINE_HEIGHT) code.scrollTop = top - code.clientHeight / 4;
  const own = Math.floor((mark.line - 1) / CHUNK_LINES);
  [...code.children].filter((chunk, at) => chunk.firstChild || at === own).forEach(fillChunk);
}

function prepareSource() {
  byId("file").append(...report.files.map((name, file) => make("option", { value: file }, name)));
  byId("file").addEventListener("change", (event) => {
    location.hash = hashOf(marks.find((mark) => mark.file === Number(event.target.value)));
  });
  const entry = (sign, tone, meaning) => make("span", {}, make("span", { class: `mark ${tone}` }, sign), ` ${meaning}`);
  byId("legend").append(
    entry("loop?", "fair", "no exact count"),
    entry("R", "plain", "read"),
    entry("W", "plain", "write"),
    ...Object.entries(CLASSES).map(([name, { sign, tone }]) => entry(sign, tone, words(name))),
    entry("!", "fair", "finding"),
  );
}

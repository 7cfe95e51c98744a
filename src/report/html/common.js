// The report's data, and the helpers of all views. Text from the input enters the page only as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data-index").textContent);
const marks = report.marks;
marks.forEach((mark, id) => (mark.id = id));
report.shares.forEach((share) => (marks[share.mark].share = share));
const loops = marks.filter((mark) => mark.loop);
const accesses = marks.filter((mark) => mark.access);

const CLASSES = {
  invariant: { sign: "0", tone: "good" },
  unit_stride: { sign: "1", tone: "good" },
  constant_stride: { sign: "k", tone: "fair" },
  symbolic_stride: { sign: "n", tone: "fair" },
  polynomial: { sign: "²", tone: "fair" },
  indirect: { sign: "*", tone: "bad" },
  irregular: { sign: "?", tone: "bad" },
};
const TONES = {
  exact: "good", conditional: "fair", bound: "fair", unknown: "bad",
  yes: "good", no: "plain", note: "plain", warning: "fair", error: "bad",
};

const words = (name) => name.replaceAll("_", " ").replace("non ", "non-");
const percent = (part, whole) => `${whole ? Math.round((100 * part) / whole) : 0}%`;
const shareOf = (share = 0) => `${(100 * share).toFixed(share >= 0.0005 && share < 0.0995 ? 1 : 0)}%`;
const pretty = (number) => number.toLocaleString("en");

const unpacked = new Map();

// A file's lines or a function's details.
function unpack(name) {
  if (!unpacked.has(name)) {
    const text = atob(byId(`data-${name}`).textContent);
    const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
    unpacked.set(name, new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).json());
  }
  return unpacked.get(name);
}

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null) node.append(child);
  return node;
}
const make = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const draw = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const tag = (text, tone = TONES[text] ?? "fair") => make("span", { class: `tag ${tone}` }, text);
const clipped = (content, text) => make("span", { class: "clipped", title: text }, content);
const hashOf = (mark) => `#${mark.loop ? "loop" : mark.access ? "access" : "finding"}-${mark.id}`;
const baseName = (path) => path.split("/").pop();
const filesByName = groupBy(report.files, baseName);
// A file goes by its name alone, unless another has that too.
const shortNames = report.files.map((path) => (filesByName.get(baseName(path)).length > 1 ? path : baseName(path)));
const placeOf = (mark) => `${shortNames[mark.file]}:${mark.line}`;
const fullPlaceOf = (mark) => `${report.files[mark.file]}:${mark.line}`;
const linkTo = (mark, text) => make("a", { href: hashOf(mark), title: report.files[mark.file] }, text);

// Its content is made when it is first opened.
function fold(summary, content, attributes = {}) {
  const node = make("details", attributes, make("summary", {}, summary));
  node.addEventListener("toggle", () => fill(node, {}, [content()]), { once: true });
  return node;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

// The short sign of a mark in the margin, which says in letters what its colour says.
function badge(mark) {
  let [text, tone] = ["!", "fair"];
  if (mark.loop) {
    [text, tone] = [mark.loop.count === "exact" ? "loop" : "loop?", TONES[mark.loop.count]];
  } else if (mark.access) {
    const look = CLASSES[mark.access.strides[0].class];
    [text, tone] = [(mark.access.writes ? "W" : "R") + look.sign, look.tone];
  }
  const label = mark.access ? `${mark.title}: ${words(mark.access.strides[0].class)}` : mark.title;
  return make("a", { class: `mark ${tone}`, href: hashOf(mark), title: label, "aria-label": label }, text);
}

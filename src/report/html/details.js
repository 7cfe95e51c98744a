// All that is known of one loop or access.

const PATTERN_CELLS = 20;
const CELL = 24;

const findingsByMark = groupBy(report.findings, (finding) => finding.mark);
const marksByParent = groupBy(marks, (mark) => mark.parent);

// The cell of memory that each of the first iterations touches. Only a short constant stride is drawn to scale.
function pattern({ class: kind, bytes }, size) {
  const step = size && bytes != null && bytes % size === 0 ? Math.abs(bytes) / size : null;
  const evenly = (gap) => Array.from({ length: Math.ceil(PATTERN_CELLS / gap) }, (_, at) => at * gap);
  if (kind === "invariant") return { cells: [9], isToScale: true };
  if (step && step <= 6) return { cells: evenly(step), isToScale: true };
  if (kind.endsWith("stride")) return { cells: evenly(6), isToScale: false, isBroken: true };
  return { cells: kind === "polynomial" ? [0, 1, 3, 6, 10, 15] : [7, 16, 2, 11, 18, 5], isToScale: false };
}

function picture(stride, size) {
  const { cells, isToScale, isBroken } = pattern(stride, size);
  const shapes = Array.from({ length: PATTERN_CELLS }, (_, cell) => {
    const x = (stride.bytes < 0 ? PATTERN_CELLS - 1 - cell : cell) * CELL + 1;
    const label = (text) => draw("text", { x: x + CELL / 2, y: 16 }, text);
    if (isBroken && cell % 6 === 3) return label("…");
    const iteration = cells.indexOf(cell);
    const box = draw("rect", { x, y: 1, width: CELL - 1, height: CELL - 1, rx: 3, class: iteration < 0 ? null : "touched" });
    return [box, iteration < 0 ? null : label(stride.class === "invariant" ? "all" : String(iteration))];
  });
  const caption = `in ${stride.within}: ${words(stride.class)}${stride.text ? `, ${stride.text} B` : ""}`;
  const frame = { class: `pattern ${CLASSES[stride.class].tone}`, viewBox: `0 0 ${PATTERN_CELLS * CELL + 2} ${CELL + 2}` };
  return [
    make("p", {}, caption, isToScale ? null : make("span", { class: "faint" }, " (a sketch)")),
    draw("svg", { ...frame, role: "img", "aria-label": caption }, shapes),
  ];
}

// Premises are shared between steps, so a tree is made only as far as it is opened.
function derivationStep(steps, number) {
  const step = steps[number];
  const notes = [step.variable, step.location].filter(Boolean).map((it) => ` ${it}`);
  const text = [step.claim, step.rule ? make("span", { class: "rule-name" }, ` [${step.rule}]`) : null, make("span", { class: "faint" }, notes)];
  if (!step.premises) return make("div", { class: "step" }, text);
  const node = make("details", { class: "step" }, make("summary", {}, text));
  node.addEventListener("toggle", () => node.append(...step.premises.map((it) => derivationStep(steps, it))), { once: true });
  return node;
}

const indented = (line) => make("pre", { style: `--indent: ${line.search(/\S|$/)}` }, line.trimStart());

function showDetails(mark, { cards, derivations }) {
  const part = (heading, content) => (content.length ? [make("h3", {}, heading), content] : null);
  const list = (items) => (items.length ? [make("ul", {}, items.map((item) => make("li", {}, item)))] : []);
  const entry = (other) => [badge(other), " ", make("code", {}, linkTo(other, other.title))];
  const finding = (it) => [tag(it.severity), make("code", {}, it.rule), `: ${it.message}`];
  const card = cards?.[mark.card];
  const explained = derivations?.subjects.find((it) => it.name === card.name && it.kind === card.kind);
  const tags = mark.loop && [
    tag(mark.loop.count === "bound" ? "bound only" : `${mark.loop.count} count`, TONES[mark.loop.count]),
    mark.loop.is_affine ? tag("affine", "good") : tag("not affine", "plain"),
    verdictTag(mark),
  ];
  const parent = marks[mark.parent];
  const content = [
    make("h2", {}, mark.title),
    make("p", { class: "faint" }, `${placeOf(mark)} in ${report.functions[mark.function]}`, parent ? [", ", linkTo(parent, parent.title)] : null),
    tags ? make("p", {}, tags) : null,
    part("Pattern, by iteration", mark.access?.strides.flatMap((it) => picture(it, mark.access.size)) ?? []),
    ...(card?.sections ?? []).map(([heading, lines]) => part(heading, lines.map(indented))),
    part("Findings", list((findingsByMark.get(mark.id) ?? []).map(finding))),
    part("In this loop", list((marksByParent.get(mark.id) ?? []).map(entry))),
    part("Also on this line", list(marksOn(mark.file, mark.line).filter((it) => it !== mark && it.parent !== mark.id).map(entry))),
    part("Derivation", explained?.results.map((it) => derivationStep(derivations.steps, it.step)) ?? []),
  ];
  byId("details").replaceChildren(make("div", {}, content));
  byId("details").scrollTop = 0;
}

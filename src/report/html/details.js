// All that is known of one loop or access.

const PATTERN_CELLS = 20;
const CELL = 24;
const LISTED_DEPENDENCES = 8;

const findingsByMark = groupBy(report.findings, (finding) => finding.mark);
const adviceByMark = groupBy(report.advice, (item) => item.mark);
const marksByParent = groupBy(marks, (mark) => mark.parent);

// The cell of memory that each of the first iterations touches. Only a short constant stride is drawn to scale.
function pattern({ class: kind, bytes }, size) {
  const step = size && bytes != null ? Math.abs(bytes) / size : null;
  const evenly = (gap) => Array.from({ length: Math.ceil(PATTERN_CELLS / gap) }, (_, at) => at * gap);
  if (kind === "invariant") return { cells: [9], isToScale: true };
  if (step && step < 1) return { cells: evenly(1).slice(0, -1), isToScale: false, overlaps: true };
  if (step && step <= 6) return { cells: evenly(Math.round(step)), isToScale: Number.isInteger(step) };
  if (kind.endsWith("stride")) return { cells: evenly(6), isToScale: false, isBroken: true };
  return { cells: kind === "polynomial" ? [0, 1, 3, 6, 10, 15] : [7, 16, 2, 11, 18, 5], isToScale: false };
}

function picture(stride, size) {
  const { cells, isToScale, isBroken, overlaps } = pattern(stride, size);
  const isBackwards = stride.bytes < 0 || stride.text?.startsWith("-");
  const shapes = Array.from({ length: PATTERN_CELLS }, (_, cell) => {
    const x = (isBackwards ? PATTERN_CELLS - 1 - cell : cell) * CELL + 1;
    const label = (text) => draw("text", { x: x + CELL / 2, y: 16 }, text);
    if (isBroken && cell % 6 === 3) return label("…");
    const iteration = cells.indexOf(cell);
    const reach = overlaps && iteration >= 0 ? CELL / 2 : 0;
    const box = draw("rect", { x: isBackwards ? x - reach : x, y: 1, width: CELL - 1 + reach, height: CELL - 1, rx: 3, class: iteration < 0 ? null : "touched" });
    return [box, iteration < 0 ? null : label(stride.class === "invariant" ? "all" : String(iteration))];
  });
  const caption = `in ${stride.within}: ${words(stride.class)}${stride.text ? `, ${stride.text} B` : ""}${overlaps ? ", so each overlaps the one before" : ""}`;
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
  return fold(text, () => step.premises.map((it) => derivationStep(steps, it)), { class: "step" });
}

// Each place in the text that lies in a file of the page, between the pieces around it.
function placesIn(text, mark) {
  return text.split(/([^\s(),:]+:\d+)/).map((piece, at) => {
    const [name, line] = piece.split(":");
    const paths = at % 2 ? filesByName.get(baseName(name)) ?? [] : [];
    const file = paths.includes(report.files[mark.file]) ? mark.file : paths.length === 1 ? report.files.indexOf(paths[0]) : null;
    return { piece, spot: file == null ? null : `${file}:${line}` };
  });
}

// Gives the lines at fault, which its blockers name.
function showDetails(mark, { cards, lines, derivations }) {
  const linked = ({ piece, spot }) => (spot ? make("a", { href: `${hashOf(mark)}?line=${spot}` }, piece) : piece);
  const indented = (line) => make("pre", { style: `--indent: ${line.search(/\S|$/)}` }, placesIn(line.trimStart(), mark).map(linked));
  const section = ([heading, own]) => {
    const [, numbers, missing] = card.lists.find((it) => it[0] === heading) ?? [null, [], 0];
    const all = [...new Set(numbers.map((it) => lines[it]))];
    const first = own.length ? own : all.splice(0, LISTED_DEPENDENCES);
    if (missing) all.push(`${pretty(missing)} others are only in the JSON Lines report`);
    const isCount = (line) => all.length && /^\s*- and \d+ more$/.test(line);
    const rest = all.length ? [fold(own.length ? "Show all" : `and ${all.length} more`, () => all.map(indented))] : [];
    return part(heading, [...first.filter((line) => !isCount(line)).map(indented), ...rest]);
  };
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
  const [parent, share] = [marks[mark.parent], mark.share];
  const costs = share ? [`${shareOf(share.own)} in its own body, ${shareOf(share.inclusive)} in all`, share.work, share.compiler] : [];
  const derived = explained?.results.map((it) => derivationStep(derivations.steps, it.step));
  const content = [
    make("h2", {}, mark.title),
    make("p", { class: "faint" }, `${placeOf(mark)} in ${report.functions[mark.function]}`, parent ? [", ", linkTo(parent, parent.title)] : null),
    tags ? make("p", {}, tags) : null,
    part("Pattern, by iteration", mark.access?.strides.flatMap((it) => picture(it, mark.access.size)) ?? []),
    part("Advice", (adviceByMark.get(mark.id) ?? []).flatMap(adviceEntry)),
    part("Cost", costs.filter(Boolean).map(indented)),
    ...(card?.sections ?? []).map(section),
    part("Findings", list((findingsByMark.get(mark.id) ?? []).map(finding))),
    part("In this loop", list((marksByParent.get(mark.id) ?? []).map(entry))),
    part("Also on this line", list(marksOn(mark.file, mark.line).filter((it) => it !== mark && it.parent !== mark.id).map(entry))),
    part("Derivation", derived ?? (card ? [make("p", { class: "faint" }, "loopfacts explain gives it, as does a page that is made with -v.")] : [])),
  ];
  byId("details").replaceChildren(make("div", {}, content));
  byId("details").scrollTop = 0;
  const blockers = mark.loop?.blockers.length ? card.sections.find((it) => it[0] === "Iterations")[1].filter((it) => it.startsWith("  - ")) : [];
  return new Set(blockers.flatMap((it) => placesIn(it, mark)).map((it) => it.spot));
}

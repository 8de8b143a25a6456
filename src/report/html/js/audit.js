// The page of an audit: each class against what similar code in the other classes leads one to expect.

import { go } from "./address.js";
import { card, countAxis, legend, plot, shareAxis } from "./chart.js";
import { Source } from "./code.js";
import { diff, inlineDiff } from "./diff.js";
import { fill, h, svg } from "./dom.js";
import { searchBox } from "./filters.js";
import { List } from "./list.js";
import { JAVA_FORMS, Names, PATH_FORMS, shortName } from "./names.js";
import { facts, figure, nothing, pane, section, split } from "./parts.js";
import { pageData, startPage, warn } from "./shell.js";
import { capitalized, counted, grouped, matcher } from "./words.js";

/**
 * @typedef {object} Suspect
 * @property {string} id
 * @property {string} gap The id that names its gap.
 * @property {string} method
 * @property {string} status
 * @property {string} chance
 * @property {import("./diff.js").Edit} edit
 *
 * @typedef {object} Audited
 * @property {string} name
 * @property {string} file
 * @property {number} mutants
 * @property {number} detected
 * @property {number} expected
 * @property {number | null} auc
 * @property {{detected: string, expected: string, counts: string, auc: string}} figures As the terminal has them.
 * @property {{name: string, reason: string} | null} omission Why it is not compared, unless it is.
 * @property {string[]} flags Why it stands out.
 * @property {Suspect[]} suspects
 *
 * @typedef {object} AuditData
 * @property {string} project
 * @property {string[]} caveats What the audit does not see.
 * @property {number | null} typicalAuc
 * @property {string} typicalAucText
 * @property {Audited[]} classes Flagged ones first.
 * @property {{path: string, text: string}[]} files
 */

const audit = /** @type {AuditData} */ (pageData());
const sources = new Map(audit.files.map((file) => [file.path, new Source(file)]));
const PLOT_WIDTH = 430;
const FLAGGED = { key: "survived", name: "flagged" };
const IN_LINE = { key: "selected", name: "in line with the rest" };
const NOT_COMPARED = { key: "unrun", name: "not compared" };
const namesakes = Map.groupBy(audit.classes, (audited) => audited.name);
const classNames = new Names(namesakes.keys(), JAVA_FORMS);
const fileNames = new Names(
  audit.classes.map((audited) => audited.file),
  PATH_FORMS,
);

/**
 * Two modules may have a class of the same full name, and then the files tell them apart.
 * @param {Audited} audited
 */
function classLabel({ name, file }) {
  return namesakes.get(name)?.length === 1 ? classNames.label(name) : fileNames.label(file);
}

/** @param {Audited} audited */
function standing({ flags, omission }) {
  return flags.length > 0 ? FLAGGED : omission ? NOT_COMPARED : IN_LINE;
}

/**
 * Adds a point for each class that has a place in a plot.
 * @param {ReturnType<typeof plot>} frame
 * @param {(audited: Audited) => [number, number] | null} placeOf
 * @param {(audited: Audited) => void} choose
 * @returns {(audited: Audited | undefined) => void} Rings and names one class.
 */
function scatter({ element, x, y }, placeOf, choose) {
  // The flagged classes are drawn last, on top.
  for (const audited of audit.classes.toReversed()) {
    const place = placeOf(audited);
    if (!place) continue;
    const attributes = {
      class: `point ${standing(audited).key}`,
      cx: x(place[0]),
      cy: y(place[1]),
      r: audited.omission ? 3 : 5,
    };
    const point = element.appendChild(svg("circle", attributes, svg("title", "", audited.name)));
    point.addEventListener("click", () => choose(audited));
  }
  const mark = element.appendChild(svg("g"));
  return (audited) => {
    const place = audited && placeOf(audited);
    if (!place) return void fill(mark);
    const [cx, cy] = [x(place[0]), y(place[1])];
    const [side, gap] = cx > element.viewBox.baseVal.width / 2 ? ["end", -14] : ["start", 14];
    const label = svg("text", { class: `label ${side}`, x: cx + gap, y: cy + 4 }, classNames.text(audited.name));
    fill(mark, svg("circle", { class: "ring", cx, cy, r: 9 }), label);
  };
}

/** @param {(audited: Audited) => void} choose */
function auditCharts(choose) {
  const rates = plot(
    "Detected against expected, for each class",
    shareAxis("Expected to be detected"),
    shareAxis("Detected"),
    PLOT_WIDTH,
  );
  rates.element.append(svg("line", { class: "rule", x1: rates.x(0), y1: rates.y(0), x2: rates.x(1), y2: rates.y(1) }));
  const sizes = countAxis("Mutants", 1.15 * audit.classes.reduce((most, it) => Math.max(most, it.mutants), 1));
  const across = { label: "AUC", top: 1, step: 0.2, format: (/** @type {number} */ value) => value.toFixed(1) };
  const aucs = plot("The AUC and size of each class", across, sizes, PLOT_WIDTH);
  if (audit.typicalAuc !== null) aucs.rule(audit.typicalAuc, `median: ${audit.typicalAucText}`, 0.96);
  const marks = [
    scatter(rates, (it) => [it.expected / it.mutants, it.detected / it.mutants], choose),
    scatter(aucs, (it) => (it.auc === null ? null : [it.auc, it.mutants]), choose),
  ];
  const key = () => legend([FLAGGED, IN_LINE, NOT_COMPARED]);
  const element = h(
    "div",
    "cards",
    card("How much is detected", "Below the line, tests detect less than those of similar code.", rates.element, key()),
    card("What is detected", "On the left, tests miss what is detected elsewhere.", aucs.element, key()),
  );
  return { element, marks };
}

/**
 * The suspects of one gap: the likeliest in full, and each of the others on one line.
 * @param {Suspect[]} suspects
 * @param {Source} source
 */
function suspectGap([first, ...others], source) {
  if (!first) return false;
  const { id, method, status, chance, edit } = first;
  const title = facts(
    h("b", "", shortName(method)),
    status,
    `${chance} likely to be detected elsewhere`,
    h("code", "", id),
  );
  const lines = others.map((other) => h("div", "", inlineDiff(source, other.edit, 100), h("code", "faint", other.id)));
  const more = h(
    "details",
    "",
    h("summary", "", `This gap has ${counted(others.length, "more mutant")}`),
    h("div", "unfolded", lines),
  );
  return h("div", "suspect", title, diff(source, edit, 1), others.length > 0 && more);
}

/** @param {Audited} audited */
function classDetail(audited) {
  const { name, file, figures, omission, flags, suspects } = audited;
  const [source, gaps] = [sources.get(file), [...Map.groupBy(suspects, (suspect) => suspect.gap).values()]];
  const items = source ? gaps.map((gap) => suspectGap(gap, source)) : [];
  return h(
    "article",
    "detail",
    h(
      "h2",
      { title: name },
      classNames.text(name),
      h("span", `badge ${standing(audited).key}`, standing(audited).name),
    ),
    facts(file, figures.counts, `AUC ${figures.auc}`),
    omission && h("p", "", `It is not compared, because ${omission.reason}.`),
    flags.length > 0 && h("p", "", `It stands out because ${flags.join(", and ")}.`),
    items.length > 0 && section("Undetected here, though mostly detected elsewhere", items),
  );
}

/** @returns {import("./shell.js").View} */
function classesView() {
  const detail = h("div");
  const charts = auditCharts((audited) => go(["classes", audited.file], { search: "" }));
  /** @type {List<Audited>} */
  const list = new List({
    label: "Classes",
    rowHeight: 54,
    render: (it) => [
      h("span", `rank ${standing(it).key}`, h("i", "dot")),
      h("div", "text", h("b", "", classLabel(it)), h("span", "faint", (it.omission ?? standing(it)).name)),
      h("div", "aside", `${it.figures.detected} detected`, h("span", "faint", `${it.figures.expected} expected`)),
    ],
    onChoice: (audited, gesture) => go(["classes", audited.file], {}, gesture),
  });
  const search = searchBox("Search classes", (changes, gesture) => go(["classes"], changes, gesture));
  const element = split(list, search.element, [], fill(pane("The chosen class"), charts.element, detail));
  element.classList.add("narrow");
  return {
    element,
    show({ path: [file], query }) {
      const matches = matcher(search.read(query));
      const found = audit.classes.filter((it) => matches(`${it.name} ${it.file}`.toLowerCase()));
      const audited = file ? audit.classes.find((it) => it.file === file) : found[0];
      if (file && !audited) warn(`This audit has no class in “${file}”.`);
      list.set(found, audited);
      fill(
        detail,
        audited ? classDetail(audited) : nothing("No class matches", "Only classes with judged mutants are listed."),
      );
      charts.marks.forEach((mark) => mark(audited));
      if (file && audited) detail.querySelector(".facts + *, .facts:last-child")?.scrollIntoView({ block: "nearest" });
    },
  };
}

/** @param {AuditData} data */
function auditSummary({ classes, typicalAucText, caveats }) {
  const method =
    "Each class is compared with a prediction learned from the project’s other classes. " +
    "Its AUC is the chance that one of its detected mutants was predicted above an undetected one.";
  const sentences = caveats.map((caveat) => `${capitalized(caveat)}.`);
  const compared = classes.filter((it) => !it.omission).length;
  return h(
    "section",
    { class: "summary", "aria-label": "Summary" },
    figure(grouped(classes.filter((it) => it.flags.length > 0).length), "flagged"),
    figure(`${grouped(compared)} of ${grouped(classes.length)}`, "classes compared"),
    figure(audit.typicalAuc === null ? "–" : typicalAucText, "median AUC"),
    h("div", "breakdown", caveats.length > 0 && h("p", "caveat", sentences.join(" ")), h("p", "faint", method)),
  );
}

startPage(`audit of ${audit.project}`, auditSummary(audit), [
  { key: "classes", label: "Classes", create: classesView },
]);

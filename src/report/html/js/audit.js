// The page of an audit: each class against what similar code in the other classes leads one to expect.

import { card, countAxis, legend, plot, shareAxis } from "./chart.js";
import { Source } from "./code.js";
import { diff } from "./diff.js";
import { fill, h, svg } from "./dom.js";
import { List } from "./list.js";
import { figure, nothing, pane, searchBox, section, split } from "./parts.js";
import { pageData, remember, startPage } from "./shell.js";
import { counted, grouped, matcher, percent, shortName } from "./words.js";

/**
 * @typedef {{id: string, method: string, status: string, chance: number, edit: import("./diff.js").Edit}} Suspect
 *
 * @typedef {object} Audited
 * @property {string} name
 * @property {string} file
 * @property {number} mutants
 * @property {number} detected
 * @property {number} expected
 * @property {number | null} auc
 * @property {boolean} compared Whether it has enough mutants to be flagged.
 * @property {string[]} flags Why it stands out.
 * @property {Suspect[]} suspects
 *
 * @typedef {object} AuditData
 * @property {string} project
 * @property {number | null} typicalAuc
 * @property {Audited[]} classes Flagged ones first.
 * @property {{path: string, text: string}[]} files
 */

const audit = /** @type {AuditData} */ (pageData());
const sources = new Map(audit.files.map((file) => [file.path, new Source(file)]));
const PLOT_WIDTH = 430;
const FLAGGED = { key: "survived", name: "flagged" };
const IN_LINE = { key: "selected", name: "in line with the rest" };
const TOO_SMALL = { key: "unrun", name: "too small to compare" };

/** @param {Audited} audited */
function standing({ flags, compared }) {
  return flags.length > 0 ? FLAGGED : compared ? IN_LINE : TOO_SMALL;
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
      r: audited.compared ? 5 : 3,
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
    const label = svg("text", { class: `label ${side}`, x: cx + gap, y: cy + 4 }, shortName(audited.name));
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
  if (audit.typicalAuc !== null) aucs.rule(audit.typicalAuc, `typical: ${audit.typicalAuc.toFixed(2)}`, 0.96);
  const marks = [
    scatter(rates, (it) => [it.expected / it.mutants, it.detected / it.mutants], choose),
    scatter(aucs, (it) => (it.auc === null ? null : [it.auc, it.mutants]), choose),
  ];
  const key = () => legend([FLAGGED, IN_LINE, TOO_SMALL]);
  const element = h(
    "div",
    "cards",
    card("How much is detected", "Below the line, tests detect less than those of similar code.", rates.element, key()),
    card("What is detected", "On the left, tests miss what is detected elsewhere.", aucs.element, key()),
  );
  return { element, marks };
}

/** @param {Audited} audited */
function classDetail(audited) {
  const { name, file, mutants, detected, expected, auc, flags, suspects } = audited;
  const source = sources.get(file);
  /** @param {Suspect} suspect */
  const item = ({ id, method, status, chance, edit }) => {
    const facts = [
      h("b", "", shortName(method)),
      h("span", "", status),
      h("span", "", `${percent(chance)} chance of detection elsewhere`),
    ];
    return h("div", "suspect", h("p", "facts", facts, h("code", "", id)), source && diff(source, edit, 1));
  };
  const counts = `${grouped(detected)} of ${counted(mutants, "mutant")} detected, ${grouped(Math.round(expected))} expected`;
  const facts = [file, counts, auc === null ? "no AUC" : `AUC ${auc.toFixed(2)}`];
  return h(
    "article",
    "detail",
    h("h2", { title: name }, shortName(name), h("span", `badge ${standing(audited).key}`, standing(audited).name)),
    h(
      "p",
      "facts",
      facts.map((fact) => h("span", "", fact)),
    ),
    flags.length > 0 && h("p", "", `It stands out because ${flags.join(", and ")}.`),
    suspects.length > 0 && section("Undetected here, though mostly detected elsewhere", suspects.map(item)),
  );
}

/** @returns {import("./shell.js").View} */
function classesView() {
  const detail = h("div");
  const charts = auditCharts((audited) => {
    search.value = "";
    refresh(audited);
  });
  /** @type {List<Audited>} */
  const list = new List({
    label: "Classes",
    rowHeight: 54,
    render: (it) => [
      h("span", `rank ${standing(it).key}`, h("i", "dot")),
      h("div", "text", h("b", "", shortName(it.name)), h("span", "faint", standing(it).name)),
      h(
        "div",
        "aside",
        `${percent(it.detected / it.mutants)} detected`,
        h("span", "faint", `${percent(it.expected / it.mutants)} expected`),
      ),
    ],
    onChoice(audited) {
      fill(
        detail,
        audited ? classDetail(audited) : nothing("No class matches", "Only classes with tested mutants are listed."),
      );
      charts.marks.forEach((mark) => mark(audited));
      if (audited) remember("classes", audited.file);
    },
  });
  /** @param {Audited} [keep] */
  const refresh = (keep) => {
    const matches = matcher(search.value);
    list.set(
      audit.classes.filter((it) => matches(`${it.name} ${it.file}`.toLowerCase())),
      keep,
    );
  };
  const search = searchBox("Search classes", () => refresh());
  const element = split(list, search, [], fill(pane("The chosen class"), charts.element, detail));
  element.classList.add("narrow");
  return { element, show: ([file]) => refresh(audit.classes.find((it) => it.file === file)) };
}

/** @param {AuditData} data */
function auditSummary({ classes, typicalAuc }) {
  const method =
    "Each class is compared with a prediction learned from the project’s other classes. " +
    "Its AUC is the chance that one of its detected mutants was predicted above an undetected one.";
  return h(
    "section",
    { class: "summary", "aria-label": "Summary" },
    figure(grouped(classes.filter((it) => it.flags.length > 0).length), "flagged"),
    figure(grouped(classes.length), classes.length === 1 ? "class" : "classes"),
    figure(typicalAuc?.toFixed(2) ?? "–", "typical AUC"),
    h("div", "breakdown", h("p", "faint", method)),
  );
}

startPage(`audit of ${audit.project}`, auditSummary(audit), [
  { key: "classes", label: "Classes", create: classesView },
]);

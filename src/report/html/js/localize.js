// The page of a localization: the ranking, beside the source as a heat map.

import { address, go } from "./address.js";
import { Source, codeLine, coloured, listing, reveal } from "./code.js";
import { fill, h } from "./dom.js";
import { menu, searchBox } from "./filters.js";
import { List } from "./list.js";
import { JAVA_FORMS, Names, PATH_FORMS } from "./names.js";
import { facts, figure, nothing, pane, split, withCode } from "./parts.js";
import { pageData, startPage, warn } from "./shell.js";
import { counted, grouped, matcher } from "./words.js";

/**
 * A method or a statement that a failing test reaches.
 * @typedef {object} Place
 * @property {number} rank
 * @property {number} tied
 * @property {number} score
 * @property {string} file
 * @property {number} line
 * @property {number} end_line
 * @property {string} method
 * @property {number[]} lines The statements to read first.
 * @property {string[]} evidence Phrases with code between backticks.
 *
 * @typedef {object} LocalizeData
 * @property {string} technique
 * @property {"method" | "statement"} level
 * @property {{name: string, message: string}[]} failingTests
 * @property {number} passingTests
 * @property {{reached: number, executed: number, complete: boolean}} progress
 * @property {Place[]} methods Best first.
 * @property {Place[]} statements Best first.
 * @property {{path: string, text: string}[]} files
 */

const localization = /** @type {LocalizeData} */ (pageData());
const sources = new Map(localization.files.map((file) => [file.path, new Source(file)]));
const statementsByFile = Map.groupBy(localization.statements, (place) => place.file);
const fileNames = new Names(sources.keys(), PATH_FORMS);
const methodNames = new Names(
  [...localization.methods, ...localization.statements].map((place) => place.method),
  JAVA_FORMS,
);

/** @typedef {{key: string, name: string, ranking: Place[], onLine: Map<string, Place[]>}} Level */

/** @type {(key: string, name: string, ranking: Place[]) => Level} */
const levelOf = (key, name, ranking) => ({ key, name, ranking, onLine: Map.groupBy(ranking, lineKey) });
const METHODS = levelOf("method", "Methods", localization.methods);
const STATEMENTS = levelOf("statement", "Statements", localization.statements);

/** @param {{file: string, line: number | string}} place */
function lineKey({ file, line }) {
  return `${file}:${line}`;
}

/**
 * The path of a place's address. If others start on its line and rank above it, their number is the last part.
 * @param {Place} place
 * @param {Level} level
 */
function placePath(place, { key, onLine }) {
  const above = onLine.get(lineKey(place))?.indexOf(place);
  return ["ranking", key, place.file, place.line, ...(above ? [above] : [])];
}

/**
 * From 1 for the first place down towards 0. It follows the rank, as each technique has its own scale of scores.
 * @param {Place} place
 * @param {readonly Place[]} ranking
 */
function heat({ rank }, ranking) {
  return 1 - Math.log(rank) / Math.log(ranking.length + 1);
}

/**
 * @param {Place} place
 * @param {readonly Place[]} ranking
 */
function rankBadge(place, ranking) {
  const title = `rank ${place.rank}, score ${place.score.toPrecision(3)}`;
  return h("span", { class: "rank hot", style: `--heat: ${heat(place, ranking)}`, title }, place.rank);
}

/**
 * A line has the heat of the innermost statement on it, and the rank of every statement that starts on it.
 * @param {Source} source
 */
function heatedLines(source) {
  /** @type {Map<number, Place>} */
  const innermost = new Map();
  for (const place of statementsByFile.get(source.path) ?? []) {
    for (let line = place.line; line <= place.end_line; line++) {
      // Of those that start on the same line, the best comes first.
      if (place.line > (innermost.get(line)?.line ?? 0)) innermost.set(line, place);
    }
  }
  /** @param {Place} place */
  const link = (place) => h("a", { href: address(placePath(place, STATEMENTS)) }, rankBadge(place, STATEMENTS.ranking));
  return source.lines.map((_, offset) => {
    const [place, starting] = [
      innermost.get(offset + 1),
      STATEMENTS.onLine.get(lineKey({ file: source.path, line: offset + 1 })),
    ];
    const badges = starting && h("span", "ranks", starting.map(link));
    const line = codeLine(place ? "heated" : "", offset + 1, badges, coloured(source.pieces(offset + 1)));
    if (place) line.style.setProperty("--heat", String(heat(place, STATEMENTS.ranking)));
    return line;
  });
}

/** @param {Place} place */
function placeHeading({ method, file, line, rank, tied, score, evidence }) {
  const standing = `rank ${grouped(rank)}${tied > 1 ? `, tied with ${grouped(tied - 1)} more` : ""}`;
  const reasons = evidence.map((phrase) => h("li", "", withCode(phrase)));
  return h(
    "div",
    "heading tall",
    h("h2", { title: method }, methodNames.text(method)),
    facts(`${file}:${line}`, standing, `score ${score.toPrecision(3)}`),
    reasons.length > 0 && h("ul", "evidence", reasons),
  );
}

/**
 * @param {Place} place
 * @param {Level} level
 */
function placeRow(place, level) {
  const where = fileNames.label(place.file, `:${place.line}`);
  const code = () => h("code", "inline", sources.get(place.file)?.lines[place.line - 1]?.trim().slice(0, 100));
  const text =
    level === METHODS
      ? [h("b", "", methodNames.label(place.method)), h("span", "faint", where)]
      : [h("b", "", where), code()];
  return [rankBadge(place, level.ranking), h("div", "text", text), h("div", "aside faint", place.score.toPrecision(3))];
}

/** @returns {import("./shell.js").View} */
function rankingView() {
  const content = pane("Source");
  let level = METHODS;
  /** @type {List<Place>} */
  const list = new List({
    label: "Ranking",
    rowHeight: 54,
    render: (place) => placeRow(place, level),
    onChoice: (place, gesture) => go(placePath(place, level), {}, gesture),
    onEnter: () => content.focus(),
  });
  const search = searchBox("Search methods and files", (changes, gesture) =>
    go(["ranking", level.key], changes, gesture),
  );
  const levels = menu("Level", "level", [METHODS, STATEMENTS], (changes) => go(["ranking", changes.level ?? ""]));
  const scale = h("span", "tally faint scale", "less", h("i"), "more likely");
  const element = split(list, search.element, [h("div", "row", levels.element, scale)], content);
  element.classList.add("narrow");
  return {
    element,
    show({ path: [name, file, line = "", above = 0], query }) {
      level = levels.read({ level: name || localization.level });
      const matches = matcher(search.read(query));
      const found = level.ranking.filter((it) => matches(`${lineKey(it)} ${it.method}`.toLowerCase()));
      const place = file ? level.onLine.get(lineKey({ file, line }))?.[Number(above)] : found[0];
      if (file && !place) warn(`This ranking has no ${level.key} that starts at ${lineKey({ file, line })}.`);
      list.set(found, place);
      const source = place && sources.get(place.file);
      if (!source) {
        return void fill(content, nothing("Nothing to show", "Only places that a failing test reaches are listed."));
      }
      const lines = heatedLines(source);
      const first = lines[(place.lines[0] ?? place.line) - 1];
      lines.slice(place.line - 1, place.end_line).forEach((it) => it.classList.add("chosen"));
      fill(content, placeHeading(place), listing(lines));
      reveal(content, first, 0.5);
      if (file) first?.scrollIntoView({ block: "nearest" });
    },
  };
}

/** @param {LocalizeData} data */
function localizeSummary({ failingTests, passingTests, technique, progress }) {
  const testNames = new Names(
    failingTests.map((test) => test.name),
    JAVA_FORMS,
  );
  const failures = failingTests.map(({ name, message }) => {
    return h("li", "", h("b", { title: name }, testNames.text(name)), " ", h("code", "", message));
  });
  const mutants =
    progress.executed > 0 ? `, with ${grouped(progress.executed)} of ${counted(progress.reached, "mutant")}` : "";
  const method = `Ranked by ${technique}${mutants}.${progress.complete ? "" : " The work was stopped early."}`;
  return h(
    "section",
    { class: "summary", "aria-label": "Summary" },
    figure(grouped(failingTests.length), failingTests.length === 1 ? "failing test" : "failing tests"),
    figure(grouped(passingTests), "passing"),
    h("div", "breakdown", h("ul", { class: "failures", tabindex: 0 }, failures), h("p", "faint", method)),
  );
}

startPage("where the fault is likeliest", localizeSummary(localization), [
  { key: "ranking", label: "Ranking", create: rankingView },
]);

// The page of a localization: the ranking, beside the source as a heat map.

import { Source, codeLine, coloured, listing, reveal } from "./code.js";
import { at, fill, h } from "./dom.js";
import { List } from "./list.js";
import { figure, menu, nothing, pane, searchBox, split } from "./parts.js";
import { pageData, remember, startPage } from "./shell.js";
import { baseName, counted, grouped, matcher, shortName } from "./words.js";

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
const rankings = [localization.methods, localization.statements];
const LEVELS = ["method", "statement"];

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

/** @param {Source} source */
function heatedLines(source) {
  /** @type {Map<number, Place>} */
  const hottest = new Map();
  for (const place of statementsByFile.get(source.path) ?? []) {
    for (let line = place.line; line <= place.end_line; line++) {
      if (!hottest.has(line)) hottest.set(line, place);
    }
  }
  return source.lines.map((_, offset) => {
    const place = hottest.get(offset + 1);
    const badge = place?.line === offset + 1 && rankBadge(place, localization.statements);
    const line = codeLine(place ? "heated" : "", offset + 1, badge, coloured(source.pieces(offset + 1)));
    if (place) line.style.setProperty("--heat", String(heat(place, localization.statements)));
    return line;
  });
}

/** @param {Place} place */
function placeHeading({ method, file, line, rank, tied, score, evidence }) {
  /** @param {string} phrase */
  const item = (phrase) =>
    h(
      "li",
      "",
      phrase.split("`").map((part, position) => (position % 2 ? h("code", "", part) : part)),
    );
  const facts = [
    `${file}:${line}`,
    `rank ${grouped(rank)}${tied > 1 ? `, tied with ${grouped(tied - 1)} more` : ""}`,
    `score ${score.toPrecision(3)}`,
  ];
  const title = h("h2", { title: method }, shortName(method));
  const reasons = evidence.length > 0 && h("ul", "evidence", evidence.map(item));
  return h(
    "div",
    "heading tall",
    title,
    h(
      "p",
      "facts",
      facts.map((fact) => h("span", "", fact)),
    ),
    reasons,
  );
}

/** @returns {import("./shell.js").View} */
function rankingView() {
  const content = pane("Source");
  const ranking = () => at(rankings, level.selectedIndex);
  /** @type {List<Place>} */
  const list = new List({
    label: "Ranking",
    rowHeight: 54,
    render(place) {
      const where = `${baseName(place.file)}:${place.line}`;
      const code = () => h("code", "inline", sources.get(place.file)?.lines[place.line - 1]?.trim().slice(0, 100));
      const text =
        level.selectedIndex === 0
          ? [h("b", "", shortName(place.method)), h("span", "faint", where)]
          : [h("b", "", where), code()];
      return [rankBadge(place, ranking()), h("div", "text", text), h("div", "aside faint", place.score.toPrecision(3))];
    },
    onChoice(place) {
      const source = place && sources.get(place.file);
      if (!source)
        return void fill(content, nothing("Nothing to show", "Only places that a failing test reaches are listed."));
      const lines = heatedLines(source);
      lines.slice(place.line - 1, place.end_line).forEach((line) => line.classList.add("chosen"));
      fill(content, placeHeading(place), listing(lines));
      reveal(content, lines[(place.lines[0] ?? place.line) - 1], 0.5);
      remember("ranking", at(LEVELS, level.selectedIndex), place.file, place.line);
    },
    onEnter: () => content.focus(),
  });
  /** @param {Place} [keep] */
  const refresh = (keep) => {
    const matches = matcher(search.value);
    list.set(
      ranking().filter((place) => matches(`${place.file}:${place.line} ${place.method}`.toLowerCase())),
      keep,
    );
  };
  const search = searchBox("Search methods and files", () => refresh());
  const level = menu("Level", ["Methods", "Statements"], () => refresh());
  const scale = h("span", "tally faint scale", "less", h("i"), "more likely");
  const element = split(list, search, [h("div", "row", level, scale)], content);
  element.classList.add("narrow");
  return {
    element,
    show([name, file, line]) {
      level.selectedIndex = LEVELS.indexOf(name && LEVELS.includes(name) ? name : localization.level);
      refresh(ranking().find((place) => place.file === file && place.line === Number(line)));
    },
  };
}

/** @param {LocalizeData} data */
function localizeSummary({ failingTests, passingTests, technique, progress }) {
  const failures = failingTests.map(({ name, message }) => {
    return h("li", "", h("b", { title: name }, shortName(name)), " ", h("code", "", message));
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

// The source files, with each line's mutants in place.

import { codeLine, coloured, listing, reveal } from "../code.js";
import { inlineDiff } from "../diff.js";
import { button, fill, h, shortcuts } from "../dom.js";
import { slice } from "../java.js";
import { List } from "../list.js";
import { bar, keyHints, menu, nothing, pane, searchBox, split } from "../parts.js";
import { address, remember } from "../shell.js";
import { baseName, counted, grouped, matcher } from "../words.js";
import { TO_KILL, byPriority } from "./result.js";

/** @import { Source } from "../code.js" */
/** @import { Group, Mutant, Result } from "./result.js" */

/** @typedef {{source: Source, mutants: Mutant[], toKill: number}} MutatedFile Its mutants are in order of priority. */

/** The most dots in a line's margin. */
const DOTS = 4;

/** @param {Mutant} mutant */
function isToKill(mutant) {
  return TO_KILL.includes(mutant.state.group);
}

/**
 * @param {MutatedFile} file
 * @param {Group[]} groups
 */
function fileRow({ source, mutants, toKill }, groups) {
  const parts = groups.map(({ key }) => ({ key, count: mutants.filter((it) => it.state.group === key).length }));
  const name = baseName(source.path);
  const count =
    toKill > 0 ? h("span", "tinted survived", `${grouped(toKill)} to kill`) : counted(mutants.length, "mutant");
  return [
    h("div", "text", h("b", "", name), h("span", "faint", source.path.slice(0, -name.length - 1))),
    h("div", "aside", count, bar(parts)),
  ];
}

/**
 * A line's code, with the text that its first mutant to kill changes underlined.
 * @param {Mutant} mutant
 */
function underlined({ source, line, edit: [, column, endLine, endColumn], state }) {
  const [pieces, end] = [source.pieces(line), endLine === line ? endColumn - 1 : Infinity];
  const changed = h("mark", state.group, coloured(slice(pieces, column - 1, end)));
  return [...coloured(slice(pieces, 0, column - 1)), changed, ...coloured(slice(pieces, end))];
}

/**
 * A line with a button in its margin that unfolds its mutants below it.
 * @param {Mutant} first
 * @param {Mutant[]} mutants
 */
function mutatedLine(first, mutants) {
  const { source, line: number } = first;
  /** @param {Mutant} mutant */
  const link = ({ id, state, edit, operator }) => {
    const parts = [
      h("span", `tinted ${state.group}`, state.name),
      inlineDiff(source, edit, 80),
      h("span", "faint", operator),
    ];
    return h("a", { href: address("mutants", id) }, parts);
  };
  const toggle = () => {
    const open = control.ariaExpanded === "false";
    control.ariaExpanded = String(open);
    if (open) line.after(h("div", "unfolded", mutants.map(link)));
    else line.nextElementSibling?.remove();
  };
  const toKill = mutants.filter(isToKill).length;
  const label = `Line ${number}: ${counted(mutants.length, "mutant")}, ${toKill} to kill`;
  const dots = mutants.slice(0, DOTS).map((mutant) => h("i", `dot ${mutant.state.group}`));
  const attributes = { class: "dots", "aria-label": label, title: label, "aria-expanded": false };
  const control = button(attributes, toggle, dots, mutants.length > DOTS && `+${mutants.length - DOTS}`);
  const line =
    toKill > 0
      ? codeLine(`to-kill ${first.state.group}`, number, control, underlined(first))
      : codeLine("", number, control, coloured(source.pieces(number)));
  return line;
}

/** @param {MutatedFile} file */
function fileLines({ source, mutants }) {
  const byLine = Map.groupBy(mutants, (mutant) => mutant.line);
  return source.lines.map((_, offset) => {
    const here = byLine.get(offset + 1) ?? [];
    const first = here.find(isToKill) ?? here[0];
    return first ? mutatedLine(first, here) : codeLine("", offset + 1, "", coloured(source.pieces(offset + 1)));
  });
}

/**
 * @param {Result} result
 * @returns {import("../shell.js").View}
 */
export function sourceView({ mutants, groups }) {
  /** @type {MutatedFile[]} */
  const files = [...Map.groupBy(mutants.toSorted(byPriority), (mutant) => mutant.source)].map(([source, own]) => {
    return { source, mutants: own, toKill: own.filter(isToKill).length };
  });
  const content = pane("Source");
  /** @type {HTMLElement[]} */
  let lines = [];
  let current = 0;

  /** @param {number} number */
  const goTo = (number) => {
    const control = lines[number - 1]?.querySelector("button");
    if (control?.ariaExpanded === "false") control.click();
    reveal(content, lines[number - 1]);
    current = number;
    if (list.chosen) remember("source", list.chosen.source.path, number);
    return control;
  };
  /** @param {1 | -1} direction */
  const jump = (direction) => {
    const stops = lines.flatMap((line, offset) => (line.matches(".to-kill") ? [offset + 1] : []));
    if (direction < 0) stops.reverse();
    const stop = stops.find((number) => direction * (number - current) > 0) ?? stops[0];
    if (stop) goTo(stop)?.focus({ preventScroll: true });
  };

  /** @type {number | undefined} The line that the address names. */
  let asked;
  /** @type {List<MutatedFile>} */
  const list = new List({
    label: "Files",
    rowHeight: 54,
    render: (file) => fileRow(file, groups),
    onChoice(file) {
      lines = file ? fileLines(file) : [];
      if (!file) return void fill(content, nothing("No file matches", "Only files with mutants are listed."));
      const hints = keyHints([
        ["n", "next line to kill"],
        ["p", "previous"],
      ]);
      fill(content, h("div", "heading", h("h2", "", file.source.path), file.toKill > 0 && hints), listing(lines));
      goTo(asked ?? file.mutants[0]?.line ?? 1);
    },
    onEnter: () => goTo(current)?.focus({ preventScroll: true }),
  });

  /** @param {MutatedFile} [keep] */
  const refresh = (keep) => {
    const matches = matcher(search.value);
    const found = files.filter((file) => matches(file.source.path.toLowerCase()));
    if (order.selectedIndex === 1) found.sort((a, b) => b.toKill - a.toKill);
    if (order.selectedIndex === 2) found.sort((a, b) => (a.source.path < b.source.path ? -1 : 1));
    list.set(found, keep);
  };
  const search = searchBox("Search files", () => refresh());
  const order = menu("Order", ["Best mutant first", "Most to kill", "Path"], () => refresh());
  const element = split(list, search, [h("div", "row", order)], content);
  element.classList.add("narrow");
  shortcuts(element, { n: () => jump(1), p: () => jump(-1) });

  return {
    element,
    show([path, line]) {
      const file = files.find((other) => other.source.path === path);
      if (file) search.value = "";
      asked = file ? Number(line) || undefined : current || undefined;
      refresh(file ?? list.chosen);
      asked = undefined;
      if (file) goTo(current)?.focus({ preventScroll: true });
    },
  };
}

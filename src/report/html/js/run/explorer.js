// The list of mutants, with its filters, beside the chosen one.

import { editParts, inlineDiff } from "../diff.js";
import { at, button, fill, h } from "../dom.js";
import { List } from "../list.js";
import { menu, nothing, pane, searchBox, split } from "../parts.js";
import { remember } from "../shell.js";
import { baseName, counted, matcher, shortName } from "../words.js";
import { mutantDetail, sourceAddress } from "./detail.js";
import { TO_KILL, byPriority } from "./result.js";

/** @import { Mutant, Result } from "./result.js" */

/** @type {[string, (a: Mutant, b: Mutant) => number][]} */
const ORDERS = [
  ["Best to kill first", byPriority],
  ["Highest utility", (a, b) => a.number - b.number],
  ["File and line", (a, b) => (a.source === b.source ? a.line - b.line : a.source.path < b.source.path ? -1 : 1)],
  ["Most covering tests", (a, b) => b.coveredBy.length - a.coveredBy.length || byPriority(a, b)],
];

/** @param {Mutant} mutant */
function mutantRow({ priority, state, source, line, method, edit, utility }) {
  const place = h("b", "", `${baseName(source.path)}:${line}`);
  const title = h("div", "title", place, h("span", "faint", shortName(method).replace(/^.*?#/, "")));
  return [
    h("span", { class: `rank ${state.group}`, title: state.name }, priority < Infinity ? priority : h("i", "dot")),
    h("div", "text", title, inlineDiff(source, edit, 38)),
    h(
      "div",
      "aside",
      h("span", `tinted ${state.group}`, state.name),
      h("span", { class: "faint", title: "Utility" }, utility.toFixed(2)),
    ),
  ];
}

/**
 * Finds the mutants whose id, place, operator, code or covering tests hold the words of a query.
 * @param {string[]} tests
 */
function searcher(tests) {
  /** @type {Map<Mutant, string>} */
  const texts = new Map();
  /** @param {Mutant} mutant */
  const textOf = (mutant) => {
    const { id, source, line, method, operator, edit } = mutant;
    const { lead, removed, added, trail } = editParts(source, edit);
    const code = [removed, added].map((part) => lead.slice(-100) + part + trail.slice(0, 100));
    const text = [id, `${source.path}:${line}`, method, operator, ...code].join("\n").toLowerCase();
    texts.set(mutant, text);
    return text;
  };
  /** @type {(query: string) => (mutant: Mutant) => boolean} */
  return (query) => {
    if (!query.trim()) return () => true;
    const matches = matcher(query);
    const named = tests.map((test) => matches(test.toLowerCase()));
    return (mutant) => matches(texts.get(mutant) ?? textOf(mutant)) || mutant.coveredBy.some((test) => named[test]);
  };
}

/**
 * @param {Result} result
 * @returns {import("../shell.js").View}
 */
export function explorer(result) {
  const { mutants, groups, isRun } = result;
  const keys = groups.map((group) => group.key);
  const wanted = keys.filter((key) => [...TO_KILL, "selected"].includes(key));
  const shown = new Set(wanted.length > 0 ? wanted : keys);
  const operators = [...new Set(mutants.map((mutant) => mutant.operator))].sort();
  const orders = isRun ? ORDERS : ORDERS.slice(1, 3);
  const matching = searcher(result.tests);

  const detail = pane("The chosen mutant");
  const empty =
    mutants.length > 0
      ? nothing("No mutant matches", "Clear the search, or switch on another status.")
      : nothing("No mutants", "There is no code to mutate in what was asked for.");
  /** @type {List<Mutant>} */
  const list = new List({
    label: "Mutants",
    rowHeight: 58,
    render: mutantRow,
    onChoice(mutant) {
      fill(detail, mutant ? mutantDetail(mutant, result) : empty).scrollTop = 0;
      if (mutant) remember("mutants", mutant.id);
    },
    onEnter: (mutant) => (location.hash = sourceAddress(mutant)),
  });

  /** @param {Mutant} [keep] */
  const refresh = (keep) => {
    const [matches, operator] = [matching(search.value), operators[operatorMenu.selectedIndex - 1]];
    /** @param {Mutant} it */
    const passes = (it) => shown.has(it.state.group) && (!operator || it.operator === operator) && matches(it);
    list.set(mutants.filter(passes).sort(at(orders, orderMenu.selectedIndex)[1]), keep);
    chips.forEach((chip, position) => (chip.ariaPressed = String(shown.has(at(keys, position)))));
    fill(tally, counted(list.items.length, "mutant"));
  };
  const search = searchBox("Search code, files, ids and tests", () => refresh());
  const operatorMenu = menu("Operator", ["All operators", ...operators], () => refresh());
  const orderMenu = menu(
    "Order",
    orders.map(([name]) => name),
    () => refresh(),
  );
  const tally = h("span", { class: "tally faint", role: "status" });
  const chips = groups.map(({ key, name }) => {
    const toggle = () => {
      if (!shown.delete(key)) shown.add(key);
      refresh();
    };
    return button(`chip ${key}`, toggle, h("i", "dot"), name);
  });
  const controls = [
    h("div", { class: "row", role: "group", "aria-label": "Statuses" }, chips),
    h("div", "row", orderMenu, operatorMenu, tally),
  ];

  return {
    element: split(list, search, controls, detail),
    show([id]) {
      const mutant = id ? mutants.find((other) => other.id.startsWith(id)) : undefined;
      if (mutant && !list.items.includes(mutant)) {
        shown.add(mutant.state.group);
        search.value = "";
        operatorMenu.selectedIndex = 0;
      }
      refresh(mutant ?? list.chosen);
      if (mutant) list.element.focus({ preventScroll: true });
    },
  };
}

// The list of gaps and mutants, with its filters, beside the chosen one.

import { amend, go } from "../address.js";
import { editParts, inlineDiff } from "../diff.js";
import { button, fill, h } from "../dom.js";
import { menu, searchBox, statusChips } from "../filters.js";
import { List } from "../list.js";
import { shortName } from "../names.js";
import { nothing, pane, split } from "../parts.js";
import { warn } from "../shell.js";
import { counted, grouped, matcher } from "../words.js";
import { mutantDetail, sourceAddress } from "./detail.js";
import { TO_KILL, byPriority } from "./result.js";

/** @import { Address } from "../address.js" */
/** @import { Refine } from "../filters.js" */
/** @import { Mutant, Result } from "./result.js" */

/** @typedef {{key: string, name: string, compare: (a: Mutant, b: Mutant) => number}} Order */

/** @type {[Order, Order]} */
const RANK_ORDERS = [
  { key: "utility", name: "Highest utility", compare: (a, b) => a.number - b.number },
  {
    key: "line",
    name: "File and line",
    compare: (a, b) => (a.source === b.source ? a.line - b.line : a.source.path < b.source.path ? -1 : 1),
  },
];
/** @type {[Order, ...Order[]]} */
const RUN_ORDERS = [
  { key: "", name: "Best to kill first", compare: byPriority },
  ...RANK_ORDERS,
  {
    key: "tests",
    name: "Most covering tests",
    compare: (a, b) => b.coveredBy.length - a.coveredBy.length || byPriority(a, b),
  },
];
/** The pixels of a row that its change cannot use, and the width of a character of code. */
const ROW = { margins: 96, character: 7.6 };

/**
 * @param {Mutant} mutant
 * @param {number} width
 * @param {Result} result
 */
function mutantRow({ gap, state, source, line, method, edit }, width, { fileNames }) {
  const others =
    gap &&
    gap.mutants.length > 1 &&
    h(
      "span",
      { title: `This gap has ${counted(gap.mutants.length, "mutant")}.` },
      ` +${grouped(gap.mutants.length - 1)}`,
    );
  const title = h(
    "div",
    "title",
    fileNames.label(source.path, `:${line}`),
    h("span", "method faint", shortName(method.name).replace(/^.*?#/, "")),
    h("span", `state tinted ${state.group}`, state.since ? `${state.since}, ${state.name}` : state.name, others),
  );
  return [
    h("span", `rank ${state.group}`, gap?.number ?? h("i", "dot")),
    h("div", "text", title, inlineDiff(source, edit, Math.floor((width - ROW.margins) / ROW.character))),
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
    const text = [id, `${source.path}:${line}`, method.name, operator, ...code].join("\n").toLowerCase();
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
 * The controls above the list, and the rows that they leave.
 * @param {Result} result
 */
function mutantFilters({ mutants, groups, states, isRun, balance, tests, nodes, fileNames }) {
  /** @type {Refine} */
  const refine = (changes, gesture) => go(["mutants"], changes, gesture);
  /** @type {(label: string, filter: string, any: string, keys: string[]) => ReturnType<typeof menu>} */
  const anyOf = (label, filter, any, keys) => {
    const choices = [...new Set(keys)].sort().map((key) => ({ key, name: key }));
    return menu(label, filter, [{ key: "", name: any }, ...choices], refine);
  };
  const keys = groups.map((group) => group.key);
  const wanted = keys.filter((key) => [...TO_KILL, "selected"].includes(key));
  const search = searchBox("Search code, files, ids and tests", refine);
  const statuses = statusChips(groups, wanted.length > 0 || balance ? wanted : keys, refine);
  const orders = menu("Order", "order", isRun ? RUN_ORDERS : RANK_ORDERS, refine);
  const allOperators = mutants.map((mutant) => mutant.operator);
  const operators = anyOf("Operator", "operator", "All operators", allOperators);
  const allChanges = states.flatMap((state) => state.since ?? []);
  const changes = anyOf("Since the base", "since", "Changed or not", allChanges);
  const scope = button({ class: "chip scope", title: "List the mutants of all files" }, () => refine({ in: "" }));
  const tally = h("span", { class: "tally faint", role: "status" });
  const matching = searcher(tests);
  /** @type {{filters: string, rows: Mutant[]} | undefined} */
  let last;

  /**
   * One mutant for each gap that passes, and the passing mutants that are in no gap.
   * @param {Address["query"]} query
   */
  const rows = (query) => {
    const [words, shown, { compare }] = [search.read(query), statuses.read(query), orders.read(query)];
    const [operator, since] = [operators.read(query).key, changes.read(query).key];
    const place = query.in ? nodes.get(query.in) : undefined;
    if (query.in && !place) warn(`This report has no file or folder “${query.in}”, so the list is of all files.`);
    fill(scope, "Only in", place && fileNames.label(place.path), "✕").hidden = !place;
    const filters = JSON.stringify(query);
    if (last?.filters === filters) return last.rows;

    const [matches, files] = [matching(words), place && new Set(place.all("file").map((file) => file.path))];
    const passing = mutants.filter(
      (it) =>
        shown.includes(it.state.group) &&
        (!operator || it.operator === operator) &&
        (!since || it.state.since === since) &&
        (!files || files.has(it.source.path)) &&
        matches(it),
    );
    const firsts = [...Map.groupBy(passing.sort(compare), (it) => it.gap ?? it).values()].flatMap(([it]) => it ?? []);
    const gaps = firsts.filter((it) => it.gap?.number).length;
    fill(tally, gaps > 0 && `${counted(gaps, "gap")}, `, counted(passing.length, "mutant"));
    last = { filters, rows: firsts };
    return firsts;
  };
  const controls = [
    statuses.element,
    h("div", "row", orders.element, operators.element, changes.element, scope, tally),
  ];
  return { search: search.element, controls, rows, statuses };
}

/**
 * The one mutant whose id starts with `id`. If there is none, it says why.
 * @param {string} id
 * @param {Result} result
 */
function mutantNamed(id, { mutants, total }) {
  const named = mutants.filter((mutant) => mutant.id.startsWith(id.toLowerCase()));
  const unlisted = total > mutants.length ? ", or to an unselected mutant that is not listed" : "";
  if (named.length === 0) warn(`This report has no mutant “${id}”. The id may belong to another run${unlisted}.`);
  if (named.length > 1) warn(`The ids of ${counted(named.length, "mutant")} start with “${id}”. Give more of the id.`);
  return named.length === 1 ? named[0] : undefined;
}

/**
 * @param {Result} result
 * @returns {import("../shell.js").View}
 */
export function explorer(result) {
  const [filters, detail] = [mutantFilters(result), pane("The chosen mutant")];
  /** @type {List<Mutant>} */
  const list = new List({
    label: "Mutants",
    rowHeight: 58,
    render: (mutant, width) => mutantRow(mutant, width, result),
    onChoice: (mutant, gesture) => go(["mutants", mutant.id], {}, gesture),
    onEnter: (mutant) => (location.hash = sourceAddress(mutant)),
  });
  /** @type {(id: string | undefined, query: Address["query"]) => HTMLElement} */
  const absence = (id, query) => {
    if (result.total === 0) return nothing("No mutants", "There is no code to mutate in what was asked for.");
    if (id) return nothing("No such mutant", "Choose one from the list.");
    if (result.balance && !query.status && result.root.count(...TO_KILL) === 0) {
      return nothing(
        "This change opens no gap",
        "No judged mutant calls for a test. Switch on a status to list the rest.",
      );
    }
    return nothing("No mutant matches", "Clear the search, or switch on another status.");
  };

  return {
    element: split(list, filters.search, filters.controls, detail),
    show({ path: [id], query }, gesture) {
      const named = id ? mutantNamed(id, result) : undefined;
      const usual = query.status ? [] : filters.statuses.read(query);
      // A link to a mutant need not know the mutant's status.
      if (named && !query.status && !usual.includes(named.state.group)) {
        amend({ status: [...usual, named.state.group].join(" ") });
      }
      const rows = filters.rows(query);
      const mutant = id ? named : rows[0];
      list.set(rows, mutant && rows.find((row) => (row.gap ?? row) === (mutant.gap ?? mutant)));
      fill(detail, mutant ? mutantDetail(mutant, result, query) : absence(id, query)).scrollTop = 0;
      if (!named) return;
      // In a narrow window the mutant is below the list.
      list.element.scrollIntoView({ block: "start" });
      detail.querySelector(".added")?.scrollIntoView({ block: "nearest" });
      detail.querySelector(".removed :is(del, code)")?.scrollIntoView({ block: "nearest" });
      if (gesture === "arrival") list.element.focus({ preventScroll: true });
    },
  };
}

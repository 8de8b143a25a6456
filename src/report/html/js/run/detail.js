// All that is known of one mutant.

import { address } from "../address.js";
import { diff } from "../diff.js";
import { at, button, h } from "../dom.js";
import { facts, keyHints, section } from "../parts.js";
import { counted, grouped } from "../words.js";
import { causeSection, nextSection, suggestionSection } from "./advice.js";
import { riskWords } from "./columns.js";
import { mutantLinks } from "./links.js";

/** @import { Mutant, Result, Why } from "./result.js" */

/** Unchanged lines on each side of the diff. */
const CONTEXT = 3;
/** How many tests, and how many other mutants of the gap, are named until the reader asks for all. */
const NAMED = 5;

/** @param {Mutant} mutant */
export function sourceAddress({ source, line }) {
  return address(["source", source.path, line]);
}

/** @param {Why} why */
function reasons({ raised, lowered, heldBack }) {
  const all = [...raised, ...lowered];
  const strongest = Math.max(...all.map(([factor]) => Math.abs(Math.log(factor))));
  const rows = all.map(([factor, words]) => {
    const style = `--strength: ${Math.abs(Math.log(factor)) / strongest}`;
    const effect = h("span", { class: "effect", style }, `×${factor.toFixed(2)}`);
    return h("li", factor > 1 ? "raised" : "lowered", effect, h("span", "", words));
  });
  return [h("ul", "reasons", rows), heldBack && h("p", "faint", `Held back ${heldBack}.`)];
}

/**
 * @param {Mutant} mutant
 * @param {number} total
 */
function rankSection({ gap, utility, number, why }, total) {
  const order = gap?.number !== undefined && [
    h("b", "", `Gap ${grouped(gap.number)}`),
    " in the order in which tests are worth writing. ",
  ];
  const worth = [
    h("b", "", `Utility ${utility.toFixed(2)}`),
    `, number ${grouped(number)} of ${grouped(total)} to run`,
  ];
  const unexplained = "Only the first mutants have their reasons here. “Look closer” gives them for any.";
  return section(
    "Why it ranks here",
    h("p", "", order, worth, why ? ", from:" : "."),
    why ? reasons(why) : h("p", "faint", unexplained),
  );
}

/**
 * The first few items, and a button that shows the rest.
 * @template T
 * @param {T[]} items
 * @param {string} noun
 * @param {(items: T[]) => HTMLElement} draw
 */
function firstFew(items, noun, draw) {
  if (items.length <= NAMED + 1) return [draw(items)];
  const few = draw(items.slice(0, NAMED));
  const showAll = () => {
    const all = Object.assign(draw(items), { tabIndex: -1 });
    few.replaceWith(all);
    all.focus({ preventScroll: true });
    more.remove();
  };
  const more = button("", showAll, `Show all ${counted(items.length, noun)}`);
  return [few, more];
}

/**
 * @param {string} verb
 * @param {number[]} positions
 * @param {Result} result
 * @param {string} order
 */
function testList(verb, positions, { tests, testNames }, order = "") {
  /** @param {number} test */
  const item = (test) => h("li", { title: at(tests, test) }, h("code", "", testNames.text(at(tests, test))));
  const title = `${verb} by ${counted(positions.length, "test")}${positions.length > 1 ? order : ""}`;
  const list = firstFew(positions, "test", (some) => h("ul", "tests", some.map(item)));
  return positions.length > 0 && section(title, list);
}

/**
 * @param {Mutant} mutant
 * @param {Record<string, string>} query
 */
function gapSection(mutant, query) {
  const others = mutant.gap?.mutants.filter((other) => other !== mutant) ?? [];
  const list = firstFew(others, "mutant", (some) => mutantLinks(some, query, (other) => `Line ${other.line}`));
  return others.length > 0 && section(`${counted(others.length, "more mutant")} in this gap`, list);
}

/**
 * @param {Mutant} mutant
 * @param {Result} result
 * @param {Record<string, string>} query The filters of the list beside it.
 */
export function mutantDetail(mutant, result, query) {
  const { source, line, edit, method, operator, state, detail } = mutant;
  const place = h("a", { href: sourceAddress(mutant) }, `${source.path}:${line}`);
  const badges = [state.name, state.since].map((name) => name && h("span", `badge ${state.group}`, name));
  return h(
    "article",
    "detail",
    h("h2", { title: method.name }, result.methodNames.text(method.name), badges),
    facts(place, operator, method.risk !== null && `risk ${riskWords(method.risk)}`, state.meaning),
    state.history && h("p", "", state.history),
    diff(source, edit, CONTEXT),
    detail && h("pre", "message", detail),
    causeSection(mutant, result),
    suggestionSection(mutant),
    gapSection(mutant, query),
    testList("Detected", mutant.killedBy, result),
    testList("Covered", mutant.coveredBy, result, ", the nearest first"),
    nextSection(mutant, result),
    rankSection(mutant, result.total),
    keyHints([
      ["j", "next"],
      ["k", "previous"],
      ["/", "search"],
      ["Enter", "in the list opens the source"],
    ]),
  );
}

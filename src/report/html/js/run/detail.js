// All that is known of one mutant.

import { diff } from "../diff.js";
import { at, button, h } from "../dom.js";
import { command, keyHints, section } from "../parts.js";
import { address } from "../shell.js";
import { counted, grouped, shortName } from "../words.js";

/** @import { Mutant, Result, Why } from "./result.js" */

/** Unchanged lines on each side of the diff. */
const CONTEXT = 3;
/** How many tests are named until the reader asks for all. */
const NAMED_TESTS = 8;

/** @param {Mutant} mutant */
export function sourceAddress({ source, line }) {
  return address("source", source.path, line);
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
function rankSection({ priority, utility, number, why }, total) {
  const order = priority < Infinity && [
    h("b", "", `Number ${grouped(priority)} to kill`),
    ", by a model of survivors. ",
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
 * @param {string} verb
 * @param {number[]} positions
 * @param {string[]} tests
 */
function testList(verb, positions, tests) {
  /** @param {number} test */
  const item = (test) => h("li", { title: at(tests, test) }, h("code", "", shortName(at(tests, test))));
  const list = h("ul", { class: "tests", tabindex: -1 }, positions.slice(0, NAMED_TESTS).map(item));
  const showAll = () => {
    positions.slice(NAMED_TESTS).forEach((test) => list.append(item(test)));
    list.focus();
    more.remove();
  };
  const more = button("", showAll, `Show all ${grouped(positions.length)}`);
  const title = `${verb} by ${counted(positions.length, "test")}`;
  return positions.length > 0 && section(title, list, positions.length > NAMED_TESTS && more);
}

/**
 * @param {Mutant} mutant
 * @param {Result} result
 */
export function mutantDetail(mutant, { total, tests, commands }) {
  const { id, source, line, edit, method, operator, state, detail, priority } = mutant;
  const place = h("a", { href: sourceAddress(mutant) }, `${source.path}:${line}`);
  const recheck = `mutility run${commands.run} --mutant ${id}`;
  return h(
    "article",
    "detail",
    h("h2", { title: method }, shortName(method), h("span", `badge ${state.group}`, state.name)),
    h("p", "facts", place, h("span", "", operator), h("span", "", state.meaning)),
    diff(source, edit, CONTEXT),
    detail && h("pre", "message", detail),
    testList("Detected", mutant.killedBy, tests),
    testList("Covered", mutant.coveredBy, tests),
    rankSection(mutant, total),
    section(
      "Next",
      command(priority < Infinity ? "Add a test, then" : "Run it alone", recheck),
      command("Look closer", `mutility show ${id}${commands.show}`),
    ),
    keyHints([
      ["j", "next"],
      ["k", "previous"],
      ["/", "search"],
      ["Enter", "in the list opens the source"],
    ]),
  );
}

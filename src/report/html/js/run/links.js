// A few mutants as links, one on each line.

import { address } from "../address.js";
import { inlineDiff } from "../diff.js";
import { h } from "../dom.js";

/** @import { Mutant } from "./result.js" */

/** About how many characters of a change are shown. They wrap if they must. */
const LINK_ROOM = 100;

/**
 * @param {Mutant[]} mutants In order of priority.
 * @param {Record<string, string>} query The filters of the list that the links lead to.
 * @param {(mutant: Mutant, above: Mutant | undefined) => string} caption What stands before each.
 */
export function mutantLinks(mutants, query, caption) {
  const links = mutants.map((mutant, position) =>
    h(
      "a",
      { href: address(["mutants", mutant.id], query) },
      h("span", "caption faint", caption(mutant, mutants[position - 1])),
      h("span", `tinted ${mutant.state.group}`, mutant.state.name),
      inlineDiff(mutant.source, mutant.edit, LINK_ROOM),
      h("span", "operator faint", mutant.operator),
    ),
  );
  return h("div", "unfolded", links);
}

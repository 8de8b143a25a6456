// The result of a run or a ranking, unpacked from the page's data.

import { Source } from "../code.js";
import { at } from "../dom.js";

/** @import { Edit } from "../diff.js" */

/**
 * @typedef {{key: string, name: string, count: number, histogram: number[]}} Group
 *   Mutants that share a colour and a filter, with their counts in equal steps of utility.
 * @typedef {{group: string, name: string, meaning: string}} State
 * @typedef {{raised: [number, string][], lowered: [number, string][], heldBack: string | null}} Why
 * @typedef {{mutants: number, share: number, completeness: number, faults_revealed: number | null}} Prospect
 *
 * @typedef {object} Extra What only a few mutants have.
 * @property {number} [priority]
 * @property {number} [killedBy] A position in `testSets`.
 * @property {Why} [why]
 * @property {string} [detail]
 *
 * @typedef {[id: string, number: number, file: number, edit: Edit, operator: number, method: number,
 *   utility: number, state: number, coveredBy: number, extra: Extra]} Packed
 *
 * @typedef {object} RunData
 * @property {string} project
 * @property {boolean} isRun
 * @property {number} total How many mutants there are, listed or not.
 * @property {string | null} score
 * @property {string[]} notes
 * @property {{file: string, reason: string}[]} skipped
 * @property {{run: string, show: string}} commands What each needs after its name.
 * @property {Group[]} groups
 * @property {State[]} states
 * @property {number | null} threshold The least utility selected, if that cut the list.
 * @property {{curve: Prospect[], cut: Prospect | null, basis: string} | null} outlook
 * @property {{path: string, text: string}[]} files
 * @property {string[]} names Methods and operators.
 * @property {string[]} tests
 * @property {number[][]} testSets
 * @property {Packed[]} mutants Best first.
 */

/** @typedef {ReturnType<typeof unpack>} Result */
/** @typedef {Result["mutants"][number]} Mutant */

/** The groups that call for a test. */
export const TO_KILL = ["survived", "uncovered"];

/** @param {RunData} data */
export function unpack(data) {
  const sources = data.files.map((file) => new Source(file));
  const mutants = data.mutants.map(([id, number, file, edit, operator, method, utility, state, coveredBy, extra]) => ({
    id,
    number,
    source: at(sources, file),
    edit,
    line: edit[0],
    operator: at(data.names, operator),
    method: at(data.names, method),
    utility,
    state: at(data.states, state),
    coveredBy: at(data.testSets, coveredBy),
    killedBy: extra.killedBy === undefined ? [] : at(data.testSets, extra.killedBy),
    priority: extra.priority ?? Infinity,
    why: extra.why,
    detail: extra.detail,
  }));
  return { ...data, sources, mutants };
}

/**
 * The order worth killing mutants in. Those with no priority follow, best first.
 * @param {Mutant} a
 * @param {Mutant} b
 */
export function byPriority(a, b) {
  return a.priority === b.priority ? a.number - b.number : a.priority - b.priority;
}

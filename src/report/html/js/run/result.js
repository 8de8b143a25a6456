// The result of a run or a ranking, unpacked from the page's data.

import { Source } from "../code.js";
import { at } from "../dom.js";
import { JAVA_FORMS, Names, PATH_FORMS } from "../names.js";
import { projectTree } from "./tree.js";

/** @import { Edit } from "../diff.js" */
/** @import { Method } from "./tree.js" */

/**
 * @typedef {{key: string, name: string, count: number, histogram: number[]}} Group
 *   Mutants that share a colour and a filter, with their counts in equal steps of utility.
 * @typedef {{group: string, name: string, meaning: string, since: string | null, history: string | null}} State
 *   `since` is what a diff did to the mutant in a word or two, and `history` the same in a sentence.
 * @typedef {{raised: [number, string][], lowered: [number, string][], heldBack: string | null}} Why
 * @typedef {{mutants: number, share: number, completeness: number, faults_revealed: number | null}} Prospect
 * @typedef {{words: string, evidence: string, test: {name: string, file: string, line: number} | null}} Cause
 * @typedef {{name: string, file: string, lines: string[], kills: string[]}} SuggestedTest
 *
 * @typedef {object} Extra What only a few mutants have.
 * @property {[gap: number, priority: number]} [place] Those of an undetected mutant, from 0.
 * @property {number} [killedBy] A position in `testSets`.
 * @property {Why} [why]
 * @property {string} [detail]
 * @property {Cause} [cause]
 * @property {number} [suggestion] A position in `suggestions`.
 *
 * @typedef {[id: string, number: number, method: number, edit: Edit, operator: number, utility: number,
 *   state: number, coveredBy: number, extra: Extra]} PackedMutant
 * @typedef {[file: number, name: number, line: number, lines: number, risk: number | null, counts: number[]]} PackedMethod
 *
 * @typedef {object} RunData
 * @property {string} project
 * @property {boolean} isRun
 * @property {number} total How many mutants there are, listed or not.
 * @property {string | null} score
 * @property {{new: number, lost: number, gained: number} | null} balance How a diff compares with its base.
 * @property {string[]} notes
 * @property {{file: string, reason: string}[]} skipped
 * @property {{run: string, show: string, accept: string, suggest: string}} commands What each needs after its name.
 * @property {Group[]} groups
 * @property {State[]} states
 * @property {number | null} threshold The least utility selected, if that cut the list.
 * @property {{curve: Prospect[], cut: Prospect | null, basis: string} | null} outlook
 * @property {{path: string, text: string}[]} files
 * @property {string[]} names Methods and operators.
 * @property {string[]} tests
 * @property {number[][]} testSets The nearest test comes first.
 * @property {SuggestedTest[]} suggestions
 * @property {number} openGaps So many of the first gaps call for a test.
 * @property {PackedMethod[]} methods
 * @property {PackedMutant[]} mutants Best first.
 */

/**
 * @typedef {object} Gap
 * @property {number | undefined} number From 1, if it calls for a test.
 * @property {Mutant[]} mutants The first names the gap.
 *
 * @typedef {object} Mutant
 * @property {string} id
 * @property {number} number Its place in the ranking.
 * @property {Source} source
 * @property {Method} method
 * @property {Edit} edit
 * @property {number} line
 * @property {string} operator
 * @property {number} utility
 * @property {State} state
 * @property {number[]} coveredBy
 * @property {number[]} killedBy
 * @property {number} priority Infinite unless it is undetected.
 * @property {Gap} [gap]
 * @property {Why} [why]
 * @property {string} [detail]
 * @property {Cause} [cause]
 * @property {SuggestedTest} [suggestion]
 */

/** @typedef {ReturnType<typeof unpack>} Result */

/** The groups that call for a test. */
export const TO_KILL = ["survived", "uncovered"];

/** @param {Mutant} mutant */
export function isToKill(mutant) {
  return TO_KILL.includes(mutant.state.group);
}

/** @param {RunData} data */
export function unpack(data) {
  const sources = data.files.map((file) => new Source(file));
  const methods = data.methods.map(([file, name, line, lines, risk, counts]) => ({
    source: at(sources, file),
    name: at(data.names, name),
    line,
    lines,
    risk,
    counts: Object.fromEntries(data.groups.map(({ key }, position) => [key, at(counts, position)])),
  }));
  /** @type {Gap[]} */
  const gaps = [];
  /** @param {number} position */
  const gapAt = (position) =>
    (gaps[position] ??= { number: position < data.openGaps ? position + 1 : undefined, mutants: [] });
  /** @type {Mutant[]} */
  const mutants = data.mutants.map(([id, number, method, edit, operator, utility, state, coveredBy, extra]) => ({
    id,
    number,
    source: at(methods, method).source,
    method: at(methods, method),
    edit,
    line: edit[0],
    operator: at(data.names, operator),
    utility,
    state: at(data.states, state),
    coveredBy: at(data.testSets, coveredBy),
    killedBy: extra.killedBy === undefined ? [] : at(data.testSets, extra.killedBy),
    priority: extra.place?.[1] ?? Infinity,
    gap: extra.place && gapAt(extra.place[0]),
    why: extra.why,
    detail: extra.detail,
    cause: extra.cause,
    suggestion: extra.suggestion === undefined ? undefined : at(data.suggestions, extra.suggestion),
  }));
  const undetected = mutants.filter((mutant) => mutant.gap).sort(byPriority);
  undetected.forEach((mutant) => mutant.gap?.mutants.push(mutant));
  undetected.toReversed().forEach((mutant) => (mutant.method.line = mutant.line));

  const [paths, signatures] = [sources.map((source) => source.path), methods.map((method) => method.name)];
  const names = {
    fileNames: new Names(paths, PATH_FORMS),
    methodNames: new Names(signatures, JAVA_FORMS),
    testNames: new Names(data.tests, JAVA_FORMS),
  };
  return { ...data, ...projectTree(methods), ...names, mutants };
}

/**
 * The order worth killing mutants in, gap by gap. Those that are not undetected follow, best first.
 * @param {Mutant} a
 * @param {Mutant} b
 */
export function byPriority(a, b) {
  return a.priority === b.priority ? a.number - b.number : a.priority - b.priority;
}

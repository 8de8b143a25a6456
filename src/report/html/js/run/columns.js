// The figures of a folder or a file, as the columns of the tree and of a folder's table.

import { capitalized, grouped, percent } from "../words.js";

/** @import { Result } from "./result.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} name
 * @property {string} meaning
 * @property {(node: TreeNode) => string} text
 * @property {(node: TreeNode) => number} weight The rows with the most come first.
 */

/** @param {number | null} risk */
export function riskWords(risk) {
  return risk === null ? "–" : `${risk.toFixed(risk < 9.95 ? 1 : 0)}×`;
}

/** @param {TreeNode} node */
function scoreWords({ score }) {
  return score === null ? "–" : percent(score, 1);
}

/**
 * @param {{key: string, name: string}} group
 * @returns {Column}
 */
export function countColumn({ key, name }) {
  return {
    key,
    name: capitalized(name),
    meaning: "A number of mutants. The most come first.",
    text: (node) => grouped(node.count(key)),
    weight: (node) => node.count(key),
  };
}

/**
 * The score and the risk, as far as the result has them.
 * @param {Result} result
 * @returns {Column[]}
 */
export function figureColumns({ isRun, root }) {
  /** @type {Column} */
  const score = {
    key: "score",
    name: "Score",
    meaning: "The share of the judged mutants that tests detect. The lowest comes first.",
    text: scoreWords,
    weight: (node) => -(node.score ?? 2),
  };
  /** @type {Column} */
  const risk = {
    key: "risk",
    name: "Risk",
    meaning: "How likely a method here is to need the next fix, where 1× is average. The highest comes first.",
    text: (node) => riskWords(node.risk),
    weight: (node) => node.risk ?? 0,
  };
  return [...(isRun ? [score] : []), ...(root.risk === null ? [] : [risk])];
}

/**
 * Orders by a column, or else by name with the folders first.
 * @param {Column | undefined} column
 * @returns {(a: TreeNode, b: TreeNode) => number}
 */
export function byColumn(column) {
  return (a, b) =>
    (column ? column.weight(b) - column.weight(a) : b.kind.localeCompare(a.kind)) || (a.path < b.path ? -1 : 1);
}

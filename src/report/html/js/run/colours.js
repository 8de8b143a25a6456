// The colours of the map: the hue is the share of undetected mutants, and the strength is the risk.

import { at, h } from "../dom.js";
import { section } from "../parts.js";
import { TO_KILL } from "./result.js";

/** @import { Result } from "./result.js" */
/** @import { TreeNode } from "./tree.js" */

/** The strengths of colour, each with the share of the code that it and those above it take. */
const RISK_LEVELS = [
  { key: "high", name: "Riskiest fifth", share: 0.2 },
  { key: "middle", name: "Riskier half", share: 0.5 },
  { key: "low", name: "Safer half", share: 1 },
];
/** The hues, each with the share of undetected mutants that it stays under. */
const GAP_LEVELS = [
  { key: "detected", name: "under 10%", share: 0.1 },
  { key: "uncovered", name: "10% to 30%", share: 0.3 },
  { key: "survived", name: "30% or more", share: Infinity },
];
const UNCOUNTED = { key: "invalid", name: "none to count" };
const ONLY_RANKED = { key: "selected", name: "" };

/** @param {TreeNode} node */
export function undetected(node) {
  return node.count(...TO_KILL, "before");
}

/** @param {TreeNode} node Its accepted and minor mutants are left out. */
export function judged(node) {
  return node.count("detected") + undetected(node);
}

/**
 * Gives the classes that colour a tile.
 * @param {Result} result
 * @returns {(node: TreeNode) => string}
 */
export function colouring({ root, isRun }) {
  const methods = root.all("method").sort((a, b) => (b.risk ?? 0) - (a.risk ?? 0));
  const leastRisks = RISK_LEVELS.map(({ share }) => {
    let lines = 0;
    return methods.find((method) => (lines += method.lines) >= share * root.lines)?.risk ?? 0;
  });
  return (node) => {
    const strength = RISK_LEVELS.find((_, level) => node.risk !== null && node.risk >= at(leastRisks, level));
    const hue = isRun ? GAP_LEVELS.find(({ share }) => undetected(node) / judged(node) < share) : ONLY_RANKED;
    return `${(hue ?? UNCOUNTED).key} ${node.risk === null ? "middle" : (strength?.key ?? "low")}`;
  };
}

/** @param {Result} result */
export function mapKey({ root, isRun }) {
  const hues = isRun ? [...GAP_LEVELS, UNCOUNTED] : [ONLY_RANKED];
  const rows = (root.risk === null ? [{ key: "middle", name: "" }] : RISK_LEVELS).map(({ key, name }) => {
    const swatches = hues.map((hue) => h("td", `swatch ${hue.key} ${key}`));
    return h("tr", "", h("th", { scope: "row" }, name), swatches);
  });
  const titles = hues.map(({ name }) => h("th", "", name));
  const head = isRun && [
    h("tr", "", h("td"), h("th", { colspan: hues.length }, "Undetected mutants")),
    h("tr", "", h("td"), titles),
  ];
  const sentences = [
    "The area of a tile is its number of lines with mutants.",
    root.risk === null
      ? "This result was stored without risks, so the map shows only what is undetected."
      : "The stronger its colour, the likelier it is to need the next fix.",
    isRun && "Only mutants with a verdict count, and not the accepted or minor ones.",
  ];
  return section("Key", h("table", "key", head, rows), h("p", "faint", sentences.filter(Boolean).join(" ")));
}

// Larger projects, made from copies of the stored run's files.

import { mutant, rewrite } from "./reports.js";

/**
 * A copy of `Gauge.java`.
 * @typedef {object} Copy
 * @property {string} path
 * @property {number} risk
 * @property {(entry: any) => boolean} [has] Which of the mutants it keeps.
 * @property {boolean} [isTested] Whether all its mutants are killed.
 * @property {string} [preamble] ASCII text that goes before the source.
 */

/**
 * Replaces the files of a stored run.
 * @param {any} stored
 * @param {Copy[]} copies
 */
export function useCopies(stored, copies) {
  const gauge = stored.sources.findIndex((/** @type {string[]} */ [file]) => file === mutant("a - b").file);
  /** @type {any[]} */
  const entries = stored.entries.filter((/** @type {any} */ entry) => entry.file === gauge);
  stored.sources = copies.map(({ path, preamble = "" }) => [path, preamble + stored.sources[gauge][1]]);
  stored.advice = undefined;
  stored.entries = entries.flatMap((entry, row) =>
    copies.flatMap(({ risk, has, isTested, preamble = "" }, file) => {
      const id = (row * copies.length + file).toString(16).padStart(16, "0");
      const span = entry.span.map((/** @type {number} */ offset) => offset + preamble.length);
      const outcome = isTested ? { status: "killed" } : entry.outcome;
      return (has?.(entry) ?? true) ? [{ ...entry, id, file, span, stored: span, risk, outcome, why: undefined }] : [];
    }),
  );
}

export const LONG_NAME = "AbstractTransactionalCustomerAccountRepositoryFactory";
/** How many lines stand before the code of `Long.java`. Each of them wraps several times. */
export const LONG_PREAMBLE = 650;

/** Two packages, with a file name that they share, names that differ late, and a long file. */
export function shop() {
  return rewrite("shop.html", (stored) =>
    useCopies(stored, [
      { path: "src/shop/cart/Util.java", risk: 8 },
      { path: "src/shop/cart/Long.java", risk: 1, preamble: `// ${"words ".repeat(70)}\n`.repeat(LONG_PREAMBLE) },
      { path: "src/shop/pay/Util.java", risk: 4, isTested: true },
      { path: `src/shop/pay/${LONG_NAME}Reader.java`, risk: 0.5, has: (it) => it.outcome.status !== "killed" },
      { path: `src/shop/pay/${LONG_NAME}Writer.java`, risk: 0.2, has: (it) => it.outcome.status !== "no_coverage" },
    ]),
  );
}

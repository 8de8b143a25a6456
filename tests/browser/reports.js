// The reports that `main.rs` made, and more from edited copies of its run.

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * An element of `mutants` in the JSON format.
 * @typedef {object} Mutant
 * @property {string} id
 * @property {string} file
 * @property {number} line
 * @property {string} original
 * @property {string} replacement
 * @property {string} operator
 * @property {string} method
 * @property {string} [minor]
 * @property {string} status
 * @property {number} [priority]
 * @property {number[]} [covered_by]
 */

const { REPORTS, MUTILITY } = process.env;
if (!REPORTS || !MUTILITY) throw new Error("Run these checks with `cargo test --test browser`.");

/** @param {string} name */
export const path = (name) => join(REPORTS, name);
/** @param {string} name */
export const read = (name) => readFileSync(path(name), "utf8");
/** @param {string[]} words */
export const mutility = (...words) => execFileSync(MUTILITY, words, { cwd: REPORTS, encoding: "utf8" });

/** @type {{summary: Record<string, number>, tests: {name: string}[], mutants: Mutant[]}} */
export const run = JSON.parse(read("run.json"));
export const toKill = run.mutants.filter((it) => it.priority).sort((a, b) => Number(a.priority) - Number(b.priority));
/** What the formats for reviewers list: no mere wording or hash value, and each uncovered method once. */
export const toReview = toKill
  .filter((it) => it.minor !== "wording" && it.minor !== "hash_code")
  .filter((it, _, all) => it.status !== "no_coverage" || it === all.find((first) => isAlike(first, it)));

/**
 * @param {Mutant} a
 * @param {Mutant} b
 */
function isAlike(a, b) {
  return a.status === b.status && a.method === b.method;
}

/** @param {string} replacement */
export function mutant(replacement) {
  const found = run.mutants.find((it) => it.replacement === replacement);
  if (!found) throw new Error(`no mutant is \`${replacement}\``);
  return found;
}

/**
 * Writes `name`, whose extension is its format, from an edited copy of the stored run.
 * @param {string} name
 * @param {(stored: any) => void} edit
 * @param {string[]} flags
 */
export function rewrite(name, edit, ...flags) {
  const [state, stored] = [`${name}.state`, JSON.parse(read("app/.mutility/last-run.json"))];
  edit(stored);
  mkdirSync(path(state));
  writeFileSync(path(`${state}/last-run.json`), JSON.stringify(stored));
  const format = `${name.split(".")[1]}`;
  mutility("report", "--state-dir", state, "--top", "all", "--format", format, "--output", name, ...flags);
  return name;
}

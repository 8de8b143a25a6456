// The reports that `main.rs` made, and more from edited copies of its run.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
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
 * @property {string} [gap]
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
export const mutility = (...words) => execFileSync(MUTILITY, words, { cwd: REPORTS, encoding: "utf8", stdio: "pipe" });

/** @type {{summary: Record<string, number>, tests: {name: string}[], mutants: Mutant[]}} */
export const run = JSON.parse(read("run.json"));
export const toKill = run.mutants.filter((it) => it.priority).sort((a, b) => Number(a.priority) - Number(b.priority));
/** How many causes the run had time to find differs from machine to machine. */
const causes = JSON.parse(read("app/.mutility/last-run.json")).advice?.causes ?? {};
/** @param {Mutant} it */
const isUnchecked = (it) => Number(causes[it.id]?.cause === "not_checked");
/** What the lists for people hold: the first mutant of each gap, with those first that only lack an assertion. */
export const toReview = toKill.filter((it) => it.gap === it.id).sort((a, b) => isUnchecked(b) - isUnchecked(a));

/** @param {string} replacement */
export function mutant(replacement) {
  const found = run.mutants.find((it) => it.replacement === replacement);
  if (!found) throw new Error(`no mutant is \`${replacement}\``);
  return found;
}

/**
 * A mutant as a stored run has it.
 * @param {any} stored
 * @param {Mutant} wanted
 */
export function entryOf(stored, wanted) {
  return stored.entries.find((/** @type {{id: string}} */ it) => it.id === wanted.id);
}

/**
 * Has `write` make the file `name`, unless it has done so for another check.
 * @param {string} name
 * @param {() => void} write
 */
export function once(name, write) {
  if (!existsSync(path(name))) write();
  return name;
}

/**
 * Makes a state folder with an edited copy of the stored run, and returns its name.
 * @param {string} name
 * @param {(stored: any) => void} edit
 */
export function storeEdited(name, edit) {
  const [state, stored] = [`${name}.state`, JSON.parse(read("app/.mutility/last-run.json"))];
  edit(stored);
  mkdirSync(path(state), { recursive: true });
  writeFileSync(path(`${state}/last-run.json`), JSON.stringify(stored));
  return state;
}

/**
 * Writes `name`, whose extension is its format, from an edited copy of the stored run.
 * @param {string} name
 * @param {(stored: any) => void} edit
 * @param {string[]} flags
 */
export function rewrite(name, edit, ...flags) {
  const output = ["--top", "all", "--format", `${name.split(".")[1]}`, "--output", name];
  return once(name, () => mutility("report", "--state-dir", storeEdited(name, edit), ...output, ...flags));
}

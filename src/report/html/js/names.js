// Short names for files, methods and tests that can still be told apart.

import { h } from "./dom.js";

/** @param {string} name A class, a method or a test. */
function withoutPackage(name) {
  return name.replace(/^(?:\p{Ll}[^.#(]*\.)+/u, "");
}

/**
 * A class, a method or a test without its package and parameters.
 * @param {string} name
 */
export function shortName(name) {
  return withoutPackage(name.replace(/\(.*/s, ""));
}

/** @param {string} path */
export function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** @typedef {((name: string) => string)[]} Forms Ways to shorten a name, the shortest first. */

/** @type {Forms} */
export const JAVA_FORMS = [shortName, withoutPackage, (name) => name.replace(/\(.*/s, "")];
/** @type {Forms} */
export const PATH_FORMS = [
  baseName,
  (path) => path.split("/").slice(-2).join("/"),
  (path) => path.replace(/\/.*\//s, "/…/"),
  (path) => path.replace(/\/.*(?=\/.*\/)/s, "/…"),
];

/**
 * How much of `name` is the start of `other` too, in whole words.
 * @param {string} name
 * @param {string} other
 */
function sharedStart(name, other = "") {
  let length = 0;
  while (length < name.length && name[length] === other[length]) length++;
  while (length > 0 && !/^(?:[^]\p{Lu}|[/.#_$(,][^])/u.test(name.slice(length - 1, length + 1))) length--;
  return length;
}

/**
 * A name on one line. If room is short, it loses the end of its first `spare` characters before anything else.
 * @param {string} text
 * @param {number} spare
 * @param {string} title The name in full.
 * @param {string} suffix Never cut off.
 */
export function clipped(text, spare, title, suffix = "") {
  const start = spare > 3 ? text.slice(0, spare) : "";
  const parts = [start && h("span", "spare", start), h("span", "", text.slice(start.length))];
  return h("span", { class: "name", title }, parts, suffix && h("span", "suffix", suffix));
}

/** The names of one kind on a page. Each is shown in the shortest form that no other has. */
export class Names {
  /** @type {Map<string, string>} */
  #short = new Map();
  /** @type {Map<string, number>} */
  #shared = new Map();

  /**
   * @param {Iterable<string>} names
   * @param {Forms} forms
   */
  constructor(names, forms) {
    for (const alike of Map.groupBy(new Set(names), (name) => forms[0]?.(name)).values()) {
      const form = forms.find((shorten) => new Set(alike.map((name) => shorten(name))).size === alike.length);
      alike.forEach((name) => this.#short.set(name, form ? form(name) : name));
    }
    [...this.#short.values()].sort().forEach((text, position, sorted) => {
      this.#shared.set(
        text,
        Math.max(sharedStart(text, sorted[position - 1]), sharedStart(text, sorted[position + 1])),
      );
    });
  }

  /** @param {string} name */
  text(name) {
    return this.#short.get(name) ?? name;
  }

  /**
   * The name on one line. If room is short, it first loses the start that it shares with other names.
   * @param {string} name
   * @param {string} suffix Never cut off.
   */
  label(name, suffix = "") {
    const text = this.text(name);
    return clipped(text, this.#shared.get(text) ?? 0, name, suffix);
  }
}

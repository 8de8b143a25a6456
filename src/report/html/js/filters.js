// The controls above a list. Each stands for one filter in the address.

import { button, h } from "./dom.js";
import { warn } from "./shell.js";

/** @import { Address, Gesture } from "./address.js" */

/** @typedef {(changes: Record<string, string>, gesture?: Gesture) => void} Refine Puts filters into the address. */

/**
 * @template T
 * @typedef {object} Filter
 * @property {HTMLElement} element
 * @property {(query: Address["query"]) => T} read Sets the control to what the address says, and returns that.
 */

/**
 * @param {string} label
 * @param {Refine} refine
 */
export function searchBox(label, refine) {
  const element = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: false });
  element.addEventListener("input", () => refine({ search: element.value }, "typing"));
  /** @param {Address["query"]} query */
  const read = ({ search = "" }) => {
    if (element.value !== search) element.value = search;
    return search;
  };
  return { element, read };
}

/**
 * The position among `choices` of a filter's value. Without a value, or with an unknown one, it is the first.
 * @param {{key: string}[]} choices
 * @param {string} filter
 * @param {string | undefined} value
 */
export function positionOf(choices, filter, value) {
  const position = value ? choices.findIndex((choice) => choice.key === value) : 0;
  if (position < 0) warn(`This page does not know “${filter}=${value}”, and has ignored that part of the address.`);
  return Math.max(0, position);
}

/**
 * @template {{key: string, name: string}} Choice
 * @param {string} label
 * @param {string} filter Its name in the address.
 * @param {[Choice, ...Choice[]]} choices The first is the default.
 * @param {Refine} refine
 * @returns {Filter<Choice>}
 */
export function menu(label, filter, choices, refine) {
  const options = choices.map((choice) => h("option", "", choice.name));
  const element = h("select", { "aria-label": label, hidden: choices.length < 2 || undefined }, options);
  element.addEventListener("change", () => refine({ [filter]: choices[element.selectedIndex]?.key ?? "" }));
  return {
    element,
    read(query) {
      element.selectedIndex = positionOf(choices, filter, query[filter]);
      return choices[element.selectedIndex] ?? choices[0];
    },
  };
}

/**
 * A switch for each status.
 * @param {{key: string, name: string}[]} statuses Each key is a class that sets a colour.
 * @param {string[]} usual The keys that are on unless the address names others.
 * @param {Refine} refine
 * @returns {Filter<string[]>}
 */
export function statusChips(statuses, usual, refine) {
  let on = usual;
  const chips = statuses.map(({ key, name }) => {
    const toggle = () => {
      const keys = on.includes(key) ? on.filter((other) => other !== key) : [...on, key];
      refine({ status: keys.join(" ") || "none" });
    };
    return { key, chip: button(`chip ${key}`, toggle, h("i", "dot"), name) };
  });
  const buttons = chips.map(({ chip }) => chip);
  return {
    element: h("div", { class: "row", role: "group", "aria-label": "Statuses" }, buttons),
    read({ status }) {
      const asked = status === "none" ? [] : status ? status.split(" ") : usual;
      on = asked.filter((key) => statuses[positionOf(statuses, "status", key)]?.key === key);
      chips.forEach(({ key, chip }) => (chip.ariaPressed = String(on.includes(key))));
      return on;
    },
  };
}

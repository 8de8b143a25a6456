// Small parts that several views use.

import { button, fill, h, shortcuts } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * A list beside what is chosen in it. `/` goes to the search box, and `j` and `k` move through the list.
 * @param {{element: HTMLElement, move: (rows: number) => void}} list
 * @param {HTMLInputElement} search
 * @param {Child[]} controls What else goes above the list.
 * @param {HTMLElement} content
 */
export function split(list, search, controls, content) {
  const view = h("div", "split", h("div", "side", h("div", "controls", search, controls), list.element), content);
  shortcuts(view, { "/": () => search.select(), j: () => list.move(1), k: () => list.move(-1) });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "ArrowDown") return;
    event.preventDefault();
    list.element.focus();
  });
  return view;
}

/**
 * The scrolling part of a view.
 * @param {string} label
 */
export function pane(label) {
  return h("section", { class: "pane", tabindex: 0, "aria-label": label });
}

/**
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function section(title, ...children) {
  return h("section", "part", h("h3", "", title), ...children);
}

/**
 * Short facts on one line.
 * @param {Child[]} items
 */
export function facts(...items) {
  const spans = items.filter(Boolean).map((item) => h("span", "", item));
  return h("p", "facts", spans);
}

/**
 * A large number over what it counts.
 * @param {string} value
 * @param {string} label
 */
export function figure(value, label) {
  return h("div", "figure", h("strong", "", value), h("span", "", label));
}

/**
 * @param {string} title
 * @param {string} advice
 */
export function nothing(title, advice) {
  return h("div", "nothing", h("h2", "", title), h("p", "", advice));
}

/**
 * A bar of coloured parts.
 * @param {{key: string, count: number}[]} parts Each key is a class that sets a colour.
 */
export function bar(parts) {
  const present = parts.filter((part) => part.count > 0);
  const spans = present.map((part) => h("span", { class: part.key, style: `flex-grow: ${part.count}` }));
  return h("div", { class: "bar", "aria-hidden": true }, spans);
}

/**
 * A button that copies the text of `code`.
 * @param {string} purpose
 * @param {HTMLElement} code
 */
export function copyButton(purpose, code) {
  const copy = async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      fill(control, "Copied");
    } catch {
      // Pages served without TLS have no clipboard.
      fill(control, "Selected");
    }
  };
  const control = button({ "aria-label": `Copy: ${purpose}` }, copy, "Copy");
  return control;
}

/**
 * A command to type, with a button that copies it.
 * @param {string} purpose
 * @param {string} text
 */
export function command(purpose, text) {
  const code = h("code", "", text);
  return h("div", "command", h("span", "faint", purpose), code, copyButton(purpose, code));
}

/**
 * A sentence with code between backticks.
 * @param {string} sentence
 */
export function withCode(sentence) {
  return sentence.split("`").map((part, position) => (position % 2 ? h("code", "", part) : part));
}

/**
 * Keys, each with what it does.
 * @param {[string, string][]} keys
 */
export function keyHints(keys) {
  return h(
    "p",
    "keys",
    keys.map(([key, effect]) => h("span", "", h("kbd", "", key), ` ${effect}`)),
  );
}

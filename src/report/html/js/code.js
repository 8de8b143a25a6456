// Source files, and their lines on the page.

import { button, h } from "./dom.js";
import { LINE_END, highlight } from "./java.js";
import { counted } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Piece } from "./java.js" */

/** Lines are laid out in blocks of this many, and only the blocks in sight. */
const BLOCK = 100;

/** A source file. Most are never looked at, so it is split and coloured on first use. */
export class Source {
  /** @type {string[] | undefined} */
  #lines;
  /** @type {Piece[][] | undefined} */
  #pieces;
  #text;

  /** @param {{path: string, text: string}} file */
  constructor({ path, text }) {
    this.path = path;
    this.#text = text.replace(/(\r\n|\r|\n)$/, "");
  }

  get lines() {
    return (this.#lines ??= this.#text.split(LINE_END));
  }

  /** @param {number} line From 1. */
  pieces(line) {
    return (this.#pieces ??= highlight(this.#text))[line - 1] ?? [];
  }
}

/** @param {Piece[]} pieces */
export function coloured(pieces) {
  return pieces.map(({ text, kind }) => (kind ? h("span", kind, text) : text));
}

/**
 * @param {string} kind Its classes.
 * @param {Child} number
 * @param {Child} margin What stands between the number and the code.
 * @param {(Child | Child[])[]} code
 */
export function codeLine(kind, number, margin, ...code) {
  return h("div", `line ${kind}`, h("span", "number", number), h("span", "margin", margin), h("code", "", ...code));
}

/**
 * A button that stands for some lines until it is pressed. A single line is shown at once.
 * @param {number} count
 * @param {() => HTMLElement[]} draw
 */
export function folded(count, draw) {
  const control = button("folded", () => control.replaceWith(h("div", "", draw())), `Show ${counted(count, "line")}`);
  return count > 1 ? [control] : draw();
}

/** @param {HTMLElement[]} lines */
export function listing(lines) {
  const blocks = [];
  for (let first = 0; first < lines.length; first += BLOCK) {
    const block = lines.slice(first, first + BLOCK);
    blocks.push(h("div", { class: "block", style: `--lines: ${block.length}` }, block));
  }
  return h("div", "code listing", blocks);
}

/**
 * Scrolls `pane`, and nothing around it, to `line`.
 * @param {HTMLElement} pane
 * @param {HTMLElement | undefined} line
 * @param {number} depth How far down the pane the line ends up, from 0 to 1.
 */
export function reveal(pane, line, depth = 0.3) {
  // A block that is out of sight has a guessed height, which wrapped lines make wrong. Laying out those around the
  // line first keeps them from moving it when they come into sight.
  const blocks = [...pane.querySelectorAll(".block")];
  const position = blocks.findIndex((block) => block.contains(line ?? null));
  blocks.slice(Math.max(0, position - 2), position + 3).forEach((block) => block.classList.add("laid-out"));
  const offset = line ? line.getBoundingClientRect().top - pane.getBoundingClientRect().top : -Infinity;
  pane.scrollTop = Math.max(0, pane.scrollTop + offset - depth * pane.clientHeight);
}

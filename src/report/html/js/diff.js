// A mutant as a person reads it: the lines before and after, with the changed part marked.

import { codeLine, coloured, folded } from "./code.js";
import { h } from "./dom.js";
import { highlight, slice } from "./java.js";

/** @import { Source } from "./code.js" */
/** @import { Piece } from "./java.js" */

/**
 * The least text that a mutant changes, and what replaces it. Lines and columns count from 1; the end is exclusive.
 * @typedef {[line: number, column: number, endLine: number, endColumn: number, replacement: string]} Edit
 */

/** A longer side of a diff has its middle folded away, so that both sides are in sight. */
const SIDE_LINES = 10;

/**
 * The text of an edit and of the rest of its lines.
 * @param {Source} source
 * @param {Edit} edit
 */
export function editParts(source, [line, column, endLine, endColumn, added]) {
  const lines = source.lines.slice(line - 1, endLine);
  const [lead, trail] = [(lines[0] ?? "").slice(0, column - 1), (lines.at(-1) ?? "").slice(endColumn - 1)];
  const whole = lines.join("\n");
  return { lead, removed: whole.slice(lead.length, whole.length - trail.length), added, trail };
}

/**
 * The change on one line, with a little of the code around it.
 * @param {Source} source
 * @param {Edit} edit
 * @param {number} room About how many characters fit.
 */
export function inlineDiff(source, edit, room) {
  const { lead, removed, added, trail } = editParts(source, edit);
  /** @type {(text: string, most: number) => string} */
  const brief = (text, most) => {
    const words = text.slice(0, 10 * room).replace(/\s+/g, " ");
    return words.length > most ? `${words.slice(0, most - 1)}…` : words;
  };
  // The change gets the room first, and the code before it most of what is left. The marks take some too.
  const free = Math.max(8, room - 4);
  const old = brief(removed, Math.max(Math.floor(free / 2), free - added.length));
  const now = brief(added, free - old.length);
  const [start, left] = [lead.trimStart(), free - old.length - now.length - Math.min(trail.length, 6)];
  const before = start.length <= left ? start : start && `…${start.slice(start.length - Math.max(0, left - 1))}`;
  const change = [
    old && h("del", now ? "" : "gone", old),
    old && now && h("span", "arrow", "→"),
    now && h("ins", "", now),
  ];
  return h("code", "inline", before, change, brief(trail, room));
}

/**
 * @param {Source} source
 * @param {Edit} edit
 * @param {number} context How many unchanged lines stand on each side.
 */
export function diff(source, edit, context) {
  const [line, column, endLine, endColumn, replacement] = edit;
  const [first, last] = [Math.max(1, line - context), Math.min(source.lines.length, endLine + context)];
  const indents = source.lines.slice(first - 1, last).map((text) => text.search(/\S/));
  const indent = indents.reduce((least, found) => (found < 0 ? least : Math.min(least, found)), column - 1);
  const [lead, trail] = [slice(source.pieces(line), indent, column - 1), slice(source.pieces(endLine), endColumn - 1)];

  /** @type {(from: number, to: number) => number[]} */
  const numbers = (from, to) => Array.from({ length: to - from + 1 }, (_, offset) => from + offset);
  /** @param {number} number */
  const unchanged = (number) => codeLine("", number, "", coloured(slice(source.pieces(number), indent)));
  /** @type {(tag: "del" | "ins", lines: Piece[][]) => HTMLElement[]} */
  const side = (tag, lines) =>
    lines.map((pieces, offset) => {
      const cut = offset > 0 && !slice(pieces, 0, indent).some((piece) => piece.text.trim()) ? indent : 0;
      const changed = pieces.length > 0 && h(tag, "", coloured(slice(pieces, cut)));
      const code = [offset === 0 && coloured(lead), changed, offset === lines.length - 1 && coloured(trail)];
      return tag === "del" ? codeLine("removed", line + offset, "−", ...code) : codeLine("added", "", "+", ...code);
    });

  /** @type {typeof side} */
  const shortSide = (tag, lines) => {
    const all = side(tag, lines);
    const middle = all.length > SIDE_LINES ? all.splice(SIDE_LINES / 2, all.length - SIDE_LINES + 2) : [];
    return all.toSpliced(SIDE_LINES / 2, 0, ...folded(middle.length, () => middle));
  };

  const removed = numbers(line, endLine).map((number) => {
    return slice(
      source.pieces(number),
      number === line ? column - 1 : 0,
      number === endLine ? endColumn - 1 : Infinity,
    );
  });
  const isGone = !replacement.trim() && ![...lead, ...trail].some((piece) => piece.text.trim());
  const added = isGone
    ? codeLine("added", "", "+", h("em", "faint", "removed"))
    : shortSide("ins", highlight(replacement));
  const [above, below] = [numbers(first, line - 1).map(unchanged), numbers(endLine + 1, last).map(unchanged)];
  return h("div", "code diff", above, shortSide("del", removed), added, below);
}

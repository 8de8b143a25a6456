// The lines of one file, with each line's mutants in place.

import { codeLine, coloured, folded, listing } from "../code.js";
import { button, h } from "../dom.js";
import { slice } from "../java.js";
import { counted } from "../words.js";
import { mutantLinks } from "./links.js";
import { isToKill } from "./result.js";

/** @import { Source } from "../code.js" */
/** @import { Mutant } from "./result.js" */

/** The most dots in a line's margin. */
const DOTS = 4;
/** The lines that stay on each side of a mutant when the rest is folded away. */
const KEPT_LINES = 2;

/**
 * A line's code, with the text that a mutant changes underlined.
 * @param {Mutant} mutant
 */
function underlined({ source, line, edit: [, column, endLine, endColumn], state }) {
  const [pieces, end] = [source.pieces(line), endLine === line ? endColumn - 1 : Infinity];
  const changed = h("mark", state.group, coloured(slice(pieces, column - 1, end)));
  return [...coloured(slice(pieces, 0, column - 1)), changed, ...coloured(slice(pieces, end))];
}

export class FileLines {
  /** @type {Map<number, HTMLElement>} Those that have been drawn. */
  #lines = new Map();
  #source;
  #mutants;
  #onClick;

  /**
   * @param {Source} source
   * @param {Mutant[]} mutants Those to show, in order of priority.
   * @param {(line: number) => void} onClick
   */
  constructor(source, mutants, onClick) {
    this.#source = source;
    this.#mutants = Map.groupBy(mutants, (mutant) => mutant.line);
    this.#onClick = onClick;
    /** The lines with a mutant to kill, from the top. */
    this.stops = [...new Set(mutants.filter(isToKill).map((mutant) => mutant.line))].sort((a, b) => a - b);
  }

  whole() {
    return listing(this.#source.lines.map((_, offset) => this.#draw(offset + 1)));
  }

  /**
   * Only the lines around the mutants, which are unfolded.
   * @param {number} also Another line to keep, or 0.
   */
  excerpts(also) {
    const kept = [...this.#mutants.keys(), ...(also ? [also] : [])].sort((a, b) => a - b);
    const end = this.#source.lines.length + 1;
    /** @type {(from: number, to: number) => HTMLElement[]} */
    const range = (from, to) => Array.from({ length: to - from }, (_, offset) => this.#draw(from + offset));
    let next = 1;
    const parts = [...kept, Infinity].flatMap((line) => {
      const [hidden, from] = [next, Math.min(end, Math.max(next, line - KEPT_LINES))];
      next = Math.min(end, line + KEPT_LINES + 1);
      return [...folded(from - hidden, () => range(hidden, from)), ...range(from, next)];
    });
    const element = listing(parts);
    kept.forEach((line) => this.unfold(line));
    return element;
  }

  /** @param {number} number */
  line(number) {
    return this.#lines.get(number);
  }

  /** @param {number} number */
  mark(number) {
    this.#lines.forEach((line, other) => line.classList.toggle("chosen", other === number));
  }

  /**
   * Lists a line's mutants below it, or hides them again.
   * @param {number} number
   */
  unfold(number, open = true) {
    const line = this.line(number);
    const control = line?.querySelector("button");
    if (!line || !control || control.ariaExpanded === String(open)) return;
    control.ariaExpanded = String(open);
    if (!open) return void line.nextElementSibling?.remove();
    const links = mutantLinks(this.#mutants.get(number) ?? [], {}, ({ gap }, above) =>
      gap?.number && gap !== above?.gap ? `Gap ${gap.number}` : "",
    );
    // Back then returns to this line.
    links.addEventListener("click", () => this.#onClick(number));
    line.after(links);
  }

  /** @param {number} number */
  #draw(number) {
    const mutants = this.#mutants.get(number) ?? [];
    const [first, control] = [mutants.find(isToKill), mutants.length > 0 && this.#dots(number, mutants)];
    const line = first
      ? codeLine(`to-kill ${first.state.group}`, number, control, underlined(first))
      : codeLine("", number, control, coloured(this.#source.pieces(number)));
    line.firstChild?.addEventListener("click", () => this.#onClick(number));
    this.#lines.set(number, line);
    return line;
  }

  /**
   * @param {number} number
   * @param {Mutant[]} mutants
   */
  #dots(number, mutants) {
    const label = `Line ${number}: ${counted(mutants.length, "mutant")}, ${mutants.filter(isToKill).length} to kill`;
    const dots = mutants.slice(0, DOTS).map((mutant) => h("i", `dot ${mutant.state.group}`));
    const toggle = () => {
      this.unfold(number, control.ariaExpanded === "false");
      this.#onClick(number);
    };
    const attributes = { class: "dots", "aria-label": label, title: label, "aria-expanded": false };
    const control = button(attributes, toggle, dots, mutants.length > DOTS && `+${mutants.length - DOTS}`);
    return control;
  }
}

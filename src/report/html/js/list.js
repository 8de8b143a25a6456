// A list to choose from, by mouse or keyboard. Only the rows in sight exist, so its length costs nothing.

import { at, fill, h } from "./dom.js";

/** Rows drawn beyond each edge. */
const SPARE_ROWS = 6;
/** Browsers draw no element much taller, in pixels. A longer list scrolls faster instead. */
const TALLEST = 8e6;

/** @template T */
export class List {
  /** @type {readonly T[]} */
  items = [];
  #chosen = -1;
  #canvas = h("div", { class: "canvas", role: "presentation" });
  #options;

  /**
   * @param {object} options
   * @param {string} options.label Its name, which is also the stem of its rows' ids.
   * @param {number} options.rowHeight In pixels.
   * @param {(item: T, width: number) => import("./dom.js").Child[]} options.render
   * @param {(item: T) => {level: number, expanded?: boolean}} [options.inTree] Makes the list a tree.
   * @param {(item: T, gesture: "click" | "keys") => void} options.onChoice It is up to this to call `set`.
   * @param {(item: T) => void} [options.onEnter]
   */
  constructor(options) {
    this.#options = options;
    const role = options.inTree ? "tree" : "listbox";
    this.element = h("div", { class: "list", role, tabindex: 0, "aria-label": options.label }, this.#canvas);
    this.element.addEventListener("scroll", () => this.#draw());
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.element.addEventListener("click", (event) => {
      const row = event.target instanceof Element && event.target.closest(".item");
      if (row) options.onChoice(at(this.items, Number(row.getAttribute("data-position"))), "click");
    });
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  get chosen() {
    return this.items[this.#chosen];
  }

  /**
   * Lists `items`, and scrolls to `chosen` if it is among them.
   * @param {readonly T[]} items
   * @param {T | undefined} chosen
   */
  set(items, chosen) {
    const { rowHeight } = this.#options;
    this.items = items;
    this.#chosen = chosen === undefined ? -1 : items.indexOf(chosen);
    this.#canvas.style.height = `${Math.min(items.length * rowHeight, TALLEST)}px`;
    const [top, speed] = [Math.max(0, this.#chosen) * rowHeight, this.#speed()];
    const [least, most] = [(top + rowHeight - this.element.clientHeight) / speed, top / speed];
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, least), most);
    this.#draw();
  }

  /** @param {number} rows A move beyond either end stops at that end. */
  move(rows) {
    const item = this.items[Math.max(0, Math.min(this.#chosen + rows, this.items.length - 1))];
    if (item !== undefined) this.#options.onChoice(item, "keys");
  }

  /** How many pixels of rows pass for each pixel scrolled. */
  #speed() {
    const [whole, sight] = [this.items.length * this.#options.rowHeight, this.element.clientHeight];
    return whole > TALLEST ? (whole - sight) / (TALLEST - sight) : 1;
  }

  #draw() {
    const { label, rowHeight, render, inTree } = this.#options;
    const { scrollTop, clientWidth, clientHeight } = this.element;
    const passed = scrollTop * this.#speed();
    const first = Math.max(0, Math.floor(passed / rowHeight) - SPARE_ROWS);
    const last = Math.min(this.items.length, Math.ceil((passed + clientHeight) / rowHeight) + SPARE_ROWS);
    const rows = [];
    for (let position = first; position < last; position++) {
      const item = at(this.items, position);
      const { level, expanded } = inTree?.(item) ?? {};
      const place = inTree
        ? { role: "treeitem", "aria-level": level, "aria-expanded": expanded }
        : { role: "option", "aria-posinset": position + 1, "aria-setsize": this.items.length };
      const attributes = {
        ...place,
        id: `${label}-${position}`,
        class: "item",
        "data-position": position,
        "aria-selected": position === this.#chosen,
        style: `top: ${position * rowHeight - passed + scrollTop}px; height: ${rowHeight}px`,
      };
      rows.push(h("div", attributes, render(item, clientWidth)));
    }
    fill(this.#canvas, rows);
    const active = rows[this.#chosen - first];
    if (active) this.element.setAttribute("aria-activedescendant", active.id);
    else this.element.removeAttribute("aria-activedescendant");
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const page = Math.max(1, Math.floor(this.element.clientHeight / this.#options.rowHeight));
    /** @type {Record<string, number>} */
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, Home: -Infinity, End: Infinity };
    const step = steps[event.key];
    if (step) this.move(step);
    else if (event.key === "Enter" && this.chosen !== undefined) this.#options.onEnter?.(this.chosen);
    else return;
    event.preventDefault();
  }
}

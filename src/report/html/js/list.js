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
   * @param {(item: T) => import("./dom.js").Child[]} options.render
   * @param {(item: T | undefined) => void} options.onChoice
   * @param {(item: T) => void} [options.onEnter]
   */
  constructor(options) {
    this.#options = options;
    const attributes = { class: "list", role: "listbox", tabindex: 0, "aria-label": options.label };
    this.element = h("div", attributes, this.#canvas);
    this.element.addEventListener("scroll", () => this.#draw());
    this.element.addEventListener("keydown", (event) => this.#press(event));
    this.element.addEventListener("click", (event) => {
      const row = event.target instanceof Element && event.target.closest("[role=option]");
      if (row) this.choose(Number(row.ariaPosInSet) - 1);
    });
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  get chosen() {
    return this.items[this.#chosen];
  }

  /**
   * Lists other items, and chooses `wanted` if it is among them, or else the first.
   * @param {readonly T[]} items
   * @param {T} [wanted]
   */
  set(items, wanted) {
    this.items = items;
    this.#canvas.style.height = `${Math.min(items.length * this.#options.rowHeight, TALLEST)}px`;
    this.choose(wanted === undefined ? 0 : items.indexOf(wanted));
  }

  /** @param {number} position One beyond either end counts as that end. */
  choose(position) {
    this.#chosen = Math.max(0, Math.min(position, this.items.length - 1));
    const { rowHeight } = this.#options;
    const [top, speed] = [this.#chosen * rowHeight, this.#speed()];
    const [least, most] = [(top + rowHeight - this.element.clientHeight) / speed, top / speed];
    this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, least), most);
    this.#draw();
    this.#options.onChoice(this.chosen);
  }

  /** @param {number} rows */
  move(rows) {
    this.choose(this.#chosen + rows);
  }

  /** How many pixels of rows pass for each pixel scrolled. */
  #speed() {
    const [whole, sight] = [this.items.length * this.#options.rowHeight, this.element.clientHeight];
    return whole > TALLEST ? (whole - sight) / (TALLEST - sight) : 1;
  }

  #draw() {
    const { label, rowHeight, render } = this.#options;
    const { scrollTop, clientHeight } = this.element;
    const passed = scrollTop * this.#speed();
    const first = Math.max(0, Math.floor(passed / rowHeight) - SPARE_ROWS);
    const last = Math.min(this.items.length, Math.ceil((passed + clientHeight) / rowHeight) + SPARE_ROWS);
    const rows = [];
    for (let position = first; position < last; position++) {
      const attributes = {
        id: `${label}-${position}`,
        role: "option",
        "aria-selected": position === this.#chosen,
        "aria-posinset": position + 1,
        "aria-setsize": this.items.length,
        style: `top: ${position * rowHeight - passed + scrollTop}px; height: ${rowHeight}px`,
      };
      rows.push(h("div", attributes, render(at(this.items, position))));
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

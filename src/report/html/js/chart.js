// The frame of a plot: axes, grid and scales.

import { h, svg } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * An axis, which starts at zero.
 * @typedef {object} Axis
 * @property {string} label
 * @property {number} top Its largest value.
 * @property {number} step The distance between its ticks.
 * @property {(value: number) => string} format
 */

const MARGINS = { left: 58, right: 20, above: 14, below: 44 };

/**
 * An axis of counts that reaches at least `most`, with a few round ticks.
 * @param {string} label
 * @param {number} most
 * @returns {Axis}
 */
export function countAxis(label, most) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 5)));
  const step = power * ([1, 2, 5].find((times) => 5 * times * power >= most) ?? 10);
  const { format } = new Intl.NumberFormat("en", { notation: "compact" });
  return { label, top: step * Math.max(1, Math.ceil(most / step)), step, format };
}

/**
 * @param {string} label
 * @returns {Axis}
 */
export function shareAxis(label) {
  return { label, top: 1, step: 0.2, format: (share) => `${Math.round(100 * share)}%` };
}

/** @param {Axis} axis */
function ticks({ top, step }) {
  return Array.from({ length: Math.round(top / step) + 1 }, (_, count) => count * step);
}

/**
 * An empty plot, and the scales to draw in it with.
 * @param {string} description What it shows, for those who cannot see it.
 * @param {Axis} across
 * @param {Axis} up
 * @param {number} width About how many pixels wide it will be, which sets the size of its text.
 */
export function plot(description, across, up, width = 560) {
  const { left, right, above, below } = MARGINS;
  const height = 0.6 * width;
  /** @param {number} value */
  const x = (value) => left + ((width - left - right) * value) / across.top;
  /** @param {number} value */
  const y = (value) => height - below - ((height - below - above) * value) / up.top;
  const element = svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": description },
    ticks(up).map((tick) => svg("line", { class: "grid", x1: x(0), x2: x(across.top), y1: y(tick), y2: y(tick) })),
    ticks(up).map((tick) => svg("text", { class: "end", x: left - 8, y: y(tick) + 4 }, up.format(tick))),
    ticks(across).map((tick) => svg("text", { x: x(tick), y: y(0) + 18 }, across.format(tick))),
    svg("text", { x: x(across.top / 2), y: height - 5 }, across.label),
    svg("text", { transform: `translate(12 ${y(up.top / 2)}) rotate(-90)` }, up.label),
  );
  /**
   * A dashed line across the plot, with a label on the side that has room.
   * @param {number} value
   * @param {string} label
   * @param {number} share How far up the label stands, from 0 to 1.
   */
  const rule = (value, label, share) => {
    const [side, gap] = value > across.top / 2 ? ["end", -7] : ["start", 7];
    element.append(
      svg("line", { class: "rule", x1: x(value), x2: x(value), y1: y(0), y2: y(up.top) }),
      svg("text", { class: `label ${side}`, x: x(value) + gap, y: y(share * up.top) }, label),
    );
  };
  return { element, x, y, rule };
}

/** @param {{key: string, name: string}[]} entries Each key is a class that sets a colour. */
export function legend(entries) {
  return h(
    "p",
    "legend",
    entries.map(({ key, name }) => h("span", key, h("i", "dot"), name)),
  );
}

/**
 * @param {string} title
 * @param {string} caption
 * @param {(Child | Child[])[]} children
 */
export function card(title, caption, ...children) {
  return h("section", "card", h("h2", "", title), h("p", "faint", caption), ...children);
}

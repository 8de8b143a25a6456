// What a budget buys, and how utility is spread over the mutants.

import { go } from "../address.js";
import { card, countAxis, legend, plot, shareAxis } from "../chart.js";
import { at, fill, h, svg } from "../dom.js";
import { command, pane } from "../parts.js";
import { warn } from "../shell.js";
import { counted, grouped, percent } from "../words.js";

/** @import { Prospect, Result } from "./result.js" */

/** @param {Prospect} prospect */
function prospectWords({ mutants, completeness, faults_revealed: faults }) {
  const revealed = faults === null ? "" : `, ${percent(faults)} of faults revealed`;
  return `${counted(mutants, "mutant")}: ${percent(completeness)} complete${revealed}`;
}

/**
 * @param {NonNullable<Result["outlook"]>} outlook
 * @param {Result["commands"]} commands
 */
function completenessCard({ curve, cut, basis }, commands) {
  const description = `Expected completeness against budget${cut ? `. Selected: ${prospectWords(cut)}` : ""}`;
  const { element, x, y, rule } = plot(
    description,
    shareAxis("Budget: share of the mutants, best first"),
    shareAxis("Expected"),
  );
  /** @param {(prospect: Prospect) => number} value */
  const points = (value) => curve.map((prospect) => `${x(prospect.share)},${y(value(prospect))}`).join(" ");
  const completeness = points((prospect) => prospect.completeness);
  const hasFaults = curve.every((prospect) => prospect.faults_revealed !== null);
  element.append(svg("polygon", { class: "area selected", points: `${x(0)},${y(0)} ${completeness} ${x(1)},${y(0)}` }));
  if (hasFaults)
    element.append(svg("polyline", { class: "curve second", points: points((it) => it.faults_revealed ?? 0) }));
  element.append(svg("polyline", { class: "curve selected", points: completeness }));
  if (cut) rule(cut.share, `${percent(cut.share)} selected: ${percent(cut.completeness)} complete`, 0.05);

  const cursor = element.appendChild(svg("circle", { class: "point selected", r: 5 }));
  const last = curve.length - 1;
  const start = Math.max(1, Math.round(last * (cut && cut.share < 1 ? cut.share : 0.1)));
  const slider = h("input", { type: "range", min: 1, max: last, "aria-label": "Budget" });
  const [readout, advice] = [h("output"), h("div")];
  /** @param {string | undefined} asked A percentage. */
  const update = (asked) => {
    const step = asked ? Math.round((last * Number(asked)) / 100) : start;
    const isKnown = step >= 1 && step <= last;
    if (!isKnown) warn(`The budget “${asked}” is not a percentage from 1 to 100.`);
    slider.valueAsNumber = isKnown ? step : start;
    const [prospect, budget] = [at(curve, slider.valueAsNumber), percent(slider.valueAsNumber / last)];
    cursor.setAttribute("cx", String(x(prospect.share)));
    cursor.setAttribute("cy", String(y(prospect.completeness)));
    fill(readout, prospectWords(prospect));
    fill(advice, command("Run that", `mutility run${commands.run} --budget ${budget}`));
  };
  const move = () => go(["budget", Math.round((100 * slider.valueAsNumber) / last)], {}, "keys");
  slider.addEventListener("input", move);

  const caption =
    "The share of the hardest mutants that die if every selected mutant gets a test that kills it. " +
    `It is simulated on ${basis}, and is not your tests’ score.` +
    (hasFaults ? " The faults are those that the model was trained on; expect fewer of yours to be revealed." : "");
  const faults = hasFaults ? [{ key: "second", name: "training faults revealed" }] : [];
  const series = legend([{ key: "selected", name: "test completeness" }, ...faults]);
  const trial = h("div", "slider", h("span", "faint", "Try a budget"), slider, readout);
  return { element: card("Expected completeness", caption, element, series, trial, advice), update };
}

/** @param {Result} result */
function utilityCard({ groups, threshold }) {
  const steps = groups[0]?.histogram.length ?? 0;
  const totals = Array.from({ length: steps }, (_, step) =>
    groups.reduce((sum, it) => sum + at(it.histogram, step), 0),
  );
  const across = { label: "Utility", top: 1, step: 0.2, format: (/** @type {number} */ value) => value.toFixed(1) };
  const description = `Mutants in ${steps} steps of utility, from the lowest: ${totals.join(", ")}`;
  const { element, x, y, rule } = plot(description, across, countAxis("Mutants", 1.08 * Math.max(1, ...totals)));
  totals.forEach((_, step) => {
    const [from, to] = [step / steps, (step + 1) / steps];
    let below = 0;
    groups.forEach(({ key, name, histogram }) => {
      const count = at(histogram, step);
      const box = { x: x(from) + 1, width: x(to) - x(from) - 2, y: y(below + count), height: y(0) - y(count) };
      const title = svg("title", "", `${from.toFixed(2)} to ${to.toFixed(2)}: ${grouped(count)} ${name}`);
      if (count > 0) element.append(svg("rect", { class: `column ${key}`, ...box }, title));
      below += count;
    });
  });
  if (threshold !== null) rule(threshold, `selected from ${threshold.toFixed(2)}`, 0.96);
  const caption =
    "A mutant’s utility is its worth, given the mutants ranked above it, as a percentile of the model’s " +
    "reference mutants: 0.9 is the top tenth.";
  return card("Utility", caption, element, legend(groups));
}

/**
 * @param {Result} result
 * @returns {import("../shell.js").View}
 */
export function plotsView(result) {
  const completeness = result.outlook && completenessCard(result.outlook, result.commands);
  const cards = h("div", "cards", completeness?.element, utilityCard(result));
  return { element: fill(pane("Plots"), cards), show: ({ path: [budget] }) => completeness?.update(budget) };
}

// The strip above every view of a run: the score, and what became of the mutants.

import { h } from "../dom.js";
import { bar, figure } from "../parts.js";
import { counted, grouped } from "../words.js";

/** @import { Result } from "./result.js" */

/** @param {Result} result */
export function runSummary({ isRun, score, balance, total, groups, notes, skipped, mutants }) {
  const counts = groups.map(({ key, name, count }) => h("span", key, h("i", "dot"), h("b", "", grouped(count)), name));
  const unlisted =
    total > mutants.length
      ? [`${counted(total - mutants.length, "unselected mutant")} of low utility are not listed.`]
      : [];
  const sentences = [...notes, ...unlisted].join(" ");
  const files = h(
    "ul",
    "",
    skipped.map(({ file, reason }) => h("li", "", h("code", "", file), `: ${reason}`)),
  );
  const warning = h("summary", "", `${counted(skipped.length, "file")} could not be read or parsed`);
  return h(
    "section",
    { class: "summary", "aria-label": "Summary" },
    balance && [
      figure(grouped(balance.new), "new and undetected"),
      figure(grouped(balance.lost), balance.lost === 1 ? "kill lost" : "kills lost"),
      figure(grouped(balance.gained), balance.gained === 1 ? "kill gained" : "kills gained"),
    ],
    isRun && figure(score ?? "–", "mutation score"),
    figure(grouped(total), total === 1 ? "mutant" : "mutants"),
    h(
      "div",
      "breakdown",
      bar(groups),
      h("p", "legend", counts),
      sentences && h("p", "faint", sentences),
      skipped.length > 0 && h("details", "", warning, files),
    ),
  );
}

// What to do about an undetected mutant: its cause, a test that kills it, and the commands that come next.

import { coloured } from "../code.js";
import { h } from "../dom.js";
import { highlight } from "../java.js";
import { command, copyButton, section, withCode } from "../parts.js";
import { counted } from "../words.js";

/** @import { Mutant, Result } from "./result.js" */

/**
 * Only some mutants have been examined, so the cause may be that of another in the gap.
 * @param {Mutant} mutant
 * @param {Result} result
 */
export function causeSection(mutant, { testNames }) {
  const examined = mutant.cause ? mutant : mutant.gap?.mutants.find((other) => other.cause);
  if (!examined?.cause) return false;
  const { words, evidence, test } = examined.cause;
  const place = test && [h("code", "", testNames.text(test.name)), " at ", h("code", "", `${test.file}:${test.line}`)];
  return section(
    "Why it goes undetected",
    h("p", "cause", h("b", "", words), ": ", withCode(evidence), "."),
    place && h("p", "", "You could extend ", place, "."),
    examined !== mutant && h("p", "faint", `This was found for ${examined.id}, which is in the same gap.`),
  );
}

/** @param {Mutant} mutant */
export function suggestionSection({ suggestion }) {
  if (!suggestion) return false;
  const { file, lines, kills } = suggestion;
  const pieces = highlight(lines.join("\n")).flatMap((line, position) => [position > 0 && "\n", ...coloured(line)]);
  const code = h("pre", "code", pieces);
  const others = kills.length > 1 ? ` and ${counted(kills.length - 1, "other")}` : "";
  const caution = "It pins what the code does today, so check that its expected value is right.";
  return section(
    "Suggested test",
    h("p", "", `This test kills the mutant${others}. Add it to `, h("code", "", file), `. ${caution}`),
    h("div", "suggestion", code, copyButton("the suggested test", code)),
  );
}

/**
 * @param {Mutant} mutant
 * @param {Result} result
 */
export function nextSection({ id, gap, suggestion }, { commands }) {
  const isOpen = gap?.number !== undefined;
  const accept = `mutility accept${commands.accept} --gap ${gap?.mutants[0]?.id} --reason equivalent`;
  return section(
    "Next",
    isOpen && !suggestion && command("Get a test", `mutility suggest${commands.suggest} --mutant ${id}`),
    command(isOpen ? "Add a test, then" : "Run it alone", `mutility run${commands.run} --mutant ${id}`),
    isOpen && !suggestion && command("If no test can kill it", accept),
    command("Look closer", `mutility show ${id}${commands.show}`),
  );
}

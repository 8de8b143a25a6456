// The page of an audit.

import assert from "node:assert/strict";
import { back, follow, inSight, narrow, pageTest, shows } from "../browsers.js";
import { useCopies } from "../projects.js";
import { mutility, once, read, storeEdited } from "../reports.js";

pageTest("an audit plots each class, and shows a flagged one's suspects", "audit.html", async (page) => {
  await shows(page.locator(".detail"), "0 of 40 mutants detected, about 30 expected");
  await shows(page.locator(".suspect .removed"), "return");
  const rates = page.getByRole("img", { name: /Detected against expected/ });
  /** @param {string} kind */
  const height = async (kind) => Number(await rates.locator(`.point.${kind}`).getAttribute("cy"));
  assert.ok((await height("survived")) > (await height("selected")));
  await rates.locator(".point.selected").click();
  await shows(page.locator(".detail"), "AUC 0.80");
  assert.equal(await page.locator("img, .caveat").count(), 0);
  await back(page);
  await shows(page.locator(".detail"), "0 of 40");
  await follow(page, "#classes/Gone.java");
  await shows(page.getByRole("alert"), "no class in “Gone.java”");
});

/** Of four files with the same mutants, the run judged all, three and none. The last file has only two. */
function partial() {
  return once("partial.html", () => {
    const state = storeEdited("partial", (stored) => {
      useCopies(
        stored,
        ["all", "three", "none", "small"].map((folder) => ({ path: `${folder}/Gauge.java`, risk: 1 })),
      );
      const [all = [], three = [], none = [], small = []] = [0, 1, 2, 3].map((file) =>
        stored.entries.filter((/** @type {any} */ it) => it.file === file),
      );
      // Two in three is where ways of rounding differ.
      three
        .slice(0, 3)
        .forEach(
          (/** @type {any} */ it, /** @type {number} */ row) => (it.outcome = { status: row ? "killed" : "survived" }),
        );
      [...three.slice(3), ...none].forEach((it) => Object.assign(it, { selected: false, outcome: null }));
      stored.entries = [...all, ...three, ...none, ...small.slice(0, 2)];
    });
    mutility("audit", "--last-run", "--state-dir", state, "--format=html=partial.html", "--format=text=partial.txt");
  });
}

pageTest("an audit of a partial run says so, and gives the terminal's figures and reasons", partial, async (page) => {
  await narrow(page);
  await shows(
    page.locator(".caveat"),
    "so this audit sees a part. It leaves out 1 file in which no mutant was judged.",
  );
  for (const [name, reason] of Object.entries({
    "too few mutants were run": "the run judged only 3 of its",
    "too small": "it has only 2 mutants to judge",
    "too few other classes": "a comparison takes 3 classes",
  })) {
    const row = page.getByRole("option").filter({ hasText: name });
    await row.click();
    await inSight(page.getByText(`It is not compared, because ${reason}`));
    const inTerminal = read("partial.txt")
      .split("\n")
      .find((line) => line.endsWith(name));
    const [, detected, expected, auc] = inTerminal?.trim().split(/ +/) ?? [];
    await shows(row, `${detected} detected${expected} expected`);
    await shows(page.locator(".detail"), `AUC ${auc}`);
  }
  await shows(page.getByRole("option").filter({ hasText: "three/Gauge.java" }), "66% detected");
});

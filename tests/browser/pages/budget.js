// The page of a ranking, and the plots of what a budget buys.

import assert from "node:assert/strict";
import { follow, pageTest, shows } from "../browsers.js";
import { rewrite, run } from "../reports.js";

pageTest("a ranking has reasons, a map of its risk, and a histogram of all its mutants", "rank.html", async (page) => {
  const selected = Math.ceil(run.mutants.length / 4);
  await shows(page.getByRole("status"), `${selected} mutants`);
  assert.ok((await page.locator(".reasons li").count()) > 0);

  await page.getByRole("link", { name: "Budget" }).click();
  const histogram = page.getByRole("img", { name: /steps of utility/ });
  await histogram.waitFor();
  const titles = await histogram.locator(".column title").allTextContents();
  const total = titles.reduce((sum, title) => sum + parseInt(String(title.split(": ")[1])), 0);
  assert.equal(total, run.mutants.length);
  await follow(page, "#map");
  await page.locator(".tile.selected.high").first().waitFor();
});

function withCut() {
  return rewrite("cut.html", (stored) => {
    // Under this table a mutant of the first tenth adds nine times as much as any other.
    const rows = [
      { min_utility: 0.9, share: 0.1, completeness: 0.5, faults_revealed: 0.25 },
      { min_utility: 0, share: 1, completeness: 1, faults_revealed: 0.5 },
    ];
    stored.expectations = { measured_on: { classes: 9 }, rows };
    stored.entries = stored.entries.slice(0, 20).map((/** @type {object} */ entry, /** @type {number} */ place) => {
      return place < 2 ? { ...entry, utility: 0.95 } : { ...entry, utility: 0.5, selected: false, outcome: null };
    });
  });
}

pageTest(
  "expected completeness is plotted with the chosen cut, and any other budget can be tried",
  () => `${withCut()}#budget`,
  async (page) => {
    const plot = page.getByRole("img", { name: /Expected completeness/ });
    await shows(plot, "10% selected: 50% complete");
    assert.equal(await plot.locator(".rule").getAttribute("x1"), await plot.locator(".point").getAttribute("cx"));
    await shows(page.getByRole("img", { name: /steps of utility/ }), "selected from 0.95");
    await page.getByRole("slider").press("End");
    await page.reload();
    await shows(page.locator("output"), "20 mutants: 100% complete, 50% of faults revealed");
    await shows(page.locator(".command"), "--budget 100%");
  },
);

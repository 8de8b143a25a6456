// The pages of a ranking, a localization and an audit.

import assert from "node:assert/strict";
import { test } from "node:test";
import { shows, visit } from "./chromium.js";
import { rewrite, run } from "./reports.js";

test("a ranking has reasons, and a histogram of all its mutants", () =>
  visit("rank.html", async (page) => {
    const selected = Math.ceil(run.mutants.length / 4);
    await shows(page.getByRole("status"), `${selected} mutants`);
    assert.ok((await page.locator(".reasons li").count()) > 0);

    await page.getByRole("link", { name: "Budget" }).click();
    const histogram = page.getByRole("img", { name: /steps of utility/ });
    await histogram.waitFor();
    const titles = await histogram.locator(".column title").allTextContents();
    const total = titles.reduce((sum, title) => sum + parseInt(String(title.split(": ")[1])), 0);
    assert.equal(total, run.mutants.length);
  }));

test("expected completeness is plotted with the chosen cut, and any other budget can be tried", () => {
  const name = rewrite("cut.html", (stored) => {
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
  /** @param {import("playwright-core").Page} page */
  const check = async (page) => {
    const plot = page.getByRole("img", { name: /Expected completeness/ });
    await shows(plot, "10% selected: 50% complete");
    assert.equal(await plot.locator(".rule").getAttribute("x1"), await plot.locator(".point").getAttribute("cx"));
    await shows(page.getByRole("img", { name: /steps of utility/ }), "selected from 0.95");
    await page.getByRole("slider").press("End");
    await shows(page.locator("output"), "20 mutants: 100% complete, 50% of faults revealed");
    await shows(page.locator(".command"), "--budget 100%");
  };
  return visit(name, check, "#budget");
});

test("a localization heats the lines that failing tests reach, the likeliest most", () =>
  visit("localize.html", async (page) => {
    const heated = page.locator(".heated");
    const heat = async () => Number(await heated.evaluate((line) => line.style.getPropertyValue("--heat")));
    assert.equal(await page.getByRole("listbox").getByRole("option").count(), 2);
    await shows(page.locator(".failures"), "OddTest#tags expected:<b> but was:<img>");
    await shows(page.locator(".evidence"), "changing a <b> c makes <i>it</i> pass");
    await shows(heated, "</script><img src=x onerror=alert(1)>");
    assert.equal(await heat(), 1);

    await page.keyboard.type("j");
    await shows(heated, "return a + b;");
    assert.ok((await heat()) < 1);
    await page.getByLabel("Level").selectOption("Statements");
    await shows(page.locator(".chosen"), "size > 7");
    assert.equal(await page.locator("img").count(), 0);
  }));

test("an audit plots each class, and shows a flagged one's suspects", () =>
  visit("audit.html", async (page) => {
    await shows(page.locator(".detail"), "0 of 40 mutants detected, 30 expected");
    await shows(page.locator(".suspect .removed"), "return");
    const rates = page.getByRole("img", { name: /Detected against expected/ });
    /** @param {string} kind */
    const height = async (kind) => Number(await rates.locator(`.point.${kind}`).getAttribute("cy"));
    assert.ok((await height("survived")) > (await height("selected")));
    await rates.locator(".point.selected").click();
    await shows(page.locator(".detail"), "AUC 0.80");
    assert.equal(await page.locator("img").count(), 0);
  }));

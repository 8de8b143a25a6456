// The pages of a ranking, a localization and an audit.

import assert from "node:assert/strict";
import { test } from "node:test";
import { shows, visit } from "./chromium.js";
import { run } from "./reports.js";

test("a ranking has reasons, and plots with the chosen cut", () =>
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

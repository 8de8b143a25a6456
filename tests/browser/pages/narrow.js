// The page of a run in a narrow window.

import assert from "node:assert/strict";
import { chosenRow, detail, follow, inSight, narrow, pageTest } from "../browsers.js";
import { shop } from "../projects.js";
import { mutant } from "../reports.js";

/** @param {import("playwright-core").Page} page */
const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

pageTest("a narrow window shows the whole change, and scrolls to it", "run.html", async (page) => {
  await narrow(page);
  await page.getByRole("listbox").getByRole("option").nth(1).click();
  await inSight(detail(page).locator(".added ins"));
  // This change is at the end of a long line.
  await follow(page, `#mutants/${mutant("size >= 7").id}`);
  await page.getByRole("heading", { name: /isTag/ }).waitFor();
  for (const part of [chosenRow(page), detail(page).locator(".diff")]) {
    for (const side of ["del", "ins"]) await inSight(part.locator(side));
  }
  await page.keyboard.press("Enter");
  await inSight(page.locator(".chosen"));
  for (const view of ["mutants", "source", "map", "budget"]) {
    await follow(page, `#${view}`);
    await page.locator(`[aria-current][href^='#${view}']`).waitFor();
    assert.ok((await overflow(page)) <= 0, view);
  }
});

pageTest(
  "long names lose the part that they share",
  () => `${shop()}#mutants?search=Factory&status=survived`,
  async (page) => {
    await narrow(page);
    await page.getByRole("listbox").scrollIntoViewIfNeeded();
    for (const end of ["Reader.java", "Writer.java"]) {
      const part = page.getByText(end, { exact: true }).first();
      await inSight(part);
      assert.ok(await part.evaluate((it) => it.scrollWidth <= it.clientWidth), `${end} is cut off`);
    }
  },
);

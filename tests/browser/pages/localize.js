// The page of a localization.

import assert from "node:assert/strict";
import { back, follow, inSight, lists, narrow, pageTest, shows } from "../browsers.js";

/** @param {import("playwright-core").Locator} line */
const heat = async (line) => Number(await line.evaluate((element) => element.style.getPropertyValue("--heat")));

pageTest(
  "a localization heats the lines that failing tests reach, the likeliest most",
  "localize.html",
  async (page) => {
    const heated = page.locator(".heated").first();
    assert.equal(await page.getByRole("listbox").getByRole("option").count(), 2);
    await shows(page.locator(".failures"), "OddTest#tags expected:<b> but was:<img>");
    await shows(page.locator(".evidence"), "changing a <b> c makes <i>it</i> pass");
    await shows(heated, "</script><img src=x onerror=alert(1)>");
    assert.equal(await heat(heated), 1);

    await page.keyboard.type("j");
    await shows(heated, "return a + b;");
    assert.ok((await heat(heated)) < 1);
    await page.getByLabel("Level").selectOption("Statements");
    await shows(page.locator(".chosen"), "size > 7");
    assert.equal(await page.locator("img").count(), 0);
    await back(page);
    await shows(page.locator(".heading"), "Gauge#sum");
    await follow(page, "#ranking/method/Gone.java/3");
    await shows(page.getByRole("alert"), "no method that starts at Gone.java:3");
  },
);

pageTest("nested statements show their own ranks", "localize.html#ranking/statement?search=area", async (page) => {
  /** @param {string} code */
  const line = (code) => page.locator(".heated", { hasText: code });
  await lists(line("width > 0").locator(".rank"), ["3"]);
  await lists(line("width * height").locator(".rank"), ["4", "5"]);
  assert.ok((await heat(line("width * height"))) < (await heat(line("width > 0"))));
  await line("width * height").getByRole("link", { name: "4" }).click();
  await shows(page.locator(".heading"), "rank 4");
  await narrow(page);
  await page.getByRole("listbox").getByRole("option").last().click();
  await shows(page.locator(".heading"), "rank 5");
  await inSight(page.locator(".chosen"));
  await page.reload();
  await shows(page.locator(".heading"), "rank 5");
});

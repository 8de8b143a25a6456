// Moving around: Back, a reload, and links to what is and is not there.

import assert from "node:assert/strict";
import { back, chosenRow, detail, follow, inSight, open, pageTest, press, shows } from "../browsers.js";
import { LONG_PREAMBLE, shop } from "../projects.js";
import { mutant } from "../reports.js";

pageTest("Back undoes one step at a time, and a reload loses nothing", "run.html", async (page) => {
  const [tally, search] = [page.getByRole("status"), page.getByRole("searchbox", { name: /code/ })];
  const state = async () => [await tally.textContent(), await detail(page).locator(".command").last().textContent()];
  /** @param {(string | null)[]} earlier */
  const isBackAt = async ([count, command]) => {
    await shows(detail(page), String(command));
    await shows(tally, String(count));
  };
  const opened = await state();
  await press(page, "detected");
  const filtered = await state();
  await search.pressSequentially("age");
  await page.getByLabel("Order").selectOption("File and line");
  const sorted = await state();
  await page.getByRole("listbox").press("End");
  await page.keyboard.type("k");
  const moved = await state();
  assert.equal(new Set([opened, filtered, sorted, moved].map(String)).size, 4);

  await page.reload();
  await isBackAt(moved);
  assert.deepEqual([await search.inputValue(), await page.getByLabel("Order").inputValue()], ["age", "File and line"]);
  await open(page, "Budget");
  await page.getByRole("slider").waitFor();
  await open(page, "Mutants");
  await isBackAt(moved);
  await back(page);
  await page.getByRole("slider").waitFor();
  for (const earlier of [moved, sorted]) {
    await back(page);
    await isBackAt(earlier);
  }
  await back(page);
  await page.waitForFunction(() => !location.hash.includes("order"));
  await back(page);
  await isBackAt(filtered);
  await back(page);
  await isBackAt(opened);
});

pageTest("Back from a mutant returns to its line and the filters", "run.html#source", async (page) => {
  await open(page, "demo/");
  await open(page, "Gauge.java");
  await page.getByLabel("Show", { exact: true }).selectOption("Survived or not covered");
  await page.locator(".line:has([aria-label^='Line 15']) + .unfolded a").first().click();
  await shows(detail(page), "Gauge.java:15");
  await back(page);
  await page.locator(":focus[aria-label^='Line 15']").waitFor();
  await page.reload();
  await shows(page.locator(".chosen"), "width * height");
  assert.equal(await page.getByLabel("Show", { exact: true }).inputValue(), "Survived or not covered");
});

const { id, file } = mutant("a - b");
pageTest("an address that names nothing says so", `run.html#mutants/${id}`, async (page) => {
  // The usual filters hide this one, as it is detected.
  await shows(detail(page), `--mutant ${id}`);
  await shows(chosenRow(page), "killed");
  await follow(page, "#mutants/feedfeedfeed");
  await shows(page.getByRole("alert"), "no mutant “feedfeedfeed”");
  await shows(detail(page), "No such mutant");
  assert.equal(await chosenRow(page).count(), 0);
  for (const [hash, warning] of Object.entries({
    "#mutants?operator=none-such": "“operator=none-such”",
    "#mutants?status=survived+odd": "“status=odd”",
    "#mutants?in=Gone.java": "no file or folder “Gone.java”",
    "#source/100%.java": "no file or folder “100%.java”",
    [`#source/${encodeURIComponent(file)}/99`]: "no line 99",
    "#map/gone": "no folder “gone”",
    "#budget/0": "“0” is not a percentage",
    "#elsewhere": "no view named “elsewhere”",
  })) {
    await follow(page, hash);
    await shows(page.getByRole("alert"), warning);
  }
  await page.getByRole("listbox").getByRole("option").first().click();
  assert.equal(await page.getByRole("alert").textContent(), "");
});

const long = `#source/${encodeURIComponent("src/shop/cart/Long.java")}`;
pageTest(
  "a link lands on its line in a long file whose lines wrap",
  () => `${shop()}${long}/${LONG_PREAMBLE + 10}`,
  async (page) => {
    await shows(page.locator(".chosen"), "age >= 18");
    await inSight(page.locator(".chosen"));
    for (const line of [301, 199]) {
      await follow(page, `${long}/${line}`);
      await shows(page.locator(".chosen .number"), String(line));
      await inSight(page.locator(".chosen"));
    }
  },
);
